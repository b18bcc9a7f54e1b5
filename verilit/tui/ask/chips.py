"""A question's constraints, each of which can be edited."""

from collections.abc import Sequence
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Size
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from verilit.core.answer import Constraint, ConstraintKind, Coverage
from verilit.core.text import shorten, tidy

_UNCOUNTED = (ConstraintKind.EXCLUDED, ConstraintKind.KEYWORD)


class Chips(Widget, can_focus=True):
    """After the constraints stands one more chip, which adds another."""

    COMPONENT_CLASSES: ClassVar[set[str]] = {"chips--chip"}
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "edit", "Edit"),
        Binding("delete,backspace,d", "drop", "Drop", key_display="d"),
        Binding("left,h", "move(-1)", show=False),
        Binding("right,l", "move(1)", show=False),
        Binding("up,k", "app.focus_previous", show=False),
        Binding("down,j", "app.focus_next", show=False),
    ]

    class Picked(Message):
        def __init__(self, constraint: Constraint | str | None, *, drop: bool = False) -> None:
            super().__init__()
            self.constraint, self.drop = constraint, drop

    def __init__(self) -> None:
        super().__init__(id="constraints")
        self.auto_links = False
        self.constraints: list[Constraint | str] = []
        self._labels: list[Text] = []
        self._cursor = 0

    def show(self, chips: Sequence[Coverage | Constraint | str]) -> None:
        self.constraints = [chip.constraint if isinstance(chip, Coverage) else chip for chip in chips]
        self._labels = [*map(_label, chips), Text(" + add ", "dim")]
        self._cursor = min(self._cursor, len(chips))
        self.refresh(layout=True)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._lines(width))

    def render_line(self, y: int) -> Strip:
        lines, text = self._lines(self.size.width), Text(end="")
        for place in lines[y] if y < len(lines) else ():
            chip = self._labels[place].copy()
            chip.stylize_before(self.get_component_rich_style("chips--chip"))
            chip.stylize("reverse" if self.has_focus and place == self._cursor else "")
            chip.apply_meta({"chip": place})
            text.append(chip).append(" ")
        return Strip(text.render(self.app.console)).adjust_cell_length(self.size.width).apply_style(self.rich_style)

    def on_click(self, event: events.Click) -> None:
        if "chip" in event.style.meta:
            self._cursor = event.style.meta["chip"]
            self.action_edit()

    def action_move(self, steps: int) -> None:
        self._cursor = (self._cursor + steps) % len(self._labels)
        self.refresh()

    def action_edit(self) -> None:
        self.post_message(self.Picked([*self.constraints, None][self._cursor]))

    def action_drop(self) -> None:
        if self._cursor < len(self.constraints):
            self.post_message(self.Picked(self.constraints[self._cursor], drop=True))

    def _lines(self, width: int) -> list[list[int]]:
        lines: list[list[int]] = [[]]
        room = width
        for place, label in enumerate(self._labels):
            if label.cell_len > room and lines[-1]:
                lines.append([])
                room = width
            lines[-1].append(place)
            room -= label.cell_len + 1
        return lines


def _label(chip: Coverage | Constraint | str) -> Text:
    constraint = chip.constraint if isinstance(chip, Coverage) else chip
    label = Text(f" {shorten(tidy(str(constraint)), 36)} ")
    if isinstance(chip, Coverage) and chip.constraint.kind not in _UNCOUNTED:
        is_short = chip.failed or not chip.core_hits
        label.append(f"{'✗' if is_short else '✓'}{chip.core_hits:,} ", "bold yellow" if is_short else "green")
    return label
