"""Finding the answer in a model's prose. Where there is doubt it finds none, and we ask again."""

import ast
import json
import re
from collections.abc import Iterable
from contextlib import suppress

from fogbench.core.actions import ActionCodec
from fogbench.core.faults import InvalidAction
from fogbench.core.world import Action

ASKED_AGAIN = 2
"""How often an answer that cannot be read is asked for again."""
LONGEST_NOTES = 2_000
"""In characters."""
_END_OF_REPLY = 20_000
"""The answer is looked for in so many characters at the end of a reply."""
_MOST_WORDS = 8
_LONGEST_LITERAL = 200

_DECORATION = " \t\r\n*_`>#$\"'“”‘’"
_ANSWER_LABEL = r"(?:(?:final|my|next|chosen) )?(?:action|answer|command|choice)"
_LABEL_END = r"[*_\"]{0,3} ?[:：][*_]{0,3}"
_MARKED = re.compile(
    rf"(?:^[ \t*_#>-]{{0,8}}|(?<=[.!?,;]) [*_]{{0,3}}){_ANSWER_LABEL}{_LABEL_END}"
    r"\s{0,9}(?:```\w*\n)?(.+)"
    r"|\\boxed\{(?:\\text\w*\{)?([^{}]+)\}"
    r"|<(?:answer|action)>([^<]+)</"
    r'|"(?:action|answer|command)": ?(?:"([^"\n]+)"|(\d+))',
    re.IGNORECASE | re.MULTILINE,
)
"""`Action: left`, `\\boxed{left}`, `<answer>left</answer>` or `"action": "left"`."""
_DECIDING = re.compile(
    r"\b(?:I(?:['’]ll| will| shall| would| should|['’]d| am going to|['’]m going to)?"
    r" (?:choose|select|pick(?= option| \d)|go with)|I(?:['’]ll| will| shall)|let['’]s"
    r"|(?:answer|choice|action|best (?:option|move))(?: \w+)? is:?) ",
    re.IGNORECASE,
)
"""The words before a decision, such as "I choose" or "the answer is"."""
_DOUBT = re.compile(
    r"\b(?:not|no|nothing|never|avoid|cannot|either|or|if|unless|but)\b|n['’]t\b|\?", re.IGNORECASE
)
_PROSE = re.compile(
    r"^(?:I|we|you|it|my|the|this|that|there|as|let|sorry|hmm)\W+\w|[.!:;]\s|\?"
    r"|\b(?:or|is|was|would|could|may|might|seems|looks|kills|leads)\b",
    re.IGNORECASE,
)
"""Signs that a short reply is a sentence about the game, and not a command."""
_A_COUNT = r"(?: by)? (?:\d|two\b|three\b|four\b|twice\b)"


def take_field(reply: str, label: str) -> tuple[str | None, str]:
    """Returns what follows `label:`, up to the next labelled line, and the rest of the reply."""
    if (fields := _json_object(reply)) is not None:
        value = fields.get(label)
        value = "\n".join(map(str, value)) if isinstance(value, list) else value
        return None if value is None else str(value), reply
    reply = reply[-_END_OF_REPLY:]
    labels = rf"(?:{_ANSWER_LABEL}|notes|goals)"
    found = re.search(
        rf"^[ *_#>-]{{0,8}}{label}{_LABEL_END}(.*?)(?=(?:^\W{{0,8}}|\. ){labels}{_LABEL_END}|\Z)",
        reply,
        re.IGNORECASE | re.MULTILINE | re.DOTALL,
    )
    if found is None:
        return None, reply
    return found[1].strip(), f"{reply[: found.start()]}\n{reply[found.end() :].lstrip('. ')}"


def stated_answer(reply: str) -> str | None:
    """The answer that the reply marks as such, the last if there are several, or is made of."""
    if (fields := _json_object(reply)) is not None:
        given = (fields[key] for key in ("action", "answer", "command", "choice") if key in fields)
        value = next(given, None)
        return None if value is None else value if isinstance(value, str) else json.dumps(value)
    if marked := _MARKED.findall(reply[-_END_OF_REPLY:]):
        answer = "".join(marked[-1])
        # As in `Answer: \boxed{2}`.
        return undecorated(
            "".join(inner.groups("")) if (inner := _MARKED.search(answer)) else answer
        )
    bare = undecorated(reply)
    is_bare = "\n" not in bare and 0 < len(bare.split()) <= _MOST_WORDS and not _PROSE.search(bare)
    return bare if is_bare else None


def answer_in_prose(reply: str, names: Iterable[str]) -> str | None:
    """The one of these names that the reply decides on, as in "so I choose option 2"."""
    reply, names = undecorated(reply[-_END_OF_REPLY:]), list(names)
    lines = [undecorated(line).lower() for line in reply.splitlines()] or [""]
    if lines[-1] in names:
        return lines[-1]
    for sentence in reversed(re.split(r"(?<=[.!?])\s+|\n", reply)):
        *before, decision = _DECIDING.split(sentence)
        decision = re.split(r",? (?:because|since|as|so that) ", decision)[0]
        if before and _mentions(decision, names):
            is_conditional = re.search(r"\b(?:if|unless)\b", sentence, re.IGNORECASE)
            return None if is_conditional else only_mention(decision, names)
    return lines[0] if lines[0] in names and not _mentions("\n".join(lines[1:]), names) else None


def only_mention(text: str, names: Iterable[str]) -> str | None:
    """The name that the text holds, if it holds just one and casts no doubt on it."""
    found = _mentions(text, names)
    return found.pop() if len(found) == 1 and not casts_doubt(text) else None


def casts_doubt(text: str) -> bool:
    return _DOUBT.search(text) is not None


def read_written(codec: ActionCodec[Action], text: str) -> Action:
    """Reads an action in any spelling that an agent may return, such as `2` or `("up", 2)`."""
    try:
        return codec.read(text)
    except InvalidAction:
        with suppress(InvalidAction):
            return codec.read(text.lower())
        if len(text) <= _LONGEST_LITERAL:
            with suppress(ValueError, SyntaxError, TypeError):
                return codec.read(ast.literal_eval(text.strip()))
        raise


def undecorated(text: str) -> str:
    """Without Markdown, quotes round the whole, or a full stop."""
    text = text.strip().removeprefix("```text").strip(_DECORATION.replace('"', "") + ".!")
    # A quote that opens within the text belongs to it, as in `say "hello"`.
    return text.strip(_DECORATION + ".!") if text.startswith('"') else text


def _mentions(text: str, names: Iterable[str]) -> set[str]:
    """`up 2` is no mention of `up`, and `move(1, 2)` is one of `move(1,2)`."""
    by_spelling = {name.lower(): name for name in names}
    if not by_spelling:
        return set()
    longest_first = "|".join(map(re.escape, sorted(by_spelling, key=len, reverse=True)))
    tidy = re.sub(r"(?<=\d), (?=-?\d)", ",", text.lower())
    found = re.findall(rf"(?<![\w-])(?:{longest_first})(?!\w|\.\d|{_A_COUNT})", tidy)
    return {by_spelling[spelling] for spelling in found}


def _json_object(reply: str) -> dict[str, object] | None:
    try:
        fields = json.loads(reply.strip().strip("`").removeprefix("json"))
    except (ValueError, RecursionError):
        return None
    return {key.lower(): value for key, value in fields.items()} if type(fields) is dict else None
