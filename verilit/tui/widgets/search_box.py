"""A line that narrows a list as the user types. It takes room only while it is in use."""

from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.widget import Widget
from textual.widgets import Input


class SearchBox(Input):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,down,up", "leave", "Keep"),
        Binding("escape", "clear", "Clear"),
    ]

    def __init__(self, placeholder: str) -> None:
        super().__init__(placeholder=placeholder, compact=True)
        self.display = False
        self._back: Widget | None = None

    def open(self, back: Widget) -> None:
        self._back, self.display = back, True
        self.screen.set_focus(self)  # at once, or the next key would be taken for a command

    def action_leave(self) -> None:
        self.screen.set_focus(self._back)
        self.display = bool(self.value)

    def action_clear(self) -> None:
        self.value = ""
        self.action_leave()
