"""What is usual in a library. Words and vectors that all its papers share tell none of them apart."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable

import numpy as np

from verilit.core.text import fold
from verilit.inference.encoder import Floats
from verilit.store.library.reader import LibraryReader
from verilit.store.library.vectors import vector_state

_SAMPLED = 600
_WORDS_REMEMBERED = 100
_PAPERS_FOR_A_MEAN = 20  # the mean of fewer papers is mostly their own subject, so less of it is taken away
_latest: dict[Hashable, "Profile"] = {}


class Profile:
    def __init__(self, library: LibraryReader) -> None:
        keys = library.keys()
        self.size = len(keys)
        self._papers_with: dict[str, set[str]] = {}
        self.frequencies = library.vocabulary()
        self.abbreviations: dict[str, Counter[str]] = defaultdict(Counter)  # folded: short form to its long forms
        for (short, long), count in library.abbreviations().items():
            self.abbreviations[fold(short)][fold(long)] += count
        vectors = list(library.paper_vectors(keys[:: 1 + len(keys) // _SAMPLED]).values())
        self.has_vectors = bool(vectors)
        if vectors:
            self._mean = np.sum(vectors, axis=0) / (len(vectors) + _PAPERS_FOR_A_MEAN)
            self._sample = self.centred(np.stack(vectors))

    def papers_with(self, form: str, library: LibraryReader) -> set[str]:
        """Remembered, since each route that is tried asks for the same words again. Not to be changed."""
        if (papers := self._papers_with.get(form)) is None:
            if len(self._papers_with) >= _WORDS_REMEMBERED:
                self._papers_with.clear()
            papers = self._papers_with[form] = library.papers_matching(form)
        return papers

    def rarity(self, papers: int) -> float:
        """Of something that so many papers have: inverse document frequency, and never quite zero."""
        return math.log((self.size + 1) / (min(papers, self.size) + 0.5))

    def frequency(self, stem: str) -> int:
        """For a pair of Chinese characters, that of the rarer one."""
        return self.frequencies.get(stem) or min(self.frequencies.get(part, 0) for part in stem.split(" "))

    def centred(self, vectors: Floats) -> Floats:
        return unit(vectors - self._mean)

    def standardised(self, centred: Floats, query: Floats) -> Floats:
        """By how many standard deviations each paper is nearer to the query than the library's papers are."""
        usual = self._sample @ query
        return np.asarray((centred @ query - usual.mean()) / max(usual.std(), 0.03), np.float32)


def profile_of(library: LibraryReader) -> Profile:
    """Kept until the library changes."""
    state = vector_state(library.connection), library.has_vectors, library.hidden, library.revision()
    if (profile := _latest.get(state)) is None:
        profile = Profile(library)
        _latest.clear()
        _latest[state] = profile
    return profile


def unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-6), np.float32)
