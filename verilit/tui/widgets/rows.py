"""A list that draws only the rows in view, so that ten thousand cost no more than ten."""

from collections.abc import Callable, Sequence
from typing import ClassVar, Generic, TypeVar

from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

_Item = TypeVar("_Item")

_KEPT_ROWS = 500


class Rows(ScrollView, Generic[_Item], can_focus=True):
    COMPONENT_CLASSES: ClassVar[set[str]] = {"rows--cursor"}
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,j", "move(1)", show=False),
        Binding("up,k", "move(-1)", show=False),
        Binding("pagedown", "page(1)", show=False),
        Binding("pageup", "page(-1)", show=False),
        Binding("home,g", "move(-1000000000)", show=False),
        Binding("end,G", "move(1000000000)", show=False),
        Binding("right,l", "app.focus_next", show=False),
        Binding("left,h", "app.focus_previous", show=False),
    ]

    class Moved(Message):
        """The cursor is on another item, or the items have changed."""

    def __init__(self, draw: Callable[[_Item], Sequence[Text]], *, lines: int = 2, id: str | None = None) -> None:
        """`draw` gives an item's lines, which are cut to the width."""
        super().__init__(id=id)
        self._draw, self._lines = draw, lines
        self.items: Sequence[_Item] = ()
        self.cursor = 0
        self._strips: dict[tuple[int, int, bool], list[Strip]] = {}
        self.was_moved = False  # by the user

    @property
    def current(self) -> _Item | None:
        return self.items[self.cursor] if self.items else None

    def show(self, items: Sequence[_Item], cursor: int = 0) -> None:
        self.items = items
        self._strips.clear()
        self.refresh()
        self.virtual_size = Size(1, len(items) * self._lines)
        self._put_cursor(cursor)

    def notify_style_update(self) -> None:
        self._strips.clear()
        super().notify_style_update()

    def render_line(self, y: int) -> Strip:
        place, line = divmod(self.scroll_offset.y + y, self._lines)
        key = min(place, len(self.items)), self.size.width - self.show_vertical_scrollbar, place == self.cursor
        if key not in self._strips:
            if len(self._strips) > _KEPT_ROWS:
                self._strips.clear()
            self._strips[key] = self._drawn(*key)
        return self._strips[key][line]

    def _drawn(self, place: int, width: int, is_current: bool) -> list[Strip]:
        style = self.rich_style
        if place == len(self.items):
            return [Strip.blank(width, style)] * self._lines
        if is_current:
            style += self.get_component_rich_style("rows--cursor")
        strips = []
        for line in self._draw(self.items[place]):
            text = Text.assemble(("▌" if is_current else " ", "blue"), line, end="")
            text.truncate(width, overflow="ellipsis", pad=True)
            strips.append(Strip(text.render(self.app.console)).apply_style(style))
        return strips

    def action_move(self, steps: int) -> None:
        self.was_moved = True
        self._put_cursor(self.cursor + steps)

    def action_page(self, pages: int) -> None:
        self.action_move(pages * max(1, self.scrollable_content_region.height // self._lines - 1))

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset and (place := (offset.y + self.scroll_offset.y) // self._lines) < len(self.items):
            self.action_move(place - self.cursor)
            if event.chain > 1:
                self.app.simulate_key("enter")

    def _put_cursor(self, place: int) -> None:
        self.refresh_lines(self.cursor * self._lines, self._lines)
        self.cursor = max(0, min(place, len(self.items) - 1))
        if self.size.height:
            region = Region(0, self.cursor * self._lines, 1, self._lines)
            self.scroll_to_region(region, animate=False, force=True, immediate=True)
        self.refresh_lines(self.cursor * self._lines, self._lines)
        if self.is_attached:  # straight there, so that the row and its details are drawn in one frame
            self.screen.post_message(self.Moved())
