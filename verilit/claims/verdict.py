"""Gives one work's verdict on one claim, from the fitted chances and the explicit checks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from verilit.claims.clauses import Clause
from verilit.claims.dropped import MATTERS, dropped_from
from verilit.claims.examiner import Examination
from verilit.claims.figures import compare_figures
from verilit.claims.premises import premise
from verilit.claims.roles import is_open_question
from verilit.claims.second_hand import cited_for
from verilit.claims.source import Sentence, Source
from verilit.claims.terms import coverage, names, specific_terms, terms
from verilit.core.claims import Aspect, ClaimVerdict, Dropped, Reading, Side
from verilit.core.draft import Reference

SUPPORTED_ABOVE = 0.7
CONTRADICTED_ABOVE = 0.4

_UNCERTAIN_ABOVE = 0.33
_SAME_POINT = 0.5  # share of the claim's specific words, in a sentence that makes the same point
_RELEVANT, _UNRELATED = 0.0, -9.0  # the reranker's logits
_MOST_CERTAIN = 0.99
_WHAT_WAS_READ = {Reading.FULL_TEXT: "The paper", Reading.ABSTRACT: "The abstract"}


@dataclass(frozen=True, slots=True)
class Thresholds:
    supported: float = SUPPORTED_ABOVE
    contradicted: float = CONTRADICTED_ABOVE


@dataclass(frozen=True, slots=True)
class Quote:
    sentence: Sentence
    side: Side
    aspect: Aspect = Aspect.FINDING


@dataclass(frozen=True, slots=True)
class Ruling:
    verdict: ClaimVerdict
    reason: str
    confidence: float | None = None
    quotes: tuple[Quote, ...] = ()
    dropped: tuple[Dropped, ...] = ()
    originals: tuple[str, ...] = ()
    chances: tuple[float, float] | None = None


@dataclass(slots=True)
class Case:
    clause: Clause
    source: Source
    examination: Examination
    references: Sequence[Reference] = ()  # the work's own list
    above: Thresholds = field(default_factory=Thresholds)

    def rule(self) -> Ruling:
        ruling = self._on_finding()
        if not self.clause.asserts_finding:
            ruling = self._without_alarm(ruling)
        chances = self.examination.supports, self.examination.contradicts
        return replace(ruling, confidence=round(min(self._chance_of(ruling), _MOST_CERTAIN), 3), chances=chances)

    def _chance_of(self, ruling: Ruling) -> float:
        """An explicit check that overrules apparent support is right whenever the sentence is on the same point."""
        seen = self.examination
        if ruling.verdict in (ClaimVerdict.SUPPORTED, ClaimVerdict.OVERSTATED):
            return seen.supports
        if ruling.verdict is ClaimVerdict.CONTRADICTED:
            return seen.contradicts + seen.supports * (ruling.quotes[0].aspect is Aspect.FIGURE)
        return seen.neither + seen.supports * bool(ruling.originals)

    @property
    def _subject(self) -> str:
        return _WHAT_WAS_READ[self.source.read]

    def _on_finding(self) -> Ruling:
        seen = self.examination
        if conflict := self._other_figure():
            return conflict
        if seen.contradicts >= max(self.above.contradicted, seen.supports):
            return Ruling(ClaimVerdict.CONTRADICTED, f"{self._subject} states otherwise.", quotes=self._quotes(-1))
        quotes = self._quotes(1)
        basis = quotes[0].sentence
        is_same_point = seen.supports >= self.above.supported or self._is_on_point(basis)
        dropped = self._dropped(quotes) if is_same_point or self._is_related_conclusion(basis) else ()
        is_weaker = bool(dropped) and dropped[0].level >= MATTERS
        # What a sentence adds to its source is also what keeps the model from calling it entailed.
        if is_same_point and seen.supports >= (_UNCERTAIN_ABOVE if is_weaker else self.above.supported):
            return self._second_hand(quotes) or self._borne_out(quotes, dropped)
        related = tuple(Quote(quote.sentence, Side.RELATED) for quote in quotes)
        if is_weaker:
            reason = f"{self._subject} has only something weaker, which may not be the same point. {dropped[0].text}"
            weaker = Quote(basis, Side.CONDITIONAL, dropped[0].aspect)
            return Ruling(ClaimVerdict.UNCERTAIN, reason, quotes=(weaker, *related[1:]), dropped=dropped)
        return self._unsettled(related)

    def _borne_out(self, quotes: tuple[Quote, ...], dropped: tuple[Dropped, ...]) -> Ruling:
        if dropped and dropped[0].level >= MATTERS:
            weaker = Quote(quotes[0].sentence, Side.CONDITIONAL, dropped[0].aspect)
            return Ruling(ClaimVerdict.OVERSTATED, dropped[0].text, quotes=(weaker, *quotes[1:]), dropped=dropped)
        texts = (sentence.text for sentence in self.source.sentences)
        if missing := compare_figures(self.clause.statement, "", texts).missing:
            reason = f"{self._subject} has the finding, but the figure “{missing[0].text}” was not found in it."
            return Ruling(ClaimVerdict.UNCERTAIN, reason, quotes=tuple(replace(q, side=Side.RELATED) for q in quotes))
        return Ruling(ClaimVerdict.SUPPORTED, f"{self._subject} states it.", quotes=quotes, dropped=dropped)

    def _unsettled(self, related: tuple[Quote, ...]) -> Ruling:
        seen, best = self.examination, related[0].sentence
        if max(seen.supports, seen.contradicts) >= _UNCERTAIN_ABOVE:
            leaning = "for" if seen.supports > seen.contradicts else "against"
            reason = f"{self._subject} leans {leaning} it, but not clearly enough for a verdict. Read the quote."
            return Ruling(ClaimVerdict.UNCERTAIN, reason, quotes=related)
        if self._is_on_point(best) and self.source.read is Reading.FULL_TEXT and self._mentions() == 1:
            reason = "The paper mentions this once, in passing, without stating it."
            return Ruling(ClaimVerdict.NOT_CORE, reason, quotes=related[:1], originals=cited_for(best, self.references))
        reason = "Nothing that states it was found in the full text."
        if self.source.read is Reading.ABSTRACT:
            reason = "Nothing that states it was found in the abstract. The rest of the paper was not read."
        return Ruling(ClaimVerdict.NO_EVIDENCE, reason, quotes=related[:1] if seen.relevance[0] > _RELEVANT else ())

    def _other_figure(self) -> Ruling | None:
        """A figure that the work has nowhere, where a sentence that is otherwise the claim has another."""
        claim, best = self.clause.statement, self.source.sentences[self.examination.places[0]]
        conflict = compare_figures(claim, premise(best.text), (each.text for each in self.source.sentences)).conflict
        if not conflict:
            return None
        in_words = {term for term in terms(claim) - terms(conflict[0].text) if not term.isdigit()}
        is_same_point = coverage(in_words, self.source.sentence_terms[self.examination.places[0]]) >= 0.75
        if not (is_same_point or self.examination.contradicts >= self.above.contradicted):
            return None
        reason = f"{self._subject} gives “{conflict[1].text}”; the sentence says “{conflict[0].text}”."
        return Ruling(ClaimVerdict.CONTRADICTED, reason, quotes=(Quote(best, Side.AGAINST, Aspect.FIGURE),))

    def _quotes(self, sign: int) -> tuple[Quote, ...]:
        """The judged sentence that most leans this way, then others that clearly do."""
        seen, side = self.examination, Side.FOR if sign > 0 else Side.AGAINST
        sentences = [self.source.sentences[place] for place in seen.places]
        merits = [
            sign * leaning
            + seen.merits[at] / 8
            - is_open_question(sentences[at].text)
            - self._is_title(sentences[at]) / 4
            for at, leaning in enumerate(seen.leanings)
        ]
        first, *others = sorted(range(len(merits)), key=lambda at: -merits[at])
        return tuple(
            Quote(sentences[at], side) for at in (first, *(at for at in others if sign * seen.leanings[at] > 0.5))
        )

    def _dropped(self, quotes: tuple[Quote, ...]) -> tuple[Dropped, ...]:
        """Nothing is dropped if the paper also says it as strongly elsewhere."""
        each = [
            dropped_from(premise(quote.sentence.text), self.clause.wording, self.source.summary) for quote in quotes
        ]
        kept = set.intersection(*({dropped.aspect for dropped in found} for found in each))
        kept |= {Aspect.CONDITION}  # a title that leaves a condition out does not lift it
        return tuple(dropped for dropped in each[0] if dropped.aspect in kept)

    def _second_hand(self, quotes: tuple[Quote, ...]) -> Ruling | None:
        credited = [cited_for(quote.sentence, self.references) for quote in quotes]
        if (
            not all(credited)
            or coverage(specific_terms(self.clause.statement), terms(self.source.title or "")) >= _SAME_POINT
        ):
            return None
        reason = f"{self._subject} is itself citing another work for this. Read and cite the original."
        return Ruling(
            ClaimVerdict.NOT_CORE, reason, quotes=(Quote(quotes[0].sentence, Side.RELATED),), originals=credited[0]
        )

    def _without_alarm(self, ruling: Ruling) -> Ruling:
        if ruling.verdict is ClaimVerdict.SUPPORTED:
            return replace(ruling, dropped=())
        naming = tuple(Quote(sentence, Side.RELATED) for sentence in self._naming())[:1]
        reason = "The citation names a tool, method or source, and asserts no finding to check."
        return Ruling(ClaimVerdict.NO_EVIDENCE, reason, quotes=naming)

    def _naming(self) -> Iterator[Sentence]:
        wanted = names(self.clause.statement)
        return (
            each for each, has in zip(self.source.sentences, self.source.sentence_terms, strict=True) if wanted & has
        )

    def _is_title(self, sentence: Sentence) -> bool:
        return sentence.text == self.source.title

    def _is_on_point(self, sentence: Sentence) -> bool:
        return self._relevance(sentence) > _RELEVANT and not is_open_question(sentence.text)

    def _is_related_conclusion(self, sentence: Sentence) -> bool:
        """An abstract's conclusion is what the paper is cited for, even in words that share little with it."""
        concludes = self.source.read is Reading.ABSTRACT and sentence == self.source.sentences[-1]
        return concludes and self._relevance(sentence) > _UNRELATED

    def _relevance(self, sentence: Sentence) -> float:
        ranked = [self.source.sentences[place] for place in self.examination.places]
        return self.examination.relevance[ranked.index(sentence)]

    def _mentions(self) -> int:
        wanted = specific_terms(self.clause.statement)
        return sum(coverage(wanted, present) >= _SAME_POINT for present in self.source.sentence_terms)
