"""A work's text as sentences, each of which can be quoted with its page."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from verilit.claims.terms import terms, with_abbreviations
from verilit.core.claims import Reading
from verilit.core.library import Passage
from verilit.core.sentences import sentence_spans
from verilit.core.text import squash
from verilit.library.description import abbreviations

_LONGEST_SENTENCE = 1500  # characters; anything longer is a table, and is read in pieces


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str
    page: int | None = None
    heading: str | None = None
    passage: int | None = None  # `Passage.id`; None in the title and the abstract


class Source:
    def __init__(self, title: str | None, abstract: str | None, passages: Sequence[Passage] = ()) -> None:
        self.title = title
        self.read = Reading.FULL_TEXT if passages else Reading.ABSTRACT if abstract else Reading.NOTHING
        self._abstract = abstract or ""
        self._passages = passages

    @cached_property
    def sentences(self) -> list[Sentence]:
        """The title, the abstract, then the body. One that the PDF has too is kept once, with its page."""
        body = [
            Sentence(passage.text[start:end], passage.page_at(start), passage.heading, passage.id)
            for passage in self._passages
            for start, end in _spans(passage.text)
        ]
        front = [self.title or "", *(self._abstract[start:end] for start, end in _spans(self._abstract))]
        distinct = {squash(text): Sentence(text) for text in front}
        for sentence in body:
            known = distinct.get(letters := squash(sentence.text))
            if known is None or known.page is None:
                distinct[letters] = sentence
        distinct.pop("", None)
        return list(distinct.values())

    @cached_property
    def summary(self) -> str:
        """What the paper says of itself first, which tells whom and what it studied."""
        opening = self._abstract or " ".join(passage.text for passage in self._passages[:2])
        return f"{self.title or ''}. {opening}"

    @cached_property
    def abbreviations(self) -> dict[str, str]:
        return abbreviations(" ".join(sentence.text for sentence in self.sentences))

    @cached_property
    def sentence_terms(self) -> list[set[str]]:
        forms = ((terms(short), terms(long)) for short, long in self.abbreviations.items())
        defined = [(short, long) for short, long in forms if short and long]
        return [with_abbreviations(terms(sentence.text), defined) for sentence in self.sentences]

    @cached_property
    def frequencies(self) -> Counter[str]:
        """How many sentences have each term."""
        return Counter(term for present in self.sentence_terms for term in present)

    @cached_property
    def digest(self) -> str:
        text = "\n".join(sentence.text for sentence in self.sentences)
        return hashlib.sha256(text.encode(errors="replace")).hexdigest()


def _spans(text: str) -> Iterable[tuple[int, int]]:
    for start, end in sentence_spans(text):
        while end - start > _LONGEST_SENTENCE:
            cut = max(text.rfind(" ", start, start + _LONGEST_SENTENCE), start + _LONGEST_SENTENCE // 2)
            yield start, cut
            start = cut + text.startswith(" ", cut)
        yield start, end
