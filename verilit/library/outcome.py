"""What a run of adding has done so far."""

from dataclasses import dataclass, field

from verilit.core.draft import Problem


@dataclass(slots=True)
class Outcome:
    """Papers are named by id, since joining can change a key."""

    new: set[int] = field(default_factory=set)
    updated: set[int] = field(default_factory=set)
    unchanged_files: int = 0
    problems: list[Problem] = field(default_factory=list)

    def created(self, paper: int) -> None:
        self.new.add(paper)

    def changed(self, paper: int) -> None:
        if paper not in self.new:
            self.updated.add(paper)
