"""A fingerprint for each run of tokens, which stays the same when names are changed.

A name counts only by how far back it last stood within the run, so `a = b + a` and `x = y + x`
are alike, and `a = b + c` is not. This is Baker's parameterised matching.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from fogbench.core.errors import InputError
from fogbench.core.text import read_text
from fogbench.course.similarity.tokens import language_of, read_tokens

RUN = 16
"""The tokens in a run. It is about two short lines."""
FILE_LIMIT = 500_000
NO_RUN = 0
"""In place of a fingerprint where the file ends too soon, or the run holds only data."""
_MIXER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Source:
    """The code of one submission. The arrays have an entry for each token, file after file."""

    texts: Mapping[str, str]
    """By the files' names."""
    unread: list[str]
    """Source files that are too large, or are not text."""
    files: NDArray[np.intp]
    """The place of the token's file among `texts`."""
    lines: NDArray[np.int64]
    runs: NDArray[np.uint64]
    """The fingerprint of the run that starts at the token."""

    def covered_by(self, fingerprints: NDArray[np.uint64]) -> NDArray[np.bool_]:
        """Tells for each token whether it is in a run with one of these sorted fingerprints."""
        starts = np.cumsum(self.starts_of(fingerprints))
        return starts > np.concatenate([np.zeros(RUN, dtype=starts.dtype), starts])[: len(starts)]

    def starts_of(self, fingerprints: NDArray[np.uint64]) -> NDArray[np.bool_]:
        if not len(fingerprints):
            return np.zeros(len(self.runs), dtype=np.bool_)
        nearest = fingerprints.take(fingerprints.searchsorted(self.runs), mode="clip")
        found: NDArray[np.bool_] = (nearest == self.runs) & (self.runs != NO_RUN)
        return found


def read_source(files: Iterable[Path], root: Path) -> Source:
    texts, unread = {}, []
    lines, runs = [np.zeros(0, dtype=np.int64)], [np.zeros(0, dtype=np.uint64)]
    for file in files:
        if language := language_of(file):
            name = file.relative_to(root).as_posix()
            try:
                texts[name] = read_text(file, "source file", FILE_LIMIT)
            except InputError:
                unread.append(name)
                continue
            file_lines, file_runs = _fingerprints(texts[name], language)
            lines.append(file_lines)
            runs.append(file_runs)
    places = np.repeat(np.arange(len(texts)), [len(each) for each in lines[1:]])
    return Source(texts, unread, places, np.concatenate(lines), np.concatenate(runs))


@lru_cache(maxsize=64)  # Many teams hand the course's own files back in.
def _fingerprints(text: str, language: str) -> tuple[NDArray[np.int64], NDArray[np.uint64]]:
    tokens = list(read_tokens(text, language))
    # The padding lets every token start a run.
    codes, back, words = np.zeros((3, len(tokens) + RUN), dtype=np.uint64)
    last_places: dict[str, int] = {}
    for place, token in enumerate(tokens):
        words[place] = token.is_word
        if token.is_chosen:
            back[place] = place - last_places.get(token.text, place)
            last_places[token.text] = place
        else:
            codes[place] = RUN + crc32(token.text.encode(errors="replace"))
    runs, word_counts = np.ones(len(tokens), dtype=np.uint64), np.zeros(len(tokens), np.uint64)
    for offset in range(RUN):
        window = slice(offset, offset + len(tokens))
        runs = runs * _MIXER + codes[window] + back[window] * (back[window] <= offset)
        word_counts += words[window]
    runs[word_counts == 0] = runs[max(0, len(tokens) - RUN + 1) :] = NO_RUN
    return np.array([token.line for token in tokens], dtype=np.int64), runs
