"""Recognises an authority's dump by its content, and streams its records."""

import gzip
import io
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, TextIO

import orjson

from verilit.core.draft import Problem
from verilit.core.errors import UnreadableFile
from verilit.core.work import Work
from verilit.readers.bibliography import FORMAT_LABELS, bibliography_format, stream_bibliography
from verilit.readers.decoding import GZIP_MAGIC, MAX_TEXT_BYTES, STRAY_BYTES, detect_encoding, explaining_read_errors
from verilit.readers.records import acl, arxiv, crossref, datacite, dblp, openalex, pubmed, retraction_watch
from verilit.readers.records._fields import Json
from verilit.readers.records._xml import BrokenXml, Element, elements

_Reader = Callable[[TextIO, str], Iterator[Work | Problem]]

_HEAD_BYTES = 2**18
_CHUNK = 2**16
_LABELS = {
    "dblp": "DBLP",
    "crossref": "Crossref",
    "arxiv": "arXiv",
    "openalex": "OpenAlex",
    "datacite": "DataCite",
    "pubmed": "PubMed",
    "acl": "ACL Anthology",
    "retraction-watch": "Retraction Watch",
    **FORMAT_LABELS,
}
_WRAPPERS = ("message", "items", "results", "data")
_ROOT = re.compile(r"<(dblp|PubmedArticleSet|collection|arXiv|arXivRaw)[\s>]")
_TITLE_OPENING = re.compile(r'"title"\s*:\s*(.)')


class Dump:
    """`records` can be read once. It raises `UnreadableFile` if the file turns out to be cut off."""

    def __init__(self, path: Path, format: str, encoding: str, read: _Reader) -> None:
        self.format = format
        self.label = _LABELS[format]
        self._file: IO[bytes] | None = None
        self._position = 0
        self.records = self._stream(path, encoding, read)

    def bytes_read(self) -> int:
        """The position in the file on disk."""
        return self._file.tell() if self._file and not self._file.closed else self._position

    def _stream(self, path: Path, encoding: str, read: _Reader) -> Iterator[Work | Problem]:
        with _opened(path) as (self._file, unpacked), _as_text(unpacked, encoding) as text:
            yield from read(text, str(path))
            self._position = self._file.tell()


def open_dump(path: Path, *, bibliographies: bool = False) -> Dump | None:
    """None if the file is not in any authority's own format, nor, with `bibliographies`, a bibliography."""
    with _opened(path) as (_, unpacked):
        data = unpacked.read(_HEAD_BYTES)
    encoding = detect_encoding(data)
    head = _as_text(io.BytesIO(data), encoding).read().lstrip("\ufeff \t\n")
    found = _recognise_xml(head) if head.startswith("<") else _recognise_json(head) or _recognise_csv(head)
    if not found and bibliographies and (format_name := bibliography_format(head, path.name)):
        found = format_name, partial(_read_bibliography, format_name)
    return Dump(path, found[0], encoding, found[1]) if found else None


@contextmanager
def _opened(path: Path) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
    with explaining_read_errors(path), path.open("rb") as file:
        yield file, gzip.GzipFile(fileobj=file) if file.peek(2)[:2] == GZIP_MAGIC else file  # type: ignore[misc]


def _as_text(data: IO[bytes], encoding: str) -> TextIO:
    return io.TextIOWrapper(data, encoding, STRAY_BYTES if encoding == "utf-8-sig" else "replace")


def _recognise_xml(head: str) -> tuple[str, _Reader] | None:
    root = _ROOT.search(head)
    match root and root[1]:
        case "dblp":
            return "dblp", partial(_read_xml, dblp.DBLP_TAGS, lambda record: [dblp.dblp_work(record)])
        case "PubmedArticleSet":
            return "pubmed", partial(_read_xml, pubmed.PUBMED_TAGS, lambda record: [pubmed.pubmed_work(record)])
        case "arXiv" | "arXivRaw":
            return "arxiv", partial(_read_xml, arxiv.OAI_TAGS, lambda record: [arxiv.arxiv_oai_work(record)])
        case "collection" if "<volume" in head:
            return "acl", partial(_read_xml, acl.ACL_TAGS, acl.acl_works)
    return None


