"""A folder of files as the value of one option. Episodes go round its files, in name order.

A world never sees the folder: each episode gets ordinary options, with one of the files. In a run's
settings the option is `{"files": [NAME, ...], "values": [what Kind.write gives, ...]}`.
"""

import json
import re
import warnings
from collections.abc import Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from fogbench.core.errors import InputError
from fogbench.core.options import (
    Json,
    Kind,
    Options,
    option_kinds,
    read_options,
    read_value,
    write_options,
)
from fogbench.core.text import at_home

MAX_FILES = 100_000
_NOT_CONTENT = re.compile(r"\..*|.*(~|\.md)|(readme|licen[cs]e)\b.*|thumbs\.db|desktop\.ini", re.I)


def file_set(values: Mapping[str, Json]) -> Json:
    """Makes the value of an option from each file's name and its written content."""
    return {"files": list(values), "values": json.loads(json.dumps(list(values.values())))}


def file_names(options: Mapping[str, object]) -> list[str]:
    """Returns the names of the files that episodes go round, or none without a folder."""
    sets: list[Any] = [value for value in options.values() if _is_file_set(value)]
    return sets[0]["files"] if sets else []


def written_options(options_type: type[Options], given: Mapping[str, object]) -> dict[str, Json]:
    """Checks the options that a user gave, reads any folder, and returns them all as JSON."""
    kinds = option_kinds(options_type)
    sets = {}
    for name, value in given.items():
        if _is_file_set(value):
            sets[name] = value
        elif name in kinds and (folder := _as_folder(kinds[name], value)):
            sets[name] = _read_folder(name, kinds[name], folder)
    if len(sets) > 1:
        raise InputError(f"Only one option can be a folder, not both {' and '.join(sets)}.")
    return write_options(episode_options(options_type, {**given, **sets}, 0)) | sets


def episode_options(
    options_type: type[Options], written: Mapping[str, Any], episode: int
) -> Options:
    """Returns the options under which one episode is played."""
    for name, value in written.items():
        if _is_file_set(value):
            place = episode % len(value["files"])
            try:
                return read_options(options_type, {**written, name: value["values"][place]})
            except InputError as error:
                raise InputError(f"With {name} {value['files'][place]}: {error}") from None
    return read_options(options_type, written)


def each_options(options_type: type[Options], written: Mapping[str, Any]) -> Iterator[Options]:
    """Yields the options for each file of the folder, or the only ones if there is no folder."""
    for episode in range(len(file_names(written)) or 1):
        yield episode_options(options_type, written, episode)


def _is_file_set(value: object) -> bool:
    return isinstance(value, dict) and value.keys() == {"files", "values"}


def _as_folder(kind: Kind[Any], value: object) -> Path | None:
    """Returns the folder that the value names, if the option is one that reads a file."""
    if not isinstance(value, str | PathLike) or not str(value).strip():
        return None
    try:
        if at_home(value).is_dir():
            # A word that the option knows, such as a built-in maze, wins over a folder's name.
            kind.read(value)
    except InputError:
        return at_home(value)
    except (OSError, ValueError, TypeError):
        pass
    return None


def _read_folder(name: str, kind: Kind[Any], folder: Path) -> Json:
    files = [file for file in folder.iterdir() if not _NOT_CONTENT.fullmatch(file.name)]
    if len(files) > MAX_FILES:
        raise InputError(f"{folder} holds {len(files):,} files, and the limit is {MAX_FILES:,}.")
    values = {}
    for file in sorted(files, key=lambda file: file.name):
        try:
            if file.is_dir():
                warnings.warn(f"Left out the folder {file}: only files are read.", stacklevel=1)
            else:
                values[file.name] = kind.write(read_value(name, kind, str(file.absolute())))
        except InputError as error:
            if not kind.skips_bad_files:
                raise InputError(f"{error} Or take that file out of {folder}.") from None
            warnings.warn(f"Left out {file.name}. {error}", stacklevel=1)
    if not values:
        raise InputError(f"{name} cannot be {folder}: the folder has no file that can be played.")
    return file_set(values)
