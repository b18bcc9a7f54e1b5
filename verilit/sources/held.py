"""The first pages of the library's PDFs, as an authority of last resort. Typed entries are never consulted.

What is read from a page is a guess, so it can confirm a reference but never contradict one. A manuscript has a title
and authors too, so the page must also show the cited place of publication.
"""

import re
import sqlite3
from collections.abc import Iterator, Sequence
from datetime import date
from pathlib import Path

from verilit.core.draft import Reference
from verilit.core.identifiers import ARXIV_DOI_PREFIX
from verilit.core.people import NameMatch, compare_names
from verilit.core.receipt import Outcome, Receipt
from verilit.core.text import fold, plural, shorten, squash, tidy
from verilit.core.titles import TitleMatch, compare_titles
from verilit.core.venues import Likeness, compare_venues
from verilit.core.work import Kind, Work
from verilit.sources.base import Lookup, Recognises
from verilit.store.library.writer import Document, PaperTable

_UNPUBLISHED = re.compile(
    r"(?:submitted|submission) to|under (?:double.blind )?review|under consideration|manuscript submitted|to appear"
    r"|in preparation|for (?:peer )?review|review copy|anonymous (?:author|submission)|do not (?:cite|distribute)"
    r"|(?-i:\bD(?:RAFT|raft)\b)|manuscript no\.|投稿|审稿",
    re.I,
)
_IN_A_SENTENCE = re.compile(r"\bet al\b(?!\.? ?[,/(]? ?[A-Z(])|\b(?:we|our|see|was|were|is|are|has|have|that)\b", re.I)
_IMPRINT_BREAK = re.compile(
    r"[,;:()|©]|\s(?=\d)|\b(?:[Vv]ol(?:ume)?|VOL|pages|pp)\b|\b(?:[Pp]ublished|Appear\w+) .*?(?:at|in)\b"
)
_LONGEST_LINE = 250


class HeldPdfs:
    name = "library"
    knows_retractions = False

    def __init__(self, catalogue: sqlite3.Connection) -> None:
        self._table = PaperTable(catalogue)
        [(self._held,)] = catalogue.execute("SELECT count(*) FROM documents")

    def applies_to(self, reference: Reference) -> bool:
        return bool(self._held and reference.work.title)

    def look_up(self, references: Sequence[Reference], recognises: Recognises) -> Iterator[Lookup]:
        for reference in references:
            cited, hits, gaps = reference.work, [], []
            for document in (paper.document for paper in self._table.like(cited) if paper.document):
                if compare_titles(cited.title, document.work.title) < TitleMatch.SHORTENED:
                    continue
                record = self._record(reference, document)
                if isinstance(record, str):
                    gaps.append(f"{shorten(tidy(Path(document.file).name), 60)} has this title, but {record}")
                elif recognises(reference, record):
                    hits.append(record)
            scope = f"the first pages of {plural(self._held, 'PDF')} in your library"
            outcome, query = Outcome.FOUND if hits else Outcome.ABSENT, shorten(cited.title or "", 200)
            receipt = Receipt(self.name, outcome, scope, query, date.today(), () if hits else tuple(gaps))
            yield Lookup(receipt, tuple(hits))

    def _record(self, reference: Reference, document: Document) -> Work | str:
        """The cited fields that the page bears out, or why it confirms nothing."""
        cited, read = reference.work, document.work
        if reference.file and Path(reference.file).resolve() == Path(document.file):
            return "it is the file being checked"
        if not _shows_authors(cited, document):
            return "its authors could not be matched with those cited"
        is_arxiv_doi = (cited.doi or "").startswith(ARXIV_DOI_PREFIX)
        doi = cited.doi if cited.doi == read.doi or (is_arxiv_doi and cited.arxiv_id == read.arxiv_id) else None
        arxiv_id = cited.arxiv_id if cited.arxiv_id == read.arxiv_id else None
        if (cited.doi, cited.arxiv_id if read.arxiv_id else None) != (doi, arxiv_id):
            return "its first page does not show the cited identifier"
        is_preprint = cited.kind is Kind.PREPRINT
        if not is_preprint and _UNPUBLISHED.search(document.first_page):
            return "it looks like a manuscript, which cannot show that it was published"
        lines = [] if self._table.cites_on_first_page(document) else _imprint(document, cited)
        venue = next((cited.venue for line in lines if _names(line, cited)), None)
        if not (read.arxiv_id if is_preprint and not doi else venue or (doi and _shows_venue(cited, document))):
            return "its first page does not show the cited place and year of publication"
        if cited.year and not (lines or cited.year == read.year):
            return "its first page does not show the cited year"
        year = cited.year
        kind = Kind.PREPRINT if is_preprint else cited.kind
        named = cited.authors, year, venue, kind, cited.more_authors
        return Work(read.title, *named, doi=doi, arxiv_id=arxiv_id)


def _shows_authors(cited: Work, document: Document) -> bool:
    """Those cited, in their order, and no others unless the reference says "et al."."""
    read = document.work.authors
    if (
        not cited.authors
        or len(cited.authors) > len(read)
        or (len(cited.authors) < len(read) and not cited.more_authors)
    ):
        return False
    return all(compare_names(one, other) is NameMatch.SAME for one, other in zip(cited.authors, read, strict=False))


def _imprint(document: Document, cited: Work) -> list[str]:
    """The lines that give the cited year as the year of publication, each joined to its neighbours as well."""
    if document.work.year not in (None, cited.year):
        return []
    lines = [line for line in document.first_page.split("\n") if len(line) < _LONGEST_LINE]
    lines = ["" if _IN_A_SENTENCE.search(line) else line for line in lines]
    year = re.compile(rf"(?<![\d/.]){cited.year}(?!\d)")
    joined = (" ".join(lines[place : place + 2]) for place in range(len(lines)))
    return [line for line in (*lines, *joined) if year.search(line)]


def _names(line: str, cited: Work) -> bool:
    venues = [venue for venue in (cited.venue, *cited.other_venues) if venue]
    phrases = [phrase.strip() for phrase in _IMPRINT_BREAK.split(line) if len(phrase.strip()) > 2]
    if any(len(fold(venue).split()) > 2 and squash(venue) in squash(line) for venue in venues):
        return True
    return any(compare_venues(phrase, venue) is Likeness.SAME for phrase in phrases for venue in venues)


def _shows_venue(cited: Work, document: Document) -> bool:
    """Beside the paper's own DOI, its journal's name anywhere on the page will do."""
    if not cited.venue or cited.kind is Kind.PREPRINT or squash(cited.venue) in squash(document.first_page):
        return True
    return any(_names(line, cited) for line in document.first_page.split("\n") if len(line) < _LONGEST_LINE)
