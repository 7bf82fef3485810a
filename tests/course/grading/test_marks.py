"""Marks from evaluations of Wumpus agents whose returns are known."""

import re
import shutil
from fractions import Fraction

import pytest

from fogbench.core.errors import InputError
from fogbench.core.registry import world_spec
from fogbench.course.checks.completeness import record_checks
from fogbench.course.grading.grade import grade
from fogbench.course.grading.scheme import Scheme, read_scheme
from fogbench.course.intake.teams import identical_notice, take_in
from fogbench.runs.evaluation import evaluate
from fogbench.runs.store.reader import open_run
from tests.support.uploads import shooter, write_folder

BROKEN = "class Agent:\n    def act(self, percept):\n        return 1 / 0\n"


def play_round(folder, files, staff=(), checked=True):
    intake = take_in(world_spec("wumpus"), write_folder(folder, files))
    out = folder.with_suffix(".fog")
    evaluate(
        "wumpus",
        [*intake.entrants, *staff],
        n=2,
        options={"max_steps": 4},
        out=out,
        jobs=1,
        isolate=False,
    )
    with open_run(out) as run:
        intake.keep_in(run)
        if checked:
            record_checks(run, intake.entrants)
    return out


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    root = tmp_path_factory.mktemp("rounds")
    first = {
        "a_1_1_1.zip": {"agent.py": shooter(0)},
        "b_2_2_2.zip": {"agent.py": shooter(2)},
        "c_3_3_agent.py": shooter(2),
        "d_4_4_4.zip": {"agent.py": shooter(4)},
    }
    second = {
        "a_1_5_group 01.zip": {"agent.py": shooter(4)},
        "b_LATE_2_6_2.zip": {"agent.py": shooter(0)},
        "c_3_7_3.zip": {"agent.py": shooter(2)},
        "e_5_8_5.zip": {"agent.py": BROKEN},
    }
    staff = write_folder(root / "staff", {"agent.py": shooter(1)})
    made = [play_round(root / "first", first), play_round(root / "second", second, [staff])]
    shutil.rmtree(root / "first")
    shutil.rmtree(root / "second")
    return made


@pytest.fixture
def mark(runs, write):
    def marked(scheme="", rounds=runs):
        marks, _ = grade(rounds, read_scheme(write("scheme.toml", scheme)) if scheme else Scheme())
        for team in marks.teams:
            for score in [*team.parts.values(), team.total]:
                assert_the_arithmetic_holds(score)
        return marks

    return marked


def assert_the_arithmetic_holds(score):
    if found := re.match(r"((?:[-+×/()%\d., ]|min|max)+) = ([\d.]+)", score.arithmetic):
        value = eval(found[1].replace("×", "*").replace("%", "/100"))
        assert Fraction(found[2]) == score.marks
        assert abs(value - score.marks) < 0.00501


def part(marks, name):
    return {team.team: float(team.parts[name].marks) for team in marks.teams}


def totals(marks):
    return {team.team: float(team.total.marks) for team in marks.teams}


def test_the_statements_scheme(mark):
    marks = mark()
    assert marks.out_of == 10
    assert part(marks, "completeness") == {"1": 3, "2": 3, "3": 3, "4": 3, "5": 0}
    assert part(marks, "initial") == {"1": 3, "2": 2, "3": 2, "4": 0, "5": 0}
    assert part(marks, "optimised") == {"1": 1.33, "2": 4, "3": 2.67, "4": 0, "5": 0}
    assert marks.teams[2].lines == [
        "completeness: 3 × 1/1 = 3 (plays without a fault)",
        "initial: 3 × (4 - 2)/(4 - 1) = 2 (shared rank 2 of 4)",
        "optimised: 4 × (4 - 2)/(4 - 1) = 2.67 (rank 2 of 4)",
        "total: 3 + 2 + 2.67 = 7.67",
    ]
    assert "ZeroDivisionError" in marks.teams[4].lines[0]
    assert [re.sub(r" \(.*\)", "", notice) for notice in marks.notices] == [
        "Late, but the scheme has no penalty: 2.",
        "Missing from round 1: 5.",
        identical_notice(["2", "c"]),
        "Missing from round 2: 4.",
    ]


