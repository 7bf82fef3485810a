from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import fogbench
from fogbench.worlds.fiction import Check, Rules
from fogbench.worlds.fiction.agents.action_memory import ActionMemory
from fogbench.worlds.fiction.agents.goal_manager import read_goals
from fogbench.worlds.fiction.agents.heuristic import HeuristicAgent
from fogbench.worlds.fiction.agents.history import Step
from fogbench.worlds.fiction.agents.map_memory import MapMemory
from fogbench.worlds.fiction.agents.prompt import Question
from fogbench.worlds.fiction.agents.ranking import Option, rank
from fogbench.worlds.fiction.agents.repetition import repetition_note
from fogbench.worlds.fiction.agents.stagnation import StagnationWatch, stagnation_warning
from fogbench.worlds.fiction.agents.working_memory import WorkingMemory
from tests.support.fiction import observation

HALL = observation("Hall", ["north", "south", "wait"])
LIBRARY = observation("Library", ["south", "up", "take chair"], objects=("chair",))
TOWER = observation("Tower", ["down"])
TOUR = [
    Step(HALL, "north", LIBRARY),
    Step(LIBRARY, "up", TOWER),
    Step(TOWER, "down", LIBRARY),
    Step(LIBRARY, "south", HALL),
]


def remembering(steps):
    actions, places = ActionMemory(), MapMemory()
    for step in steps:
        places.see(step.before)
        places.see(step.after)
        actions.record(step)
        places.record(step)
    return actions, places


def fatal(command):
    return Check(command, "You have died.", fatal=True, ends=True, reward=0)


def test_action_memory_knows_what_had_no_effect_where():
    actions, _ = remembering([Step(HALL, "south", HALL), Step(LIBRARY, "south", HALL)])
    assert (actions.no_effect(HALL.room_id), actions.no_effect(LIBRARY.room_id)) == (["south"], [])
    actions.record(Step(HALL, "south", TOWER))
    assert actions.no_effect(HALL.room_id) == []


def test_map_memory_knows_the_way_back_to_what_was_seen():
    _, places = remembering(TOUR)
    assert places.describe(HALL.room_id, 8) == [
        "Library: go north; saw chair",
        "Tower: go north, up",
    ]
    places.see(observation("Library", ["south"]))
    assert list(places.routes(HALL.room_id)) == [LIBRARY.room_id]


def test_the_map_also_lists_rooms_with_no_known_way_back():
    _, places = remembering(TOUR[:2])
    assert places.describe(TOWER.room_id, 8) == [
        "Library: no known way back; up leads to Tower; saw chair",
        "Hall: no known way back; north leads to Library",
    ]


def test_the_ranking_leads_back_to_unfinished_business_only_with_the_map():
    actions, places = remembering(TOUR)
    assert [o.action for o in rank(HALL, actions, places, Random(0))] == ["north", "south", "wait"]
    assert [o.action for o in rank(HALL, actions, None, Random(0))] == ["south", "north", "wait"]


def test_working_memory_keeps_the_three_latest_goals():
    goals = WorkingMemory()
    for goal in ["a", "b", "b", " ", "c", "d\n e"]:
        goals.write(goal)
    assert goals.goals() == ["d e", "c", "b"]
    due = [goals.is_due(observation(score=score)) for score in (0, 0, 5, 0, 5)]
    assert due == [True, False, True, False, False]


def test_goals_are_read_without_list_marks():
    reply = "My goals:\n\n1. Find a lamp.\n- **Go down.\n3. Rest."
    assert read_goals(reply) == ["Find a lamp.", "Go down.", "Rest."]


def test_the_warning_comes_after_k_steps_without_a_new_room_or_points():
    progress, warned = StagnationWatch(), []
    for step in [*TOUR, Step(HALL, "sing", observation("Hall", score=1))]:
        progress.record(step)
        warned.append(stagnation_warning(progress, 2) is not None)
    assert warned == [False, False, False, True, False]


def test_the_note_needs_two_tries_in_the_last_ten():
    waits, other = [Step(HALL, "wait", HALL)] * 2, [Step(HALL, "sing", HALL)]
    note = repetition_note(waits + other * 8, HALL.room_id, "wait")
    assert note == "tried here 2 times in the last 10 steps"
    assert repetition_note(waits + other * 9, HALL.room_id, "wait") is None
    assert repetition_note(waits, TOWER.room_id, "wait") is None


def test_the_guardian_plays_what_it_cleared_and_not_what_kills():
    agent, actions = HeuristicAgent(Random(0)), ["take cake", "north"]
    assert agent.act(observation(actions=actions)) == "check take cake"
    assert agent.act(observation(actions=actions, check=fatal("take cake"))) == "check north"
    safe = Check("north", "Library", fatal=False, ends=False, reward=0)
    assert agent.act(observation(actions=actions, check=safe)) == "north"


def test_the_guardian_flees_when_staying_kills():
    agent, actions = HeuristicAgent(Random(0)), ["take a", "take b", "take c", "north"]
    check = None
    for left in (3, 2, 1):
        action = agent.act(observation(actions=actions, check=check, checks_left=left))
        check = fatal(action.removeprefix("check "))
    assert action == "check north"


@pytest.mark.slow
def test_only_the_guardian_saves_the_heuristic_from_the_boardwalk():
    agents = ["heuristic", "heuristic,guardian=false"]
    guarded, bare = fogbench.evaluate("fiction", agents, n=1, options={"max_steps": 40}).agents
    assert (guarded.metrics["died"].mean, bare.metrics["died"].mean) == (0, 1)
    assert guarded.metrics["score"].mean >= 10


OPTIONS = [Option(action, 0) for action in ("north", "take lamp", "wait")]
RULES = Rules(max_score=50, max_steps=100, checks=3, move_seconds=600)
QUESTION = Question(RULES, HALL, "", [], {}, "", [], None, OPTIONS, may_check=True)


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        *(
            (reply, ("take lamp", False))
            for reply in [
                "2",
                "Option 2",
                " **2.** take lamp, for 5 points",
                "> Take lamp",
                "Option 3 does nothing, so I choose option 2.",
                "After 3 tries: \\boxed{2}",
                "Option 1 is dull, so the answer is 2.",
                "I think that option 2 is the one with most promise.",
                "1. north leads nowhere.\n2. The lamp helps.\n\nAction: 2. take lamp",
                "Action: take lamp [tried here 2 times in the last 10 steps]",
                '{"answer": 2}',
            ]
        ),
        ('{"answer": "check 3"}', ("wait", True)),
        ("Check option 1", ("north", True)),
        ("read leaflet", ("read leaflet", False)),
        ("It may be deep.\nAction: check jump into pit", ("jump into pit", True)),
        ('Action: say "hello"', ('say "hello"', False)),
        ("Action: turn dial to 3", ("turn dial to 3", False)),
        *(
            (reply, None)
            for reply in [
                *("", "0", "4", "-1", "1.5", "Either 1 or 2", "Action: 1 or 2", "Action: check 7"),
                "Option 3 does nothing.",
                "I would rather not.",
                "1. north leads nowhere.\n2. The lamp may help.",
            ]
        ),
    ],
)
def test_a_reply_is_read_or_found_unusable(reply, answer):
    assert QUESTION.read(reply) == answer


@given(st.text() | st.text("0123456789٣²-. check answer:"))
def test_no_reply_gives_an_empty_command_or_a_bare_number(reply):
    answer = QUESTION.read(reply)
    assert answer is None or not answer.command[0].isdecimal()
