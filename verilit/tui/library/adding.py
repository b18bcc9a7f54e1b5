"""Adding papers, from whichever page the user asks for it."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from verilit.core.library import Added
from verilit.core.progress import OnProgress
from verilit.core.text import plural

if TYPE_CHECKING:
    from verilit.tui.app import VerilitApp

ADDING = "adding"


def add_papers(desk: "VerilitApp", paths: Sequence[Path]) -> None:
    workspace = desk.workspace
    _run(desk, "Adding papers", lambda report: workspace.add(*paths, on_progress=report))


def rescan(desk: "VerilitApp") -> None:
    _run(desk, "Rescanning", desk.workspace.rescan)


def _run(desk: "VerilitApp", name: str, work: Callable[[OnProgress], Added]) -> None:
    def done(added: Added) -> None:
        desk.problems_of_adding = added.problems
        problems = f" {plural(len(added.problems), 'problem')}: see Library." if added.problems else ""
        desk.tell(f"Added {plural(len(added.new), 'paper')}, and updated {len(added.updated):,}.{problems}")
        desk.take_stock(changed=True)

    def stopped(error: str | None) -> None:
        if error is None:
            desk.tell("Stopped. What was read is kept, and adding it again goes on from there.")
        desk.take_stock(changed=True)

    if desk.jobs.is_running(ADDING):
        desk.tell("Papers are being added already. Wait for that, or cancel it with Ctrl+X.")
    else:
        desk.jobs.start(name, work, done, group=ADDING, otherwise=stopped)
