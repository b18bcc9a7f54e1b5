"""Hands an address or a PDF to the system's own programs."""

from pathlib import Path
from typing import Any

from textual.app import App

from verilit.core.errors import VerilitError
from verilit.reports.links import web_address


def open_address(app: App[Any], address: str) -> None:
    if not (safe := web_address(address)):
        raise VerilitError("Only web addresses are opened.")
    app.open_url(safe)
    app.notify(f"Sent to your browser: {safe}", markup=False)


def open_pdf(app: App[Any], file: str, page: int | None = None) -> None:
    """In the browser, the one viewer that every system has and that can be sent to a page."""
    path = Path(file).resolve()
    if not path.is_file():
        raise VerilitError(f"{file} is no longer there. Rescan the library, or add the folder that it moved to.")
    app.open_url(path.as_uri() + (f"#page={page}" if page else ""))


def copy(app: App[Any], text: str, what: str) -> None:
    app.copy_to_clipboard(text)
    app.notify(f"{what} was sent to the terminal's clipboard.", markup=False)
