import pytest

from fogbench.core.errors import InputError
from fogbench.core.registry import world_spec
from fogbench.course.intake.platforms import Uploader
from fogbench.course.intake.teams import find_again, take_in
from tests.support.uploads import IDLER, link, shooter, write_folder, write_zip

SPEC = world_spec("wumpus")
AGENT = {"agent.py": IDLER}
OTHER = {"agent.py": shooter(1)}


@pytest.fixture(params=["zip", "folder"])
def teams_in(request, tmp_path):
    """The teams in a download, as the platform gives it and as an instructor unpacks it."""

    def teams(files, spec=SPEC, strict=False):
        is_zip = request.param == "zip"
        source = write_zip(tmp_path / "all #1.zip", files) if is_zip else tmp_path / "all"
        found = take_in(spec, source if is_zip else write_folder(source, files), strict=strict)
        for entrant in found.entrants if not strict else ():
            assert find_again(spec, entrant.source).content_hash == entrant.content_hash
        return {team.name: team for team in found.teams}

    return teams


def errors(teams):
    return {
        name: team.entrant.load_error for name, team in teams.items() if team.entrant.load_error
    }


def test_folders_keep_their_names_and_zips_give_their_groups(teams_in):
    teams = teams_in(
        {
            "10/agent.py": IDLER,
            "example_student/agent.py": IDLER,
            "group 02.zip": AGENT,
            "alice.zip": AGENT,
            "run_game.py": "",
            "__MACOSX/._x": "",
            ".git/HEAD": "",
        }
    )
    assert list(teams) == ["2", "10", "alice", "example_student"]
    assert "Took group 02.zip for group 2." in teams["2"].notes
    assert teams["10"].notes == ()
    assert errors(teams) == {}


def test_a_folder_around_the_class_is_passed_through(teams_in):
    assert list(teams_in({"class/1/agent.py": IDLER, "class/2.zip": AGENT})) == ["1", "2"]


def test_a_lone_team_is_no_folder_around_a_class(teams_in):
    assert list(teams_in({"7/src/agent.py": IDLER})) == ["7"]


def test_a_folder_of_scripts_is_a_class(teams_in):
    teams = teams_in({"ann.py": IDLER, "bo.py": shooter(1), "notes.txt": ""})
    assert {name: team.entrant.file.read_text() for name, team in teams.items()} == {
        "ann": IDLER,
        "bo": shooter(1),
    }
    assert all(team.entrant.isolated for team in teams.values())


def test_what_is_ambiguous_is_named_for_that_team_alone(teams_in):
    teams = teams_in(
        {
            "1.zip": AGENT,
            "1 (1).zip": OTHER,
            "2.rar": "",
            "3.zip": AGENT,
            "3/agent.py": IDLER,
            "4.zip": {"../x": ""},
            "5.tar.gz": "",
        }
    )
    assert list(teams) == ["1", "2", "3", "4", "5"]
    assert list(errors(teams)) == ["1", "2", "4", "5"]
    assert "1 (1).zip and 1.zip" in errors(teams)["1"]
    assert teams["3"].notes[0] == "2 identical uploads count as one."


def test_a_link_in_a_zip_of_folders_troubles_one_team(tmp_path):
    files = {"1/agent.py": IDLER, link("1/x"): "../2", "2/agent.py": IDLER}
    first, second = take_in(SPEC, write_zip(tmp_path / "all.zip", files)).entrants
    assert "1/x is a link" in first.load_error
    assert second.load_error is None


@pytest.mark.parametrize("top", ["An_1_assignsubmission_file", "an_1_2_7.zip", "é" * 200])
def test_an_upload_of_which_nothing_is_kept_forfeits(tmp_path, top):
    files = {f"{top}/site-packages/x.py": "", "2.zip": AGENT}
    entrants = take_in(SPEC, write_zip(tmp_path / "all.zip", files)).entrants
    assert entrants[0].load_error is None
    assert "nothing but libraries" in entrants[1].load_error


