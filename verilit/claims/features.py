"""Turns what the models and the explicit checks say of a claim into the numbers that are weighed."""

import math
import re
from itertools import pairwise

import numpy as np

from verilit.claims import polarity, roles, strength, terms
from verilit.claims.figures import compare_figures
from verilit.claims.premises import focused, premise
from verilit.claims.signals import Signals
from verilit.claims.source import Source
from verilit.core.text import words
from verilit.inference.encoder import Floats
from verilit.inference.runners import CONTRADICTION, ENTAILMENT, NEUTRAL

_SURROUNDINGS = 5  # sentences; a whole paper has nearly every word somewhere
_NEAR = 4  # words either side


def features(claim: str, source: Source, signals: Signals) -> dict[str, float]:
    texts = [source.sentences[place].text for place in signals.places[: len(signals.logits)]]
    weights = attention(signals)
    found = _of_models(signals, weights) | _of_words(claim, source, signals) | _of_claim(claim)
    found |= _of_direction(claim, source, signals)
    checks = [_of_sentence(claim, text) for text in texts]
    for name in checks[0]:
        found[f"best {name}"] = checks[0][name]
        found[f"mean {name}"] = float(weights @ [check[name] for check in checks])
    numbers = compare_figures(claim, texts[0], (source.sentences[at].text for at in signals.places[:_SURROUNDINGS]))
    return found | {
        "figure confirmed": bool(numbers.confirmed and not numbers.missing),
        "figure missing": bool(numbers.missing),
        "figure conflict": bool(numbers.conflict),
    }


def embedding(signals: Signals) -> Floats:
    """What the entailment model made of the claim and of its opposite, before it cut that down to three numbers."""
    return np.concatenate([attention(signals) @ signals.pooled, signals.opposite_pooled])


def attention(signals: Signals) -> Floats:
    """The share that each judged sentence has in the verdict."""
    return _shares(signals.merits[: len(signals.logits)])


def _shares(merits: list[float]) -> Floats:
    return softmax(np.array([merit / 4 for merit in merits], np.float32))


def softmax(logits: Floats) -> Floats:
    powers = np.exp(logits - logits.max(axis=-1, keepdims=True))
    shares: Floats = powers / powers.sum(axis=-1, keepdims=True)
    return shares


def direction_agreement(claim: str, passage: str) -> int:
    """1 if both point the same way, -1 if they point opposite ways, 0 if either points nowhere."""
    ours, theirs = polarity.directions(claim), polarity.directions(passage)
    if not ours or not theirs:
        return 0
    if set(ours) <= set(theirs) and len(set(theirs)) == 1:
        return 1
    return -1 if set(ours).isdisjoint(theirs) else 0


def _of_models(signals: Signals, weights: Floats) -> dict[str, float]:
    relevance = sorted([*signals.relevance, -10.0, -10.0], reverse=True)
    found = dict(zip(("best relevance", "second relevance", "third relevance"), relevance, strict=False))
    found |= {"best merit": signals.merits[0], "relevance of the best": signals.relevance[0]}
    logits, turned = signals.logits, signals.opposite_logits
    for name, column in (("entailed", ENTAILMENT), ("contradicted", CONTRADICTION)):
        odds, chances = logits[:, column] - logits[:, NEUTRAL], softmax(logits)[:, column]
        found |= {
            f"{name}, best odds": odds[0],
            f"{name}, mean odds": float(weights @ odds),
            f"{name}, highest odds": odds.max(),
            f"{name}, mean chance": float(weights @ chances),
            f"{name}, highest chance": chances.max(),
            f"opposite {name}, odds": turned[column] - turned[NEUTRAL],
            f"opposite {name}, chance": softmax(turned)[column],
        }
    return {name: float(value) for name, value in found.items()}


