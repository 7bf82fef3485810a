"""The marking must pass every valid tie, and name each departure from the statement."""

import json
from functools import cache
from types import SimpleNamespace

import pytest

from fogbench.course.checks.submission import check
from fogbench.worlds.stones import Action, Intention, Intentions
from fogbench.worlds.stones.agents import bdi
from fogbench.worlds.stones.bridges import Bridges
from fogbench.worlds.stones.land import START, Land, distance
from fogbench.worlds.stones.land_generator import DEFAULT_LAND
from fogbench.worlds.stones.marking.departures import judge
from fogbench.worlds.stones.marking.questions import answer
from fogbench.worlds.stones.marking.situations import lands, situations

FULL_MARKS = [4, 1, 4, 4, 1]


@cache
def every_situation():
    return [situation for land in lands(DEFAULT_LAND) for situation in situations(land)]


def faults_of(name, procedure):
    agent = SimpleNamespace(**{name: procedure})
    asked = [situation for situation in every_situation() if situation.procedure == name]
    departures = (judge(situation, answer(agent, situation)) for situation in asked)
    return {departure.fault for departure in departures if departure}


def with_drops(choose):
    return lambda beliefs: Intentions(tuple(map(Intention, choose(beliefs.land))))


def least_bridge(land):
    bridges, path = Bridges(land), [START]
    while path[-1] != land.monster:
        path.append(min(bridges.next_drops(path[-1])))
    return path[1:]


def straight_bridge(land):
    open_water = Bridges(Land((START,), land.monster)).greatest()
    return [cell for cell in open_water if cell not in land.dry]


def inserting(goes_before, admits=lambda goal, listed, length: goal in length and not listed):
    def incorporate_goals(goals, beliefs, intentions):
        pick, length = list(intentions.pick), beliefs.path_lengths(beliefs.at)
        for goal in goals:
            if admits(goal, goal in dict(pick), length):
                later = [i for i, old in enumerate(pick) if goes_before(goal, old.goal, beliefs)]
                pick.insert(min(later, default=len(pick)), Intention(goal))
        return Intentions(intentions.drop, pick)

    return incorporate_goals


def path(goal, beliefs):
    return beliefs.path_lengths(beliefs.at).get(goal, 1000)


def nearer(goal, old, beliefs):
    return path(goal, beliefs) < path(old, beliefs)


def planning(edit):
    """The built-in procedure, with each new plan edited."""

    def get_action(beliefs, intentions):
        part = "drop" if beliefs.holding else "pick"
        first, *rest = getattr(intentions, part) or [None]
        if first is None or (first.plan and beliefs.applicable(first.plan[0])):
            return bdi.get_action(beliefs, intentions)
        action, *plan = edit(bdi.new_plan(part, first.goal, beliefs), beliefs)
        return intentions._replace(**{part: [Intention(first.goal, plan), *rest]}), action

    return get_action


def replanning(beliefs, intentions):
    def forget(part, selected):
        return (Intention(part[0].goal), *part[1:]) if part and selected else part

    drop, pick = intentions
    forgotten = Intentions(forget(drop, beliefs.holding), forget(pick, not beliefs.holding))
    return bdi.get_action(beliefs, forgotten)


@pytest.mark.parametrize(
    ("name", "procedure"),
    [
        *((name, getattr(bdi, name)) for name in bdi.PROCEDURES),
        ("initial_intentions", with_drops(least_bridge)),
        ("incorporate_goals", lambda goals, *rest: bdi.incorporate_goals(goals[::-1], *rest)),
        ("get_action", planning(lambda plan, beliefs: (Action("move", beliefs.at), *plan))),
    ],
)
def test_every_valid_tie_is_accepted(name, procedure):
    assert faults_of(name, procedure) == set()


@pytest.mark.parametrize(
    ("name", "procedure", "fault"),
    [
        ("initial_intentions", with_drops(straight_bridge), "more than the minimum"),
        ("initial_intentions", with_drops(lambda land: [land.monster]), "cannot reach"),
        ("initial_intentions", with_drops(lambda land: least_bridge(land)[::-1]), "on the monster"),
        ("initial_intentions", with_drops(lambda land: [START, land.monster]), "drop on land"),
        ("initial_intentions", lambda beliefs: None, "wrong form"),
        ("trigger", lambda percepts: percepts[:2], "one goal for each percept"),
        (
            "incorporate_goals",
            inserting(lambda goal, old, b: path(goal, b) <= path(old, b)),
            "before an equally distant one",
        ),
        (
            "incorporate_goals",
            inserting(lambda goal, old, b: distance(goal, b.at) < distance(old, b.at)),
            "Manhattan",
        ),
        ("incorporate_goals", inserting(lambda *_: False), "just before the first"),
        ("incorporate_goals", inserting(nearer, lambda g, _, length: g in length), "duplicate"),
        ("incorporate_goals", inserting(nearer, lambda g, listed, _: not listed), "no valid path"),
        ("incorporate_goals", lambda goals, beliefs, intentions: intentions, "leaves out"),
        (
            "incorporate_goals",
            lambda *given: (i := bdi.incorporate_goals(*given))._replace(pick=sorted(i.pick)),
            "reorders",
        ),
        ("get_action", replanning, "replans"),
        ("get_action", planning(lambda plan, _: plan[-1:]), "action that is not applicable"),
        ("get_action", planning(lambda plan, _: plan[:1] + plan[2:]), "will not be applicable"),
        ("get_action", planning(lambda plan, _: plan[:-1] or plan), "ends by picking or dropping"),
        ("get_action", lambda b, i: (i, bdi.get_action(b, i)[1]), "leaves the chosen action"),
        ("get_action", lambda b, i: (i, "move_east"), "does not stay"),
        ("update_intentions", lambda observation, intentions: intentions, "does not remove"),
        ("update_intentions", lambda _, i: i._replace(pick=i.pick[1:]), "after a move"),
    ],
)
@pytest.mark.slow
def test_each_mistake_is_named(name, procedure, fault):
    assert any(fault in found for found in faults_of(name, procedure))