def test_one_run_is_the_initial_round(mark, runs):
    marks = mark(rounds=runs[:1])
    assert totals(marks) == {"1": 6, "2": 5, "4": 3, "c": 5}
    assert "no run for round 2" in marks.notices[0]
    assert totals(mark(rounds=runs[:1] * 2))["1"] == 10


def test_completeness_can_be_overridden(mark):
    marks = mark('[entered.completeness]\n"group 05" = 1.5')
    assert totals(marks)["5"] == 1.5
    assert marks.teams[4].lines[0].startswith("completeness: 1.5 (entered, for 3 × 0/1 = 0")


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ('from = "rank", round = 1, lowest = 1', [4, 3, 3, 1, 0]),
        ('from = "rank", round = 1, table = [4, 3.5, 2]', [4, 3.5, 3.5, 2, 0]),
        ('from = "metric", round = 1, metric = "return", zero = -31, full = -13', [4, 2, 2, 0, 0]),
        ('from = "metric", round = 1, metric = "return", zero = -4, full = -40', [0, 2, 2, 4, 0]),
    ],
)
def test_other_scales(mark, runs, keys, expected):
    scheme = f'[parts]\na = {{marks = 4, {keys}}}\nb = {{marks = 1, from = "rank"}}'
    assert list(part(mark(scheme), "a").values()) == expected


def test_a_metric_against_a_staff_agent_with_entered_marks(mark, runs):
    scheme = """
        [parts]
        play = {from = "metric", marks = 6, metric = "return", zero = -49, full = "staff"}
        style = {from = "entered", marks = 4}
        [entered.style]
        1 = 4
        2 = 2.5
    """
    marks = mark(scheme, runs[1:])
    assert totals(marks) == {"1": 5.5, "2": 8.5, "3": 4.5, "5": 0}
    assert "No mark for style is entered, so it counts as 0: 3, 5." in marks.notices


@pytest.mark.parametrize(("rule", "expected"), [("subtract", [4.33, 7.5, 0]), ("cap", [7, 8.5, 0])])
def test_each_late_day_costs_a_share_of_the_maximum(mark, rule, expected):
    marks = mark(f'[late]\npercent_per_day = 15\nrule = "{rule}"\ndays = {{1 = 2, 3 = 9}}')
    assert list(totals(marks).values())[:3] == expected
    assert "Canvas does not say how late" in marks.notices[0]


@pytest.mark.parametrize(
    ("scheme", "message"),
    [
        ("entered.style.1 = 2", "Unknown part in .*'style'"),
        ("entered.initial.9 = 2", "Unknown team in .*'9'"),
        ("entered.initial.1 = 4", "cannot have 4 for initial"),
        ('entered.initial = {1 = 1, "01" = 2}', "names team 1 twice"),
        ('staff = ["nobody"]', "Unknown staff agent"),
        ('parts.a = {from = "rank", marks = 1}', "No part of the scheme marks round 1"),
    ],
)
def test_a_scheme_that_does_not_fit_the_runs(mark, scheme, message):
    with pytest.raises(InputError, match=message):
        mark(scheme)


def test_code_that_has_changed_since_is_not_checked_in_its_place(tmp_path):
    files = {"1/agent.py": shooter(0), "2/agent.py": BROKEN, "3/agent.py": shooter(1)}
    run = play_round(tmp_path / "class", files, checked=False)
    write_folder(tmp_path / "class", {"1/agent.py": BROKEN, "2/agent.py": shooter(0)})
    marks, _ = grade([run], Scheme())
    assert part(marks, "completeness") == {"1": 3, "2": 0, "3": 3}
    assert marks.notices[0].endswith("or lack a library: 1, 2.")


def test_an_unfinished_run_is_not_marked(tmp_path):
    agent = write_folder(tmp_path / "1", {"agent.py": shooter(0)})

    def stop(done, total):
        if done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        evaluate("wumpus", agent, n=9, out=tmp_path / "a.fog", isolate=False, progress=stop)
    with pytest.raises(InputError, match="holds 1 of its 9 episodes"):
        grade([tmp_path / "a.fog"], Scheme())
