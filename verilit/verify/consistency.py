"""Errors that an entry shows by itself, with no source to ask."""

import re
from collections.abc import Iterator
from datetime import date

from verilit.core.draft import Reference
from verilit.core.identifiers import ARXIV_DOI_PREFIX, arxiv_year, doi_prefix, find_arxiv_id, find_isbns, isbn_adds_up
from verilit.core.verdicts import Difference
from verilit.core.work import Kind, Work

_PLACEHOLDER_ID = re.compile(r"[./](?:x{4,}|n{4,})(?![a-z])")
_HAS_ISBN = (Kind.BOOK, Kind.CHAPTER, Kind.CONFERENCE)


def self_contradictions(reference: Reference, today: date) -> Iterator[Difference]:
    work = reference.work
    # A printed number that looks like a far year is more often a page or a volume.
    if work.year and work.year > today.year + 1 and not (reference.printed and _has_a_past_year(reference, today)):
        yield Difference("year", str(work.year), None, "this year lies in the future")
    if work.doi and (why := _doi_fault(reference)):
        yield Difference("doi", work.doi, None, why)
    if work.arxiv_id and (why := _arxiv_fault(work, work.arxiv_id, today)):
        yield Difference("arxiv_id", work.arxiv_id, None, why)
    if work.isbn and work.kind in _HAS_ISBN:
        wrong = [isbn for isbn in find_isbns(work.isbn) if not isbn_adds_up(isbn)]
        if wrong and len(wrong) == len(find_isbns(work.isbn)):
            yield Difference("isbn", work.isbn, None, "its check digit does not fit the other digits")


def _has_a_past_year(reference: Reference, today: date) -> bool:
    years = re.findall(r"(?<![\d/.])(?:1[5-9]|20)\d\d(?!\d)", reference.raw)
    return any(int(year) <= today.year + 1 for year in years) or not str(reference.work.year).startswith("20")


def _doi_fault(reference: Reference) -> str | None:
    doi = reference.work.doi or ""
    if _PLACEHOLDER_ID.search(doi):
        return "it is a placeholder"
    if doi_prefix(doi) == ARXIV_DOI_PREFIX and not find_arxiv_id(doi) and not reference.printed:
        return "it has arXiv's prefix, but no valid arXiv id"
    return None


def _arxiv_fault(work: Work, arxiv_id: str, today: date) -> str | None:
    posted, month = arxiv_year(arxiv_id), int(arxiv_id.rpartition("/")[2][2:4])
    if (posted, month) > (today.year, today.month):
        return f"this id would be given out in {posted}-{month:02}, which is yet to come"
    # Published papers are often posted afterwards; what is submitted in late December is numbered in January.
    identifies_the_work = work.kind is Kind.PREPRINT or doi_prefix(work.doi or "") == ARXIV_DOI_PREFIX
    if identifies_the_work and work.year and (posted, month) > (work.year + 1, 1):
        return f"this id was given out in {posted}, after the cited year {work.year}"
    return None