def _recognise_json(head: str) -> tuple[str, _Reader] | None:
    def has(key: str) -> bool:
        return re.search(rf'"{key}"\s*:', head) is not None

    first, second, *_ = [line.rstrip() for line in head.split("\n") if line.strip()] + ["", ""]
    by_line = second.startswith('{"') and not first.startswith("[") and not first.endswith(("[", "{", "},"))
    if not by_line and not first.startswith(("{", "[")):
        return None
    read = _read_json_lines if by_line or _is_json(first) else _read_json
    title = _TITLE_OPENING.search(head)
    if has("authorships") or (has("display_name") and has("publication_year")):
        return "openalex", partial(read, openalex.openalex_work)
    if has("titles") and has("creators"):
        return "datacite", partial(read, datacite.datacite_work)
    if has("authors_parsed") or (has("authors") and has("categories")):
        return "arxiv", partial(read, arxiv.arxiv_work)
    # CSL-JSON has Crossref's keys, but its titles are not lists.
    if has("DOI") and ((title and title[1] == "[") or (head.startswith("{") and has("deposited"))):
        return "crossref", partial(read, crossref.crossref_work)
    return None


def _recognise_csv(head: str) -> tuple[str, _Reader] | None:
    if any(map(retraction_watch.is_header, head.split("\n", 20)[:20])):
        return "retraction-watch", retraction_watch.retraction_watch_records
    return None


def _is_json(text: str) -> bool:
    try:
        orjson.loads(text)
    except orjson.JSONDecodeError:
        return False
    return True


def _read_bibliography(format_name: str, text: TextIO, file: str) -> Iterator[Work | Problem]:
    for item in stream_bibliography(text, format_name, file):
        if isinstance(item, Problem):
            yield item
        elif not item.damaged:
            yield item.work if item.work.title or item.work.doi else _nameless(file, item.line)


def _read_xml(
    tags: tuple[str, ...], convert: Callable[[Element], Iterable[Work | None]], text: TextIO, file: str
) -> Iterator[Work | Problem]:
    try:
        for element in elements(iter(partial(text.read, _CHUNK), ""), tags):
            for work in convert(element):
                if work:
                    yield work if work.title or work.doi or work.pmid else _nameless(file, element.sourceline)
    except BrokenXml as error:
        raise UnreadableFile(file, "The XML is cut off or damaged. Download it again.", error.line) from None


def _read_json_lines(convert: Callable[[Json], Work], text: TextIO, file: str) -> Iterator[Work | Problem]:
    for number, line in enumerate(iter(partial(text.readline, MAX_TEXT_BYTES), ""), 1):
        if line := line.strip("\ufeff \t\n\x1a"):
            try:
                document = orjson.loads(line)
            except orjson.JSONDecodeError:
                yield Problem(file, number, "This line is not valid JSON. Mend it, or download the file again.")
            else:
                yield from _converted(document, convert, file, number)


def _read_json(convert: Callable[[Json], Work], text: TextIO, file: str) -> Iterator[Work | Problem]:
    try:
        document = orjson.loads(text.read(MAX_TEXT_BYTES).strip("\ufeff \t\n\x1a"))
    except orjson.JSONDecodeError as error:
        message = "The JSON is cut off, damaged or too large for one document. Download it again, as JSON Lines."
        raise UnreadableFile(file, message, error.lineno) from None
    yield from _converted(document, convert, file, None)


def _converted(
    document: object, convert: Callable[[Json], Work], file: str, line: int | None
) -> Iterator[Work | Problem]:
    while isinstance(document, dict) and (key := next(filter(document.__contains__, _WRAPPERS), None)):
        document = document[key]
    for record in document if isinstance(document, list) else [document]:
        if isinstance(record, dict) and isinstance(record.get("message"), dict):
            record = record["message"]
        work = convert(record) if isinstance(record, dict) else Work()
        yield work if work.title or work.doi else _nameless(file, line)


def _nameless(file: str, line: int | None) -> Problem:
    return Problem(file, line, "This record has neither a title nor an identifier. Mend it or remove it.", "warning")
