"""F1 and the command palette, both made from the keys that a page declares."""

from collections.abc import Iterator
from typing import Any

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text
from textual.app import App
from textual.binding import Binding
from textual.dom import DOMNode

from verilit.reports.rich_text import heading
from verilit.tui.page import Page

_MOVING = {
    "↑ ↓ j k": "Move in a list, or scroll. g and G go to the ends",
    "← → h l tab": "Go to the next pane. The mouse works too",
    "^p": "Search all commands, and change the theme",
}


def described_keys(node: DOMNode) -> Iterator[Binding]:
    for kind in type(node).__mro__:
        if kind.__module__.startswith("verilit."):
            yield from (each for each in vars(kind).get("BINDINGS", ()) if isinstance(each, Binding) and each.tooltip)


def help_for(page: Page, app: App[Any]) -> Iterator[RenderableType]:
    yield Text("\n\n".join(" ".join(paragraph.split()) for paragraph in page.GUIDE.split("\n\n")))
    for title, node, more in (("On this page", page, {}), ("Everywhere", app, _MOVING)):
        table = Table.grid(padding=(0, 2))
        table.add_column(style="bold", no_wrap=True, min_width=11)
        for key, what in ({_display(each, app): each.tooltip for each in described_keys(node)} | more).items():
            table.add_row(Text(key), Text(what))
        yield heading(title)
        yield table


def _display(binding: Binding, app: App[Any]) -> str:
    return app.get_key_display(next(iter(Binding.make_bindings([binding]))))
