"""Chromium, and ways to look at a page in it. Import the fixtures into a `conftest.py`."""

import pytest

from tests.support.programs import need_program

QUIET = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
)
PHONE = {"width": 360, "height": 700}
PATIENCE = 60_000


# Not for the session: Playwright keeps an event loop running, which would trouble other tests.
@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import expect, sync_playwright

    chromium = need_program("chromium", "chromium")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET.split())


@pytest.fixture
def troubles():
    """What went wrong on the page. A test that expects something here takes it out."""
    return []


@pytest.fixture
def page(browser, troubles):
    """A page that must cause no error, no dialog and no request beyond this machine."""
    context = browser.new_context(
        viewport={"width": 1280, "height": 720}, reduced_motion="reduce", has_touch=True
    )
    context.set_default_timeout(PATIENCE)
    page = context.new_page()
    here = ("file:", "http://127.0.0.1:")
    page.on("console", lambda line: line.type in ("error", "warning") and troubles.append(line))
    page.on("pageerror", lambda error: troubles.append(error))
    page.on("dialog", lambda dialog: (troubles.append(dialog), dialog.dismiss()))
    page.on("request", lambda asked: asked.url.startswith(here) or troubles.append(asked))
    yield page
    context.close()
    assert not troubles


def part(page, name):
    return page.locator(f"[data-part={name}]")


def places(page, view, name):
    found = page.locator(f'figure[data-view={view}] [data-name="{name}"]')
    return set(found.evaluate_all("nodes => nodes.map(node => node.dataset.at)"))


def panel(page, title):
    return page.locator(f'[data-panel="{title}"]')
