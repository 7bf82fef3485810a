"""Kept replies, caps, and episodes that wait for their model at the same time."""

import itertools
import subprocess
import sys
import threading

import pytest

import fogbench
from fogbench import WorkError
from tests.support.models import completion, failure, in_turn, model_server

OPTIONS = {"max_steps": 3}
"""Turning on the spot, each episode takes three replies of 103 tokens."""


def evaluate(url, more="", **settings):
    settings = {"n": 2, "jobs": 1, "options": OPTIONS, **settings}
    return fogbench.evaluate("wumpus", f"llm,base_url={url},model=m{more}", **settings)


@pytest.mark.parametrize(
    ("trouble", "before", "after"),
    [
        (failure(503), ",retries=0", ""),
        (completion("", "length"), ",max_tokens=100", ",max_tokens=200"),
    ],
)
def test_a_resumed_run_pays_for_no_reply_twice(tmp_path, trouble, before, after):
    with model_server(in_turn(*["left"] * 4, trouble, "left")) as (url, requests):
        with pytest.raises(WorkError):
            evaluate(url, before, out=tmp_path / "run.fog")
        resumed = evaluate(url, after, out=tmp_path / "run.fog")
        assert len(requests) == 6 + 1
        assert resumed == evaluate(url, after)


@pytest.mark.slow
def test_nor_does_a_run_that_was_killed(tmp_path):
    calls = itertools.count(1)

    def reply(prompt):
        if next(calls) == 3:
            process.kill()
        return "left"

    with model_server(reply) as (url, requests):
        command = ["eval", "wumpus", f"llm,base_url={url},model=m", "-n", "1", "--out", "run.fog"]
        command = [sys.executable, "-m", "fogbench", *command, "--set", "max_steps=3"]
        process = subprocess.Popen(command, cwd=tmp_path)
        assert process.wait() != 0
        evaluate(url, n=1, out=tmp_path / "run.fog")
    assert len(requests) == 3 + 1


def test_play_keeps_its_replies_too(tmp_path):
    with model_server(in_turn("left", failure(401), "left")) as (url, requests):
        arguments = {"options": OPTIONS, "out": tmp_path / "run.fog"}
        with pytest.raises(WorkError):
            fogbench.play("wumpus", f"llm,base_url={url}", **arguments)
        fogbench.play("wumpus", f"llm,base_url={url}", **arguments)
    assert len(requests) == 3 + 1


def test_episodes_with_the_same_prompt_get_replies_of_their_own():
    with model_server(in_turn("left")) as (url, requests):
        evaluate(url, n=10, options={"max_steps": 1})
    assert len(requests) == 10 > len({str(request) for request in requests})


@pytest.mark.parametrize("jobs", [1, 8])
@pytest.mark.parametrize(
    ("cap", "raised"),
    [
        (",token_cap=500", ",token_cap=5000"),
        (",cost_cap=0.6,prompt_price=1000,reply_price=10000", ",prompt_price=1,reply_price=1"),
    ],
)
def test_a_cap_stops_the_run_within_one_reply_and_a_higher_one_goes_on(tmp_path, jobs, cap, raised):
    settings = {"n": 8, "jobs": jobs, "out": tmp_path / "run.fog"}
    with model_server(in_turn("left")) as (url, requests):
        for _ in range(2):
            with pytest.raises(WorkError, match=f"reaches {cap.split(',')[1]}"):
                evaluate(url, cap, **settings)
            assert len(requests) == 5
        evaluate(url, raised, **settings)
    with fogbench.open_run(settings["out"]) as run:
        assert ([run.played(lineup) for lineup in run.lineups()], len(requests)) == ([8], 24)


def test_a_change_of_the_served_model_is_noticed():
    status, other = completion("left")
    reply = in_turn("left", (status, other | {"model": "served-2"}))
    with model_server(reply) as (url, _), pytest.warns(match="served-2 now answers in place of"):
        evaluate(url, n=1)


def test_all_the_episodes_wait_at_once_and_the_result_is_the_same():
    everyone = threading.Barrier(32, timeout=60)

    def reply(prompt):
        return "left" if "breeze." in prompt else "forward"

    def together(prompt):
        if "Turn 2." not in prompt:
            everyone.wait()
        return reply(prompt)

    settings = {"n": 32, "options": {"max_steps": 2}}
    with model_server(together) as (url, _), model_server(reply) as (other, _):
        (at_once,) = evaluate(url, jobs=32, **settings).agents
        (alone,) = evaluate(other, **settings).agents
    assert (at_once.metrics, at_once.outcomes) == (alone.metrics, alone.outcomes)


def test_an_error_in_one_episode_loses_no_reply_that_was_under_way(tmp_path):
    everyone = threading.Barrier(4, timeout=60)

    def reply(prompt):
        return failure(401) if len(requests) <= 4 and everyone.wait() == 0 else "left"

    settings = {"n": 4, "jobs": 4, "options": {"max_steps": 1}, "out": tmp_path / "run.fog"}
    with model_server(reply) as (url, requests):
        with pytest.raises(WorkError, match="HTTP 401"):
            evaluate(url, **settings)
        assert (evaluate(url, **settings).reused, len(requests)) == (3, 5)
