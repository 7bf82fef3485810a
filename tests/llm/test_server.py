"""The habits of real servers, each acted out by a stand-in."""

import socket
import time
from types import SimpleNamespace

import pytest

from fogbench import InputError, ModelError, WorkError
from fogbench.llm.messages import Message, Request
from fogbench.llm.server import ServerModel
from fogbench.llm.settings import read_settings
from tests.support.models import completion, failure, serving

WHICH = Request((Message("user", "Which?"),))


def ask(responses, request=WHICH, pauses=None, **options):
    """The reply to one question from a server that gives these responses, and what it was sent."""
    sent, left = [], iter(responses)
    never_stopped = SimpleNamespace(wait=([] if pauses is None else pauses).append)
    with serving(lambda path, body, headers: sent.append(body) or next(left)) as url:
        settings = read_settings({"base_url": url, "model": "m", "retries": 4, **options})
        return ServerModel(settings, never_stopped).complete(request, 0), sent


def tool_call(name, arguments):
    return [{"type": "function", "function": {"name": name, "arguments": arguments}}]


@pytest.mark.parametrize(
    ("response", "reasoning"),
    [
        (completion("2", reasoning_content="1 or 3?"), "1 or 3?"),
        (completion("2", reasoning="1 or 3?"), "1 or 3?"),
        (completion("<think>\n1 or 3?</think>\n\n2"), "1 or 3?"),
        (completion("1 or 3?</think>2"), "1 or 3?"),
        (completion("[THINK]1 or 3?[/THINK]2"), "1 or 3?"),
        (completion([{"type": "text", "text": "2"}]), ""),
        (
            completion(
                [
                    {"type": "thinking", "thinking": [{"type": "text", "text": "1 or 3?"}]},
                    {"type": "text", "text": "2"},
                ]
            ),
            "1 or 3?",
        ),
        (completion(None, "tool_calls", tool_calls=tool_call("choice", '{"answer": "2"}')), ""),
        (completion("Hm.", "tool_calls", tool_calls=tool_call("act", {"option": 2})), "Hm."),
        (completion(None, "tool_calls", tool_calls=tool_call("2", "{}")), ""),
    ],
)
def test_the_answer_is_told_from_the_reasoning(response, reasoning):
    reply, _ = ask([response])
    assert (reply.text, reply.reasoning, reply.model) == ("2", reasoning, "served-1")


def test_reasoning_that_never_ends_is_no_answer():
    assert ask([completion("<think>I choose 2")])[0][:2] == ("", "I choose 2")


@pytest.mark.parametrize(
    "response",
    [
        completion(None, "length"),
        completion("", "MAX_TOKENS"),
        completion("Action: left", "length"),
        completion("", "stop", {"prompt_tokens": 9, "completion_tokens": 500}),
    ],
)
def test_a_reply_that_was_cut_off_is_known_as_such(response):
    assert ask([response], max_tokens=500)[0].cut_off_at == 500


@pytest.mark.parametrize(
    ("usage", "counts"),
    [
        (
            {
                "prompt_tokens": 100,
                "completion_tokens": 30,
                "prompt_tokens_details": {"cached_tokens": 64},
                "completion_tokens_details": {"reasoning_tokens": 25},
            },
            (100, 30, 25, 64),
        ),
        ({"prompt_tokens": 100, "completion_tokens": 5, "total_tokens": 130}, (100, 30, 25, 0)),
        ({"prompt_tokens": 9, "completion_tokens": 5, "prompt_cache_hit_tokens": 8}, (9, 5, 0, 8)),
        ({"prompt_tokens_details": None}, (8, 2, 0, 0)),
    ],
)
def test_tokens_are_counted_or_else_estimated(usage, counts):
    assert ask([completion("forward", usage=usage)])[0][3:7] == counts


def test_by_default_nothing_is_sent_that_hinders_reasoning():
    _, (sent,) = ask([completion("2")])
    assert sent == {"model": "m", "messages": [WHICH.messages[0]._asdict()], "max_tokens": 16_384}


def test_options_and_extra_fields_are_sent():
    options = {"temperature": "0.6", "reasoning_effort": "low", "extra": '{"top_k": 20}'}
    _, (sent,) = ask([completion("2")], **options)
    assert (sent["temperature"], sent["reasoning_effort"], sent["top_k"]) == (0.6, "low", 20)


def test_choices_are_held_by_a_schema():
    reply, (sent,) = ask([completion('{"answer": "2"}')], WHICH._replace(choices=("1", "2")))
    schema = sent["response_format"]["json_schema"]["schema"]
    assert (reply.text, schema["properties"]["answer"]["enum"]) == ("2", ["1", "2"])


