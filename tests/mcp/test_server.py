"""`fogbench mcp`, played with the SDK's own client."""

import asyncio
import sys

import pytest

import fogbench
from fogbench.mcp.episodes import open_episodes

mcp = pytest.importorskip("mcp")

from fogbench.mcp.server import make_server  # noqa: E402

START = None


async def call_all(server, actions):
    async with mcp.Client(server) as client:
        return [
            await client.call_tool("start_episode")
            if action is START
            else await client.call_tool("act", {"action": action, "reasoning": "Why not?"})
            for action in actions
        ]


@pytest.fixture
def calls(tmp_path):
    def play(world, *actions, **arguments):
        with open_episodes(world, name="mcp", out=tmp_path / "run.fog", **arguments) as episodes:
            return asyncio.run(call_all(make_server(episodes), actions))

    return play


@pytest.fixture
def stored(tmp_path):
    def episodes():
        with fogbench.open_run(tmp_path / "run.fog") as run:
            lineup = run.lineups()[0]
            numbers = [result.number for result in run.results(lineup)]
            assert all(run.replay(lineup, number) for number in numbers)
            return [run.episode(lineup, number) for number in numbers]

    return episodes


@pytest.mark.slow
def test_the_command_serves_the_episodes_of_eval_to_be_compared_and_reviewed(tmp_path, stored):
    played = [fogbench.play("cliff", "fastest", episode=number) for number in range(2)]
    moves = [[frame.actions["agent"].name for frame in each.frames[1:]] for each in played]
    command = [
        "-m",
        "fogbench",
        "mcp",
        "cliff",
        "-n",
        "2",
        "--out",
        str(out := tmp_path / "run.fog"),
    ]
    server = mcp.StdioServerParameters(command=sys.executable, args=command)
    first, *_, last, extra = asyncio.run(
        call_all(server, [START, *moves[0], START, *moves[1], START])
    )
    assert "Go once round" in first.content[0].text
    assert "up" in first.structured_content["actions"]
    ending = [last.structured_content[key] for key in ("episode", "done", "outcome", "actions")]
    assert ending == [1, True, "lap", []]
    assert (extra.is_error, extra.content[0].text) == (True, "All 2 episodes have been played.")
    assert [episode.metrics for episode in stored()] == [each.episode.metrics for each in played]
    assert stored()[0].explanations["agent"][0] == {"reasoning": "Why not?"}
    fogbench.evaluate("cliff", "fastest", n=2, out=out)
    assert [agent.name for agent in fogbench.review(out).agents] == ["mcp", "fastest"]


@pytest.mark.parametrize(
    ("world", "action", "arguments"),
    [
        ("wumpus", "left", {}),
        ("stones", "move(1,1)", {}),
        ("fiction", "sing", {}),
        ("hideseek", "stay", {"role": "ghost", "against": "random"}),
    ],
)
def test_every_world_can_be_played(calls, stored, world, action, arguments):
    if world == "fiction":
        pytest.importorskip("jericho")
    start, step = calls(world, START, action, **arguments)
    assert (start.is_error, step.is_error) == (False, False)
    assert step.structured_content["observation"] in step.content[0].text
    assert len(stored()[0].actions[arguments.get("role", "agent")]) == 1


def test_an_illegal_action_is_explained_and_may_be_tried_again_a_few_times(calls, stored):
    early, _, *results = calls("stones", "stay", START, "fly", "stay", *["move(9,9)"] * 4)
    assert (early.is_error, "start_episode" in early.content[0].text) == (True, True)
    assert "'fly' is not an action" in results[0].content[0].text
    assert [result.is_error for result in results] == [True, False, True, True, True, True]
    assert [result.structured_content["done"] for result in results] == [False] * 5 + [True]
    assert [(fault.kind, fault.step) for fault in stored()[0].faults] == [("invalid_action", 2)]


def test_an_abandoned_episode_is_a_loss_and_is_never_offered_again(calls, stored):
    _, _, second = calls("wumpus", START, "left", START, n=3)
    (third,) = calls("wumpus", START, n=3)
    assert "Episode 0 was abandoned" in second.content[0].text
    assert [result.structured_content["episode"] for result in (second, third)] == [1, 2]
    assert [episode.metrics["return"] <= -1000 for episode in stored()] == [True] * 3


def test_the_loss_is_stored_before_the_client_sees_anything(tmp_path, stored):
    arguments = {"name": "mcp", "out": tmp_path / "run.fog"}
    with open_episodes("wumpus", **arguments) as one, open_episodes("wumpus", **arguments) as other:
        assert [one.start().episode, other.start().episode] == [0, 1]
        assert [episode.faults[0].kind for episode in stored()] == ["exit", "exit"]
