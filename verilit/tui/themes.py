"""Colour themes: the bundled ones, and the user's own in the home's `themes` folder."""

import tomllib
from collections.abc import Iterator
from pathlib import Path

from rich.terminal_theme import TerminalTheme
from textual.color import Color, ColorParseError
from textual.theme import Theme

from verilit.bundled import bundled_folder
from verilit.core.errors import UnreadableFile

_COLOURS = ("background", "surface", "panel", "foreground", "primary", "secondary", "accent")
_COLOURS_OF_VERDICTS = ("success", "warning", "error")
# Reports are written in the terminal's eight colours, black to white. These stand in for them.
_TERMINAL_COLOURS = ("background", "error", "success", "warning", "primary", "accent", "primary", "foreground")


def load_themes(home: Path) -> Iterator[Theme | UnreadableFile]:
    """What a user's theme leaves out is taken from the bundled dark or light one."""
    bundled = {path.stem: _table(path) for path in sorted(bundled_folder("themes").glob("*.toml"))}
    yield from (_theme(Path(f"{name}.toml"), table) for name, table in bundled.items())
    for path in sorted((home / "themes").glob("*.toml")):
        try:
            table = _table(path)
            yield _theme(path, bundled["dark" if table.get("dark", True) else "light"] | table)
        except UnreadableFile as error:
            yield error


def terminal_colours(theme: Theme) -> TerminalTheme:
    def rgb(name: str) -> tuple[int, int, int]:
        return Color.parse(getattr(theme, name) or "grey").rgb

    return TerminalTheme(rgb("background"), rgb("foreground"), [rgb(name) for name in _TERMINAL_COLOURS])


def _table(path: Path) -> dict[str, object]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise UnreadableFile(path, f"This theme cannot be read: {error}. Save it as TOML in UTF-8.") from None


def _theme(path: Path, table: dict[str, object]) -> Theme:
    names = (*_COLOURS, *_COLOURS_OF_VERDICTS)
    colours = {}
    for name, value in table.items():
        if name not in (*names, "dark"):
            raise UnreadableFile(path, f"A theme has no `{name}`. Use `dark`, and these colours: {', '.join(names)}.")
        try:
            colours[name] = Color.parse("black" if name == "dark" else str(value)).hex
        except ColorParseError:
            raise UnreadableFile(path, f'`{name}` is not a colour. Write it like "#1d5bb5".') from None
    theme = Theme(path.stem, colours["primary"], dark=bool(table["dark"]))
    for name in names:
        setattr(theme, name, colours[name])
    theme.variables = {"footer-key-foreground": colours["primary"], "footer-background": colours["surface"]}
    return theme
