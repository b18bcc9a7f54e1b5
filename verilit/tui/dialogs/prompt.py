"""Asks for one line of text."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Input, Static

from verilit.reports.rich_text import plain
from verilit.tui.dialogs.base import Dialog


class Prompt(Dialog[str]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "answer", "OK", priority=True)]

    def __init__(self, title: str, explanation: str, value: str = "", *, secret: bool = False) -> None:
        super().__init__(title)
        self._explanation = explanation
        self._input = Input(value, password=secret)

    def compose_body(self) -> ComposeResult:
        yield Static(plain(self._explanation))
        yield self._input

    def action_answer(self) -> None:
        self.dismiss(self._input.value.strip())
