"""The statement's rules for a submission: its name, its layout and the formats of its weights."""

from collections.abc import Iterator
from pathlib import Path

from fogbench.core.capabilities.check import Findings, OpenPlayer, Problem
from fogbench.core.entrant import Entrant
from fogbench.worlds.hideseek.options import HideSeekOptions

ALLOWED_WEIGHTS = (".onnx", ".pt", ".pth", ".npy", ".npz")
_OTHER_WEIGHTS = (
    *(".pkl", ".pickle", ".joblib", ".sav", ".dill"),
    *(".h5", ".hdf5", ".keras", ".pb", ".tflite"),
    *(".bin", ".ckpt", ".safetensors", ".gguf", ".model", ".weights"),
)


def check(entrant: Entrant, options: HideSeekOptions, open_player: OpenPlayer) -> Findings:
    """Both classes, return values, time and memory are tried by the episodes of any check."""
    # A folder is work in progress, and may have any name. The zip is what is handed in.
    misnamed = () if Path(entrant.source).is_dir() else entrant.misnamed
    problems = [Problem("name", sentence) for sentence in misnamed]
    if entrant.folder is not None:
        problems += _weight_problems(entrant.files(), entrant.folder)
    return Findings(tuple(problems))


def _weight_problems(files: list[Path], folder: Path) -> Iterator[Problem]:
    for file in files:
        if file.suffix.lower() in _OTHER_WEIGHTS:
            yield Problem(
                "weights",
                f"{file.relative_to(folder).as_posix()} is not in a format that the statement "
                f"allows for weights. Save it as one of: {', '.join(ALLOWED_WEIGHTS)}.",
            )
