import pytest

from fogbench import InputError, play
from fogbench.core.world import SOLO
from fogbench.worlds.stones import Action, Beliefs, Intention, Intentions, Observation
from fogbench.worlds.stones.agents import bdi
from fogbench.worlds.stones.land_generator import drawn_land

# (3,1) is two cells from the start as the crow flies, but six by path. (5,1) is an island.
HORSESHOE = drawn_land("###~M #~#~~ #~#~#")
SQUARE = drawn_land("###~ ###~ ###M")


def picks(*goals):
    return Intentions((), tuple(map(Intention, goals)))


def test_a_new_goal_goes_before_the_first_with_a_strictly_longer_path():
    beliefs = Beliefs(HORSESHOE)
    assert bdi.incorporate_goals([(3, 1), (2, 3)], beliefs, picks()) == picks((2, 3), (3, 1))
    unsorted = picks((3, 3), (1, 2))
    assert bdi.incorporate_goals([(1, 3)], beliefs, unsorted) == picks((1, 3), (3, 3), (1, 2))
    assert bdi.incorporate_goals([(1, 2)], Beliefs(SQUARE), picks((2, 1))) == picks((2, 1), (1, 2))


def test_a_known_or_unreachable_goal_is_not_inserted():
    beliefs = Beliefs(HORSESHOE)
    assert bdi.incorporate_goals([(5, 1), (1, 3)], beliefs, picks((1, 3))) == picks((1, 3))
    beliefs.dropped = ((4, 1),)
    assert bdi.incorporate_goals([(5, 1)], beliefs, picks()) == picks((5, 1))


def test_a_plan_prefers_x_to_y_and_stops_next_to_the_goal():
    plan = bdi.new_plan("pick", (3, 3), Beliefs(SQUARE))
    assert list(map(str, plan)) == ["move(2,1)", "move(3,1)", "move(3,2)", "pick(3,3)"]


def test_a_stone_underfoot_is_picked_from_the_first_walkable_neighbour():
    plan = bdi.new_plan("pick", (3, 1), Beliefs(SQUARE, at=(3, 1)))
    assert list(map(str, plan)) == ["move(2,1)", "pick(3,1)"]


@pytest.mark.parametrize(("at", "action"), [((1, 1), "move(1,2)"), ((2, 1), "move(3,1)")])
def test_an_old_plan_is_resumed_only_if_its_first_action_is_applicable(at, action):
    old = Intention((3, 3), (Action("move", (1, 2)), Action("move", (2, 2))))
    assert str(bdi.get_action(Beliefs(SQUARE, at=at), Intentions((), (old,)))[1]) == action


def test_only_an_achieved_goal_is_removed():
    before = picks((1, 2), (2, 1))
    assert bdi.update_intentions(Observation("at", (1, 2)), before) == before
    assert bdi.update_intentions(Observation("picked", (1, 2)), before) == picks((2, 1))


def pick_lists(commitment, land, schedule):
    options = {"land": drawn_land(land), "schedule": schedule, "max_cycles": 4}
    explained = play("stones", f"bdi,commitment={commitment}", options=options).episode.explanations
    return [[tuple(i["goal"]) for i in step["intentions"]["pick"]] for step in explained[SOLO]]


@pytest.mark.parametrize(("commitment", "first"), [("statement", (5, 1)), ("bold", (9, 1))])
def test_a_bold_agent_lets_no_nearer_stone_pre_empt_its_plan(commitment, first):
    assert pick_lists(commitment, "#########M", [[0, 9, 1], [1, 5, 1]])[1][0] == first


@pytest.mark.parametrize(("commitment", "second"), [("statement", (1, 6)), ("cautious", (7, 1))])
def test_a_cautious_agent_sorts_its_goals_again_as_it_moves(commitment, second):
    land = "#~~~~~~~ " * 5 + "#######M"
    assert pick_lists(commitment, land, [[0, 5, 1], [0, 1, 6], [0, 7, 1]])[1][1] == second


def test_an_unknown_commitment_is_bad_input():
    with pytest.raises(InputError, match="Did you mean 'bold'"):
        play("stones", "bdi,commitment=blod")


def test_explain_gives_beliefs_goals_and_intentions():
    options = {"land": drawn_land("###M"), "schedule": [[0, 3, 1]]}
    first = play("stones", "bdi", options=options).episode.explanations[SOLO][0]
    assert first["beliefs"] == {"at": [2, 1], "holding": False, "stones": [[3, 1]], "dropped": []}
    assert first["goals"] == [[3, 1]]
    assert first["intentions"] == {
        "drop": [{"goal": [4, 1], "plan": []}],
        "pick": [{"goal": [3, 1], "plan": ["pick(3,1)"]}],
    }


def test_the_trace_has_the_lines_of_the_original_program(traced):
    _, trace = traced("bdi", land=drawn_land("##M"), schedule=[[0, 2, 1], [0, 5, 5]], max_cycles=1)
    assert trace.splitlines() == [
        "Initial Goals: intents([[goal(3,1),[]]],[])",
        "Cycle 0:",
        "  Event: stone appears at (2,1)",
        "  Agent at: (1,1)",
        "  World: [stone_at(2,1)]",
        "  Percepts: [stone(2,1)]",
        "  Goals: [goal(2,1)]",
        "  Intentions: intents([[goal(3,1),[]]],[[goal(2,1),[]]])",
        "  New Intentions: intents([[goal(3,1),[]]],[[goal(2,1),[]]])",
        "  Action: pick(2,1)",
        "  Updated World: []",
        "  Observation: picked(2,1)",
        "  Updated Intentions: intents([[goal(3,1),[]]],[])",
        "Maximum number of steps exceeded.",
    ]


@pytest.mark.parametrize(
    "tail",
    [
        "",
        "from fogbench.worlds.stones import BdiAgent\n"
        "class Agent(BdiAgent):\n    trigger = staticmethod(trigger)",
    ],
)
def test_a_file_may_replace_one_procedure_and_keep_the_rest(write, traced, tail):
    agent = write("mine.py", f"def trigger(percepts):\n    return percepts[:1]\n{tail}")
    episode, trace = traced(agent, land=drawn_land("###M"), schedule=[[0, 3, 1], [0, 2, 1]])
    assert episode.outcome == "killed"
    assert "  Percepts: [stone(3,1),stone(2,1)]\n  Goals: [goal(3,1)]\n" in trace
