import numpy as np
import pytest

import fogbench
from fogbench.core.capabilities.judge import JUDGE
from fogbench.core.stepper import Stepper
from fogbench.reviews.whole_run import stored_review
from fogbench.worlds.wumpus import SPEC, Action, Percept, Rules
from fogbench.worlds.wumpus.board import Board, Cave
from fogbench.worlds.wumpus.judge import table
from fogbench.worlds.wumpus.judge.beliefs import Place
from fogbench.worlds.wumpus.knowledge import Knowledge
from fogbench.worlds.wumpus.policy import optimal_policy
from fogbench.worlds.wumpus.posterior import likelihood
from fogbench.worlds.wumpus.rules import State
from tests.support.judging import judged, kinds_of

LETTERS = {action.name[0]: action for action in (*Action, Action.CLIMB)}
EXACT, ROUGH, UCI = {}, {"max_steps": 999}, {"variant": "uci"}
both_judges = pytest.mark.parametrize(
    "options", [pytest.param(EXACT, marks=pytest.mark.slow, id="exact"), ROUGH]
)
every_variant = pytest.mark.parametrize("options", [UCI, {"variant": "holder"}])


def in_cave(letters, options, *, wumpus=(4, 4), gold=(3, 3), pits=()):
    """Judges these actions in a chosen cave, which the agent takes for a random one."""
    options = SPEC.options(**options)
    with SPEC.open(options, 0) as world:
        start = State(Cave(Board(4, 4), wumpus, gold, frozenset(pits)))
        stepper = Stepper(SPEC, world, fogbench.Rng(0), start)
        frames = [stepper.frame()]
        for letter in letters:
            if stepper.outcome is None:
                stepper.step({"agent": LETTERS[letter]})
                frames.append(stepper.frame())
        if stepper.outcome is None:
            stepper.forfeit([fogbench.Fault("agent", fogbench.FaultKind.EXIT, 0, "")])
            frames.append(stepper.frame())
        return list(SPEC.need(JUDGE).judge_for(world, options).mistakes(frames, "agent"))


def of_kind(kind, mistakes):
    (found,) = [mistake for mistake in mistakes if mistake.kind == kind]
    return found


@pytest.mark.slow
def test_optimal_loses_nothing():
    for episode in range(150):
        assert judged("wumpus", "optimal", episode=episode, gold_at_start=episode % 2 == 0) == []


@pytest.mark.slow
def test_doing_nothing_loses_the_optimum_less_its_return_over_all_caves():
    rules, loss = Rules.of(SPEC.options()), 0
    for breeze in (False, True):
        for stench in (False, True):
            cave = {"pits": [(2, 1)] * breeze, "wumpus": (1, 2) if stench else (4, 4)}
            (mistake,) = in_cave("L" * 1000, EXACT, **cave)
            assert mistake.kind == "gave up"
            known = Knowledge.at_start(rules, Percept(breeze, stench, False, False, False))
            loss += likelihood(known.evidence) * mistake.loss
    assert loss == pytest.approx(optimal_policy().value + 1000, abs=0.001)


@pytest.mark.slow
@pytest.mark.parametrize(("agent", "mean"), [("simple", -396.4236), ("logical", 352.8170)])
def test_the_interval_holds_the_optimum_less_the_exact_mean(agent, mean, tmp_path):
    fogbench.evaluate("wumpus", agent, n=200, out=tmp_path / "run.fog")
    review = fogbench.review(tmp_path / "run.fog")
    loss = review.agents[0].loss
    assert review.exact
    assert loss.low < optimal_policy().value - mean < loss.high
    assert agent == "simple" or loss.high - loss.low < 7


@both_judges
def test_a_risk_is_judged_alike_whether_or_not_it_kills(options):
    killed = of_kind("needless risk", in_cave("FF", options, pits=[(3, 1)]))
    assert killed == of_kind("needless risk", in_cave("FF", options, pits=[(2, 2)]))
    assert killed.words.startswith("Entered [3,1], with a 5")
    assert killed.words.endswith("pit, while [1,2] was safe.")
    assert (killed.frame, killed.target) == (2, (1, 2))
    assert killed.loss > 500


@both_judges
def test_a_good_gamble_that_fails_is_no_mistake(options):
    assert in_cave("F", options, pits=[(2, 1)]) == []


@both_judges
def test_a_missed_shot_and_a_wasted_one(options):
    (missed,) = in_cave("F", options, wumpus=(2, 1))
    assert (missed.kind, missed.better) == ("missed shot", Action.SHOOT)
    wasted = of_kind("wasted shot", in_cave("SS", options, wumpus=(2, 1)))
    assert (wasted.frame, wasted.loss) == (2, pytest.approx(10, abs=0.01))


@both_judges
def test_a_detour_costs_its_steps(options):
    detour = of_kind("detour", in_cave("LRGFG", options, gold=(2, 1)))
    assert (detour.frame, detour.loss) == (1, pytest.approx(3, abs=0.01))


