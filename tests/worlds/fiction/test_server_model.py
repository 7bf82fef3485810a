import json
import math
import socket
import time

import pytest

import fogbench
from fogbench import InputError, WorkError
from fogbench.worlds.fiction.agents.models import PromptTooLong
from fogbench.worlds.fiction.agents.models import server as server_module
from fogbench.worlds.fiction.agents.models.server import ServerModel
from tests.support.fiction import completion, serving

pytest.importorskip("openai")


@pytest.fixture
def pauses(monkeypatch):
    """The pauses between attempts, which take no time here."""
    taken = []

    class Clock:
        monotonic, sleep = time.monotonic, taken.append

    monkeypatch.setattr(server_module, "time", Clock)
    return taken


def failure(status, message="No.", *headers):
    return status, {"error": {"message": message}}, *headers


def ask(responses, name="m", deadline=math.inf):
    """The reply to one question from a server that gives these responses, and what it was sent."""
    sent, left = [], iter(responses)
    with serving(lambda path, body, headers: sent.append(body) or next(left)) as url:
        model = ServerModel(url, name, context=4096, max_tokens=256, retries=4)
        return model.complete("Which?", ["1", "2"], deadline).text, sent


def test_the_answer_is_held_to_the_options_by_a_schema():
    _, (sent,) = ask([completion("2")])
    schema = sent["response_format"]["json_schema"]["schema"]
    assert (schema["properties"]["answer"]["enum"], sent["temperature"]) == (["1", "2"], 0)


def test_rate_limits_and_server_errors_are_retried_with_back_off(pauses):
    limited = failure(429, "Slow down.", {"Retry-After": "7"})
    reply, _ = ask([failure(500), limited, failure(503), (200, b"<html>"), completion("2")])
    assert (reply, pauses) == ("2", [0.5, 7, 2, 4])


@pytest.mark.parametrize(
    ("header", "pause"),
    [
        ({"Retry-After": "2.5"}, 2.5),
        ({"retry-after-ms": "1500"}, 1.5),
        ({"Retry-After": "86400"}, 60),
        ({"Retry-After": "soon"}, 0.5),
    ],
)
def test_the_pause_that_a_server_asks_for_is_kept(pauses, header, pause):
    ask([failure(429, "Slow down.", header), completion("2")])
    assert pauses == [pause]


def test_retries_end_and_never_outlast_the_move(pauses):
    with pytest.raises(WorkError, match=r"failed 5 time.*HTTP 503"):
        ask([failure(503)] * 5)
    with pytest.raises(WorkError, match="failed 1 time"):
        ask([failure(429, "Later.", {"Retry-After": "60"})], deadline=time.monotonic() + 50)


def test_parameters_that_a_server_refuses_are_given_up():
    complaints = ["Use max_completion_tokens.", "No temperature but 1.", "Unknown field."]
    reply, sent = ask([*(failure(400, text) for text in complaints), completion("1")])
    assert (reply, set(sent[-1])) == ("1", {"model", "messages", "max_completion_tokens"})


def test_a_smaller_context_than_assumed_is_learnt():
    refusal = failure(400, "The request exceeds the available context size.")
    with serving(lambda *request: refusal) as url:
        model, prompt = ServerModel(url, "m", 4096, 256, 0), "word " * 500
        assert model.fits(prompt)
        with pytest.raises(PromptTooLong):
            model.complete(prompt, [], math.inf)
    assert not model.fits(prompt)
    assert model.fits(prompt[:1000])


def test_a_server_with_several_models_needs_a_name():
    with pytest.raises(InputError, match="offers: a, b"):
        ask([(200, {"data": [{"id": "a"}, {"id": "b"}]})], name=None)


@pytest.mark.parametrize("url", ["localhost:8080", "http://", "http://me:secret@127.0.0.1/v1"])
def test_an_address_that_is_none_or_holds_a_secret_is_refused(url):
    with pytest.raises(InputError, match="base_url") as refusal:
        ServerModel(url, "m", 4096, 256, 0)
    assert "secret" not in str(refusal.value)


def test_a_dead_server_stops_the_run(pauses):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        agent = f"llm,model=m,base_url=http://127.0.0.1:{deaf.getsockname()[1]}/v1"
        with pytest.raises(WorkError, match="Check that it is running"):
            fogbench.play("fiction", agent)
    assert len(pauses) == 5


@pytest.mark.slow
def test_a_wrong_key_stops_the_run_unscored_and_the_right_one_resumes_it(cli):
    uses = {"Bearer sk-expiring": 2, "Bearer sk-lasting": 99}

    def respond(path, body, headers):
        key = headers["Authorization"]
        uses[key] -= 1
        return completion("1") if uses[key] >= 0 else failure(401, f"Incorrect key: {key}")

    with serving(respond) as url:
        command = ["eval", "fiction", f"llm,model=m,base_url={url}", "-n", 2, "--json"]
        command += ["--set", "max_steps=1", "--out", "run.fog"]
        stopped = cli(*command, status=1, env={"OPENAI_API_KEY": "sk-expiring"})
        resumed = cli(*command, env={"OPENAI_API_KEY": "sk-lasting"})
    assert "OPENAI_API_KEY is not accepted" in " ".join(stopped.stderr.split())
    assert "sk-expiring" not in stopped.stderr
    (agent,) = json.loads(resumed.stdout)["agents"]
    assert (agent["episodes"], agent["faults"]) == (2, 0)
    assert uses["Bearer sk-lasting"] == 97, "only the second episode is played again"
