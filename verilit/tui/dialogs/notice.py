"""Shows text to read, and may ask whether to go ahead."""

from collections.abc import Iterable
from typing import ClassVar

from rich.console import RenderableType
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from verilit.tui.dialogs.base import Dialog
from verilit.tui.widgets.reading import Reading


class Notice(Dialog[bool]):
    def __init__(self, title: str, parts: Iterable[RenderableType]) -> None:
        super().__init__(title)
        self._parts = parts

    def compose_body(self) -> ComposeResult:
        yield Reading(self._parts)


class Confirmation(Notice):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,y", "dismiss(True)", "Yes"),
        Binding("escape,n", "dismiss(None)", "No"),
    ]
