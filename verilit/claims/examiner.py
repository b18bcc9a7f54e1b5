"""Has the models read one work for one claim, unless they have done so before."""

import hashlib
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import astuple, dataclass

from verilit.claims.features import embedding, features, softmax
from verilit.claims.signals import gather_signals
from verilit.claims.source import Source
from verilit.claims.stance import shipped_weights
from verilit.inference.runners import CONTRADICTION, ENTAILMENT, Entailment, Reranker
from verilit.store.judgements import JudgementStore

_METHOD = 3  # raise it when `signals` or `features` change without new weights, so that kept results lapse


@dataclass(frozen=True, slots=True)
class Examination:
    supports: float  # fitted chances, which sum to 1
    contradicts: float
    neither: float
    places: list[int]  # in `Source.sentences`, the most relevant first
    relevance: list[float]  # of each of them
    merits: list[float]
    leanings: list[float]  # of the first few, unfitted: from -1, against the claim, to 1, for it


class Examiner:
    def __init__(self, reranker: Reranker, entailment: Entailment, store: JudgementStore) -> None:
        self._reranker = reranker
        self._entailment = entailment
        self._store = store
        models = [f"{each.manifest.revision} {each.manifest.precision}" for each in (reranker, entailment)]
        self._version = f"{_METHOD} {models} {shipped_weights().digest}"

    def examine(self, claim: str, source: Source, near: Callable[[], Collection[int]] = tuple) -> Examination:
        """`near` gives the ids of the passages that are closest to the claim in meaning."""
        fingerprint = hashlib.sha256(f"{self._version} {source.digest} {claim}".encode(errors="replace")).hexdigest()
        with suppress(TypeError):
            return Examination(*self._store.get(fingerprint))
        signals = gather_signals(claim, source, self._reranker, self._entailment, near())
        chances = shipped_weights().chances(features(claim, source, signals), embedding(signals))
        each = softmax(signals.logits)
        leanings = (each[:, ENTAILMENT] - each[:, CONTRADICTION]).tolist()
        supports, contradicts, neither = chances.tolist()
        examination = Examination(
            supports, contradicts, neither, signals.places, signals.relevance, signals.merits, leanings
        )
        self._store.keep(fingerprint, astuple(examination))
        return examination
