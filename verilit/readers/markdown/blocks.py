"""Parts Pandoc's Markdown into paragraphs, headers and includes, leaving out code and comments."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

CODE_SPAN = r"(?<![`\\])(?P<ticks>`{1,4})(?!`)(?P<code>(?:[^\n]|\n(?![ \t]*\n)){1,500}?)(?<!`)(?P=ticks)(?!`)"

_OPENING = re.compile(
    rf"^[ \t>]{{0,40}}(?P<fence>`{{3,}}(?=[^`\n]*$)|~{{3,}})(?P<info>[^\n]*)|{CODE_SPAN}"
    r"|(?P<html><!--|<(?:script|style|pre)\b)|(?P<header>(?:\A\s{0,20}|(?<=\n\n))---[ \t]*\n(?=[\w\"#-][^\n]*:|#))",
    re.M,
)
_END_OF_HEADER = re.compile(r"^(?:---|\.\.\.)[ \t]*$", re.M)
_CHILD = re.compile(r"\bchild\s*[=:]\s*(c\([^)\n]*\)|[^,}\n]+)")
_INCLUDE = re.compile(r"\s*\{\{<\s*include\s+([^>]{1,500})>\}\}\s*$")
_QUOTE = re.compile(r"(?: {0,3}> ?)*")
_LIST_ITEM = re.compile(r"\s*(?:[-*+:]|\(?(?:\d{1,3}|#|@[\w-]*)[.)])\s+")
_NOTE = re.compile(r" {0,3}\[\^([^\]\s]+)\]:\s*")
_ONE_LINE = re.compile(r" {0,3}(?:#{1,6}\s+|(?=\|))")
_RULE = re.compile(r"\s*(?::::.*|[-=+|:*_ ]{3,})$")


class Block(NamedTuple):
    kind: Literal["text", "note", "header", "include"]
    text: str
    line: int
    label: str = ""  # of a footnote


def without_code(source: str) -> tuple[str, list[Block]]:
    """The source with the same lines, but code blocks and comments blank; and its headers and child documents."""
    kept: list[str] = []
    found: list[Block] = []
    unclosed: set[str] = set()
    place, copied, line = 0, 0, 1
    while opening := _OPENING.search(source, place):
        place = opening.end()
        kind = opening["fence"] or opening["html"] or "header"
        if opening["ticks"] or kind in unclosed:
            continue
        closing = _closing(opening).search(source, place)
        if closing is None:
            unclosed.add(kind)
            continue
        line += source.count("\n", copied, opening.start())
        body = source[place : closing.start()]
        if opening["header"]:
            found.append(Block("header", body, line + opening[0].count("\n")))
        elif (opening["info"] or "").startswith("{r"):
            options = "\n".join([opening["info"], *re.findall(r"^#\|.*", body, re.M)])
            paths = (path for listed in _CHILD.findall(options) for path in re.findall(r"[\w./-]+\.\w*md", listed))
            found += (Block("include", path, line) for path in paths)
        lines = source.count("\n", opening.start(), closing.end())
        kept += (source[copied : opening.start()], "\n" * lines)
        line += lines
        place = copied = closing.end()
    return "".join(kept) + source[copied:], found


def _closing(opening: re.Match[str]) -> re.Pattern[str]:
    if fence := opening["fence"]:
        return re.compile(rf"^[ \t>]{{0,40}}{fence[0]}{{{len(fence)},}}[ \t]*$", re.M)
    if opening["html"]:
        return re.compile("-->" if opening["html"] == "<!--" else f"</{opening['html'][1:]}>")
    return _END_OF_HEADER


def paragraphs(source: str) -> Iterator[Block]:
    """Each paragraph, heading, list item, table row, footnote and include of a source that is `without_code`."""
    lines: list[str] = []
    start, label = 0, ""
    in_container = False  # indented text continues a list item or a footnote; elsewhere it is code
    for number, whole in enumerate([*source.expandtabs(4).split("\n"), ""], 1):
        text = _QUOTE.sub("", whole, count=1)
        is_indented = text.startswith("    ")
        note, include, one_line = _NOTE.match(text), _INCLUDE.match(text), _ONE_LINE.match(text)
        # A wrapped line may happen to start like a list item.
        item = _LIST_ITEM.match(text) if in_container or not lines or lines[-1].rstrip().endswith(":") else None
        is_blank = not text.strip() or include or _RULE.match(text) or (is_indented and not lines and not in_container)
        opening = note or item or one_line
        if lines and (is_blank or opening or lines[0].startswith("|")):
            yield Block("note" if label else "text", "\n".join(lines), start, label)
            lines = []
        if include:
            yield Block("include", include[1].strip(" \"'"), number)
        if is_blank:
            continue
        if not lines:
            start, label = number, note[1] if note else ""
            in_container = bool(note or item) or (in_container and text.startswith("  "))
        if one_line and "#" in one_line[0]:
            yield Block("text", text[one_line.end() :], number)
        else:
            lines.append(text[opening.end() :] if opening else text)
