"""Takes docs/images/replay.png from a real report, in Chromium.

.venv/bin/python scripts/readme_picture.py
"""

import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

import fogbench
from fogbench.report.site import write_report

PICTURE = Path(__file__).parent.parent / "docs" / "images" / "replay.png"
MOMENT = "episode=2-3&step=13"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        file = Path(folder, "run.fog")
        fogbench.evaluate("wumpus", ["simple", "logical"], n=10, out=file)
        with fogbench.open_run(file) as run:
            report = write_report(run, Path(folder, "report")).parent
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        page = browser.new_page(viewport={"width": 1280, "height": 720}, reduced_motion="reduce")
        page.goto(f"{(report / 'replay.html').as_uri()}#{MOMENT}")
        page.get_by_role("button", name="Play").wait_for()
        page.screenshot(path=PICTURE)


if __name__ == "__main__":
    main()
