"""What checking a draft's references finds."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum

from verilit.core.decisions import Decision
from verilit.core.draft import Citation, Problem, Reference
from verilit.core.receipt import Receipt
from verilit.core.work import Notice, Work


class Verdict(StrEnum):
    """In the order in which they need attention."""

    RETRACTED = "retracted"
    NOT_FOUND = "not_found"
    MISMATCH = "mismatch"
    UNCHECKED = "unchecked"
    VERIFIED = "verified"

    @property
    def is_discredited(self) -> bool:
        """Such a paper never counts as evidence."""
        return self in (Verdict.RETRACTED, Verdict.NOT_FOUND)

    @property
    def is_finding(self) -> bool:
        return self not in (Verdict.UNCHECKED, Verdict.VERIFIED)


@dataclass(frozen=True, slots=True)
class Difference:
    field: str
    cited: str
    found: str | None  # None where the entry contradicts itself, or no record stands behind it
    why: str | None = None


@dataclass(frozen=True, slots=True)
class Match:
    """An authority's record."""

    source: str
    work: Work


@dataclass(frozen=True, slots=True)
class Route:
    """A next step. `query` is what to run or open, where there is such a thing."""

    kind: str
    text: str
    query: str | None = None


@dataclass(frozen=True, slots=True)
class CheckedReference:
    reference: Reference
    verdict: Verdict
    reason: str
    match: Match | None = None
    differences: tuple[Difference, ...] = ()
    confirmed: tuple[str, ...] = ()  # names of fields
    not_compared: tuple[str, ...] = ()  # cited fields that the record could neither confirm nor contradict
    remarks: tuple[str, ...] = ()
    notices: tuple[Notice, ...] = ()
    retraction_checked: date | None = None
    published_version: Match | None = None
    nearest: tuple[Match, ...] = ()  # similar records that were not taken for this work
    duplicate_of: str | None = None  # the key of an earlier entry for the same work
    by_hand: bool = False  # a web page or software, which no source covers
    receipts: tuple[Receipt, ...] = ()
    routes: tuple[Route, ...] = ()
    decision: Decision | None = None  # the user's own, which is not verification


@dataclass(slots=True)
class Review:
    """The result of checking one draft or bibliography."""

    file: str
    references: list[CheckedReference] = field(default_factory=list)
    citations: list[Citation] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    offline: bool = False

    @property
    def counts(self) -> dict[Verdict, int]:
        counted = Counter(result.verdict for result in self.references)
        return {verdict: counted[verdict] for verdict in Verdict}

    @property
    def checked(self) -> int:
        return len(self.references) - self.counts[Verdict.UNCHECKED]

    def has_findings(self, *, strict: bool = False, trust_decisions: bool = False) -> bool:
        """Whether something is wrong or unread.

        With `strict`, what is unchecked counts too. With `trust_decisions`, what the user has checked does not.
        """
        verdicts = {result.verdict for result in self.references if not (trust_decisions and result.decision)}
        return (
            any(verdict.is_finding for verdict in verdicts)
            or any(problem.severity == "error" for problem in self.problems)
            or (strict and Verdict.UNCHECKED in verdicts)
        )
