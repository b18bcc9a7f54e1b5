"""Gets a page's lines from pdfium.

A call into pdfium for each character would be too slow, so the text comes in one piece and only a few
characters of each line are asked for their place and font.
"""

import ctypes
import math
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from verilit.core.text import tidy
from verilit.readers.pdf.lines import LOWER, RAISE, Line, Page

_COMBINING = dict(
    zip("¨´`¯¸ˆˇ˘˙˚˛˜˝", "\u0308\u0301\u0300\u0304\u0327\u0302\u030c\u0306\u0307\u030a\u0328\u0303\u030b", strict=True)
)
_ACCENTS = "".join(_COMBINING)
_ACCENT = re.compile(f"[{_ACCENTS}]")
# pdfium puts U+FFFE or U+0002 for a hyphen that ends a line, and no line break after it.
_ROW = re.compile("[^\\s\ufffe\x02][^\r\n\ufffe\x02]*[\ufffe\x02]?")
_SURROGATE = re.compile("[\ud800-\udfff]")
_LETTER = re.compile(r"[^\W\d_]")
_LAST_WORD = re.compile(r".*[^\W\d_](?=[^\W\d_])", re.S)
_LEADING_NUMBER = re.compile(r"(\d{1,5}) +(?=\S)")
_TRAILING_NUMBER = re.compile(r"(?<=\S) +(\d{1,5})$")
_NUMBER = re.compile(r"[\[(]?\d+[\])]?")
_NUMBER_OR_NOTE_MARK = re.compile(r"[\[(]?\d+[\])]?|[a-z](?![a-z])")
_ADJACENT_SUPERSCRIPTS = re.compile(f"{LOWER}( ?[,–−-]? ?){RAISE}")
_BOLD = re.compile(rb"bold|black|heavy|demi|medi(?!um)|bx|cmb\d|[-.]s?b[di]?(?:\+|$)|(?-i:T[BZ]I?$)", re.I)
_ITALIC = re.compile(rb"ital|obli|ti\d|[-.]b?it?(?:\+|$)|(?-i:TB?I$)", re.I)
# TeX's bitmap fonts have no map to Unicode, so their ligatures, quotes and dashes arrive as control codes.
_TEX_CODES = str.maketrans(
    {"\x1b": "ff", "\x1c": "fi", "\x1d": "fl", "\x1e": "ffi", "\x1f": "ffl", "\x0b": "ff", "\x0c": "fi"}
    | {"\x0e": "ffi", "\x10": "“", "\x11": "”", "\x15": "–", "\x16": "—", "\ufffe": "-", "\x02": "-"}
)


class _Font(NamedTuple):
    size: float
    turns: int | None  # quarter turns anticlockwise; None for a slanting watermark


def read_page(text_page: Any, number: int) -> Page:
    """The lines in the order in which they are drawn. `text_page` is a raw FPDF_TEXTPAGE."""
    return _PageReader(text_page, number).read()


