"""What an agent asked of a language model for a move, as panels. It is the same in every world."""

from collections import Counter
from collections.abc import Iterator, Sequence

from fogbench.core.capabilities.commentary import Panel, Passage, Table
from fogbench.core.options import Json

_TOKENS = ("prompt", "cached", "reasoning", "reply")


def split_calls(explanation: Json) -> tuple[list[dict[str, Json]], Json]:
    """The calls in an agent's explanation, and the rest of it. A user's agent may say anything."""
    calls = explanation.get("calls") if isinstance(explanation, dict) else None
    if not calls or not isinstance(calls, list) or not all(map(_is_call, calls)):
        return [], explanation
    return calls, {name: value for name, value in explanation.items() if name != "calls"}


def is_fallback(explanation: Json) -> bool:
    return isinstance(explanation, dict) and explanation.get("by") == "fallback"


def call_panels(calls: Sequence[dict[str, Json]]) -> Iterator[Panel]:
    seen: Counter[str] = Counter()
    tokens = []
    for call in calls:
        purpose = str(call["purpose"])
        seen[purpose] += 1
        if seen[purpose] > 1:
            purpose += f", call {seen[purpose]}"
        yield Passage(f"Prompt for the {purpose}", str(call["prompt"]), folded=True)
        if call.get("reasoning"):
            yield Passage(f"Reasoning for the {purpose}", str(call["reasoning"]))
        yield Passage(f"Reply with the {purpose}", str(call["reply"]))
        tokens.append((purpose, *(str(call.get(f"{kind}_tokens", "–")) for kind in _TOKENS)))
    if calls:
        model = calls[-1].get("model")
        yield Table(f"Tokens of {model}" if model else "Tokens", tuple(tokens), ("", *_TOKENS))


def _is_call(call: Json) -> bool:
    return isinstance(call, dict) and call.keys() >= {"purpose", "prompt", "reply"}
