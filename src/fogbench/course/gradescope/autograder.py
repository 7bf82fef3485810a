"""Building an autograder for Gradescope."""

import json
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from importlib.metadata import metadata
from pathlib import Path

from fogbench.core.entrant import Entrant
from fogbench.core.errors import InputError, unknown_name
from fogbench.core.registry import world_spec
from fogbench.core.seeds import secret_seed
from fogbench.core.spec import WorldSpec
from fogbench.course.gradescope.own_wheel import own_wheel
from fogbench.course.gradescope.results import ASSIGNMENT_FILE, Assignment
from fogbench.isolation.tools import LANGUAGES
from fogbench.runs.execute.resume import check_episode_count
from fogbench.runs.results.csv_files import replacing
from fogbench.runs.store.plan import (
    EVALUATION,
    default_agents,
    make_settings,
    resolve_entrants,
    with_distinct_names,
)

_GAMES, _EPISODES = 5, 100
_TOOLS = {"java": ["javac"], "cpp": ["g++", "make"], "javascript": ["node"]}

# Gradescope unpacks the zip into /autograder/source, and copies both scripts one level up.
_FIND_ROOT = """\
#!/usr/bin/env bash
set -euo pipefail
root=$(cd "$(dirname "$0")" && pwd)
[ -d "$root/source" ] || root=$(dirname "$root")
"""
_SETUP = """\
if ! {{ {have_programs} && python3 -c 'import ensurepip'; }} > /dev/null 2>&1; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends {packages}
fi
if ! {{ python3 -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15))' &&
        python3 -m venv "$root/venv"; }}; then
    # The image's Python is too old or too new, or cannot make environments, so uv brings another.
    python3 -m pip install --target "$root/uv" uv
    rm -rf "$root/venv"
    UV_PYTHON_INSTALL_DIR="$root/python" "$root/uv/bin/uv" venv --seed --python 3.12 "$root/venv"
fi
"$root/venv/bin/python" -m pip install "$root/source/{wheel}{extras}"
"""
_RUN = """\
export PATH="$root/venv/bin:$PATH" PYTHONHASHSEED=0
exec python3 -P -m fogbench.course.gradescope.results "$root"
"""


def build_autograder(
    world: str,
    out: Path,
    *,
    against: Sequence[str],
    episodes: int | None,
    options: Mapping[str, object],
    seed: int | None,
    check_marks: float,
    staff_marks: float,
    memory_mb: int,
    extras: Sequence[str],
    languages: Sequence[str],
    minutes: float,
) -> Assignment:
    """Writes a zip with everything in it but Fogbench's dependencies, which `setup.sh` installs."""
    spec = world_spec(world)
    if not spec.package.startswith("fogbench."):
        raise InputError(f"An autograder carries only Fogbench's own worlds, and not {spec.name}.")
    _check_out(out)
    if episodes is None:
        episodes = _GAMES if len(spec.roles) > 1 else min(spec.episodes, _EPISODES)
    check_episode_count("The number of episodes", episodes)
    staff = resolve_entrants(spec, against or default_agents(spec, options), isolate=False)
    seed = secret_seed() if seed is None else seed
    settings = make_settings(EVALUATION, spec, options, staff, seed=seed)
    wheel, wheel_content = own_wheel()
    files = {wheel: wheel_content}
    sources = {}
    for place, agent in enumerate(with_distinct_names(staff), 1):
        sources[agent.name] = _carried_source(agent, f"staff/{place}")
        files.update(_carried_files(agent, f"staff/{place}"))
    assignment = Assignment(
        spec.name,
        settings.options,
        seed,
        sources,
        episodes,
        check_marks,
        staff_marks,
        memory_mb,
        minutes,
    )
    files[ASSIGNMENT_FILE] = json.dumps(asdict(assignment), indent=2).encode()
    scripts = {"setup.sh": _setup(spec, wheel, extras, languages), "run_autograder": _RUN}
    with replacing(out) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, script in scripts.items():
            executable = zipfile.ZipInfo(name)
            executable.create_system, executable.external_attr = 3, 0o100755 << 16
            archive.writestr(executable, _FIND_ROOT + script)
        for name, content in files.items():
            archive.writestr(name, content)
    return assignment


def _check_out(out: Path) -> None:
    """Refuses to overwrite any file but an earlier autograder."""
    if not out.exists():
        return
    if zipfile.is_zipfile(out):
        with zipfile.ZipFile(out) as archive:
            if ASSIGNMENT_FILE in archive.namelist():
                return
    raise InputError(f"{out} exists, and is not an autograder. Name another file with --out.")


def _setup(spec: WorldSpec, wheel: str, extras: Sequence[str], languages: Sequence[str]) -> str:
    known = metadata("fogbench").get_all("Provides-Extra") or []
    for extra in set(extras) - set(known):
        raise unknown_name("extra", extra, known)
    extras = sorted({*spec.extras, *extras})
    for language in set(languages) - _TOOLS.keys():
        raise unknown_name("language", language, _TOOLS)
    programs = {
        "bwrap": "bubblewrap libseccomp2",
        "python3": "python3 python3-pip python3-venv",
        **spec.programs,
        **{tool: LANGUAGES[tool] for language in languages for tool in _TOOLS[language]},
    }
    return _SETUP.format(
        have_programs=" && ".join(f"command -v {program}" for program in programs),
        packages=" ".join(programs.values()),
        wheel=wheel,
        extras=f"[{','.join(extras)}]" if extras else "",
    )


def _carried_source(agent: Entrant, folder: str) -> str:
    """Returns the text that names the agent inside the autograder's zip."""
    if agent.load_error:
        raise InputError(f"The staff agent {agent.name} cannot be loaded. {agent.load_error}")
    if agent.file is None:
        return agent.source
    source = folder if agent.folder else f"{folder}/{agent.file.name}"
    source += f":{agent.class_name}" if agent.class_name else ""
    options = (
        f",{k}={v if isinstance(v, str) else json.dumps(v)}" for k, v in agent.options.items()
    )
    return source + "".join(options)


def _carried_files(agent: Entrant, folder: str) -> Iterator[tuple[str, bytes]]:
    for file in agent.files():
        assert agent.file is not None
        yield f"{folder}/{file.relative_to(agent.file.parent).as_posix()}", file.read_bytes()
