"""Changes to a bibliography that an authority's record calls for."""

from dataclasses import dataclass, field

from verilit.core.draft import Reference
from verilit.core.verdicts import Match


@dataclass(frozen=True, slots=True)
class Correction:
    """Gives some fields of one entry the values that a record has."""

    reference: Reference
    match: Match
    fields: tuple[str, ...]  # as `Difference.field` names them; one that the record lacks is removed
    doubt: str | None = None  # why only a person may apply it


@dataclass(frozen=True, slots=True)
class Patch:
    """A file as it is and as it would be. Nothing is written until it is applied."""

    file: str
    corrections: tuple[Correction, ...]
    diff: str  # in the unified format
    before: bytes = field(repr=False)
    after: bytes = field(repr=False)