def _of_words(claim: str, source: Source, signals: Signals) -> dict[str, float]:
    present = [source.sentence_terms[place] for place in signals.places]
    around = terms.terms(source.title or "").union(*present[:_SURROUNDINGS])
    wanted = terms.terms(" ".join(word for word in words(claim) if not polarity.is_polar(word)))
    specific, names = terms.specific_terms(claim) & wanted, terms.names(claim)
    stems = [terms.stem(word) for word in terms.content_words(claim)]
    text = " ".join(source.sentences[place].text for place in signals.places[:_SURROUNDINGS])
    their_pairs = set(pairwise(map(terms.stem, terms.content_words(text))))
    half = len(stems) // 2
    ends = [stem for stem in stems if stem in specific] or [""]
    fragments = _fragments(" ".join(terms.content_words(claim)))
    return {
        "words in best": terms.coverage(wanted, present[0]),
        "words in best two": terms.coverage(wanted, set().union(*present[:2])),
        "words around": terms.coverage(wanted, around),
        "specific words in best": terms.coverage(specific, present[0]),
        "specific words around": terms.coverage(specific, around),
        "specific words missing": math.log1p(len(specific - around)),
        "words shared": math.log1p(len(wanted & present[0])),
        "weaker half around": min(terms.coverage(set(part) & wanted, around) for part in (stems[:half], stems[half:])),
        "word pairs around": len(set(pairwise(stems)) & their_pairs) / max(1, len(stems) - 1),
        "names missing": bool(names - around),
        "subject around": ends[0] in around,
        "object around": ends[-1] in around,
        "fragments in best": terms.coverage(fragments, _fragments(source.sentences[signals.places[0]].text)),
        "fragments around": terms.coverage(fragments, _fragments(f"{source.title or ''} {text}")),
    }


def _fragments(text: str) -> set[str]:
    """Runs of four letters, which survive misspellings and compounds."""
    return {word[at : at + 4] for word in words(text) for at in range(max(1, len(word) - 3))}


def _of_direction(claim: str, source: Source, signals: Signals) -> dict[str, float]:
    places = signals.places[:_SURROUNDINGS]
    texts = [focused(premise(source.sentences[place].text), claim, source.abbreviations) for place in places]
    shares, denies = _shares(signals.merits[: len(places)]), polarity.is_negated(claim)
    alike = np.array([denies == polarity.is_negated(_near_claim(claim, text)) for text in texts])
    signs = polarity.net_direction(claim) * np.array(list(map(polarity.net_direction, texts))) * (2 * alike - 1)
    around = terms.terms(source.title or "").union(*(source.sentence_terms[place] for place in places))
    polar = [word for word in words(claim) if polarity.is_polar(word)]
    unseen = [word for word in polar if terms.stem(word) not in around]
    return {
        "best net direction": float(signs[0]),
        "net direction around": float(shares @ signs),
        "denial around": denies * float(shares @ alike),
        "polar words around": 0.5 - len(unseen) / len(polar) if polar else 0,
        "only antonym around": any(terms.stem(polarity.antonym(word)) in around for word in unseen),
        "points up": sum(polarity.directions(claim)[:3]),
    }


def _of_claim(claim: str) -> dict[str, float]:
    return {
        "length": math.log(len(words(claim)) + 1),
        "asides": bool(re.search(r"[,(;]", claim)),
        "past": bool(re.search(r"\b(?:was|were|been|had)\b", claim)),
        "negated": polarity.is_negated(claim),
        "directed": bool(polarity.directions(claim)),
        "hedged": bool(strength.doubt(claim) or strength.caution(claim)),
    }


def _of_sentence(claim: str, sentence: str) -> dict[str, float]:
    text = premise(sentence)
    ours, theirs = polarity.is_negated(claim), polarity.is_negated(_near_claim(claim, text))
    agreement = direction_agreement(claim, text)
    signs = math.prod(polarity.directions(claim) or [0]) * math.prod(polarity.directions(text) or [0])
    polar = {terms.stem(word) for word in words(claim) if polarity.is_polar(word)}
    return {
        "only the claim denies": ours and not theirs,
        "only the paper denies": theirs and not ours,
        "both deny": ours and theirs,
        "no difference": polarity.says_no_difference(text) * (1 if ours else -1),
        "same direction": agreement > 0 and ours == theirs,
        "other direction": agreement < 0 and ours == theirs,
        "signs": signs * (1 if ours == theirs else -1),
        "same polar words": bool(polar) and polar <= terms.terms(text),
        "a result": roles.is_result(sentence),
        "a question": roles.is_open_question(sentence),
    }


def _near_claim(claim: str, text: str) -> str:
    """The words around those of the claim. A negation elsewhere in the sentence is about something else."""
    wanted, pieces = terms.terms(claim), text.split()
    shared = [at for at, piece in enumerate(pieces) if terms.terms(piece) & wanted]
    return " ".join(piece for at, piece in enumerate(pieces) if any(abs(at - other) <= _NEAR for other in shared))
