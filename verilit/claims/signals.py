"""Picks a work's sentences that bear on a claim, and asks the models about them."""

import math
import re
from collections.abc import Collection
from dataclasses import dataclass

from verilit.claims.clauses import has_verb
from verilit.claims.polarity import directions, is_negated, opposite
from verilit.claims.premises import focused, premise
from verilit.claims.roles import is_method, is_open_question, is_result
from verilit.claims.source import Source
from verilit.claims.terms import coverage, specific_terms, terms
from verilit.core.claims import Reading
from verilit.inference.encoder import Floats
from verilit.inference.runners import Entailment, Reranker

_CANDIDATES = {Reading.ABSTRACT: 5, Reading.FULL_TEXT: 10}
_NEAR_IN_MEANING = 4
_REPORTING_SECTION = re.compile(r"result|finding|discussion|conclu|abstract|summary", re.I)
# Entailment is the dear step, so a second and a third sentence get it only if they are this close to the best.
_GAPS = (5.0, 2.5)
_HOPELESS = 4.0
_LONGEST_PAIR = 160  # tokens


@dataclass(frozen=True, slots=True)
class Signals:
    places: list[int]  # in `Source.sentences`, the most relevant first
    relevance: list[float]  # the reranker's logit for each of them
    merits: list[float]  # what they are ordered by
    logits: Floats  # of the claim, given each of the first one to three
    pooled: Floats
    opposite_logits: Floats  # of the claim's opposite, given the first
    opposite_pooled: Floats


def gather_signals(
    claim: str, source: Source, reranker: Reranker, entailment: Entailment, near: Collection[int] = ()
) -> Signals:
    """`near` are the ids of passages that are close to the claim in meaning, whatever their words."""
    texts = {place: premise(source.sentences[place].text) for place in _candidates(claim, source, near)}
    scores = dict(zip(texts, reranker.score(claim, texts.values(), _LONGEST_PAIR).tolist(), strict=True))
    merit = {at: scores[at] + _promise(claim, source, at) for at in texts}
    places = sorted(texts, key=lambda place: -merit[place])
    least = [max(merit[places[0]] - gap, _HOPELESS) for gap in _GAPS]
    judged = [places[0], *(place for place, bar in zip(places[1:], least, strict=False) if merit[place] >= bar)]
    premises = [focused(texts[place], claim, source.abbreviations) for place in judged]
    outputs = entailment.judge([*((text, claim) for text in premises), (premises[0], opposite(claim))])
    logits, pooled = outputs.logits, outputs.pooled
    relevance, merits = [scores[place] for place in places], [merit[place] for place in places]
    return Signals(places, relevance, merits, logits[:-1], pooled[:-1], logits[-1], pooled[-1])


def _promise(claim: str, source: Source, place: int) -> float:
    """How much a sentence looks like evidence, in the reranker's logits, which favour a paper's aims over its results.

    The weights are rounded from a fit to the sentences that SciFact's annotators marked.
    """
    sentence = source.sentences[place]
    text = sentence.text
    if text == source.title:
        standing = 2.0 if has_verb(text) else -5.0
    elif source.read is Reading.ABSTRACT:
        standing = 6 * place / len(source.sentences)
    else:
        standing = 4.0 if not sentence.page or _REPORTING_SECTION.search(sentence.heading or "") else 2.5
    role = 1.5 * is_result(text) - 6 * is_open_question(text) - 5 * is_method(text)
    takes_a_side = 2 * bool(directions(text)) + 2 * is_negated(text)
    return 10 * coverage(terms(claim), source.sentence_terms[place]) + standing + role + takes_a_side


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
