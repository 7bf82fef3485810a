"""The served pages in real browsers."""

import re

import pytest
from playwright.sync_api import expect

from fogbench import evaluate, open_run, play
from tests.support.browser import PHONE, part, places
from tests.support.firefox import open_firefox
from tests.viewer.conftest import MARKUP, SEED

pytestmark = pytest.mark.slow


def column(page, name):
    return page.locator(f'.episodes td[data-label="{name}"]')


def start(page, server, world, button=0, agent=None):
    page.goto(f"{server.address}worlds.html")
    card = page.locator(f"[data-world={world}]")
    if agent:
        card.get_by_role("combobox").select_option(agent)
    card.get_by_role("button").nth(button).click()
    expect(part(page, "step")).to_contain_text("Step 0")


def test_any_episode_opens_from_the_table(page, server):
    with open_run(server.folder / "cave.fog") as run:
        faulty = [result for result in run.results(run.lineups()[2]) if result.faults]
    last = min(faulty, key=lambda result: result.metrics["return"])
    page.goto(server.address)
    page.get_by_role("link", name="Episodes").first.click()
    expect(page.locator("#matching")).to_contain_text("180 of 180 episodes")
    page.locator("[name=fault]").select_option("any")
    expect(page.locator("#matching")).to_contain_text(f"{len(faulty)} of 180")
    assert set(column(page, "agent").all_inner_texts()) == {MARKUP}
    page.get_by_role("link", name="return").click()
    expect(column(page, "episode").first).to_have_text(str(last.number))
    table = page.url
    column(page, "episode").first.get_by_role("link").click()
    page.get_by_role("button", name="Last step").click()
    expect(part(page, "notes")).to_contain_text(f"ValueError: {MARKUP}")

    page.get_by_label("Episode", exact=True).fill("57")
    page.keyboard.press("Enter")
    expect(part(page, "facts")).to_contain_text("episode 57")
    page.get_by_role("link", name="Back").click()
    expect(page).to_have_url(table)
    page.goto(f"{server.address}replay.html#episode=1-1-60")
    expect(page.get_by_role("alert")).to_contain_text("has no episode 60")


def test_two_agents_open_at_their_first_difference(page, server):
    with open_run(server.folder / "cave.fog") as run:
        moves = [run.episode(lineup, 3).actions["agent"] for lineup in run.lineups()[:2]]
    step = next(at for at, (a, b) in enumerate(zip(*moves, strict=False), start=1) if a != b)
    page.goto(f"{server.address}replay.html#episode=1-1-3")
    part(page, "rivals").get_by_role("link", name="logical").click()
    expect(part(page, "step")).to_have_text(f"Step {step} of {max(map(len, moves))}")
    expect(page.locator("figcaption")).to_have_text(["simple", "logical"])
    assert step > 1
    assert len(set(part(page, "moves").all_inner_texts())) == 2
    page.keyboard.press("ArrowLeft")
    assert len(set(part(page, "moves").all_inner_texts())) == 1


def test_a_reviewed_run_is_sorted_by_loss(page, server):
    page.goto(f"{server.address}pages/2-episodes.html")
    page.get_by_role("link", name="loss").click()
    expect(page.locator("[aria-sort=descending]")).to_have_text("loss")
    losses = [float(text) for text in column(page, "loss").all_inner_texts()]
    assert losses == sorted(losses, reverse=True)
    column(page, "episode").first.get_by_role("link").click()
    expect(part(page, "facts")).to_contain_text(f"loss {losses[0]:g}")


def test_a_run_fills_in_while_its_pages_are_open(page, server):
    page.goto(f"{server.address}pages/3-episodes.html")
    page.get_by_label("return from").fill("12")
    evaluate("wumpus", "logical", n=5, jobs=1, out=server.folder / "live.fog")
    expect(page.locator("#matching")).to_contain_text("5 of 5 episodes")
    expect(page.get_by_label("return from")).to_have_value("12")
    expect(page.get_by_label("return from")).to_be_focused()
    page.get_by_role("link", name="Back to the report").click()
    evaluate("wumpus", "simple", n=5, jobs=1, out=server.folder / "live.fog")
    expect(page.locator(".means tbody th")).to_have_text(["logical", "simple"])


