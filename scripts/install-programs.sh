#!/bin/sh
# Installs the system programs that the tests use, where it has the right to.
# Otherwise it names them, and the tests that need them are skipped. Under CI that is an error.
set -eu

missing=""
want() { command -v "$1" >/dev/null 2>&1 || missing="$missing $2"; }
want bwrap bubblewrap
want swipl swi-prolog-nox
want javac default-jdk-headless
want g++ g++
want node nodejs
want chromium chromium
want firefox-esr firefox-esr
want inform6 inform6-compiler
[ -d /usr/share/inform6/library ] || missing="$missing inform6-library"
[ -n "$missing" ] || exit 0

as_root=""
[ "$(id -u)" = 0 ] || as_root="sudo -n"
apt="$as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq"
if command -v apt-get >/dev/null 2>&1 && $as_root true 2>/dev/null; then
    echo "Installing:$missing"
    # shellcheck disable=SC2086
    $apt update && $apt install --yes --no-install-recommends $missing >/dev/null && exit 0
fi
echo "Not installed, so their tests are skipped:$missing"
echo "On Debian, get them with: sudo apt-get install$missing"
[ -z "${CI:-}" ]
