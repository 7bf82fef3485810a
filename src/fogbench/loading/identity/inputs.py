"""What an agent outside isolation depends on, as far as can be told before it plays."""

import ast
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from fogbench.core.entrant import Entrant
from fogbench.loading.identity.digests import may_be_input, path_digest, text_digest
from fogbench.loading.identity.source import played_nodes
from fogbench.loading.libraries import is_users_path

PLACE = "its folder or the working directory"
_READ_NATIVELY = (
    *(".gguf", ".h5", ".hdf5", ".keras", ".onnx", ".ort", ".pb", ".pt", ".safetensors", ".tflite"),
    *(".db", ".parquet", ".so", ".sqlite"),
)
"""Kinds of file that libraries open without Python's knowledge."""
_SECRET = re.compile("KEY|TOKEN|SECRET|PASSWORD")
_LONGEST_PATH = 500


def present_inputs(entrant: Entrant) -> dict[str, str | None]:
    """Returns digests by a file's absolute path, or by the name of a variable or a function.

    None stands for a value whose content cannot be read.
    """
    inputs: dict[str, str | None] = {}
    texts = {value for value in entrant.options.values() if isinstance(value, str)}
    if entrant.agent_class is not None:
        from fogbench.loading.identity.fingerprint import Fingerprint

        fingerprint = Fingerprint([entrant.agent_class])
        inputs |= fingerprint.digests
        texts |= fingerprint.texts
    texts.update(
        node.value
        for _, node in played_nodes(entrant)
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    )
    for name in sorted(texts & os.environ.keys()):
        if name.isupper() and not _SECRET.search(name):
            inputs[f"the environment variable {name}"] = text_digest(os.environ[name])
            texts.add(os.environ[name])
    folders = [Path.cwd()]
    if entrant.origin is not None and entrant.folder is None:
        folders += [entrant.origin, entrant.origin.parent]
    inputs[PLACE] = text_digest(folders)
    return inputs | {path: path_digest(path) for path in _named_files(texts, folders)}


def _named_files(texts: set[str], folders: list[Path]) -> list[str]:
    """The files that these strings may name, alone or joined, from any of these folders."""
    texts = {os.path.expanduser(t) for t in texts if 0 < len(t) < _LONGEST_PATH}  # noqa: PTH111
    folders = folders + [Path(text).parent for text in texts if text.endswith(".py")]
    # A lone slash or dot joins names more often than it is one.
    names = {text for text in texts if text.strip("./\\")}
    named = set(filter(os.path.isdir, _joined(folders, names)))
    named |= set(filter(os.path.isdir, _joined(named, names)))
    files = set(_joined([*folders, *named], names))
    mentioned = tuple(end for end in _READ_NATIVELY if any(text.endswith(end) for text in texts))
    for folder in {*map(str, folders), *named}:
        ends = _READ_NATIVELY if folder in named else mentioned
        with suppress(OSError):
            files.update(_joined([folder], [n for n in os.listdir(folder) if n.endswith(ends)]))  # noqa: PTH208
    return sorted(
        path
        for path in filter(os.path.isfile, files)
        if is_users_path(path) and may_be_input(path) and not path.endswith(".py")
    )


def _joined(folders: Iterable[Path | str], names: Iterable[str]) -> Iterator[str]:
    return (os.path.abspath(Path(folder, name)) for folder in folders for name in names)  # noqa: PTH100
