"""A paper that a search has met, read for comparing with the question."""

import math
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

from verilit.core.answer import Constraint
from verilit.core.library import HeldPaper, Passage
from verilit.core.text import has_cjk, words
from verilit.inference.encoder import Floats
from verilit.search.profile import Profile
from verilit.search.words import stemmed, stems_of

_SHORTEST_ABSTRACT = 8  # words; fewer is a placeholder such as "Abstract not available"


@dataclass(eq=False)
class Candidate:
    paper: HeldPaper
    abstract: str  # or, for a PDF without one, how its body starts
    profile: Profile
    vector: Floats | None = None
    unmet: tuple[Constraint, ...] = ()  # kind of paper, years and authors
    passages: list[Passage] = field(default_factory=list)  # those of its body that fit best, the best first
    body_topics: set[Constraint] = field(default_factory=set)  # those that much of its body is on
    signals: dict[str, float] = field(default_factory=dict)
    relevance: float = 0.0
    is_read: bool = False  # closely, as only the best candidates are

    @property
    def key(self) -> str:
        return self.paper.key

    @property
    def title(self) -> str:
        return self.paper.work.title or ""

    @property
    def text(self) -> str:
        return f"{self.title} {self.abstract}"

    @cached_property
    def has_text(self) -> bool:
        return len(words(self.abstract)) >= _SHORTEST_ABSTRACT

    @property
    def is_discredited(self) -> bool:
        return self.paper.verdict.is_discredited

    @property
    def may_count(self) -> bool:
        """As evidence, if it is on the topic."""
        return self.has_text and not self.is_discredited and not self.unmet

    @cached_property
    def centred(self) -> Floats | None:
        return None if self.vector is None else self.profile.centred(self.vector)

    @cached_property
    def title_stems(self) -> str:
        """With its keywords, which say as much of what it is about."""
        return stemmed([" ".join((self.title, *self.paper.work.keywords))])[0]

    @cached_property
    def stems(self) -> str:
        return self.title_stems + stemmed([self.abstract])[0]

    @cached_property
    def spellings(self) -> dict[str, str]:
        """A word of its own for each of its stems."""
        found = stems_of(" ".join((self.text, *self.paper.work.keywords)))
        return {found[word]: word for word in sorted(found, key=lambda word: (-len(word), word))}

    @cached_property
    def weights(self) -> dict[str, float]:
        """TF-IDF of its stems, of length one."""
        counts = Counter(self.stems.split() + self.title_stems.split())
        if has_cjk(self.text):
            counts.update({stem: self.stems.count(stem.replace(" ", "  ")) for stem in self.spellings if " " in stem})
        rarity, frequency = self.profile.rarity, self.profile.frequency
        weights = {stem: math.log1p(counts[stem]) * rarity(frequency(stem)) for stem in self.spellings}
        length = math.hypot(*weights.values()) or 1.0
        return {stem: weight / length for stem, weight in weights.items()}

    def weight_of(self, phrase: str) -> float:
        """Of a word or phrase, as `stemmed` gives it."""
        parts = phrase.split()
        if not parts or phrase not in self.stems:
            return 0.0
        return self.weights.get(" ".join(parts)) or max(self.weights.get(part, 0.0) for part in parts)
