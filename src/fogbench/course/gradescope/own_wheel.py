"""A wheel of this very Fogbench, however it was installed. No package index has one."""

import base64
import csv
import io
import zipfile
from hashlib import sha256
from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path

import fogbench
from fogbench.core.errors import InputError
from fogbench.loading.content_hash import submission_files

_WHEEL = "Wheel-Version: 1.0\nGenerator: fogbench\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def own_wheel() -> tuple[str, bytes]:
    """The wheel's file name and its content."""
    try:
        installed = distribution("fogbench")
    except PackageNotFoundError:
        raise InputError("Fogbench is not installed. In the checkout, run: pip install .") from None
    stem = f"fogbench-{installed.version}"
    package = Path(fogbench.__file__).parent
    files = {
        file.relative_to(package.parent).as_posix(): file.read_bytes()
        for file in submission_files(package)
    }
    for name in ("METADATA", "entry_points.txt", "licenses/LICENSE"):
        files[f"{stem}.dist-info/{name}"] = (installed.read_text(name) or "").encode()
    files[f"{stem}.dist-info/WHEEL"] = _WHEEL.encode()
    files[f"{stem}.dist-info/RECORD"] = _record(files, f"{stem}.dist-info/RECORD")
    wheel = io.BytesIO()
    with zipfile.ZipFile(wheel, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return f"{stem}-py3-none-any.whl", wheel.getvalue()


def _record(files: dict[str, bytes], own_name: str) -> bytes:
    record = io.StringIO()
    writer = csv.writer(record, lineterminator="\n")
    for name, content in files.items():
        digest = base64.urlsafe_b64encode(sha256(content).digest()).rstrip(b"=").decode()
        writer.writerow([name, f"sha256={digest}", len(content)])
    writer.writerow([own_name, "", ""])
    return record.getvalue().encode()
