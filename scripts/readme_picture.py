"""Takes the pictures in docs/images from a real report, in Chromium.

.venv/bin/python scripts/readme_picture.py
"""

import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

import fogbench
from fogbench.report.site import write_report

PICTURES = Path(__file__).parent.parent / "docs" / "images"
MOMENTS = {"replay.png": "episode=2-3&step=13", "review.png": "episode=1-29&step=end"}
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        file = Path(folder, "run.fog")
        fogbench.evaluate("wumpus", ["simple", "logical"], n=30, out=file)
        fogbench.review(file)
        with fogbench.open_run(file) as run:
            report = write_report(run, Path(folder, "report")).parent
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        page = browser.new_page(viewport={"width": 1280, "height": 720}, reduced_motion="reduce")
        for name, moment in MOMENTS.items():
            page.goto("about:blank")
            page.goto(f"{(report / 'replay.html').as_uri()}#{moment}")
            page.get_by_role("button", name="Play").wait_for()
            page.screenshot(path=PICTURES / name)


if __name__ == "__main__":
    main()
