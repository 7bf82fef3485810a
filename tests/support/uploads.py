"""Zips and agents as students hand them in."""

import io
import zipfile


def shooter(shots):
    """A Wumpus agent that stays put. In four steps its return is always `-4 - 9 * shots`."""
    return f"""
class Agent:
    shots = {shots}

    def act(self, percept):
        self.shots -= 1
        return "shoot" if self.shots >= 0 else "left"
"""


IDLER = shooter(0)


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    """A zip's bytes, from names or `ZipInfo`s to text, bytes or the files of an inner zip."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", compression) as archive:
        for name, content in files.items():
            archive.writestr(name, zipped(content) if isinstance(content, dict) else content)
    return buffer.getvalue()


def write_zip(path, files):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(zipped(files))
    return path


def write_folder(folder, files):
    for name, content in files.items():
        content = zipped(content) if isinstance(content, dict) else content
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def link(name):
    """The entry that a zip has for a symbolic link."""
    info = zipfile.ZipInfo(name)
    info.external_attr = 0o120777 << 16
    return info
