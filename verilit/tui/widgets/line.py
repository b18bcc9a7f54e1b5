"""One line of styled text, parts of which may be clicked."""

from rich.text import Text
from textual.strip import Strip
from textual.widget import Widget


class Line(Widget):
    """The text at the right is kept whole; the one at the left gives way."""

    def __init__(self, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self.auto_links = False
        self.left, self.right = Text(), Text()

    def show(self, left: Text, right: Text | None = None) -> None:
        if (left, right or Text()) != (self.left, self.right):
            self.left, self.right = left, right or Text()
            self.refresh()

    def render_line(self, y: int) -> Strip:
        width, left = self.size.width, self.left.copy()
        left.truncate(max(1, width - self.right.cell_len - bool(self.right)), overflow="ellipsis", pad=True)
        text = Text.assemble(left, " ", self.right, end="")
        text.truncate(width, overflow="crop", pad=True)
        return Strip(text.render(self.app.console)).apply_style(self.rich_style)


def clickable(text: Text, action: str) -> Text:
    """`action` is run as a key's would be, so it must never hold a user's text."""
    text.apply_meta({"@click": action})
    return text
