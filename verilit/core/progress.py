"""How long jobs say where they are."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class Progress:
    task: str
    done: int
    total: int | None = None
    unit: Literal["items", "bytes"] = "items"


OnProgress = Callable[[Progress], None]
"""May raise to cancel the job, which then leaves what is stored in order."""


def ignore_progress(progress: Progress) -> None:
    """The listener of callers that do not watch."""
