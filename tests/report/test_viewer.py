"""A report of each world, opened from disk in Chromium."""

import os
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

import fogbench
from fogbench.report import replay_data
from tests.report.conftest import MARKUP
from tests.support.browser import panel, part, places

EXAMPLES = Path(__file__).parents[2] / "examples"
# A breeze at [2,1] and none at the start, so [1,2] is safe and [3,1] is not.
CAVE = "size 4\nwumpus 4 4\ngold 1 4\npit 3 1\n"


def watch(page, index):
    page.goto(index.as_uri())
    page.locator("[data-pick=best] a").first.click()
    expect(part(page, "step")).to_contain_text("Step 0 of")


@pytest.fixture
def blunder(write, scripted, evaluated):
    agent = scripted("shoot", "forward", "forward")
    return evaluated("wumpus", agent, options={"cave": write("cave.txt", CAVE)})


@pytest.mark.slow
def test_wumpus_shows_the_chances_and_marks_the_blunder(page, blunder):
    watch(page, blunder)
    assert places(page, "truth", "Pit") == {"2,3"}
    page.get_by_role("button", name="Agent’s view").click()
    expect(page.locator("figure[data-view=truth]")).to_have_count(0)
    assert places(page, "agent", "Pit") == set()
    assert places(page, "agent", "Known to be safe") == {"1,3", "0,2"}

    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowRight")
    assert places(page, "agent", "Agent") == {"1,3"}
    chances = page.locator('figure[data-view=agent] [data-at="2,3"] text').all_text_contents()
    assert chances[:2] == ["55%", "0%"]
    page.keyboard.press("m")
    expect(part(page, "notes").locator(".mistake")).to_have_text(
        "Entered a room with a 55% pit while a safe one was open: [1,2]."
    )
    expect(part(page, "notes")).to_contain_text("Outcome: fell")


@pytest.mark.slow
def test_the_controls_and_the_link_to_a_step(page, blunder):
    watch(page, blunder)
    step = part(page, "step")
    page.get_by_role("button", name="Step forward").click()
    expect(part(page, "moves")).to_have_text("shoot (-10)")
    page.keyboard.press("End")
    page.keyboard.press("ArrowRight")
    expect(step).to_have_text("Step 3 of 3")
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("v")
    link = part(page, "link").evaluate("link => link.href")
    assert link == page.url
    assert link.endswith("&step=2&view=truth")

    page.get_by_role("slider").fill("1")
    page.keyboard.press("ArrowLeft")
    expect(step).to_have_text("Step 0 of 3")
    page.goto("about:blank")
    page.goto(link)
    expect(step).to_have_text("Step 2 of 3")
    expect(page.get_by_role("button", name="Truth")).to_have_attribute("aria-pressed", "true")
    page.get_by_role("link", name="Back to the report").click()
    expect(page).to_have_url(blunder.as_uri())


@pytest.mark.slow
def test_play_and_pause(page, blunder):
    watch(page, blunder)
    page.clock.install(time=0)
    page.clock.pause_at(1000)
    page.keyboard.press("Space")
    page.clock.run_for(400)
    page.get_by_role("button", name="Pause").click()
    page.clock.run_for(2000)
    expect(part(page, "step")).to_have_text("Step 1 of 3")
    page.keyboard.press("Space")
    page.clock.run_for(2000)
    expect(part(page, "step")).to_have_text("Step 3 of 3")
    expect(page.get_by_role("button", name="Play")).to_be_visible()


def test_an_address_cannot_load_another_file(page, blunder):
    page.goto(f"{(blunder.parent / 'replay.html').as_uri()}#episode=../assets/fogbench")
    expect(page.get_by_role("alert")).to_have_text("This report holds no such episode.")


def test_a_replay_that_is_cut_short_says_so(page, scripted, evaluated, monkeypatch):
    monkeypatch.setattr(replay_data, "MAX_STEPS", 2)
    watch(page, evaluated("wumpus", scripted(*["left"] * 5), options={"max_steps": 5}))
    expect(part(page, "facts")).to_contain_text("only the first 2 of 5 steps are shown")


@pytest.mark.slow
def test_cliff_shows_the_window_the_track_and_the_cost(page, evaluated, tmp_path):
    index = evaluated("cliff", "random", n=3)
    with fogbench.open_run(tmp_path / "run.fog") as run:
        states = [frame.state for frame in run.replay(run.lineups()[0], 0)]
    page.goto(f"{(index.parent / 'replay.html').as_uri()}#episode=1-0")
    expect(part(page, "step")).to_contain_text("Step 0")
    assert len(places(page, "truth", "Extra cliff")) == 2
    assert len(places(page, "agent", "Never seen")) == 144 - 25
    assert places(page, "truth", "Never seen") == set()

    page.keyboard.press("End")
    page.get_by_role("button", name="Agent’s view").click()
    end = states[-1]
    assert places(page, "agent", "Window") == {f"{end.cell % 12},{end.cell // 12}"}
    assert len(places(page, "agent", "Credited track")) == sum(map(bool, end.visits)) > 0
    assert float(panel(page, "Cost so far").locator("b").inner_text()) == round(end.total_cost, 3)


