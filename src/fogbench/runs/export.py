"""`export_agent`: a built-in agent or a trained policy as a submission's zip."""

from collections.abc import Mapping
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from fogbench.core.capabilities.export import EXPORT
from fogbench.core.errors import InputError, unknown_name
from fogbench.core.options import read_options
from fogbench.core.registry import world_spec
from fogbench.learning.export import onnx_file, submission_files
from fogbench.loading.resolve import resolve_entrant


def export_agent(
    world: str, agent: str, out: Path, options: Mapping[str, object] | None = None
) -> list[str]:
    """Writes a zip with one folder, named like the zip. Returns the paths of the files in it.

    A policy must fit the world under `options`. If `out` ends in `.onnx`, only its network is
    written.
    """
    spec = world_spec(world)
    checked = read_options(spec.options, options or {})
    if agent.partition(",")[0] == "policy":
        entrant = resolve_entrant(spec, agent)
        if out.suffix.lower() == ".onnx":
            _write_new(out, onnx_file(spec, entrant, checked))
            return []
        files: Mapping[str, bytes] = submission_files(spec, entrant, checked)
    else:
        agents = spec.need(EXPORT).AGENTS
        if agent not in agents:
            raise unknown_name(f"agent to export from {world}:", agent, [*agents, "policy"])
        files = agents[agent]()
    if out.suffix.lower() != ".zip" or not out.stem.strip("."):
        raise InputError(f"{out} is not the name of a zip. Give one such as 17.zip.")
    packed = BytesIO()
    with ZipFile(packed, "w") as archive:
        for name, content in sorted(files.items()):
            # A bare ZipInfo has a fixed date, so the same agent always gives the same bytes.
            member = ZipInfo(f"{out.stem}/{name}")
            member.external_attr = 0o644 << 16
            archive.writestr(member, content, ZIP_DEFLATED)
    _write_new(out, packed.getvalue())
    return archive.namelist()


def _write_new(out: Path, content: bytes) -> None:
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        with out.open("xb") as file:
            file.write(content)
    except OSError as error:
        if out.exists():
            raise InputError(f"{out} already exists, and was left as it is. Use --out.") from None
        raise InputError(f"Cannot write {out}: {error.strerror}.") from None
