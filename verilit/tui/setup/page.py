"""Snapshots, models and settings, beside what the chosen one is for."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal

from verilit.reports.rich_text import plain
from verilit.tui.page import Page
from verilit.tui.setup.items import Item, model_items, snapshot_items
from verilit.tui.setup.settings import setting_items
from verilit.tui.widgets.reading import Reading, key_hint
from verilit.tui.widgets.rows import Rows

_GROUPS = {"Snapshots": snapshot_items, "Models": model_items, "Settings": setting_items}


class SetupPage(Page):
    TAB = "setup"
    AUTO_FOCUS = "Rows"
    GUIDE = """A snapshot is an authority's records, kept on this machine, so that references can be checked offline.
    Models run on this machine too: they are fetched once, and let Ask search by meaning and Review judge claims.

    Downloads go on while you work on another page, and resume if they are cut off."""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "act", "Do it", tooltip="Download, import or change the chosen thing"),
        Binding("delete,d", "remove", "Remove", key_display="d", tooltip="Remove the chosen snapshot"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._lists: dict[str, Rows[Item]] = {title: Rows(_row, lines=1, id=title.lower()) for title in _GROUPS}
        self._detail = Reading(id="detail")
        self._detail.can_focus = False

    @property
    def item(self) -> Item | None:
        return next((rows.current for rows in self._lists.values() if rows is self.focused), None)

    def compose_body(self) -> ComposeResult:
        with Horizontal(id="setup"):
            for title, rows in self._lists.items():
                rows.border_title = title
                yield rows
        yield self._detail

    def on_mount(self) -> None:
        self.holdings_changed()
        self.app.theme_changed_signal.subscribe(self, lambda _: self.holdings_changed())

    def holdings_changed(self) -> None:
        if holdings := self.desk.holdings:
            for title, rows in self._lists.items():
                rows.show(list(_GROUPS[title](self.desk, holdings)), rows.cursor)

    def on_descendant_focus(self) -> None:
        self.on_rows_moved()

    def on_rows_moved(self) -> None:
        if item := self.item:
            about = Text.assemble(plain(item.name, "bold"), "  ", plain(item.about))
            self._detail.show([about, *([key_hint("⏎", item.verb)] if item.verb else [])])
        self.refresh_keys()

    def on_rows_chosen(self) -> None:
        self.call_later(self.app.run_action, "act", self)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action not in ("act", "remove") or bool(self.item and getattr(self.item, action))

    def action_act(self) -> None:
        if self.item and self.item.act:
            self.item.act()

    def action_remove(self) -> None:
        if self.item and self.item.remove:
            self.item.remove()


def _row(item: Item) -> list[Text]:
    name = plain(item.name, "bold")
    name.truncate(26, overflow="ellipsis", pad=True)
    return [Text.assemble(name, " ", plain(item.state, "green" if item.state.startswith("✓") else ""))]