@pytest.mark.slow
def test_stones_shows_the_bridge_and_the_intentions(page, write, evaluated):
    land = write("land.pl", "monster(5,1).\nland(1,1).\nland(2,1).\nland(3,1).\n")
    stones = write("stones.csv", "cycle,x,y\n0,3,1\n4,1,1\n")
    watch(page, evaluated("stones", "bdi", options={"land": land, "schedule": stones}))
    page.keyboard.press("ArrowRight")
    expect(panel(page, "Intentions to pick").locator("[aria-current]")).to_have_text(
        "(3,1)pick(3,1)"
    )
    expect(panel(page, "Intentions to drop")).to_contain_text("(4,1)")
    assert places(page, "agent", "Goal: drop a stone") == {"4,1", "5,1"}

    page.get_by_role("button", name="Truth").click()
    page.keyboard.press("m")
    expect(part(page, "moves")).to_contain_text("drop(4,1)")
    assert places(page, "truth", "Dropped stone") == {"4,1"}


@pytest.mark.slow
def test_hideseek_shows_each_side_only_what_it_sees(page, report, class_run):
    page.goto(report(class_run).as_uri())
    page.locator('td[data-is="caught at step 3"] a').click()
    expect(part(page, "title")).to_have_text(f"fast as pacman against {MARKUP} as ghost")
    assert places(page, "truth", "Pacman sees") == {f"{x},1" for x in range(1, 7)}
    assert places(page, "truth", "Ghost sees") == {f"{x},1" for x in range(2, 8)}

    page.get_by_role("button", name="Pacman’s view").click()
    assert places(page, "pacman", "Ghost") == set()
    assert places(page, "pacman", "Ghost could be here") == {"7,1"}
    page.keyboard.press("ArrowRight")
    assert places(page, "pacman", "Ghost") == {"7,1"}
    page.get_by_role("button", name="Ghost’s view").click()
    page.keyboard.press("Home")
    assert places(page, "ghost", "Pacman") == set()


FICTION_AGENT = f"""
    class Agent:
        def __init__(self):
            self.commands = iter(["check north", "north", "west"])

        def act(self, seen):
            self.choice = next(self.commands)
            return self.choice

        def explain(self):
            return {{
                "choice": self.choice,
                "by": "model",
                "options": [{{"action": "north", "value": 1, "note": "new"}}],
                "memories": {{"Goals": ["light the beacon"]}},
                "calls": [{{"purpose": "choice", "prompt": "Choose.", "reply": {MARKUP!r}}}],
            }}
    """


@pytest.mark.slow
def test_fiction_shows_the_transcript_the_map_and_the_prompt(page, write, evaluated):
    watch(page, evaluated("fiction", write("a.py", FICTION_AGENT), options={"max_steps": 2}))
    rooms = page.locator("figure[data-view] text")
    expect(rooms).to_have_text(["Jetty"])
    page.keyboard.press("ArrowRight")
    expect(part(page, "step")).to_have_text("Step 0 of 2")
    page.keyboard.press("ArrowRight")
    expect(rooms).to_have_text(["Jetty", "Cliff Path"])
    expect(page.locator(".log b")).to_have_text(["> check north", "> north"])
    expect(panel(page, "Options").locator("[aria-current]")).to_contain_text("north")
    expect(panel(page, "Memory: Goals")).to_contain_text("light the beacon")
    expect(panel(page, "Reply with the choice")).to_contain_text(MARKUP)
    panel(page, "Prompt for the choice").locator("summary").click()
    page.get_by_role("button", name="Truth").click()
    expect(rooms).to_have_text(["Jetty", "Cliff Path", "Cottage"])
    expect(page.get_by_text("Choose.")).to_be_visible()


@pytest.mark.slow
def test_a_world_without_a_drawing_is_shown_as_text(page, cli, write, tmp_path):
    write("site/tiger-1.dist-info/METADATA", "Name: tiger\nVersion: 1\n")
    write("site/tiger-1.dist-info/entry_points.txt", "[fogbench.worlds]\ntiger=fogbench_tiger:SPEC")
    env = {"PYTHONPATH": f"{tmp_path / 'site'}{os.pathsep}{EXAMPLES / 'tiger'}"}
    cli("eval", "tiger", "patient", "-n", 2, "--out", "tiger.fog", env=env)
    cli("report", "tiger.fog", env=env)
    watch(page, tmp_path / "tiger-report/index.html")
    page.keyboard.press("ArrowRight")
    expect(page.locator("figure[data-view=truth] pre")).to_contain_text("tiger")
    expect(page.locator("figure[data-view=agent] pre")).to_contain_text(re.compile("left|right"))
    expect(panel(page, "Agent’s own account of this step")).to_contain_text("left")


@pytest.mark.slow
def test_an_episode_shows_itself_in_a_notebook(page, write, scripted):
    cave = write("cave.txt", CAVE)
    episode = fogbench.play("wumpus", scripted("forward", "forward"), options={"cave": cave})
    page.set_content(episode._repr_html_())
    frame = page.frame_locator("iframe")
    frame.get_by_role("button", name="Last step").click()
    expect(part(frame, "notes")).to_contain_text("while a safe one was open")
