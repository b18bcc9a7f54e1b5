"""An authority's records, kept for use offline."""

from dataclasses import dataclass
from datetime import date

from verilit.core.draft import Problem

RETRACTION_LIST = "retraction-watch"


@dataclass(frozen=True, slots=True)
class Snapshot:
    name: str
    format: str
    records: int
    complete: bool  # it holds all that its venues published in the years it has
    as_of: date
    scope: str
    skipped: int  # records of the original file that could not be read
    origin: str  # the file that it was made from
    file: str  # its index, in the home's snapshots folder


@dataclass(frozen=True, slots=True)
class Imported:
    snapshot: Snapshot
    problems: tuple[Problem, ...]  # the first hundred
