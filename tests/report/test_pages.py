"""The pages around the viewer, opened from disk in Chromium."""

import pytest
from playwright.sync_api import expect

from fogbench import evaluate, open_run
from fogbench.report.site import write_tour
from tests.report.conftest import MARKUP

TIMID = f"""
    class Agent:
        def act(self, percept):
            if percept.breeze:
                raise ValueError({MARKUP!r})
            raise ValueError("no breeze")
    """


@pytest.mark.slow
def test_an_evaluation(page, write, report, tmp_path):
    agents = ["simple", "logical", write("timid.py", TIMID)]
    result = evaluate("wumpus", agents, n=40, jobs=1, out=tmp_path / "run.fog")
    page.goto(report(tmp_path / "run.fog").as_uri())
    mean = result.agents[1].metrics["return"]
    row = page.locator(".means tr", has_text="logical")
    expect(row).to_contain_text(f"{mean.mean:.1f}{mean.low:.1f} to {mean.high:.1f}")
    expect(page.locator("#means")).to_contain_text("Best possible return: 356.9276")
    difference = page.locator("#differences .row", has_text="simple − logical")
    expect(difference).to_contain_text("logical is better")
    expect(difference).to_contain_text(f"{result.comparisons[0].difference:+.1f}")
    expect(page.locator("#distributions .column[title^='-1,000 to']").last).to_have_attribute(
        "title", "-1,000 to -901: 40"
    )

    counts = [int(text.split()[0]) for text in page.locator(".fault summary").all_inner_texts()]
    assert len(counts) == 2
    assert sum(counts) == 40
    page.locator(".fault", has_text=f"ValueError: {MARKUP}").get_by_role("link").click()
    expect(page.locator("[data-part=notes]")).to_contain_text(f"ValueError: {MARKUP}")


@pytest.mark.slow
def test_a_tournament(page, report, class_run):
    page.goto(report(class_run).as_uri())
    expect(page.locator(".standings tbody th")).to_have_text(["fast", MARKUP, "broken"])
    # Rows hide and columns seek, and 1 is the seeker's win.
    expect(page.locator(".heatmap tbody td")).to_have_text(list("–101–011–"))
    expect(page.locator(".heatmap .forfeit")).to_have_count(2)

    page.locator(".heatmap a[tabindex='0']").focus()
    page.keyboard.press("ArrowDown")
    expect(page.locator("#heatmap-readout")).to_have_text(
        f"broken as hider against {MARKUP} as seeker: forfeit at step 1"
    )
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text(f"{MARKUP} as pacman against broken as ghost")


@pytest.mark.slow
def test_a_teams_page(page, report, class_run):
    index = report(class_run)
    page.goto(index.as_uri())
    page.get_by_role("link", name=MARKUP).click()
    expect(page.locator("#output pre").first).to_contain_text(f"said-by-slow {MARKUP}")
    expect(page.locator(".tiles .card", has_text="Slowest move")).to_contain_text(" ms of 1,000 ms")
    expect(page.locator(".tiles .card", has_text="Peak memory")).to_contain_text(" MB of ")
    page.get_by_role("link", name="broken").click()
    expect(page.locator(".fault summary")).to_have_text("2 × exception: broken as ghost")
    page.get_by_role("link", name="Watch the first").click()
    expect(page.locator("[data-part=notes]")).to_contain_text("secret-of-broken")


@pytest.mark.slow
def test_every_page_of_a_tour_fits_a_phone_in_both_themes(page, class_run, tmp_path):
    evaluate("wumpus", ["simple", "logical"], n=3, jobs=1, out=tmp_path / "cave.fog")
    with open_run(tmp_path / "cave.fog") as cave, open_run(class_run) as games:
        index = write_tour([cave, games], tmp_path / "tour")
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(index.as_uri())
    expect(page.locator(".preview svg")).to_have_count(2)
    replays = page.get_by_role("link", name="Watch").evaluate_all("all => all.map(a => a.href)")
    pages = [file.as_uri() for file in index.parent.glob("pages/*")]
    assert len(pages) == 6
    for address in [index.as_uri(), *pages, *replays]:
        page.goto(address)
        expect(page.locator("h1")).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, address

    def background():
        return page.evaluate("getComputedStyle(document.body).backgroundColor")

    light = background()
    page.emulate_media(color_scheme="dark")
    assert background() != light
    page.get_by_role("button", name="light and dark").click()
    assert background() == light
