"""Asks for one of several things."""

from collections.abc import Sequence
from typing import ClassVar, Generic, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import OptionList

from verilit.core.text import tidy
from verilit.tui.dialogs.base import Dialog

_Value = TypeVar("_Value")


class Options(OptionList):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "select", "Choose"),
        Binding("j", "cursor_down", show=False),
        Binding("k", "cursor_up", show=False),
    ]


class Choice(Dialog[_Value], Generic[_Value]):
    def __init__(self, title: str, options: Sequence[tuple[_Value, str, str]]) -> None:
        """Each option is its value, its name and a line about it."""
        super().__init__(title)
        self._options = options

    def compose_body(self) -> ComposeResult:
        yield Options(
            *(
                Content.assemble((tidy(name), "bold"), f"\n{tidy(about)}" if about else "")
                for _, name, about in self._options
            )
        )

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(self._options[event.option_index][0])
