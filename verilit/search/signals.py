"""The measurements from which a paper's relevance, and the sufficiency of all that was found, are estimated.

None depends on the size of the library or on its field, so that weights fitted on one serve for another.
"""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from verilit.inference.encoder import Floats
from verilit.inference.runners import Reranker
from verilit.search.candidates import Candidate
from verilit.search.meaning import Meaning
from verilit.search.profile import Profile
from verilit.search.subject import Subject, Topic, weighted_share

_RERANKED_TOKENS = 200
_NEIGHBOURS = 4
_NEAR_A_TOPIC = 0.45  # the cosine at which a paper is as good as naming it


class Gauge:
    """Measures papers against the question, and against its `neighbourhood`: the best of the fused ranking."""

    def __init__(
        self,
        subject: Subject,
        profile: Profile,
        meaning: Meaning | None,
        reranker: Reranker | None,
        neighbourhood: Sequence[Candidate],
        scores: Mapping[str, float],
    ) -> None:
        self._subject, self._profile, self._reranker = subject, profile, reranker
        self._meaning = meaning if meaning and meaning.is_calibrated else None
        self._neighbourhood = neighbourhood
        self._best = max(max(scores.values(), default=0.0), 1.0)
        self._standing = np.array([scores[each.key] / self._best for each in neighbourhood])
        self._columns = {stem: at for at, stem in enumerate({stem for each in neighbourhood for stem in each.weights})}
        self._words = self._matrix(neighbourhood)
        self._overlaps = np.array([self._overlap(each) for each in neighbourhood])

    def skim(self, candidates: Sequence[Candidate], scores: Mapping[str, float]) -> None:
        terms = self._subject.subject_terms
        for candidate, likeness in zip(candidates, self._matrix(candidates) @ self._words.T, strict=True):
            likeness[[each is candidate for each in self._neighbourhood]] = 0
            nearest = np.argsort(-likeness)[:_NEIGHBOURS]
            whole = float(likeness[nearest].sum()) + 1e-6
            candidate.signals |= {
                "standing": scores[candidate.key] / self._best,
                "score": scores[candidate.key],
                "in_title": weighted_share(terms, candidate.title_stems),
                "in_text": weighted_share(terms, candidate.stems),
                "overlap": self._overlap(candidate),
                "weakest_topic": min(
                    (
                        self.presence(candidate, topic) * topic.importance + 1 - topic.importance
                        for topic in self._subject.own_topics
                    ),
                    default=1.0,
                ),
                "neighbours_standing": float(likeness[nearest] @ self._standing[nearest]) / whole,
                "neighbours_overlap": float(likeness[nearest] @ self._overlaps[nearest]) / whole,
                "cohesion": float(np.sort(likeness[:12])[-3:].sum()) / 3,
                "x_sat": sum(
                    t.rarity * t.weight * (c := t.count(candidate.stems) + t.count(candidate.title_stems)) / (c + 1.2)
                    for t in terms
                )
                / (sum(t.rarity * t.weight for t in terms) or 1),
                "x_ttopic": sum(t.importance * t.share(candidate.title_stems) for t in self._subject.own_topics)
                / (sum(t.importance for t in self._subject.own_topics) or 1),
                "x_topic": sum(t.importance * t.share(candidate.stems) for t in self._subject.own_topics)
                / (sum(t.importance for t in self._subject.own_topics) or 1),
                "x_tmain": self._subject.main_topic.share(candidate.title_stems) if self._subject.main_topic else 1.0,
                "x_bg": min((t.share(candidate.stems) for t in self._subject.topics if t.is_background), default=1.0),
                "x_bgt": min(
                    (t.share(candidate.title_stems) for t in self._subject.topics if t.is_background), default=1.0
                ),
                "x_len": math.log(len(candidate.text)),
                "x_weak": min(
                    (t.share(candidate.stems) * t.importance + 1 - t.importance for t in self._subject.own_topics),
                    default=1.0,
                ),
            }
            if self._meaning and candidate.vector is not None:
                centred = self._profile.centred(candidate.vector)
                sims = sorted(
                    float(self._profile.centred(o.vector) @ centred)
                    for o in self._neighbourhood
                    if o is not candidate and o.vector is not None
                )
                candidate.signals |= {
                    "cosine": float(candidate.vector @ self._meaning.whole),
                    "centred_cosine": float(centred @ self._meaning.centred),
                    "x_focus": float(centred @ self._meaning.focus),
                    "x_denv": sum(sims[-4:]) / 4,
                }

    def read(self, candidates: Sequence[Candidate]) -> None:
        """The slow part."""
        if self._reranker:
            texts = [text for each in candidates for text in (each.text, each.title)]
            scores = self._reranker.score(self._subject.focus, texts, _RERANKED_TOKENS).reshape(-1, 2).tolist()
            for candidate, (whole, title) in zip(candidates, scores, strict=True):
                candidate.signals |= {"reranker": whole, "title_reranker": title}
        for candidate in candidates:
            candidate.is_read = True

    def presence(self, candidate: Candidate, topic: Topic) -> float:
        """From 0 to 1: how far a paper is on a topic, in the topic's words or in others."""
        if topic.constraint in candidate.body_topics:
            return 1.0
        vector = self._meaning.topics.get(topic.constraint.text) if self._meaning else None
        nearness = 0.0
        if vector is not None and candidate.vector is not None:
            nearness = min(float(self._profile.centred(candidate.vector) @ vector) / _NEAR_A_TOPIC, 1.0)
        return max(topic.share(candidate.stems), nearness)

    def _overlap(self, candidate: Candidate) -> float:
        """The cosine of its words with the question's."""
        terms = self._subject.subject_terms
        shared = sum(
            term.rarity * term.weight * max(_weight(candidate, stems) for stems in term.forms.values())
            for term in terms
        )
        return shared / (math.hypot(*(term.rarity * term.weight for term in terms)) or 1.0)

    def _matrix(self, candidates: Sequence[Candidate]) -> Floats:
        matrix = np.zeros((len(candidates), len(self._columns)), np.float32)
        for row, candidate in zip(matrix, candidates, strict=True):
            shared = [stem for stem in candidate.weights if stem in self._columns]
            row[[self._columns[stem] for stem in shared]] = [candidate.weights[stem] for stem in shared]
        return matrix


def pooled(evidence: Sequence[Candidate], subject: Subject) -> dict[str, float]:
    """The signals of a whole search, from the papers that were read closely and may count as evidence."""
    signals = {}
    for name in {name for each in evidence for name in each.signals}:
        values = sorted((each.signals[name] for each in evidence if name in each.signals), reverse=True)
        signals[name] = float(np.mean(values[:3]))
    return signals


def _weight(candidate: Candidate, stems: str) -> float:
    parts = stems.split()
    if not candidate.stems.count(stems):
        return 0.0
    return candidate.weights.get(" ".join(parts)) or max(candidate.weights.get(part, 0.0) for part in parts)