def test_a_game_by_keyboard_ends_with_the_truth_the_review_and_the_best(page, server):
    start(page, server, "cliff", agent="fastest")
    assert len(places(page, "player", "Cliff")) < 25
    falls = play("cliff", type("Up", (), {"act": lambda *_: "up"}), seed=SEED).episode
    for step in range(falls.steps):
        expect(part(page, "step")).to_contain_text(f"Step {step}")
        page.keyboard.press("ArrowUp")
    expect(page.locator(".result h2")).to_have_text(["you: fell", "safest: lap", "fastest: lap"])
    best = play("cliff", "safest", seed=SEED).episode
    expect(page.locator(".result").nth(1)).to_contain_text(f"steps {best.steps}")
    assert len(places(page, "truth", "Extra cliff")) == 2
    expect(page.locator(".worst li").first).to_contain_text(f"Step {falls.steps} Stepped up")
    page.get_by_role("link", name="Watch beside yours").first.click()
    expect(part(page, "title")).to_have_text("you beside safest")
    page.get_by_role("link", name="Back").click()
    page.get_by_role("button", name="Play again").click()
    expect(part(page, "step")).to_contain_text("Step 0")


def test_a_game_by_touch_against_ones_own_agent(page, server):
    page.set_viewport_size(PHONE)
    start(page, server, "hideseek", button=1)
    expect(part(page, "title")).to_have_text("hideseek: you are ghost, against lurker.py")
    ((column, row),) = [map(int, at.split(",")) for at in places(page, "player", "Ghost")]
    for button in part(page, "pad").get_by_role("button").all():
        expect(button).to_be_in_viewport(ratio=1)
    page.get_by_role("button", name="left").tap()
    expect(part(page, "moves")).to_have_text("You: left")
    page.reload()
    expect(part(page, "moves")).to_have_text("You: left")
    assert places(page, "player", "Ghost") == {f"{column - 1},{row}"}
    assert places(page, "player", "Pacman") == set()
    assert int((server.folder / "lurker.pid").read_text()) != server.process.pid


def test_a_story_is_typed(page, server):
    start(page, server, "fiction")
    page.get_by_label("Your action").fill(MARKUP)
    page.keyboard.press("Enter")
    expect(page.locator(".log b")).to_have_text([f"> {MARKUP}"])
    part(page, "choices").get_by_role("button", name="north").click()
    expect(page.locator("figure[data-view] text")).to_have_text(["Jetty", "Cliff Path"])


def test_the_servers_own_pages_fit_a_phone(page, server):
    page.set_viewport_size(PHONE)
    for path in ("worlds.html", "pages/1-episodes.html", "pages/2.html"):
        page.goto(server.address + path)
        expect(page.locator(".preview:empty")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], path
    expect(page.locator("#review")).to_contain_text(re.compile("Loses .* points an episode"))


def test_firefox_watches_and_plays(server, tmp_path):
    with open_firefox(tmp_path) as firefox:
        firefox.command("Navigate", url=f"{server.address}pages/1-episodes.html?agent=logical")
        firefox.click(".episodes tbody tr:nth-child(4) a")
        firefox.expect("[data-part=facts]", "episode 3")
        firefox.click("[data-part=rivals] a")
        firefox.expect("[data-part=title]", "logical beside simple")
        firefox.click("[data-part=first]")
        firefox.press(" ")
        firefox.expect("[data-part=step]", "Step 5")

        firefox.command("Navigate", url=f"{server.address}worlds.html")
        firefox.click("[data-world=stones] button")
        firefox.expect("[data-part=step]", "Step 0")
        firefox.press("ArrowUp")
        firefox.expect("[data-part=moves]", "You: move(1,2)")
