"""Judges sentences against held works. Everything that checks a claim goes through `ClaimChecker`."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import lru_cache

from verilit.claims.clauses import Clause, whole_clause
from verilit.claims.examiner import Examiner
from verilit.claims.language import is_english
from verilit.claims.retrieval import Retriever
from verilit.claims.rewording import reworded
from verilit.claims.smoothing import smoothed
from verilit.claims.source import Source
from verilit.claims.verdict import Case, Ruling, Thresholds
from verilit.core.claims import CheckedClaim, ClaimVerdict, Evidence, Reading, Side
from verilit.core.library import HeldPaper
from verilit.core.receipt import Outcome, Receipt
from verilit.core.text import plural, shorten
from verilit.core.verdicts import Verdict
from verilit.inference.models import Models
from verilit.store.judgements import JudgementStore
from verilit.store.library.reader import LibraryReader

_LONGEST_CLAIM = 1200  # characters
_NOT_ENGLISH = "is not in English, the only language that the model can judge."
_OTHER_PAPERS = 3
_SURE_ELSEWHERE = 0.6
_CLEAREST_FIRST = ("supported", "overstated", "contradicted", "not_core", "uncertain", "no_evidence", "source_not_held")


@dataclass(frozen=True, slots=True)
class Witness:
    """A work that a claim is held against."""

    key: str  # as results name it
    source: Source
    verdict: Verdict = Verdict.UNCHECKED  # of the work as a reference
    held_as: str | None = None  # its key in the library
    origin: str = "library"  # where the text comes from
    gaps: tuple[str, ...] = ()


Advise = Callable[[CheckedClaim, Witness], CheckedClaim]
"""May add to a claim's reason or rewording, once its verdict is final."""


class ClaimChecker:
    """Picks its own evidence, so it can check a language model's sentences as well as an author's."""

    def __init__(
        self, library: LibraryReader, models: Models, store: JudgementStore, thresholds: Thresholds | None = None
    ) -> None:
        """The reranker and the entailment model must be installed."""
        assert models.reranker and models.entailment
        self.library = library
        self._thresholds = thresholds or Thresholds()
        self._examiner = Examiner(models.reranker, models.entailment, store)
        self._retriever = Retriever(library, models.embedder)
        self._references = lru_cache(maxsize=32)(library.references)
        self._source_of = lru_cache(maxsize=32)(self._read)

    def judge(self, sentence: str, keys: Sequence[str]) -> CheckedClaim:
        """One sentence, without citation marks, against the held papers with these keys (one at least).

        The result is that of the paper which bears it out best. The others, and the rest of the library, go into
        its `smoothing` and `elsewhere`. A key that is not held gives `source_not_held`.
        """
        clause = whole_clause(sentence)
        witnesses = [self.witness(key) for key in dict.fromkeys(keys)]
        results = [self.hear(sentence, clause, witness) for witness in witnesses]
        best = clearest(results)
        others = [result for result in results if result is not best] + self.hear_others(sentence, clause, witnesses)
        return smoothed(best, clause, others)

    def witness(self, key: str) -> Witness:
        paper = self.library.paper(key)
        return self.witness_of(paper) if paper else Witness(key, Source(None, None))

    def witness_of(self, paper: HeldPaper) -> Witness:
        return Witness(paper.key, self._source_of(paper.key), paper.verdict, paper.key)

    def hear(self, sentence: str, clause: Clause, witness: Witness) -> CheckedClaim:
        """The verdict of one work alone, without a smoothing level."""
        ruling, source = self._rule(clause, witness), witness.source
        evidence = tuple(
            Evidence(
                witness.key,
                each.sentence.text,
                each.sentence.page,
                each.side,
                each.aspect,
                source.title,
                witness.verdict,
            )
            for each in ruling.quotes
        )
        rewording = None
        if ruling.verdict is ClaimVerdict.OVERSTATED:
            rewording = reworded(clause.statement, ruling.dropped, evidence[0].quote, source.summary)
        return CheckedClaim(
            sentence=sentence,
            clause=clause.wording,
            key=witness.key,
            verdict=ruling.verdict,
            reason=ruling.reason,
            read=source.read,
            confidence=ruling.confidence,
            chances=ruling.chances,
            evidence=evidence,
            dropped=ruling.dropped,
            rewording=rewording,
            originals=ruling.originals,
            asserts_finding=clause.asserts_finding,
            receipts=(_receipt(clause, witness, ruling),),
        )

    def hear_others(self, sentence: str, clause: Clause, heard: Iterable[Witness]) -> list[CheckedClaim]:
        """The clear verdicts of the other held papers that speak of the same thing."""
        keys = self.related(clause, _OTHER_PAPERS, {witness.held_as for witness in heard if witness.held_as})
        results = [self.hear(sentence, clause, self.witness(key)) for key in keys]
        return [result for result in results if is_clear(result)]

    def related(self, clause: Clause, limit: int, without: Collection[str] = (), *, widely: bool = False) -> list[str]:
        """The keys of the held papers that are most likely to bear on a claim."""
        return [] if unfit(clause) else self._retriever.papers(clause.statement, limit, without, widely=widely)

    def _read(self, key: str) -> Source:
        [paper] = self.library.papers([key])
        return Source(paper.work.title, paper.work.abstract, self.library.passages(key))

    def _rule(self, clause: Clause, witness: Witness) -> Ruling:
        source, key = witness.source, witness.held_as
        if source.read is Reading.NOTHING or not source.sentences:
            reason = "The library has no text of this work, so nothing was read. Add its PDF with `verilit add`."
            return Ruling(ClaimVerdict.SOURCE_NOT_HELD, reason)
        if why_not := unfit(clause) or _unfit_work(source):
            return Ruling(ClaimVerdict.UNCERTAIN, why_not)
        claim = clause.statement
        if not key or source.read is Reading.ABSTRACT:
            return Case(clause, source, self._examiner.examine(claim, source), above=self._thresholds).rule()
        examination = self._examiner.examine(claim, source, lambda: self._retriever.near_passages(claim, key))
        return Case(clause, source, examination, self._references(key), self._thresholds).rule()


