from pathlib import Path

import pytest

import fogbench
from fogbench.worlds.fiction import SPEC
from fogbench.worlds.fiction.stories import STORY
from fogbench.worlds.fiction.zmachine.game import Interpreter
from fogbench.worlds.fiction.zmachine.scoring import score_in
from tests.support.fiction import play_commands

STAGE = Path(__file__).with_name("stage.inf").read_text()


@pytest.fixture
def variant(compile_story, tmp_path):
    """The stage, with its own report of the score, and perhaps other changes."""

    def compile_variant(report, *changes):
        source = STAGE.replace('Include "Parser";', 'Replace ScoreSub;\nInclude "Parser";')
        source += f"Array points --> 2;\n[ ScoreSub; {report} ];"
        for old, new in changes:
            source = source.replace(old, new)
        (path := tmp_path / "variant.inf").write_text(source)
        return compile_story(path, "-v5")

    return compile_variant


def after(story, *commands):
    game = Interpreter(story.read_bytes())
    scene = game.start(1)
    for command in commands:
        scene = game.play(scene.snapshot, command)
    return game.scoring, scene


@pytest.mark.parametrize(
    ("report", "highest"),
    [
        ('if (score == 0) "Who cares?"; "You have ", (number) score, " out of twenty-five.";', 25),
        ('"It is a secret.";', None),
    ],
)
def test_a_score_is_found_however_the_story_reports_it(variant, report, highest):
    scoring, scene = after(variant(report), "bow", "bow")
    assert (scene.score, scoring.highest) == (6, highest)


def test_a_score_that_is_worked_out_on_request_is_asked_for(variant):
    change = ("score = score + 3;", "points-->0 = points-->0 + 1;")
    story = variant('"You have ", 5 + 2 * points-->0, " points out of 30.";', change)
    scoring, scene = after(story, "bow", "bow", "doubt")
    assert (scoring.is_asked, scoring.highest, scene.score) == (True, 30, 9)


def test_the_run_says_when_it_cannot_give_a_share_of_points(variant):
    story = variant('"There is no score.";')
    with pytest.warns(match="story.z: .*share is 1 for a win"):
        played, _ = play_commands(["triumph"], story=story)
    assert (played.episode.outcome, played.episode.metrics["share"]) == ("won", 1)


@pytest.mark.parametrize(
    ("report", "score"),
    [
        ("Your score is 10 (total of 350 points), in 3 moves.", 10),
        ("In 7 turns you have two hundred and forty-one points out of\n300.", 241),
        ("You have scored -3 out of a possible 9.", -3),
        ("You have no points out of ten.", 0),
        ("Please answer yes or no, or type 1.", None),
    ],
)
def test_reports_of_the_score_are_read(report, score):
    assert score_in(report) == score


@pytest.mark.parametrize(
    ("words", "ending"), [("You have escaped", "won"), ("You have been arrested", "ended")]
)
def test_with_no_score_an_ending_is_judged_by_its_words(variant, words, ending):
    story = variant('"No score.";', ("The curtain falls", words), ("lives = 1", "lives = 0"))
    assert after(story, "retire")[1].ending == ending


@pytest.mark.parametrize(("command", "ending"), [("triumph", "won"), ("faint", "died")])
def test_informs_own_flag_decides_where_the_words_do_not(variant, command, ending):
    words = 'Miscellany: if (lm_n == 3 or 4) "Fin", lm_n;'
    messages = f"Object LibraryMessages with before [; {words} ];"
    changes = ('Include "VerbLib";', f'{messages}\nInclude "VerbLib";'), ("lives = 1", "lives = 0")
    _, scene = after(variant('"No score.";', *changes), command)
    assert "Fin" in scene.text
    assert scene.ending == ending


def test_a_death_ends_the_episode_unless_deaths_continue_and_the_story_does(stage):
    commands = ["bow", "check faint", "faint", "save", "faint", "look"]
    ended, _ = play_commands(commands, story=stage)
    assert (ended.episode.outcome, ended.episode.steps) == ("died", 2)
    played, seen = play_commands(commands, story=stage, deaths="continue")
    assert (seen[2].check.fatal, seen[2].check.ends) == (True, False)
    assert (seen[3].room, seen[3].score) == ("Wings", 1)
    assert "west" in seen[3].valid_actions
    metrics = played.episode.metrics
    assert (played.episode.outcome, metrics["steps"], metrics["deaths"]) == ("died", 4, 2)
    assert (metrics["score"], metrics["peak_score"], metrics["share"]) == (1, 3, 1 / 12)


def test_an_opening_question_is_answered_in_plain_sight(stage):
    _, seen = play_commands(["look"], story=stage)
    assert "Do you want instructions?\n\n> no\n" in seen[0].text
    assert seen[0].room == "Stage"


def test_each_command_of_a_sentence_costs_a_step_or_a_check(stage):
    commands = [
        "check bow then bow then bow",
        "take rope and brush then bow",
        "bow and bow and bow",
    ]
    played, seen = play_commands(commands, story=stage, max_steps=4, checks=2)
    assert (seen[1].check.reward, seen[1].checks_left) == (6, 0)
    assert (seen[2].steps, set(seen[2].inventory)) == (2, {"rope", "brush"})
    assert (played.episode.steps, played.episode.metrics["score"]) == (4, 9)
    assert played.frames[-1].state.scene.text.endswith("[Only the first 2 commands were run.]")


def test_an_order_is_not_cut_in_two(stage):
    _, seen = play_commands(["parrot, sing then sing", "look"], story=stage)
    assert (seen[1].score, seen[1].steps) == (2, 1)


def test_the_first_rules_still_cut_every_line_and_leave_the_opening_alone(stage):
    options = SPEC.options(story=STORY.read(stage))
    with SPEC.open(options, seed=0, version=1) as world:
        state = world.start(fogbench.Rng(0))
        for command in ("no", "bow then bow", "parrot, sing then sing"):
            state = world.step(state, {fogbench.SOLO: command}, fogbench.Rng(0)).state
    assert (state.steps, state.scene.score) == (3, 4)


@pytest.mark.parametrize(("offer", "room"), [("the introduction", "Wings"), ("the guard", "Stage")])
def test_an_introduction_is_bypassed_in_plain_sight_but_nothing_else_is(variant, offer, room):
    bypass = f'[ BypassSub; print "Bypass {offer}?"; if (YesOrNo()) PlayerTo(wings); ];'
    grammar = 'Include "Grammar";'
    story = variant('"None.";', (grammar, f"{bypass} {grammar} Verb 'bypass' * -> Bypass;"))
    _, scene = after(story)
    assert (scene.room, "> bypass" in scene.text) == (room, room == "Wings")