def test_moodle_in_each_of_its_layouts(teams_in):
    teams = teams_in(
        {
            "Nguyễn Văn An_11_assignsubmission_file/1.zip": AGENT,
            "Nguyễn Văn An_11_assignsubmission_file/report.pdf": "",
            "Nguyễn Văn An_11_assignsubmission_onlinetext/onlinetext.html": "",
            "CS_101_Bo Li_12_assignsubmission_file_/Nhóm 02.zip": AGENT,
            "Cy Ko_13_assignsubmission_file_3.zip": AGENT,
            "Group 4_14_assignsubmission_file/9.zip": AGENT,
            "Participant_15_assignsubmission_file/work.zip": {"5/agent.py": IDLER},
            "Group 6-Di Ma_16_assignsubmission_file/work.zip": AGENT,
            "Group 6-Ed Wu_17_assignsubmission_file/work.zip": AGENT,
            "Fa Ng_18_assignsubmission_file_agent.py": IDLER,
            "Fa Ng_18_assignsubmission_file_utils.py": "",
            "Gu Ho_19_assignsubmission_file/agent.py": IDLER,
            "Gu Ho_20_assignsubmission_file/agent.py": shooter(1),
        }
    )
    assert list(teams) == [*"123456", "Fa Ng", "Gu Ho 19", "Gu Ho 20"]
    assert errors(teams) == {}
    assert teams["1"].uploaders == (Uploader("Moodle", "11", "Nguyễn Văn An"),)
    assert teams["1"].notes[0] == "Left out report.pdf, beside the zip."
    assert teams["2"].uploaders[0].id == "12"
    assert "It is named for group 9, but Group 4 handed it in." in teams["4"].notes
    assert [uploader.id for uploader in teams["6"].uploaders] == ["16", "17"]
    assert [file.name for file in teams["Fa Ng"].entrant.files()] == ["agent.py", "utils.py"]


def test_moodle_with_two_uploads_for_one_group(teams_in):
    teams = teams_in(
        {
            "An_1_assignsubmission_file/1.zip": AGENT,
            "Bo_2_assignsubmission_file/1.zip": OTHER,
            "Cy_3_assignsubmission_file/2.zip": AGENT,
            "Cy_3_assignsubmission_file/2_final.zip": OTHER,
            "Di_4_assignsubmission_file/3.zip": AGENT,
            "Di_4_assignsubmission_file/agent.py": shooter(1),
        }
    )
    assert list(errors(teams)) == ["1", "2", "3"]
    assert "1.zip from An and 1.zip from Bo" in errors(teams)["1"]
    assert [uploader.id for uploader in teams["1"].uploaders] == ["1", "2"]


def test_canvas_with_lateness_and_resubmissions(teams_in):
    teams = teams_in(
        {
            "lian_LATE_11_900_1.zip": AGENT,
            "kobo_12_99_2.zip": AGENT,
            "kobo_12_901_2-1.zip": OTHER,
            "wucy_13_902_group-3.zip": AGENT,
            "madi_14_903_agent-2.py": IDLER,
            "madi_14_904_utils-1.py": "",
            "nged_15_905_agent.py": IDLER,
            "nged_15_906_model-1.pt": "",
            "hofa_16_text.html": "",
        }
    )
    assert list(teams) == ["1", "2", "3", "madi", "nged"]
    assert [name for name, team in teams.items() if team.late] == ["1"]
    assert teams["2"].entrant.file.read_text() == shooter(1)
    assert "Took the resubmission 2-1.zip as 2.zip." in teams["2"].notes
    assert [file.name for file in teams["madi"].entrant.files()] == ["agent.py", "utils.py"]
    assert [file.name for file in teams["nged"].entrant.files()] == ["agent.py", "model-1.pt"]


def test_one_name_like_canvas_does_not_make_a_download_canvas(teams_in):
    teams = teams_in({"1.zip": AGENT, "2.zip": AGENT, "lab_1_3_final.zip": AGENT})
    assert list(teams) == ["1", "2", "lab_1_3_final"]


@pytest.mark.parametrize(("world", "forfeits"), [("wumpus", []), ("hideseek", ["Ed"])])
def test_strict_holds_teams_to_the_statement(teams_in, world, forfeits):
    files = {
        "An_1_assignsubmission_file/1.zip": {"1/agent.py": IDLER, "__MACOSX/x": ""},
        "Bo_2_assignsubmission_file/group 02.zip": {"2/agent.py": IDLER},
        "Cy_3_assignsubmission_file/3.zip": AGENT,
        "Di_4_assignsubmission_file/4.zip": {"4/Agent.py": IDLER},
        "Ed_5_assignsubmission_file/agent.py": IDLER,
    }
    strict = teams_in(files, world_spec(world), strict=True)
    assert list(errors(strict)) == ["2", "3", "4", *forfeits]
    assert "must be named 2.zip" in errors(strict)["2"]
    lenient = teams_in(files, world_spec(world))
    assert errors(lenient) == {}
    assert strict["2"].entrant.content_hash != lenient["2"].entrant.content_hash


@pytest.mark.parametrize("files", [{"notes.txt": ""}, AGENT, AGENT | {"lib/utils.py": ""}])
def test_a_source_that_is_no_class_is_refused(teams_in, files):
    with pytest.raises(InputError, match="holds no teams' submissions"):
        teams_in(files)


@pytest.mark.parametrize(
    ("name", "reason"),
    [("gone", "no such folder"), ("a.zip", "download it again"), ("a.rar", "give a")],
)
def test_a_source_that_cannot_be_read_is_refused(tmp_path, name, reason):
    write_folder(tmp_path, {"a.zip": "PK", "a.rar": ""})
    with pytest.raises(InputError, match=reason):
        take_in(SPEC, tmp_path / name)
