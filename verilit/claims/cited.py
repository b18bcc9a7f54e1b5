"""Finds the text of each work that a draft cites."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace

from verilit.claims.source import Source
from verilit.core.claims import CitedWork, Reading
from verilit.core.library import HeldPaper
from verilit.core.text import squash
from verilit.core.titles import TitleMatch, compare_titles
from verilit.core.verdicts import CheckedReference, Match, Review, Verdict
from verilit.store.library.reader import LibraryReader


@dataclass(frozen=True, slots=True)
class CitedText:
    result: CheckedReference
    paper: HeldPaper | None = None  # the library's copy
    abstract: str | None = None  # from elsewhere, where the library has no text
    origin: str = "library"

    @property
    def read(self) -> Reading:
        return Reading.ABSTRACT if self.abstract else Reading(self.paper.text) if self.paper else Reading.NOTHING

    def with_record(self, match: Match | None) -> "CitedText":
        return replace(self, abstract=match.work.abstract, origin=match.source) if match else self

    def outside_source(self) -> Source:
        return Source((own_record(self.result) or self.result.reference).work.title, self.abstract)


def cited_texts(review: Review, library: LibraryReader) -> dict[str, CitedText]:
    """By the key that cites it."""
    cited = {citation.key for citation in review.citations}
    texts: dict[str, CitedText] = {}
    for result in reversed(review.references):  # of two entries with one key, the first counts
        if keys := cited & {result.reference.key, *result.reference.aliases}:
            texts |= dict.fromkeys(keys, _find_text(result, library))
    return {citation.key: texts[citation.key] for citation in review.citations if citation.key in texts}


def _find_text(result: CheckedReference, library: LibraryReader) -> CitedText:
    paper = held_paper(result, library)
    if paper and paper.text != "nothing":
        return CitedText(result, paper)
    if (match := own_record(result)) and match.work.abstract:
        return CitedText(result, paper, match.work.abstract, match.source)
    # Whoever invented a reference could invent its abstract too.
    if result.reference.work.abstract and result.verdict is not Verdict.NOT_FOUND:
        return CitedText(result, paper, result.reference.work.abstract, "the draft's bibliography")
    return CitedText(result, paper)


def own_record(result: CheckedReference) -> Match | None:
    """The authority's record, unless it is of another work that only owns the cited DOI."""
    is_another = any(difference.field == "title" for difference in result.differences)
    match = result.match
    if match and is_another and compare_titles(result.reference.work.title, match.work.title) is TitleMatch.DIFFERENT:
        return None
    return match


def cited_works(texts: Iterable[CitedText], open_claims: Counter[str]) -> list[CitedWork]:
    """`open_claims` counts by the reference's key."""
    distinct = {text.result.reference.key: text for text in texts}
    return [
        CitedWork(text.result, text.read, open_claims[key] if _can_be_got(text) else 0)
        for key, text in distinct.items()
    ]


def _can_be_got(text: CitedText) -> bool:
    is_doubtful = text.result.by_hand or text.result.verdict.is_discredited
    return text.read is not Reading.FULL_TEXT and not is_doubtful


def held_paper(result: CheckedReference, library: LibraryReader) -> HeldPaper | None:
    reference, record = result.reference, own_record(result)
    found = [library.find(work) for work in (reference.work, *([record.work] if record else ()))]
    # A key alone settles nothing: two bibliographies may each have a `smith2020`.
    same_key = library.paper(reference.key)
    if same_key and reference.work.title and squash(same_key.work.title or "") == squash(reference.work.title):
        found.append(same_key)
    return min(filter(None, found), key=lambda paper: list(Reading).index(Reading(paper.text)), default=None)