def test_passing_failures_are_retried_with_back_off():
    hidden = [completion("1", "error"), (200, {"error": {"code": 502, "message": "Down."}})]
    pauses = []
    reply, _ = ask([failure(500), *hidden, (200, b"<html>"), completion("2")], pauses=pauses)
    assert (reply.text, pauses) == ("2", [0.5, 1, 2, 4])
    with pytest.raises(WorkError, match=r"failed 5 time.*HTTP 503"):
        ask([failure(503)] * 5)


@pytest.mark.parametrize(
    ("response", "pause"),
    [
        (failure(429, "Slow down.", {"Retry-After": "2.5"}), 2.5),
        (failure(429, "Too many tokens a minute.", {"retry-after-ms": "1500"}), 1.5),
        (failure(429, "Slow down.", {"Retry-After": "86400"}), 120),
        (failure(429, "Slow down.", {"Retry-After": "soon"}), 0.5),
        ((429, [{"error": {"code": 429, "details": [{"retryDelay": "40s"}]}}]), 40),
    ],
)
def test_the_pause_that_a_server_asks_for_is_kept(response, pause):
    ask([response, completion("2")], pauses=(pauses := []))
    assert pauses == [pause]


@pytest.mark.parametrize(
    ("response", "message"),
    [
        ((402, {"error": "Your credits are spent."}), "HTTP 402.*It said: Your credits are spent."),
        ((200, {"error": {"code": 402, "message": "Pay up."}}), "credits.*Pay up"),
        ((429, {"error": {"code": "insufficient_quota", "message": "Spent."}}), "credits.*Spent"),
        ((400, [{"error": {"message": "Unknown field."}}]), "It said: Unknown field."),
        (failure(400, "No temperature but 1."), "options.*No temperature but 1"),
        (failure(401), "OPENAI_API_KEY is not set"),
        ((404, b"Not found"), "ends in /v1.*Not found"),
    ],
)
def test_a_lasting_refusal_stops_at_once_in_the_servers_words(response, message):
    with pytest.raises(WorkError, match=message):
        ask([response], temperature=0)


def test_only_our_own_limit_is_changed_to_suit_the_server():
    complaints = ["Use max_completion_tokens.", "max_tokens is too large", "Past the context size."]
    refusals = [failure(400, complaint) for complaint in complaints]
    _, sent = ask([*refusals, completion("1")])
    assert (sent[-1]["max_completion_tokens"], "max_tokens" in sent[-1]) == (4096, False)
    with pytest.raises(WorkError, match="too large"):
        ask(refusals[1:], max_tokens=9000)
    with pytest.raises(ModelError) as error:
        ask(refusals[2:], max_tokens=9000)
    assert error.value.too_long


def test_a_server_that_drops_part_of_the_prompt_is_noticed():
    usage = {"prompt_tokens": 4096, "completion_tokens": 1}
    with pytest.warns(match="dropping part of each prompt"):
        ask([completion("1", usage=usage)], Request((Message("user", "word " * 9000),)))


def test_a_server_that_sends_only_blanks_meets_the_time_limit():
    def blanks():
        for _ in range(200):
            time.sleep(0.02)
            yield b" "

    with pytest.raises(WorkError, match=r"within timeout=0\.1 "):
        ask([(200, blanks())], timeout=0.1, retries=0)


def test_a_dead_server_stops_the_run():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(WorkError, match="Check that it is running"):
            ask([], base_url=f"http://127.0.0.1:{deaf.getsockname()[1]}/v1")


def test_a_server_with_several_models_needs_a_name():
    with pytest.raises(InputError, match="offers: a, b"):
        ask([(200, {"data": [{"id": "a"}, {"id": "b"}]})], model=None)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"base_url": "localhost:8080"}, "base_url must be"),
        ({"base_url": "http://me:secret@127.0.0.1/v1"}, "put the key in"),
        ({"key_variable": "sk-secret"}, "name of an environment variable"),
        ({"api_key": "secret"}, "Unknown option"),
        ({"cost_cap": 5}, "prompt_price and reply_price"),
        ({"extra": "{top_k:1}"}, "JSON object"),
        ({"extra": {"stream": True}}, "cannot hold 'stream'"),
        ({"context": 100, "max_tokens": 100}, "no room"),
    ],
)
def test_a_bad_option_is_refused_without_showing_a_secret(options, message):
    with pytest.raises(InputError, match=message) as refusal:
        read_settings(options)
    assert "secret" not in str(refusal.value)