def unfit(clause: Clause) -> str | None:
    """Why the model cannot judge it, if it cannot."""
    if len(clause.statement) > _LONGEST_CLAIM:
        return "The sentence is too long to judge as one claim. Split it."
    return None if is_english(clause.statement) else f"The sentence {_NOT_ENGLISH}"


def _unfit_work(source: Source) -> str | None:
    opening = " ".join(sentence.text for sentence in source.sentences[:40])
    return None if is_english(opening) else f"The work {_NOT_ENGLISH}"


def clearest(results: Iterable[CheckedClaim]) -> CheckedClaim:
    return min(results, key=lambda result: (_CLEAREST_FIRST.index(result.verdict), -(result.confidence or 0)))


def is_clear(result: CheckedClaim) -> bool:
    """Whether a paper that nobody cited for the point takes a side surely enough to count."""
    if not result.evidence or result.evidence[0].side is Side.RELATED:
        return False
    return result.verdict is ClaimVerdict.OVERSTATED or (
        result.verdict is not ClaimVerdict.UNCERTAIN and (result.confidence or 0) >= _SURE_ELSEWHERE
    )


def _receipt(clause: Clause, witness: Witness, ruling: Ruling) -> Receipt:
    source, query = witness.source, f"“{shorten(clause.statement, 300)}”"
    if ruling.confidence is None:
        scope = "no text of this work" if source.read is Reading.NOTHING else "this work's text"
        return Receipt(witness.origin, Outcome.UNAVAILABLE, scope, query, date.today(), (*witness.gaps, ruling.reason))
    is_whole = source.read is Reading.FULL_TEXT
    part = "full text" if is_whole else "title and abstract"
    scope = f"the {part} of this work, {plural(len(source.sentences), 'sentence')}"
    gap = (
        "Pictures were not read, and tables only as text"
        if is_whole
        else "The body of the paper is not held, and was not read"
    )
    outcome = Outcome.ABSENT if ruling.verdict is ClaimVerdict.NO_EVIDENCE else Outcome.FOUND
    return Receipt(witness.origin, outcome, scope, query, date.today(), (*witness.gaps, gap))
