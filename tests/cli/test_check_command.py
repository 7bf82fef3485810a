import json

from tests.support.teams import write_team

QUICK = ("--set", "max_steps=3")


def test_a_sound_submission_exits_with_0(cli):
    cli("new", "hideseek", "mine")
    shown = cli("check", "hideseek", "mine", *QUICK).stdout
    assert "as ghost against greedy" in shown
    assert shown.endswith("mine: no problems found.\n")


def test_problems_exit_with_1_and_json_stays_clean(cli, tmp_path):
    write_team(tmp_path / "1", ghost="print('noise'); return 'up'")
    result = cli("check", "hideseek", "1/agent.py", *QUICK, "--json", "--no-isolate", status=1)
    verdict = json.loads(result.stdout)
    assert verdict["ok"] is False
    assert [problem["kind"] for problem in verdict["problems"]] == ["invalid_action"]


def test_a_traceback_shows_the_students_lines_alone(cli, tmp_path):
    write_team(tmp_path / "1", "return 1 / 0")
    shown = cli("check", "hideseek", "1", *QUICK, status=1).stdout
    assert "Problem (exception): It failed as pacman at step 1. ZeroDivisionError" in shown
    assert "return 1 / 0" in shown
    assert "submission.py" not in shown
