from itertools import cycle, islice

import pytest

import fogbench
from tests.support.judging import judged, kinds_of, mistakes_in, scripted

STILL = scripted(then="stay")


@pytest.fixture
def corridor(write):
    return write("corridor.txt", "###########\n#..P...G..#\n###########\n")


def test_a_capture_let_slip(corridor):
    assert judged("hideseek", scripted(then="right 2"), STILL, role="pacman", maze=corridor) == []
    pacman = scripted("stay", then="right 2")
    (slip,) = judged("hideseek", pacman, STILL, role="pacman", maze=corridor)
    assert (slip.kind, slip.frame, slip.loss) == ("capture let slip", 1, 1)
    assert slip.better.move.name == "RIGHT"


def test_a_step_into_reach_is_a_mistake_whether_or_not_pacman_takes_it(corridor):
    found = [
        judged("hideseek", pacman, scripted("left", then="right"), role="ghost", maze=corridor)[0]
        for pacman in (scripted(then="right 2"), STILL)
    ]
    assert found[0] == found[1]
    assert (found[0].kind, found[0].frame) == ("missed escape", 1)


def test_a_loop_and_an_empty_search(write):
    maze = write("bend.txt", "#######\n#..P..#\n#####.#\n#G....#\n#######\n")
    options = {"maze": maze, "max_steps": 30, "role": "pacman"}
    pacing = scripted(*islice(cycle(["left", "right"]), 30))
    found = judged("hideseek", pacing, STILL, **options)
    assert (found[0].kind, found[0].frame) == ("empty search", 1)
    assert (found[-1].kind, found[-1].frame + found[-1].moves) == ("loop", 31)
    assert judged("hideseek", "greedy", STILL, **options) == []


def test_only_the_side_that_failed_has_the_fault(corridor):
    played = fogbench.play("hideseek", scripted(), STILL, options={"maze": corridor})
    assert kinds_of(mistakes_in(played, "pacman")) == ["fault"]
    assert mistakes_in(played, "ghost") == []