@pytest.mark.slow
def test_the_example_gets_full_marks(prolog_agent, cli):
    verdict = json.loads(cli("check", "stones", prolog_agent(), "--json").stdout)
    assert (verdict["ok"], verdict["problems"]) == (True, [])
    assert [(mark["earned"], mark["out_of"]) for mark in verdict["marks"]] == [
        (weight, weight) for weight in FULL_MARKS
    ]


@pytest.mark.slow
def test_a_prolog_agent_with_other_ties_gets_full_marks(prolog_agent):
    agent = prolog_agent("", ("@>", "@<"), ("1/0, -1/0, 0/1, 0/(-1)", "0/(-1), 0/1, -1/0, 1/0"))
    verdict = check("stones", agent)
    assert (verdict.ok, [mark.earned for mark in verdict.marks]) == (True, FULL_MARKS)


@pytest.mark.slow
def test_a_hang_or_a_missing_procedure_costs_only_its_own_marks(prolog_agent):
    hang = "get_action(intents(_, [[goal(X,Y),_]|_]), _, _) :- agent_stones(0), agent_at(X,Y), "
    agent = prolog_agent(hang + "repeat, fail.", ("trigger(Percepts", "triger(Percepts"))
    verdict = check("stones", agent, options={"move_seconds": 0.5})
    assert [mark.earned for mark in verdict.marks] == [4, 0, 4, pytest.approx(3.2, abs=0.3), 1]
    messages = {problem.kind: problem.message for problem in verdict.problems}
    assert messages["trigger"].startswith("trigger is not defined")
    assert messages["get_action"].startswith("get_action hangs")
    assert "on a stone" in messages["get_action"]


def test_a_search_that_keeps_to_the_lands_extent_earns_most_marks(write):
    source = """
        from fogbench.worlds.stones.agents import bdi

        def inside(land):
            xs, ys = zip(*land.cells)
            assert 0 <= land.monster[0] <= max(xs) and 0 <= land.monster[1] <= max(ys)

        def initial_intentions(beliefs):
            return inside(beliefs.land) or bdi.initial_intentions(beliefs)

        def get_action(beliefs, intentions):
            return inside(beliefs.land) or bdi.get_action(beliefs, intentions)
    """
    shown = []
    verdict = check("stones", write("agent.py", source), progress=lambda *done: shown.append(done))
    assert [mark.earned for mark in verdict.marks] == [3, 1, 4, 3.43, 1]
    assert all("beyond the land's extent" in problem.message for problem in verdict.problems)
    assert len(set(shown)) > 5


def test_a_syntax_error_is_one_problem_and_no_marks(prolog_agent):
    verdict = check("stones", prolog_agent("broken(."))
    assert [problem.kind for problem in verdict.problems] == ["load"]
    assert [mark.earned for mark in verdict.marks] == [0] * 5


@pytest.mark.slow
def test_a_python_procedure_gets_the_smallest_situation_and_both_answers(write):
    verdict = check("stones", write("agent.py", "def trigger(percepts):\n    return percepts[:1]"))
    assert [mark.earned for mark in verdict.marks] == [4, 0.67, 4, 4, 1]
    assert [mark.part for mark in verdict.marks if not mark.built_in] == ["trigger"]
    (problem,) = verdict.problems
    assert problem.kind == "trigger"
    call, expected, got = problem.message.splitlines()[-3:]
    assert (call.count("stone("), expected.count("goal("), got.count("goal(")) == (2, 2, 1)


def test_an_agent_without_procedures_is_accepted_unmarked(write):
    agent = write("agent.py", "class Agent:\n    def act(self, view):\n        return 'stay'")
    verdict = check("stones", agent)
    assert (verdict.ok, verdict.marks) == (True, ())
    assert "none of the five procedures" in verdict.notes[0]
