"""`export_agent`: a built-in agent as a submission's zip."""

from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from fogbench.core.capabilities.export import EXPORT
from fogbench.core.errors import InputError, unknown_name
from fogbench.core.registry import world_spec


def export_agent(world: str, agent: str, out: Path) -> list[str]:
    """Writes a zip with one folder, named like the zip. Returns the paths of the files in it."""
    agents = world_spec(world).need(EXPORT).AGENTS
    if agent not in agents:
        raise unknown_name(f"agent to export from {world}:", agent, agents)
    if out.suffix.lower() != ".zip" or not out.stem.strip("."):
        raise InputError(f"{out} is not the name of a zip. Give one such as {agent}.zip.")
    packed = BytesIO()
    with ZipFile(packed, "w") as archive:
        for name, content in sorted(agents[agent]().items()):
            # A bare ZipInfo has a fixed date, so the same agent always gives the same bytes.
            member = ZipInfo(f"{out.stem}/{name}")
            member.external_attr = 0o644 << 16
            archive.writestr(member, content, ZIP_DEFLATED)
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        with out.open("xb") as file:
            file.write(packed.getvalue())
    except OSError as error:
        if out.exists():
            raise InputError(f"{out} already exists, and was left as it is. Use --out.") from None
        raise InputError(f"Cannot write {out}: {error.strerror}.") from None
    return archive.namelist()
