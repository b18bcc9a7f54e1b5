"""Asks where a report should go, and writes it."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from verilit.reports.rich_text import plain
from verilit.tui.dialogs.notice import Confirmation
from verilit.tui.dialogs.prompt import Prompt

if TYPE_CHECKING:
    from verilit.tui.app import VerilitApp


def export(desk: "VerilitApp", stem: Path, write: Callable[[Path], Path], data_ending: str = ".csv") -> None:
    def start(path: Path) -> None:
        desk.jobs.start("Writing the report", lambda _: write(path), lambda written: desk.tell(f"Wrote {written}"))

    def named(name: str) -> None:
        path = Path(name).expanduser()
        if path.is_file():
            desk.consult(Confirmation("Replace this file?", [plain(str(path))]), lambda _: start(path))
        elif name:
            start(path)

    about = (
        f"End the name in .html for a page that opens anywhere, a phone too; in .md for Markdown; or in {data_ending}."
    )
    desk.consult(Prompt("Export a report", about, f"{stem.resolve()}.html"), named)
