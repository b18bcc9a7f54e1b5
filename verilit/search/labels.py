"""Decides whether a paper is core, and says why."""

from verilit.core.verdicts import Verdict
from verilit.search.calibration import Calibration, usable
from verilit.search.candidates import Candidate
from verilit.search.signals import Gauge
from verilit.search.subject import Subject, Topic

_ESSENTIAL = 0.5  # the importance from which a paper cannot do without a topic
_PRESENT = 0.5


class Labeller:
    def __init__(self, subject: Subject, gauge: Gauge, calibration: Calibration) -> None:
        self._subject, self._gauge, self._calibration = subject, gauge, calibration
        self.essential = [topic for topic in subject.own_topics if topic.importance >= _ESSENTIAL]

    def is_core(self, candidate: Candidate) -> bool:
        return candidate.may_count and self.is_on_topic(candidate)

    def is_on_topic(self, candidate: Candidate) -> bool:
        if self.lacking(candidate):
            return False
        in_title = all(topic.share(candidate.title_stems) == 1 for topic in self._subject.own_topics)
        if in_title and all(self._is_named(candidate, topic) for topic in self._subject.topics):
            return True
        return candidate.is_read and candidate.relevance >= self._threshold(candidate)

    def is_on(self, candidate: Candidate, topic: Topic) -> bool:
        """Nearness in meaning cannot vouch for a topic that no paper names."""
        is_named = bool(topic.papers) or topic.constraint in candidate.body_topics
        return is_named and self._gauge.presence(candidate, topic) >= _PRESENT

    def is_near_enough_to_state(self, candidate: Candidate) -> bool:
        """A detail may stand only in the body of a paper, as long as the paper is about part of what is asked."""
        return any(term.count(candidate.title_stems) for term in self._subject.subject_terms) or any(
            self._is_named(candidate, topic) for topic in self.essential
        )

    def lacking(self, candidate: Candidate) -> list[Topic]:
        """The essential topics that it is not on."""
        return [topic for topic in self.essential if not self.is_on(candidate, topic)]

    def reason(self, candidate: Candidate, mentioned: list[Topic], page: int | None) -> str:
        """`mentioned` are the topics that some sentence of it names; `page` is where the best such sentence stands."""
        if candidate.is_discredited:
            cause = "It was retracted" if candidate.paper.verdict is Verdict.RETRACTED else "No record of it was found"
            return f"{cause}, so it never counts as evidence."
        if not candidate.has_text:
            return "Only its title fits: the library has no abstract or text of it."
        if not self.is_on_topic(candidate):
            return self._why_not(candidate, mentioned, page)
        named = [topic for topic in self._subject.topics if self._is_named(candidate, topic)]
        near = [topic for topic in self.essential if topic not in named]
        about = f"About {_listed(named)}" if named else "Close to the question in meaning"
        if candidate.unmet:
            return f"{about}, but does not meet “{'”, “'.join(map(str, candidate.unmet))}”."
        if not self._subject.topics:
            return "It meets every constraint."
        return f"{about}, and close in meaning to {_listed(near)}." if named and near else f"{about}."

    def _why_not(self, candidate: Candidate, mentioned: list[Topic], page: int | None) -> str:
        topics = self._subject.own_topics
        titled = [topic for topic in topics if topic.share(candidate.title_stems) == 1]
        passing = [topic for topic in topics if topic in mentioned and topic not in titled]
        absent = [topic for topic in topics if topic not in mentioned]
        faults = []
        if passing:
            faults.append(f"only mentions {_listed(passing)}, {f'on page {page}' if page else 'in its abstract'}")
        if absent:
            faults.append(f"does not name {_listed(absent, 'or')}")
        fault = ", and ".join(faults) or "seems to ask another question"
        return f"It is about {_listed(titled)}, but {fault}." if titled else f"It {fault}."

    def _is_named(self, candidate: Candidate, topic: Topic) -> bool:
        return topic.share(candidate.stems) == 1 or topic.constraint in candidate.body_topics

    def _threshold(self, candidate: Candidate) -> float:
        return usable(self._calibration.relevance, candidate.signals).threshold


def _listed(topics: list[Topic], conjunction: str = "and") -> str:
    names = [f"“{topic.constraint.text}”" for topic in topics]
    return f" {conjunction} ".join(filter(None, (", ".join(names[:-1]), names[-1])))
