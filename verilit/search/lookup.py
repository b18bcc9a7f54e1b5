"""Finds the one sentence that states what is asked, and holds the question's figures against it."""

import re
from collections.abc import Iterator, Sequence

from verilit.core.answer import Sentence
from verilit.search.candidates import Candidate
from verilit.search.question import QUANTITY
from verilit.search.quoting import Quoter, Statement
from verilit.search.subject import Subject, weighted_share

_PAPERS, _SENTENCES_A_PAPER = 6, 4
_COVERED_WITH_RERANKER, _COVERED_WITHOUT = 0.6, 0.8
_NUMBER = re.compile(
    r"\d|\b(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+ty|half|twice|third)\b", re.I
)
_FIGURE = re.compile(
    r"(?<![A-Za-z\d.-])(?P<number>\d+(?:,\d{3})*(?:\.\d+)?)[ -]?(?P<unit>%|per ?cent\b|[A-Za-z]+|[^\W\d])?",
    re.IGNORECASE,
)
_MEASURES = frozenset(
    ("ng", "mcg", "mg", "g", "kg", "mm", "cm", "km", "second", "minute", "hour", "day", "week", "month", "year")
)
_NOT_UNITS = frozenset(("and", "or", "to", "of", "in", "on", "for", "with", "the", "at", "by", "wa", "were", "i"))


def stating(subject: Subject, papers: Sequence[Candidate], quoter: Quoter, least_score: float) -> list[Statement]:
    """The best first. A sentence may leave to its paper's title and abstract what it is about."""
    wants_number = QUANTITY.search(subject.question.query)
    asked_units = {unit for _, unit, _ in _figures(subject.question.query)}
    terms = subject.subject_terms
    shortlist = []
    for paper in papers[:_PAPERS]:
        usable = [each for each in quoter.statements(paper) if not wants_number or _NUMBER.search(each.text)]
        shortlist += usable[:_SENTENCES_A_PAPER]
    quoter.weigh(shortlist)

    def states_it(statement: Statement) -> bool:
        own = weighted_share(terms, statement.stems)
        covered = weighted_share(terms, statement.stems + statement.candidate.stems)
        if statement.score is None:
            return covered >= _COVERED_WITHOUT and own >= 0.5
        return covered >= _COVERED_WITH_RERANKER and (statement.score >= least_score or own >= _COVERED_WITHOUT)

    def merit(statement: Statement) -> float:
        has_the_unit = any(unit in asked_units for _, unit, _ in _figures(statement.text))
        return (statement.score or 0) / 8 + weighted_share(terms, statement.stems) + 0.5 * has_the_unit

    return sorted(filter(states_it, shortlist), key=lambda statement: -merit(statement))


def corrections(question: str, source: Statement) -> Iterator[Sentence]:
    """For each figure of the question that the source gives otherwise."""
    asked = list(_figures(question))
    stated = [figure for figure in _figures(source.text) if not any(_agree(figure, each) for each in asked)]
    for figure in asked:
        others = [text for _, unit, text in stated if unit == figure[1]]
        if others and not any(_agree(figure, each) for each in _figures(source.text)):
            text = f"The question says {figure[2]}, but {source.candidate.key} gives {' and '.join(others)}."
            yield Sentence(text, (source.quote(),))


def unconfirmed(question: str, sources: Sequence[str]) -> list[str]:
    """The question's figures that none of these sentences has."""
    stated = [figure for source in sources for figure in _figures(source)]
    return [figure[2] for figure in _figures(question) if not any(_agree(figure, each) for each in stated)]


def _figures(text: str) -> Iterator[tuple[str, str, str]]:
    """Each as its number, its unit and its wording. A number without a unit has the unit ""."""
    for found in _FIGURE.finditer(text):
        unit = re.sub(r"per ?cent", "%", (found["unit"] or "").lower()).removesuffix("s")
        number = found["number"].replace(",", "")
        if unit and unit not in _NOT_UNITS:
            yield number, unit, found[0]
        elif not re.fullmatch(r"(?:19|20)\d\d", number):
            yield number, "", found["number"]


def _agree(asked: tuple[str, str, str], stated: tuple[str, str, str]) -> bool:
    """Allowing for rounding to the fewer decimals."""
    decimals = min(len(figure[0].partition(".")[2]) for figure in (asked, stated))
    same_unit = asked[1] == stated[1] or not ("%" in (asked[1], stated[1]) or {asked[1], stated[1]} <= _MEASURES)
    return same_unit and abs(float(asked[0]) - float(stated[0])) <= 0.5 / 10**decimals
