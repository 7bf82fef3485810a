"""Source files as tokens, without their comments and layout."""

from collections.abc import Iterator
from functools import cache
from pathlib import PurePath
from typing import NamedTuple

from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Keyword, Name, String, is_token_subtype

_SUFFIXES = {
    "python": ".py",
    "prolog": ".pl .pro",
    "java": ".java",
    "cpp": ".c .cc .cpp .cxx .h .hh .hpp",
    "javascript": ".js .mjs .cjs",
    "typescript": ".ts",
    "csharp": ".cs",
    "go": ".go",
    "haskell": ".hs",
    "julia": ".jl",
    "kotlin": ".kt",
    "common-lisp": ".lisp",
    "ruby": ".rb",
    "rust": ".rs",
}
_LANGUAGES = {suffix: name for name, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}


class Token(NamedTuple):
    text: str
    line: int
    is_chosen: bool
    """It is a name or a string, which the author can change without changing the program."""
    is_word: bool
    """It is a name or a keyword. A stretch with neither is a table of data."""


def language_of(file: PurePath) -> str | None:
    return _LANGUAGES.get(file.suffix.lower())


def read_tokens(text: str, language: str) -> Iterator[Token]:
    line, in_string = 1, False
    for _, kind, piece in _lexer(language).get_tokens_unprocessed(text + "\n"):
        is_string = is_token_subtype(kind, String) and kind is not String.Atom
        # A lexer gives a string in pieces, of which the first stands for them all.
        is_skipped = (
            is_token_subtype(kind, Comment)
            or is_token_subtype(kind, String.Doc)
            or (is_string and in_string)
        )
        if not is_skipped and (word := piece.strip()):
            is_name = is_token_subtype(kind, Name) or kind is String.Atom
            # A lexer may join neighbouring signs, so spaces between them would make a difference.
            for part in [word] if is_string or is_name or word[0].isalnum() else word:
                yield Token(
                    '"' if is_string else part,
                    line,
                    is_name,
                    is_name or is_token_subtype(kind, Keyword),
                )
        line, in_string = line + piece.count("\n"), is_string


@cache
def _lexer(language: str) -> Lexer:
    return get_lexer_by_name(language)
