"""Compares the year, venue, volume, pages and DOI of a reference with a record's."""

import re
from enum import Enum
from typing import NamedTuple

from verilit.core.draft import Reference
from verilit.core.identifiers import ARXIV_DOI_PREFIX, doi_prefix
from verilit.core.pages import page_numbers, volume_numbers
from verilit.core.text import squash
from verilit.core.venues import Likeness, compare_venues, is_bare_acronym, is_preprint_server, read_venue
from verilit.core.work import Kind, Work
from verilit.verify.prefixes import SECOND_REGISTRANTS, describe_prefixes, listed_prefixes

_PHRASE_BREAK = re.compile(r"[,;:()\[\]\"“”]|(?<=\w{4})\. |\s(?=\d)|\bIn\b")


class Status(Enum):
    CONFIRMED = "confirmed"
    CONTRADICTED = "contradicted"
    NOT_COMPARABLE = "not comparable"
    DOUBTED = "doubted"  # no contradiction, but enough to withhold `verified`


class FieldCheck(NamedTuple):
    status: Status
    note: str | None = None


CONFIRMED = FieldCheck(Status.CONFIRMED)
CONTRADICTED = FieldCheck(Status.CONTRADICTED)
NOT_COMPARABLE = FieldCheck(Status.NOT_COMPARABLE)


def compare_year(reference: Reference, record: Work) -> FieldCheck:
    cited = reference.work
    years = {year for year in (record.year, *record.other_years) if year}
    if cited.year is None or not years:
        return NOT_COMPARABLE
    if years & {cited.year, *cited.other_years}:
        return CONFIRMED
    # In some journals the volume is a year too, and would pass for the right one.
    if reference.printed and any(_numbers_in(reference).count(year) > (str(year) == record.volume) for year in years):
        return CONFIRMED
    if record.kind is Kind.PREPRINT and cited.kind is Kind.PREPRINT and cited.year > min(years):
        return FieldCheck(Status.NOT_COMPARABLE, f"first posted in {min(years)}; a later version may be meant")
    if Kind.BOOK in (cited.kind, record.kind):
        return FieldCheck(Status.DOUBTED, f"the record is of {record.year}, perhaps another edition")
    has_one_date = record.kind is Kind.ARTICLE and len(years) == 1
    if has_one_date and cited.year == min(years) - 1 and not (cited.volume or cited.pages):
        return FieldCheck(Status.NOT_COMPARABLE, f"the issue is of {record.year}; it may have been online before")
    return CONTRADICTED


def compare_venue(reference: Reference, record: Work) -> FieldCheck:
    cited = reference.work
    names = [name for name in (record.venue, *record.other_venues) if name]
    if record.kind is Kind.PREPRINT and cited.kind is Kind.PREPRINT:
        ours, theirs = (set(re.findall(r"\w*rxiv", (work.venue or "").lower())) for work in (cited, record))
        if ours and theirs and ours.isdisjoint(theirs):
            return FieldCheck(Status.NOT_COMPARABLE, f"the record's venue is {record.venue}")
        return CONFIRMED
    if not names or (not cited.venue and not reference.printed):
        return NOT_COMPARABLE
    likeness = _likeness([name for name in (cited.venue, *cited.other_venues) if name], names)
    if Likeness.SAME in likeness or (reference.printed and _venue_stands_in_print(reference, record, names)):
        return CONFIRMED
    if not cited.venue or is_preprint_server(cited.venue):
        return NOT_COMPARABLE
    stand_ins = [name for name in (record.series, record.publisher) if name]
    names_the_series = any(compare_venues(cited.venue, name) is Likeness.SAME for name in stand_ins)
    is_unclear = Likeness.UNSURE in likeness and (Likeness.DIFFERENT not in likeness or not _is_known(cited.venue))
    if is_unclear or names_the_series or (reference.printed and _is_parsing_slip(cited.venue, record)):
        return FieldCheck(Status.NOT_COMPARABLE, f"the record's venue is {record.venue}")
    return CONTRADICTED


def compare_volume(reference: Reference, record: Work) -> FieldCheck:
    cited, found = volume_numbers(reference.work.volume), volume_numbers(record.volume)
    if not found:
        return NOT_COMPARABLE
    if set(cited) & set(found) or (reference.printed and found[0] in _numbers_in(reference)):
        return CONFIRMED
    # Proceedings are numbered in several ways at once: by meeting, by series and by part.
    is_issue_or_year = set(cited) & {record.year, *volume_numbers(record.issue)}
    return CONTRADICTED if cited and record.kind is Kind.ARTICLE and not is_issue_or_year else NOT_COMPARABLE


