"""The interface of every authority."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from verilit.core.draft import Reference
from verilit.core.receipt import Receipt
from verilit.core.work import Work

Recognises = Callable[[Reference, Work], bool]
"""Whether a record is the work that a reference means. Sources retrieve; this judgement is the caller's."""


@dataclass(frozen=True, slots=True)
class Lookup:
    """A source's answer on one reference."""

    receipt: Receipt  # `found` only if a hit was recognised
    hits: tuple[Work, ...] = ()  # all candidates: the nearest records too, and whatever owns the cited DOI
    doi_exists: bool | None = None  # False only from a source that speaks for every DOI agency
    venue_prefixes: frozenset[str] = frozenset()  # the DOI prefixes of the recognised work's venue, where known
    noisy: bool = False  # the records were gathered by machine: they can confirm a field, but not contradict one


class Source(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def knows_retractions(self) -> bool:
        """Whether a hit without notices means that the work had none on the receipt's date."""

    def applies_to(self, reference: Reference) -> bool:
        """Whether asking could tell anything. A reference that is not asked about gets no receipt."""

    def look_up(self, references: Sequence[Reference], recognises: Recognises) -> Iterator[Lookup]:
        """One lookup a reference, in order. A failure is an `unavailable` receipt, never an exception."""
