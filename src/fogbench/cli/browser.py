"""Opening a report."""

import sys
import webbrowser
from pathlib import Path


def open_page(page: Path) -> None:
    address = page.resolve().as_uri()
    if not webbrowser.open(address):
        print(f"No browser could be started. Open {address} in one.", file=sys.stderr)
