"""Opening a page in the user's browser."""

import sys
import webbrowser
from pathlib import Path


def open_page(page: Path) -> None:
    open_address(page.resolve().as_uri())


def open_address(address: str) -> None:
    if not webbrowser.open(address):
        print(f"No browser could be started. Open {address} in one.", file=sys.stderr)
