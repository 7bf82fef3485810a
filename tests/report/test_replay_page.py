"""The replay page's address, keys and layout, opened from disk in Chromium."""

import pytest
from playwright.sync_api import expect

from fogbench import evaluate, review
from tests.support.browser import PHONE, panel, part, places

pytestmark = pytest.mark.slow
CRASHER = """
    class Agent:
        moves = 0

        def act(self, view):
            self.moves += 1
            print("thinking of move", self.moves)
            return self.choose()

        def choose(self):
            return "stay" if self.moves < 3 else {}["stone"]

        def counters(self):
            return {"thoughts": self.moves}
    """


def replay(index, address):
    return f"{(index.parent / 'replay.html').as_uri()}#{address}"


def test_a_crash_is_in_view_on_a_phone_with_what_the_agent_said(page, write, evaluated):
    index = evaluated("stones", write("crasher.py", CRASHER))
    page.set_viewport_size(PHONE)
    page.goto(replay(index, "episode=1-0"))
    controls = page.locator(".controls").bounding_box
    expect(part(page, "step")).to_have_text("Step 0 of 3")
    at_first = controls()
    page.keyboard.press("End")
    expect(part(page, "step")).to_have_text("Step 3 of 3")
    expect(page.get_by_text("exception fault at step 3")).to_be_in_viewport(ratio=1)
    assert controls() == at_first
    cause, place, line, *_ = part(page, "notes").locator("pre").inner_text().splitlines()
    assert (cause, place.split()[-1], line.split()[-1]) == (
        "KeyError: 'stone'",
        "choose",
        '{}["stone"]',
    )
    expect(panel(page, "What agent printed in this episode")).to_contain_text("of move 3")
    expect(panel(page, "What agent counted in this episode")).to_contain_text("thoughts3")
    assert "thinking of move 3" in index.read_text("utf-8")
    assert 'data-label="thoughts">3<' in index.read_text("utf-8")


def test_a_storys_steps_are_its_moves_and_each_has_its_chooser(page, evaluated):
    index = evaluated("fiction", "heuristic", options={"max_steps": 14})
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto(replay(index, "episode=1-0&step=2"))
    expect(part(page, "step")).to_have_text("Step 2 of 14")
    move = part(page, "moves").inner_text().partition(" (")[0]
    expect(panel(page, "Choice")).to_contain_text(f"{move}\n(by the heuristic, and found safe")
    expect(panel(page, "Options").locator("[aria-current]")).to_contain_text(move)

    page.locator(".log").focus()
    page.keyboard.press("Shift+ArrowRight")
    expect(part(page, "step")).to_have_text("Step 12 of 14")
    page.keyboard.press("ArrowRight")
    expect(part(page, "moves")).to_contain_text("check ")
    assert page.url.endswith("&step=12&part=1&view=agent")
    expect(page.locator(".log")).to_be_focused()

    page.clock.install(time=4e9)
    page.clock.pause_at(4e9 + 1000)
    page.get_by_role("button", name="First step").click()
    page.keyboard.press("Space")
    page.clock.run_for(700)
    part(page, "link").click()
    expect(part(page, "link")).to_have_text("Copied")
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == page.url
    assert page.url.endswith("&step=1&view=agent")


def test_a_link_outlives_a_change_of_agent_and_says_so(page, scripted, evaluated):
    options = {"max_steps": 3}
    evaluated("wumpus", scripted("left", "left", "left"), options=options)
    index = evaluated("wumpus", scripted("right", "right", "right"), options=options)
    page.goto(replay(index, "episode=1-0&step=2"))
    expect(part(page, "notices")).to_contain_text("has changed since this link was made")
    page.keyboard.press("ArrowRight")
    page.reload()
    expect(part(page, "moves")).to_contain_text("right")
    expect(part(page, "notices")).to_be_empty()


def test_a_reviewed_run_shows_its_losses(page, report, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    file = tmp_path / "run.fog"
    evaluate("cliff", "random", n=4, jobs=1, out=file)
    assert "fogbench review run.fog" in report(file).read_text("utf-8")
    (agent,) = review(file).agents
    page.goto(report(file).as_uri())
    costliest = page.locator(".kinds div").first
    expect(costliest).to_contain_text(f"fall × {agent.mistakes[0].count}")
    assert float(costliest.locator("b").inner_text()) == pytest.approx(agent.mistakes[0].loss, 0.01)
    expect(page.locator("[data-pick=costliest] a")).to_have_count(3)

    page.locator(".worst a").first.click()
    worst = agent.worst[0]
    expect(part(page, "notes").locator(".mistake")).to_have_text(
        f"{worst.words}Better: {worst.better}"
    )
    assert page.locator(".marks .loss").count() >= 1
    (arrow,) = places(page, "truth", "Better move") | places(page, "truth", "Better: act here")
    page.keyboard.press("ArrowLeft")
    (start,) = places(page, "truth", "Agent")
    offset = [float(a) - float(b) for a, b in zip(arrow.split(","), start.split(","), strict=True)]
    ways = {"up": [0, -0.5], "down": [0, 0.5], "left": [-0.5, 0], "right": [0.5, 0], "stay": [0, 0]}
    assert offset == ways[worst.better]


def test_a_worst_move_opens_at_that_move_after_free_actions(
    page, scripted, evaluated, report, tmp_path, monkeypatch
):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    evaluated("fiction", scripted("check north", "check west", "jump"), options={"max_steps": 1})
    (worst,) = review(tmp_path / "run.fog").agents[0].worst
    assert (worst.step, worst.frame) == (1, 3)
    page.goto(report(tmp_path / "run.fog").as_uri())
    page.locator(".worst a").click()
    expect(part(page, "notes")).to_contain_text(worst.words)
