"""Picks a work's sentences that bear on a claim, and asks the models about them."""

import math
from collections.abc import Collection
from dataclasses import dataclass

from verilit.claims.polarity import opposite
from verilit.claims.premises import premise
from verilit.claims.source import Source
from verilit.claims.terms import coverage, specific_terms, terms
from verilit.core.claims import Reading
from verilit.inference.encoder import Floats
from verilit.inference.runners import Entailment, Reranker

_CANDIDATES = {Reading.ABSTRACT: 5, Reading.FULL_TEXT: 10}
_NEAR_IN_MEANING = 4
_COVERAGE_WEIGHT = 5  # in the reranker's logits
# Entailment is the dear step, so a second and a third sentence get it only if they are this close to the best.
_GAPS = (4.0, 2.0)
_HOPELESS = -2.0
_LONGEST_PAIR = 160  # tokens


@dataclass(frozen=True, slots=True)
class Signals:
    places: list[int]  # in `Source.sentences`, the most relevant first
    relevance: list[float]  # the reranker's logit for each of them
    logits: Floats  # of the claim, given each of the first one to three
    pooled: Floats
    opposite_logits: Floats  # of the claim's opposite, given the first
    opposite_pooled: Floats


def gather_signals(
    claim: str, source: Source, reranker: Reranker, entailment: Entailment, near: Collection[int] = ()
) -> Signals:
    """`near` are the ids of passages that are close to the claim in meaning, whatever their words."""
    wanted = terms(claim)
    texts = {place: premise(source.sentences[place].text) for place in _candidates(claim, source, near)}
    scores = dict(zip(texts, reranker.score(claim, texts.values(), _LONGEST_PAIR).tolist(), strict=True))
    merit = {at: scores[at] + _COVERAGE_WEIGHT * coverage(wanted, source.sentence_terms[at]) for at in texts}
    places = sorted(texts, key=lambda place: -merit[place])
    least = [max(merit[places[0]] - gap, _HOPELESS) for gap in _GAPS]
    judged = [places[0], *(place for place, bar in zip(places[1:], least, strict=False) if merit[place] >= bar)]
    outputs = entailment.judge([*((texts[place], claim) for place in judged), (texts[places[0]], opposite(claim))])
    relevance = [scores[place] for place in places]
    return Signals(places, relevance, outputs.logits[:-1], outputs.pooled[:-1], outputs.logits[-1], outputs.pooled[-1])


def _candidates(claim: str, source: Source, near: Collection[int]) -> list[int]:
    specific, count = specific_terms(claim), len(source.sentences)
    weights = {
        term: (1 + math.log(count / source.frequencies[term]) / 2) * (1 if term in specific else 0.5)
        for term in sorted(terms(claim))
        if source.frequencies[term]
    }
    # A long row of a table would otherwise win by holding every word.
    scores = [
        sum(weight for term, weight in weights.items() if term in present) / max(1, len(present) / 40)
        for present in source.sentence_terms
    ]
    ranked = sorted(range(count), key=lambda place: (-scores[place], -place))
    cut = _CANDIDATES[source.read]
    return ranked[:cut] + [at for at in ranked[cut:] if source.sentences[at].passage in near][:_NEAR_IN_MEANING]
