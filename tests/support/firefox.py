"""Debian's Firefox, driven by its own protocol, Marionette. Playwright needs a patched build."""

import json
import socket
import subprocess
import time
from contextlib import contextmanager

from tests.support.programs import need_program

# It must ask nothing of the network.
PREFERENCES = {
    "marionette.port": 0,
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
}
KEYS = {"ArrowUp": "\ue013", "ArrowRight": "\ue014", "End": "\ue010"}
_PATIENCE = 120


class Firefox:
    def __init__(self, stream):
        self._stream = stream
        self._receive()
        self.command("NewSession")
        self.command("SetTimeouts", implicit=1000 * _PATIENCE)

    def command(self, name, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{name}", parameters])
        self._stream.write(f"{len(message)}:{message}".encode())
        self._stream.flush()
        _, _, error, result = self._receive()
        assert error is None, error
        return result and result.get("value")

    def find(self, selector):
        (element,) = self.command("FindElement", using="css selector", value=selector).values()
        return element

    def click(self, selector):
        self.command("ElementClick", id=self.find(selector))

    def press(self, key):
        strokes = [{"type": kind, "value": KEYS.get(key, key)} for kind in ("keyDown", "keyUp")]
        self.command("PerformActions", actions=[{"type": "key", "id": "keys", "actions": strokes}])

    def expect(self, selector, text):
        script = {"script": "return document.querySelector(arguments[0])?.innerText"}
        _wait(lambda: text in str(self.command("ExecuteScript", **script, args=[selector])), text)

    def _receive(self):
        length = b""
        while (byte := self._stream.read(1)).isdigit():
            length += byte
        return json.loads(self._stream.read(int(length)))


@contextmanager
def open_firefox(profile):
    program = need_program("firefox-esr", "firefox-esr")
    lines = [f'user_pref("{name}", {json.dumps(value)});' for name, value in PREFERENCES.items()]
    (profile / "user.js").write_text("\n".join(lines))
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", profile]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            port = profile / "MarionetteActivePort"
            _wait(lambda: port.exists() and port.read_text(), "Firefox")
            with (
                socket.create_connection(("127.0.0.1", int(port.read_text()))) as connection,
                connection.makefile("rwb") as stream,
            ):
                yield Firefox(stream)
        finally:
            process.terminate()


def _wait(condition, what):
    deadline = time.monotonic() + _PATIENCE
    while not condition():
        assert time.monotonic() < deadline, f"waited in vain for {what!r}"
        time.sleep(0.1)