@both_judges
def test_gold_left_behind(options):
    (late,) = in_cave("FLLFLLFG", options, gold=(2, 1))
    assert (late.kind, late.frame, late.loss, late.better) == (
        "gold left behind",
        2,
        6,
        Action.GRAB,
    )
    (never,) = in_cave("F" + "L" * 999, options, gold=(2, 1))
    assert never.loss == pytest.approx(1999, abs=1)


def test_gold_that_is_found_on_the_last_step_could_not_be_grabbed():
    assert in_cave("FF", {"max_steps": 2}, gold=(3, 1)) == []


@both_judges
def test_a_worse_gamble(options):
    # Breezes on two sides of [2,2] make it far likelier to be a pit than [3,1] or [1,3].
    found = of_kind("worse gamble", in_cave("FLLFRFRF", options, pits=[(2, 2)]))
    assert found.frame == 8
    assert found.target in ((3, 1), (1, 3))


@pytest.mark.slow
def test_an_agent_that_explores_too_late_did_not_give_up():
    assert set(kinds_of(in_cave("L" * 996 + "FLLL", EXACT))) == {"detour"}


def test_turning_on_the_spot_is_giving_up_unless_every_way_on_is_too_risky():
    short = {"max_steps": 10}
    assert kinds_of(in_cave("L" * 10, short)) == ["gave up"]
    assert in_cave("L" * 10, short, wumpus=(2, 1))[0].better == Action.SHOOT
    assert in_cave("L" * 10, short, pits=[(2, 1)]) == []


@every_variant
def test_the_textbooks_mistakes(options):
    assert in_cave("FGLLFC", options, gold=(2, 1)) == []
    assert in_cave("C", options, pits=[(2, 1)]) == []
    assert kinds_of(in_cave("C", options)) == ["gave up"]
    assert kinds_of(in_cave("F", options, pits=[(2, 1)])) == ["hopeless gamble"]
    assert kinds_of(in_cave("FF", options, pits=[(3, 1)])) == ["needless risk"]
    assert kinds_of(in_cave("FLLFC", options, gold=(2, 1))) == ["gold left behind"]
    assert kinds_of(in_cave("FGLRLLFC", options, gold=(2, 1))) == ["detour"]
    assert kinds_of(in_cave("FG" + "L" * 1000, options, gold=(2, 1))) == ["gave up"]


@pytest.mark.parametrize("options", [UCI | {"size": "tournament"}, {"size": 2}, {"max_steps": 3}])
def test_any_play_can_be_judged(options):
    class Aimless:
        def __init__(self, rules, rng):
            self.act = lambda percept: rng.choice([*rules.actions, *[Action.FORWARD] * 2])

    found = [m for n in range(40) for m in judged("wumpus", Aimless, episode=n, **options)]
    assert found
    assert all(mistake.loss > 0 for mistake in found)


class TestTheTablesFile:
    @pytest.fixture(autouse=True)
    def small_table(self, tmp_path, monkeypatch):
        monkeypatch.setattr(table, "cache_folder", lambda name: tmp_path / "cache")
        monkeypatch.setattr(table, "_START", Place(0x0FFF, alive=True))
        monkeypatch.setattr(table, "_FIRST_SETS", [0x1000])
        monkeypatch.setattr(table, "_loaded", {})

    def load(self):
        """Returns the data as a new process would get it, and whether it was solved."""
        table._loaded.clear()
        reports = []
        found = table.value_table(lambda done, total: reports.append(done / total))
        return found.arrays["data"], reports[-1:] == [1]

    def test_any_damage_is_repaired(self, tmp_path):
        data, solved = self.load()
        assert solved
        assert not self.load()[1]
        (file,) = tmp_path.glob("cache/*.npz")
        whole = file.read_bytes()
        for place in range(0, len(whole), len(whole) // 12):
            flipped = whole[:place] + bytes([whole[place] ^ 0x10]) + whole[place + 1 :]
            for damaged in (whole[:place], flipped):
                file.write_bytes(damaged)
                assert np.array_equal(self.load()[0], data)
                assert not self.load()[1]

    def test_a_cache_that_cannot_be_written_only_warns(self, tmp_path):
        (tmp_path / "cache").write_text("A file is in the way.")
        with pytest.warns(UserWarning, match="cannot be kept"):
            assert self.load()[1]

    def test_play_does_not_wait_for_it(self, cli, tmp_path):
        assert "judged against the exact chances" in cli("play", "wumpus", "simple").stdout
        assert not (tmp_path / "cache").exists()

    def test_a_review_that_did_not_wait_is_never_shown_as_exact(self, tmp_path, monkeypatch):
        monkeypatch.setattr("fogbench.reviews.store.cache_folder", lambda name: tmp_path / name)
        fogbench.evaluate("wumpus", "simple", n=3, out=tmp_path / "run.fog")
        rough = fogbench.review(tmp_path / "run.fog", wait=False)
        assert not rough.exact
        with fogbench.open_run(tmp_path / "run.fog") as run:
            assert stored_review(run) == rough
            self.load()
            assert stored_review(run) is None
