"""Edits one entry in the text of a BibTeX file, and leaves every other character where it is."""

import re
from typing import NamedTuple

from verilit.core.corrections import Correction
from verilit.core.work import Kind
from verilit.reports.bibtex.entry import ENTRY_TYPES, bibtex_name, bibtex_value

_OPENING = re.compile(r"@\s*(\w+)\s*[{(]\s*[^\s,]*\s*,")
_FIELD = re.compile(r"(?:\s|%[^\r\n]*+)*+([^\s=,{}%\"#]+)\s*=\s*")
_MARK = re.compile(r'\\.|[{}",)%]', re.S)
_NEXT_COMMA = re.compile(r"(?:\s|%[^\r\n]*+)*+,")
LINE_END = re.compile(r"\r\n|\r|\n")
_SPELLINGS = {
    "venue": ("journaltitle", "journal", "booktitle"),
    "year": ("year", "date"),
    "issue": ("number", "issue"),
    "pages": ("pages", "eid", "articleno"),
}
# These would contradict, or add to, the new value.
_OUTDATED = {"title": ("subtitle",), "venue": ("shortjournal", "eventtitle")}
_PLACES_OF_IDENTIFIERS = ("url", "note", "howpublished", "journal", "journaltitle", "volume", "eprint", "doi")


class _Field(NamedTuple):
    name: str
    start: int
    value_start: int
    value_end: int


class EntryEditor:
    """`text` starts at the entry's `@` and may run on past its end."""

    def __init__(self, text: str, *, ascii_only: bool) -> None:
        self.text = text
        self._ascii_only = ascii_only

    def correct(self, correction: Correction) -> None:
        cited, record = correction.reference.work, correction.match.work
        for name in correction.fields:
            value = bibtex_value(name, record, ascii_only=self._ascii_only)
            spellings = _SPELLINGS.get(name, (bibtex_name(name, record),))
            present = [spelling for spelling in spellings if self._find(spelling)]
            if name in ("doi", "arxiv_id"):
                self._replace_identifier(getattr(cited, name), value)
                if not present and getattr(cited, name):
                    continue
            for outdated in _OUTDATED.get(name, ()):
                self._set(outdated, "")
            for spelling in present or [bibtex_name(name, record)]:
                self._set(spelling, value)
            if name == "venue" and value and cited.kind is not record.kind:
                self._move_venue(present, bibtex_name(name, record), record.kind)

    def _move_venue(self, present: list[str], right_name: str, kind: Kind) -> None:
        """An @article has a journal and an @inproceedings a booktitle; styles ignore the other."""
        if kind not in (Kind.ARTICLE, Kind.CONFERENCE, Kind.CHAPTER) or not (opening := _OPENING.match(self.text)):
            return
        self._splice(opening.start(1), opening.end(1), ENTRY_TYPES[kind])
        for name in present:
            if not name.startswith(right_name) and (field := self._find(name)):
                if self._find(right_name):
                    self._set(name, "")
                else:
                    self._splice(field.start, field.start + len(name), right_name)

    def _replace_identifier(self, wrong: str | None, right: str) -> None:
        """Wherever it stands, such as in a link."""
        for name in _PLACES_OF_IDENTIFIERS if wrong else ():
            if field := self._find(name):
                value = self.text[field.value_start : field.value_end]
                pattern = re.escape(wrong or "").replace("_", r"\\?_") + r"(?:v\d+)?"
                if found := re.search(pattern, value, re.I):
                    if right:
                        self._splice(field.value_start + found.start(), field.value_start + found.end(), right)
                    elif name != "note":  # which may say more
                        self._set(name, "")

    def _set(self, name: str, value: str) -> None:
        """An empty value removes the field."""
        field = self._find(name)
        if field and value:
            was_bare_number = self.text[field.value_start : field.value_end].isdigit() and value.isdigit()
            self._splice(field.value_start, field.value_end, value if was_bare_number else f"{{{value}}}")
        elif field:
            start = len(self.text[: field.start].rstrip())
            after_comment = "%" in LINE_END.split(self.text[:start])[-1]
            comma = _NEXT_COMMA.match(self.text, field.value_end)
            self._splice(field.start if after_comment else start, comma.end() if comma else field.value_end, "")
        elif value and (fields := self._fields()):
            last = fields[-1]
            before = self.text[: last.start]
            indent = before[len(before.rstrip(" \t")) :]
            line_end = next((end for end in ("\r\n", "\n", "\r") if before.removesuffix(indent).endswith(end)), "")
            self._splice(last.value_end, last.value_end, f",{line_end}{indent}{name} = {{{value}}}")

    def _splice(self, start: int, end: int, text: str) -> None:
        self.text = self.text[:start] + text + self.text[end:]

    def _find(self, name: str) -> _Field | None:
        return next((field for field in self._fields() if field.name == name), None)

    def _fields(self) -> list[_Field]:
        fields: list[_Field] = []
        previous = _OPENING.match(self.text)
        while previous and (named := _FIELD.match(self.text, previous.end())):
            end = self._value_end(named.end())
            fields.append(_Field(named[1].lower(), named.start(1), named.end(), end))
            previous = _NEXT_COMMA.match(self.text, end)
        return fields

    def _value_end(self, start: int) -> int:
        depth, quoted = 0, False
        for mark in _MARK.finditer(self.text, start):
            if depth == 0 and not quoted and mark[0] in (",", "}", ")", "%"):
                return start + len(self.text[start : mark.start()].rstrip())
            depth += {"{": 1, "}": -1}.get(mark[0], 0)
            quoted ^= mark[0] == '"' and depth == 0
        return len(self.text)
