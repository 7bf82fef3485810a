"""A group's id, from the names that people give to groups and their files."""

import re
import unicodedata

_WORD = r"(?:group|groupe|gruppe|grupo|groep|team|equipe|equipo|nhom|grp|gr|g)"
_COPY = r"(?:\s*\(\d+\)|-\d\d?|[\s_-]+(?:v\d+|final|new|fixed|copy|resubmi[a-z]+))"
_GROUP = re.compile(rf"(?:{_WORD}[\s_.#-]*)?([0-9]{{1,18}}){_COPY}{{0,3}}")


def group_id(name: str) -> str | None:
    """`7` for `7`, `group 07`, `Nhóm_7` or `7 (1)`. None for a name that is no group's number."""
    found = _GROUP.fullmatch(folded(name))
    return str(int(found[1])) if found else None


def folded(name: str) -> str:
    """A name without its case, accents and spare spaces, to compare it by."""
    letters = unicodedata.normalize("NFKD", name.casefold()).replace("đ", "d")
    return " ".join("".join(c for c in letters if not unicodedata.combining(c)).split())