class _PageReader:
    def __init__(self, text_page: Any, number: int) -> None:
        self._page = text_page
        self._number = number
        self._numbers = tuple(ctypes.c_double() for _ in range(4))
        self._matrix = pdfium.FS_MATRIX()
        self._name = ctypes.create_string_buffer(128)
        self._turns = 0
        self._text = self._all_text()

    def read(self) -> Page:
        rows = [(row.start(), row.start() + len(row[0].rstrip())) for row in _ROW.finditer(self._text)]
        fonts = [self._font(start) for start, _ in rows]
        directions: Counter[int | None] = Counter()
        for (start, end), font in zip(rows, fonts, strict=True):
            directions[font.turns] += end - start
        self._turns = max(range(4), key=directions.__getitem__)
        gutters = self._gutters(rows) if self._turns == 0 else []
        page = Page([])
        for (start, end), font in zip(rows, fonts, strict=True):
            if font.turns != self._turns:
                page.margins.append(self._line(start, end))
                continue
            for cell in self._cut_at(gutters, start, end):
                page.lines += self._with_numbers_apart(*cell, font.size)
        page.lines = [line for line in page.lines if line.text]
        return page

    def _all_text(self) -> str:
        """One character for each of pdfium's indexes."""
        count = pdfium.FPDFText_CountChars(self._page)
        if count <= 0:
            return ""
        buffer = (ctypes.c_ushort * (2 * count + 2))()
        written = pdfium.FPDFText_GetText(self._page, 0, count, buffer) - 1
        if written != count:  # it left out characters that have no Unicode value
            codes = (pdfium.FPDFText_GetUnicode(self._page, index) for index in range(count))
            return "".join(chr(code if code < 0x110000 else 0) for code in codes)
        text = bytes(buffer)[: 2 * count].decode("utf-16-le", "surrogatepass")
        return text if len(text) == count else "".join(map(chr, buffer[:count]))

    def _origin(self, index: int) -> tuple[float, float]:
        across, up = self._numbers[:2]
        pdfium.FPDFText_GetCharOrigin(self._page, index, across, up)
        x, y = across.value, up.value
        return ((x, -y), (y, x), (-x, y), (-y, -x))[self._turns] if self._turns else (x, -y)

    def _middle(self, index: int) -> float:
        pdfium.FPDFText_GetCharBox(self._page, index, *self._numbers)
        return (self._numbers[0].value + self._numbers[1].value) / 2

    def _font(self, index: int) -> _Font:
        matrix = self._matrix
        pdfium.FPDFText_GetMatrix(self._page, index, matrix)
        a, b = matrix.a, matrix.b
        turns = (
            (0 if a > 0 else 2) if abs(b) <= 0.2 * abs(a) else (1 if b > 0 else 3) if abs(a) < 0.2 * abs(b) else None
        )
        height = abs(a * matrix.d - b * matrix.c) / (math.hypot(a, b) or 1)
        size = abs(pdfium.FPDFText_GetFontSize(self._page, index)) * height
        if not size > 1.5:  # a bitmap font keeps its scale to itself
            pdfium.FPDFText_GetCharBox(self._page, index, *self._numbers)
            size = 1.4 * (self._numbers[3].value - self._numbers[2].value)
        return _Font(round(size, 1) if 1 < size < 1000 else 1.0, turns)

    def _font_name(self, index: int) -> bytes:
        self._name.value = b""
        pdfium.FPDFText_GetFontInfo(self._page, index, self._name, len(self._name), None)
        return self._name.value[7:] if self._name.value[6:7] == b"+" else self._name.value

    def _gutters(self, rows: list[tuple[int, int]]) -> list[float]:
        """Where columns part, on a page that is drawn row by row across them."""
        long_rows = [row for row in rows if row[1] - row[0] > 60][::4]
        gaps = [gap for row in long_rows for gap in self._wide_gaps(*row)]
        gutters: list[float] = []
        while len(gaps) >= 2:
            x = max((right - 2 for _, right in gaps[:50]), key=lambda x: sum(a < x < b for a, b in gaps))
            others = [(left, right) for left, right in gaps if not left < x < right]
            if len(gaps) - len(others) < max(2, len(long_rows) / 3):
                break
            gutters.append(x)
            gaps = others
        return sorted(gutters)

    def _wide_gaps(self, start: int, end: int) -> list[tuple[float, float]]:
        left, _, right, _ = self._numbers
        spans = []
        for index in range(pdfium.FPDFText_CountRects(self._page, start, end - start)):
            pdfium.FPDFText_GetRect(self._page, index, *self._numbers)
            spans.append((left.value, right.value))
        return [
            (before[1], after[0])
            for before, after in pairwise(spans)
            if after[0] - before[1] > 9 and before[1] - spans[0][0] > 100 and spans[-1][1] - after[0] > 100
        ]

    def _cut_at(self, gutters: list[float], start: int, end: int) -> Iterator[tuple[int, int]]:
        for gutter in gutters:
            inked = [index for index in range(start, end) if not self._text[index].isspace()]
            cut = bisect_left(inked, gutter, key=lambda index: self._origin(index)[0])
            if 0 < cut < len(inked) and self._origin(inked[cut])[0] - self._origin(inked[cut - 1])[0] > 13:
                yield start, inked[cut - 1] + 1
                start = inked[cut]
        yield start, end

    def _with_numbers_apart(self, start: int, end: int, size: float) -> list[Line]:
        """Cuts off a number that stands apart at either end."""
        spans = [(start, end)]
        if (lead := _LEADING_NUMBER.match(self._text, start, end)) and self._is_gap(lead.end(1), lead.end(), size):
            spans = [lead.span(1), (lead.end(), end)]
        if self._text[end - 1].isdigit():
            rest = spans[-1][0]
            tail = _TRAILING_NUMBER.search(self._text, max(rest + 1, end - 12), end)
            if tail and self._is_gap(tail.start(), tail.start(1), size):
                spans[-1:] = [(rest, tail.start()), tail.span(1)]
        lines = [self._line(*span) for span in spans]
        for line in lines[1:]:
            line.glued = True
        return lines

    def _is_gap(self, end: int, start: int, size: float) -> bool:
        return abs(self._origin(start)[0] - self._origin(end - 1)[0]) > 1.15 * size

    def _line(self, start: int, end: int) -> Line:
        text = self._text
        letter = _LETTER.search(text, start, end)
        first = letter.start() if letter else start
        letter = _LETTER.search(text, (first + end) // 2, end)
        middle = letter.start() if letter else first
        word = _LAST_WORD.match(text, middle, end)
        last = word.end() - 1 if word else middle
        samples = [(self._font(first).size, first), (self._font(middle).size, middle)]
        if samples[0][0] != samples[1][0]:
            samples.append((self._font(last).size, last))
        # Small capitals are smaller letters of the same line.
        size, typical = max(samples) if text[start:end].isupper() else sorted(samples)[1]
        y = self._origin(typical)[1]
        name = self._font_name(middle)
        bold, italic = (
            bool(face.search(name) and all(face.search(self._font_name(index)) for index in (first, last)))
            for face in (_BOLD, _ITALIC)
        )
        left = self._origin(start)[0]
        right = self._origin(start + max(0, len(text[start:end].rstrip(_ACCENTS + " ")) - 1))[0] + size / 2
        marked = self._marked_text(start, end, y - 0.18 * size)
        return Line(marked, self._number, left, max(right, left + size / 2), y, size, bold, italic)

    def _marked_text(self, start: int, end: int, raised_above: float) -> str:
        text = self._text[start:end]
        # Only the page with the authors' names has letters as superscripts that matter.
        candidates = (_NUMBER_OR_NOTE_MARK if self._number == 1 else _NUMBER).finditer(text)
        raised = [found.span() for found in candidates if self._origin(start + found.start())[1] < raised_above]
        if text.isascii() and not raised and "`" not in text:
            return tidy(text if text.isprintable() else text.translate(_TEX_CODES))
        characters = list(text)
        if len(text) < 400:
            self._attach_accents(characters, start)
        for first, after in raised:
            characters[first] = RAISE + characters[first]
            characters[after - 1] += LOWER
        text = _ADJACENT_SUPERSCRIPTS.sub(r"\1", "".join(characters)).translate(_TEX_CODES)
        if _SURROGATE.search(text):
            text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
        return tidy(text)

    def _attach_accents(self, characters: list[str], start: int) -> None:
        """TeX draws an accent apart from its letter, and pdfium may list it several words later."""
        text = self._text[start : start + len(characters)]
        accents = [found.start() for found in _ACCENT.finditer(text)]
        if not accents or self._turns:
            return
        letters = [
            (self._middle(start + index), index)
            for index, character in enumerate(text)
            if character.isalpha() and character not in _ACCENTS
        ]
        for accent in accents if letters else ():
            x = self._middle(start + accent)
            distance, base = min((abs(middle - x), index) for middle, index in letters)
            if distance > 0.25 * self._font(start + base).size:
                continue
            characters[base] = characters[base].replace("ı", "i") + _COMBINING[text[accent]]
            characters[accent] = ""
            self._close_up(characters, start, accent)

    def _close_up(self, characters: list[str], start: int, accent: int) -> None:
        """Removes the spaces that pdfium made up around an accent, unless a word ends there."""
        before = next((index for index in range(accent - 1, -1, -1) if characters[index].strip()), None)
        after = next((index for index in range(accent + 1, len(characters)) if characters[index].strip()), None)
        if before is None or after is None:
            return
        box = pdfium.FS_RECTF()
        pdfium.FPDFText_GetLooseCharBox(self._page, start + before, box)
        if self._origin(start + after)[0] - box.right < 0.12 * self._font(start + before).size:
            characters[before + 1 : after] = [""] * (after - before - 1)
