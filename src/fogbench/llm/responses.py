"""Reading what OpenAI-compatible servers send. Each has habits of its own."""

import json
import re
from collections.abc import Mapping
from typing import NamedTuple

from fogbench.core.options import Json
from fogbench.llm.messages import Reply, Request, estimate_tokens

_BAD_GATEWAY = 502
_CUT_OFF = ("length", "max_tokens", "max_output_tokens", "model_length")
_THINKING_PARTS = ("thinking", "reasoning")
_STARTS_THINKING = re.compile(r"<think(?:ing)?>|<thought>|\[THINK\]")
_STOPS_THINKING = re.compile(r"</think(?:ing)?>|</thought>|\[/THINK\]")
_RETRY_DELAY = re.compile(r'"retryDelay"\s*:\s*"([0-9]+(?:\.[0-9]+)?)s"')


class Failure(NamedTuple):
    status: int | None
    """None if no answer came."""
    message: str
    code: str = ""
    """The server's own name for the error, such as `insufficient_quota`."""
    pause: float = 0.0
    """The seconds that the server asks us to wait."""


def read_body(status: int, headers: Mapping[str, str], content: bytes) -> Json | Failure:
    """Returns the response's JSON, or the failure that it reports, whatever its status says."""
    text = content.decode(errors="replace")
    try:
        body = json.loads(text)
    except (ValueError, RecursionError):
        body = None
    if isinstance(body, list) and body:  # Gemini wraps its errors in a list.
        body = body[0]
    error = _error_in(body) if isinstance(body, dict) else None
    if status == 200 and error is None:
        return body if isinstance(body, dict) else unreadable()
    details = error if isinstance(error, dict) else {"message": error or text}
    code = details.get("code") or details.get("type")
    if status == 200:  # OpenRouter has sent its status before the model fails.
        status = code if isinstance(code, int) and code >= 400 else _BAD_GATEWAY
    return Failure(status, str(details.get("message") or text), str(code), _pause(headers, text))


def unreadable() -> Failure:
    return Failure(None, "Its answer is not in OpenAI's format.")


def read_reply(body: Json, request: Request, max_tokens: int) -> Reply:
    """Raises `LookupError`, `TypeError` or the like if the body is no chat completion."""
    choice = body["choices"][0]
    message = choice["message"]
    text, thoughts = _content(message.get("content"))
    text, tagged = split_reasoning(text)
    apart, _ = _content(message.get("reasoning_content") or message.get("reasoning"))
    reasoning = "\n".join(filter(None, [apart.strip(), thoughts.strip(), tagged]))
    if calls := message.get("tool_calls"):
        arguments = calls[0]["function"]["arguments"]
        reasoning = "\n".join(filter(None, [reasoning, text]))
        text = _only_value(arguments) or str(calls[0]["function"].get("name", ""))
    elif request.choices:
        text = _only_value(text)
    reply = _with_usage(Reply(text, reasoning, str(body.get("model") or "")), body, request)
    # Some servers call it an ordinary stop when reasoning has used every token.
    used_up = not text and reply.reply_tokens >= max_tokens
    is_cut = str(choice.get("finish_reason")).lower() in _CUT_OFF or used_up
    return reply._replace(cut_off_at=max_tokens) if is_cut and not request.brief else reply


def split_reasoning(text: str) -> tuple[str, str]:
    """Returns the answer and the reasoning. The opening tag may have been part of the prompt."""
    *thoughts, rest = _STOPS_THINKING.split(text)
    answer, *unfinished = _STARTS_THINKING.split(rest)
    reasoning = _STARTS_THINKING.sub("", "\n".join([*thoughts, *unfinished]))
    return answer.strip(), reasoning.strip()


def _error_in(body: Mapping[str, Json]) -> Json:
    choices = body.get("choices")
    choice = choices[0] if isinstance(choices, list) and choices else None
    if isinstance(choice, dict) and choice.get("finish_reason") == "error":
        return choice.get("error") or body.get("error") or "The model failed as it answered."
    return body.get("error") or None


def _pause(headers: Mapping[str, str], text: str) -> float:
    for name, seconds in (("retry-after-ms", 0.001), ("retry-after", 1.0)):
        if re.fullmatch(r"[0-9]+(\.[0-9]+)?", asked := headers.get(name, "")):
            return float(asked) * seconds
    in_body = _RETRY_DELAY.search(text)
    return float(in_body[1]) if in_body else 0.0


def _content(content: Json) -> tuple[str, str]:
    """Returns the text and the reasoning, from a string or from a list of parts."""
    if not isinstance(content, list):
        return "" if content is None else str(content), ""
    text = thoughts = ""
    for part in content:
        if isinstance(part, str):
            text += part
        elif part.get("type") in _THINKING_PARTS:
            thoughts += _content(part.get(part["type"]) or part.get("text"))[0]
        else:
            text += part.get("text") or ""
    return text, thoughts


def _only_value(arguments: Json) -> str:
    """`{"answer": "2"}` gives `2`. An object with more fields is left for the agent to read."""
    try:
        fields = json.loads(arguments) if isinstance(arguments, str) else arguments
    except (ValueError, RecursionError):
        fields = None
    if isinstance(fields, dict) and len(fields) <= 1:
        arguments = next(iter(fields.values()), "")
    return arguments if isinstance(arguments, str) else json.dumps(arguments)


def _with_usage(reply: Reply, body: Json, request: Request) -> Reply:
    """Where the server counts nothing, the tokens are estimated, so that caps still hold."""
    usage = body.get("usage") or {}

    def count(name: str, within: str | None = None) -> int:
        return max(0, int(((usage.get(within) or {}) if within else usage).get(name) or 0))

    prompt = count("prompt_tokens")
    # Gemini counts reasoning only in the total.
    said = max(count("completion_tokens"), count("total_tokens") - prompt if prompt else 0)
    uncounted = said - count("completion_tokens")
    reasoning = count("reasoning_tokens", "completion_tokens_details") or count("reasoning_tokens")
    cached = count("cached_tokens", "prompt_tokens_details") or count("prompt_cache_hit_tokens")
    return reply._replace(
        prompt_tokens=prompt or request.estimated_tokens(),
        reply_tokens=said or estimate_tokens(reply.reasoning + reply.text),
        reasoning_tokens=reasoning or uncounted,
        cached_tokens=cached,
    )
