"""Reads the records that Zotero, Mendeley, EndNote and Word itself keep behind a citation."""

import base64
import binascii
import json
import re
from collections.abc import Iterable
from typing import Any

from verilit.core.names import Person, parse_name
from verilit.core.text import clean
from verilit.core.work import Kind, Work
from verilit.readers.csl import work_from_csl
from verilit.readers.entry_fields import completed, find_year
from verilit.readers.word.body import Field
from verilit.readers.word.package import Element, child, name_of, parse_xml

_MENDELEY_CITE = re.compile(r"MENDELEY_CITATION_v\d+_")
_WORD_TAGS = re.compile(r"(?:^CITATION|\\m)\s+\"?([^\s\"]+)")
_KINDS = {
    "section|chapter": Kind.CHAPTER,
    "journal|article": Kind.ARTICLE,
    "conference": Kind.CONFERENCE,
    "book": Kind.BOOK,
    "thesis": Kind.THESIS,
    "report|government|standard": Kind.REPORT,
    "web|internet|blog": Kind.WEB,
    "computer program": Kind.SOFTWARE,
    "dataset": Kind.DATASET,
}


def word_sources(parts: Iterable[Element]) -> dict[str, Work]:
    """What Word's own source manager holds, by tag."""
    sources = (source for part in parts if name_of(part) == "Sources" for source in part)
    return {_text(source, "Tag") or "": _word_work(source) for source in sources}


def works_of(field: Field, sources: dict[str, Work]) -> list[Work | None] | None:
    """The works that a citation holds, with None for each that cannot be read. None if it is no citation."""
    code = "".join(field.code).strip()
    if found := _MENDELEY_CITE.match(code):
        return _csl_works(_from_base64(code[found.end() :]).decode(errors="replace"))
    if re.match(r"ADDIN (?:\w+ )?(?:CSL_CITATION|ZOTERO_ITEM)", code):
        return _csl_works(code)
    if code.startswith("ADDIN EN.CITE"):
        return _endnote_works(code.encode() if "<EndNote>" in code else _from_base64("".join(field.data[-1:])))
    if code.startswith("CITATION "):
        return [sources.get(tag) for tag in _WORD_TAGS.findall(code)]
    return None


def _from_base64(text: str) -> bytes:
    try:
        return base64.b64decode(text.encode("ascii", "ignore") + b"==")
    except binascii.Error:
        return b""


def _csl_works(code: str) -> list[Work | None]:
    try:
        citation, _ = json.JSONDecoder(strict=False).raw_decode(code, max(code.find("{"), 0))
    except (ValueError, RecursionError):
        return [None]
    records = [_member(item, "itemData", dict) for item in _member(citation, "citationItems", list) or [None]]
    return [work_from_csl(record) if record else None for record in records]


def _member(holder: object, name: str, kind: type) -> Any:
    value = holder.get(name) if isinstance(holder, dict) else None
    return value if isinstance(value, kind) else None


def _endnote_works(data: bytes) -> list[Work | None]:
    root = parse_xml(data[max(data.find(b"<EndNote>"), 0) :].rstrip(b"\0"), recover=True) if data else None
    records = [child(cite, "record") for cite in root.iterfind("Cite")] if root is not None else []
    return [_endnote_work(record) if record is not None else None for record in records or [None]]


def _text(element: Element | None, *paths: str) -> str | None:
    found = (child(element, path) for path in paths)
    return next(filter(None, (_all_text(inner) for inner in found if inner is not None)), None)


def _all_text(element: Element) -> str:
    return clean("".join(element.itertext()))


def _kind(name: str) -> Kind:
    return next((kind for pattern, kind in _KINDS.items() if re.search(pattern, name, re.I)), Kind.OTHER)


def _endnote_people(record: Element, role: str) -> tuple[Person, ...]:
    names = filter(None, map(_all_text, record.iterfind(f"contributors/{role}/author")))
    # EndNote marks an organisation with a comma at its end.
    return tuple(Person(name.rstrip(",").replace(",,", ",")) if name[-1] == "," else parse_name(name) for name in names)


def _endnote_work(record: Element) -> Work:
    kind = child(record, "ref-type")
    work = Work(
        title=_text(record, "titles/title"),
        authors=_endnote_people(record, "authors"),
        editors=_endnote_people(record, "secondary-authors"),
        year=find_year(_text(record, "dates/year", "dates") or ""),
        venue=_text(record, "titles/secondary-title", "periodical/full-title"),
        kind=_kind(kind.get("name", "") if kind is not None else ""),
        publisher=_text(record, "publisher"),
        volume=_text(record, "volume"),
        issue=_text(record, "number"),
        pages=_text(record, "pages"),
        url=_text(record, "urls/related-urls/url"),
        abstract=_text(record, "abstract"),
    )
    if work.kind in (Kind.BOOK, Kind.CHAPTER):  # for an article, the field holds an ISSN
        work.isbn = _text(record, "isbn")
    if work.kind is Kind.BOOK:
        work.series, work.venue = work.venue, None
    return completed(work, doi=_text(record, "electronic-resource-num") or "")


def _word_people(source: Element, role: str) -> tuple[Person, ...]:
    if organisation := _text(source, f"Author/{role}/Corporate"):
        return (Person(organisation),)
    people = (
        Person(_text(person, "Last") or "", " ".join(filter(None, (_text(person, "First"), _text(person, "Middle")))))
        for person in source.iterfind(f"{{*}}Author/{{*}}{role}/{{*}}NameList/{{*}}Person")
    )
    return tuple(person for person in people if person.family)


def _word_work(source: Element) -> Work:
    work = Work(
        title=_text(source, "Title"),
        authors=_word_people(source, "Author"),
        editors=_word_people(source, "Editor"),
        year=find_year(_text(source, "Year") or ""),
        venue=_text(source, "JournalName", "ConferenceName", "BookTitle", "PeriodicalTitle"),
        kind=_kind(_text(source, "SourceType") or ""),
        publisher=_text(source, "Publisher"),
        volume=_text(source, "Volume"),
        issue=_text(source, "Issue"),
        pages=_text(source, "Pages"),
        url=_text(source, "URL"),
    )
    return completed(work, doi=_text(source, "DOI") or "")