def compare_pages(reference: Reference, record: Work) -> FieldCheck:
    """Only the first page counts: the last is often cut, or takes in the supplement."""
    cited, found = page_numbers(reference.work.pages), page_numbers(record.pages)
    if not found:
        return NOT_COMPARABLE
    if cited[:1] == found[:1] or (reference.printed and found[0] > 1 and found[0] in _numbers_in(reference)):
        return CONFIRMED
    if not cited:
        return NOT_COMPARABLE
    is_article_number = 1 in (cited[0], found[0]) or len(cited) != len(found) or ":" in (record.pages or "")
    is_page_within = found[0] <= cited[0] <= found[-1] and len(cited) == 1
    # A conference's open copy and its publisher's are often paginated apart.
    is_other_edition = record.kind is not Kind.ARTICLE and abs((cited[-1] - cited[0]) - (found[-1] - found[0])) <= 2
    if is_article_number or is_page_within or is_other_edition:
        return FieldCheck(Status.NOT_COMPARABLE, f"the record's pages are {record.pages}")
    return CONTRADICTED


def compare_doi(reference: Reference, record: Work, venue_prefixes: frozenset[str]) -> FieldCheck:
    cited = reference.work
    if not cited.doi:
        return NOT_COMPARABLE
    if same_identifier(cited, record) and (cited.doi == record.doi or doi_prefix(cited.doi) == ARXIV_DOI_PREFIX):
        return CONFIRMED
    prefix = doi_prefix(cited.doi)
    if record.doi and reference.printed and _doi_stands_in_print(reference, record.doi):
        return CONFIRMED
    if prefix == ARXIV_DOI_PREFIX and cited.arxiv_id and record.arxiv_id:
        return CONTRADICTED
    if prefix in SECOND_REGISTRANTS or (record.kind is Kind.PREPRINT) != (cited.kind is Kind.PREPRINT):
        return NOT_COMPARABLE
    if record.doi and doi_prefix(record.doi) not in SECOND_REGISTRANTS:
        is_its_book = record.kind is not Kind.ARTICLE and record.doi.startswith(cited.doi)
        return NOT_COMPARABLE if is_its_book else CONTRADICTED
    return _compare_prefix(prefix, record, venue_prefixes)


def same_identifier(cited: Work, record: Work) -> bool:
    return any(
        ours is not None and ours == theirs
        for ours, theirs in ((cited.doi, record.doi), (cited.arxiv_id, record.arxiv_id), (cited.pmid, record.pmid))
    )


def _compare_prefix(prefix: str, record: Work, seen: frozenset[str]) -> FieldCheck:
    listed = listed_prefixes(record.venue or "")
    prefixes = seen | (listed or frozenset())
    if prefix in prefixes:
        return NOT_COMPARABLE
    if listed is not None or seen - SECOND_REGISTRANTS:
        return FieldCheck(Status.CONTRADICTED, describe_prefixes(prefixes))
    return FieldCheck(Status.DOUBTED, f"the record has no DOI, and nothing here ties {prefix} to its venue")


def _likeness(cited: list[str], found: list[str]) -> set[Likeness]:
    """An acronym can confirm a venue, but casts no doubt where the name is also spelled out."""
    if any(compare_venues(ours, theirs) is Likeness.SAME for ours in cited for theirs in found):
        return {Likeness.SAME}
    cited, found = ([name for name in names if not is_bare_acronym(name)] or names for names in (cited, found))
    return {compare_venues(ours, theirs) for ours in cited for theirs in found}


def _is_known(venue: str) -> bool:
    return bool(read_venue(venue).known)


def _numbers_in(reference: Reference) -> list[int]:
    outside_links = re.sub(r"https?://\S+|\b10\.\d{4,}/\S+", " ", reference.raw)
    return [int(number) for number in re.findall(r"\d{1,12}", outside_links)]


def _venue_stands_in_print(reference: Reference, record: Work, names: list[str]) -> bool:
    title = squash(record.title or "")
    phrases = [phrase.strip() for phrase in _PHRASE_BREAK.split(reference.raw)[-30:]]
    outside_title = [phrase for phrase in phrases if len(squash(phrase)) > 2 and squash(phrase) not in title]
    cited = reference.work.venue or ""
    is_whole = (phrase for phrase in outside_title if phrase not in cited or not _is_workshop(cited))
    return any(compare_venues(phrase, name) is Likeness.SAME for phrase in is_whole for name in names)


def _is_workshop(venue: str) -> bool:
    return read_venue(venue).is_workshop


def _is_parsing_slip(venue: str, record: Work) -> bool:
    """The parser took a piece of another field for the venue."""
    people = " ".join(map(str, record.authors + record.editors))
    return len(squash(venue)) < 3 or squash(venue) in squash(f"{record.title} {people} {record.publisher}")


def _doi_stands_in_print(reference: Reference, doi: str) -> bool:
    """Line breaks cut DOIs short and swallow their hyphens."""
    cited = reference.work.doi or ""
    is_cut_short = doi.startswith(cited) and not doi[len(cited) : len(cited) + 1].isalnum()
    return squash(doi) in squash(reference.raw) or is_cut_short
