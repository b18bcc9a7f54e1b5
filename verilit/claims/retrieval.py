"""Finds the held papers, and the passages of one paper, that may bear on a claim."""

from collections.abc import Callable, Collection
from itertools import chain, zip_longest

from verilit.claims.polarity import is_polar
from verilit.claims.source import Source
from verilit.claims.terms import content_words, coverage, names, specific_terms
from verilit.inference.runners import Embedder
from verilit.store.library.reader import LibraryReader

_CANDIDATES = 8  # from each ranking
_NEAR_PASSAGES = 2
# The share of a claim's specific words that one sentence of a paper, with the title, must have.
_SAME_SUBJECT, _SIMILAR_SUBJECT = 0.75, 0.3
_CLOSE_IN_MEANING = 0.5  # cosine


class Retriever:
    def __init__(self, library: LibraryReader, embedder: Embedder | None) -> None:
        self._library = library
        self._embedder = embedder if library.has_vectors else None

    def near_passages(self, claim: str, key: str) -> set[int]:
        if not self._embedder:
            return set()
        [vector] = self._embedder.embed_queries([claim])
        return {passage.id for passage, _ in self._library.nearest_passages(vector, _NEAR_PASSAGES, within=[key])}

    def papers(
        self, claim: str, limit: int, without: Collection[str], read: Callable[[str], Source], *, widely: bool
    ) -> list[str]:
        """Keys, the likeliest first. `widely` also takes papers that put the subject in other words."""
        library, subject = self._library.hiding(without), " ".join(w for w in content_words(claim) if not is_polar(w))
        count, wanted, named = max(_CANDIDATES, 2 * limit), specific_terms(subject), names(claim)
        if len(wanted) < (1 if widely else 2):
            return []
        rankings = [
            [key for key, _ in library.search_papers(subject, count)],
            [passage.key for passage, _ in library.search_passages(subject, count)],
        ]
        close: list[str] = []
        if widely and self._embedder:
            [vector] = self._embedder.embed_queries([claim])
            nearest = [(passage.key, cosine) for passage, cosine in library.nearest_passages(vector, count)]
            close = [
                key for key, cosine in library.nearest_papers(vector, count) + nearest if cosine >= _CLOSE_IN_MEANING
            ]
        shares = {}
        for key in dict.fromkeys(filter(None, chain(*zip_longest(*rankings, close)))):
            source = read(key)
            title = specific_terms(source.title or "")
            fitting = (has | title for has in source.sentence_terms if widely or named <= has | title)
            shares[key] = max((coverage(wanted, has) for has in fitting), default=0)
        least = _SIMILAR_SUBJECT if widely else _SAME_SUBJECT
        return sorted((key for key in shares if shares[key] >= least or key in close), key=lambda key: -shares[key])[
            :limit
        ]
