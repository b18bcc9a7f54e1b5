"""From a question to an answer, or to the report of a miss."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from verilit.core.answer import (
    Answer,
    Constraint,
    Coverage,
    Hit,
    Holding,
    Label,
    OnHits,
    Question,
    QuestionKind,
    SearchRoute,
    Sentence,
    Strategy,
    Strength,
    Tier,
)
from verilit.core.progress import OnProgress, ignore_progress
from verilit.core.receipt import Outcome, Receipt
from verilit.core.text import plural
from verilit.core.verdicts import Verdict
from verilit.inference.models import Models
from verilit.search import lookup, weighing
from verilit.search.calibration import Calibration, usable
from verilit.search.candidates import Candidate
from verilit.search.comparison import side_by_side, sides_of
from verilit.search.exploration import Exploration
from verilit.search.paraphrase import paraphrased
from verilit.search.profile import profile_of
from verilit.search.quoting import NULL_FINDING, Quoter, Statement
from verilit.search.receipts import holding, receipts
from verilit.search.routes import Router
from verilit.search.signals import pooled
from verilit.search.subject import Subject
from verilit.search.subtopics import subtopics
from verilit.store.library.reader import LibraryReader

_NEAR_ENOUGH_TO_LIST = 0.3
_PAPERS_QUOTED, _PAPERS_WEIGHED = 5, 8
_WORTH_LISTING = 0.06  # the relevance from which a paper is a hit though it does not name the main topic


@dataclass(frozen=True)
class Pipeline:
    library: LibraryReader
    models: Models
    calibration: Calibration

    def ask(
        self,
        question: Question,
        *,
        strategy: Strategy = Strategy.HONEST,
        limit: int = 10,
        on_hits: OnHits | None = None,
        on_progress: OnProgress = ignore_progress,
    ) -> Answer:
        profile = profile_of(self.library)
        if question.ask_back:
            return self._asked_back(question, strategy)
        subject = Subject(question, self.library, profile)
        search = Exploration(self.library, subject, self.models, self.calibration, skims=strategy is Strategy.FAST)
        if on_hits:
            reason = "Not weighed yet."
            on_hits(
                [
                    Hit(each.key, each.paper.work, each.paper.verdict, Label.NOT_CORE, reason)
                    for each in search.first(limit)
                ]
            )
        search.run(on_progress)
        answer = _Conclusion(search, strategy, limit).answer()
        if answer.tier is not Tier.ANSWER and (sides := sides_of(question)):
            answers = [self.ask(side, strategy=strategy, limit=limit, on_progress=on_progress) for side in sides]
            return side_by_side(answer, answers, limit)
        return answer

    def _asked_back(self, question: Question, strategy: Strategy) -> Answer:
        """Nothing is searched, but the topics that the library holds are shown."""
        profile, keys = profile_of(self.library), self.library.keys()
        sample = [Candidate(paper, "", profile) for paper in self.library.papers(keys[:: 1 + len(keys) // 200])]
        held = subtopics(
            sample, {stem for stem, papers in profile.frequencies.items() if papers > max(profile.size / 2, 20)}
        )
        routes = [
            SearchRoute("reword", "Name the topic or the paper that you mean."),
            *(SearchRoute("widen", f"The library holds papers on “{each.name}”.", each.name) for each in held[:1]),
            SearchRoute("add", "`verilit add` takes more PDFs and bibliographies."),
        ]
        if not held:
            routes.insert(1, SearchRoute("widen", "The library has no topics to show yet."))
        why = ("nothing was searched, since the question does not say what for",)
        receipt = Receipt("library", Outcome.UNAVAILABLE, str(self.library.counts()), question.query, gaps=why)
        strength = Strength(subtopics=held)
        return Answer(
            question,
            strategy,
            Tier.NONE,
            question.ask_back or "",
            strength=strength,
            routes=tuple(routes),
            receipts=(receipt,),
        )


class _Conclusion:
    def __init__(self, search: Exploration, strategy: Strategy, limit: int) -> None:
        self._search, self._strategy = search, strategy
        self._subject, self._question = search.subject, search.subject.question
        self._quoter = Quoter(search.subject, search.reranker)
        ranked = search.ranked()
        self._stating = self._looked_up(ranked) if self._question.kind is QuestionKind.LOOKUP else []
        states_it = [each.candidate for each in self._stating[:1]]
        self._core = list(dict.fromkeys(states_it + [each for each in ranked if search.labeller.is_core(each)]))
        is_lookup = self._question.kind is QuestionKind.LOOKUP
        self._paraphrased = None if self._core or is_lookup else paraphrased(search, ranked)
        self._core += filter(None, [self._paraphrased])
        others = [each for each in ranked if each not in self._core and self._is_a_hit(each)]
        if not self._core:
            others.sort(key=lambda each: -sum(topic.importance for topic in self._quoter.mentioned(each)))
        self._withheld = len(others) if strategy is Strategy.CAREFUL else 0
        self._found = self._core + others
        self._hits = (self._core if strategy is Strategy.CAREFUL else self._found)[:limit]

    def answer(self) -> Answer:
        search, core = self._search, self._core
        signals = pooled([each.signals for each in search.ranked() if each.is_read and each.may_count], len(core))
        model = usable(search.calibration.sufficiency, signals)
        confidence = model.chance(signals) if core else 0.0
        covered = weighing.coverage(search, core)
        strength = weighing.strength(search, core, covered, self._quoter)
        if self._question.kind is QuestionKind.LOOKUP:
            confidence = self._stating[0].candidate.relevance if self._stating else 0.0
        shortfall = self._shortfall(strength, confidence >= model.threshold or weighing.is_plainly_enough(search, core))
        sentences = () if shortfall is not None else self._sentences()
        if not sentences:
            covered = weighing.with_failure(covered, search)
        tier = Tier.ANSWER if sentences else Tier.REPORT if self._found else Tier.NONE
        gaps = search.library.gaps()
        made = receipts(search, gaps, found=bool(self._found), withheld=self._withheld)
        held = Holding.FOUND if core else holding(search, self._found, gaps, made)
        failed = next((each.constraint for each in covered if each.failed), None)
        corrections = tuple(
            each for source in self._stating[:1] for each in lookup.corrections(self._question.query, source)
        )
        return Answer(
            question=replace(self._question, notes=(*self._question.notes, *self._readings())),
            strategy=self._strategy,
            tier=tier,
            summary=self._summary(sentences, shortfall, covered, held),
            confidence=confidence,
            holding=held,
            constraints=covered,
            hits=tuple(map(self._hit, self._hits)),
            core=tuple(each.key for each in core),
            sentences=sentences,
            corrections=corrections,
            limits=tuple(self._limits(sentences, strength, corrected=bool(corrections))),
            strength=strength,
            routes=Router(search, failed).routes(self._found[:10], gaps),
            rounds=tuple(search.rounds),
            receipts=made,
            signals=signals,
        )

    def _looked_up(self, ranked: Sequence[Candidate]) -> list[Statement]:
        labeller, topics = self._search.labeller, self._subject.own_topics
        usable_papers = [each for each in ranked if each.may_count]
        if self._question.about and not topics:
            return self._quoter.findings(usable_papers)
        fitting = [
            each
            for each in usable_papers[:20]
            if labeller.is_on_topic(each) or labeller.is_near_enough_to_state(each) or self._question.about
        ]
        return lookup.stating(self._subject, fitting, self._quoter, self._search.calibration.stating)

    def _is_a_hit(self, candidate: Candidate) -> bool:
        main = self._subject.main_topic
        if main is None:
            return not candidate.unmet
        if self._strategy is Strategy.FAST:
            return candidate.signals["overlap"] > 0 or candidate.relevance >= _WORTH_LISTING or bool(candidate.passages)
        if (candidate.key in main.papers or candidate.passages) and main in self._quoter.mentioned(candidate):
            return True
        if candidate.relevance < _WORTH_LISTING or self._core:
            return candidate.relevance >= _WORTH_LISTING
        if self._echoes_the_question(candidate):
            return True
        # The best of a bad lot: it must have something to show for itself.
        if main.papers and len(main.terms) > 1 and main.is_fixed_phrase and not main.titled:
            return False
        is_near = self._search.gauge.nearness(candidate, main) >= _NEAR_ENOUGH_TO_LIST
        return is_near or any(topic.share(candidate.stems) >= 0.5 for topic in self._subject.own_topics)

    def _echoes_the_question(self, candidate: Candidate) -> bool:
        """Its title has half the words asked for. The rarest may be mere synonyms, so here all count alike."""
        terms = self._subject.subject_terms
        return sum(bool(term.count(candidate.title_stems)) for term in terms) >= max(2, len(terms) / 2)

    def _shortfall(self, strength: Strength, is_confident: bool) -> str | None:
        if not self._core:
            return ""
        if self._strategy is Strategy.FAST or not self._subject.topics:
            return None
        if self._question.kind is QuestionKind.LOOKUP:
            return None if self._stating else "No sentence that was found states it."
        calibration = self._search.calibration
        return weighing.shortfall(self._question, self._core, strength, calibration, is_confident=is_confident)

    def _sentences(self) -> tuple[Sentence, ...]:
        if self._stating:
            return tuple(
                each.sentence()
                for each in self._stating[: _PAPERS_QUOTED if self._question.about and not self._subject.topics else 1]
            )
        found = [each.sentence() for each in self._quoter.findings(self._core[:_PAPERS_WEIGHED])]
        chosen = found[:_PAPERS_QUOTED]
        dissent = [each for each in found[_PAPERS_QUOTED:] if each.note not in {other.note for other in chosen}]
        return (*chosen, *dissent[:1])

    def _hit(self, candidate: Candidate) -> Hit:
        labeller, paper = self._search.labeller, candidate.paper
        stating = [each for each in self._stating[:1] if each.candidate is candidate]
        best = (stating or self._quoter.statements(candidate))[:1] if candidate.has_text else []
        passage = best[0].quote() if best else None
        is_core = candidate in self._core
        reason = labeller.reason(candidate, self._quoter.mentioned(candidate), passage.page if passage else None)
        if candidate is self._paraphrased:
            reason = "Its title seems to be the question in other words. Check that it means the same."
        missing: list[Constraint] = (
            [] if is_core else [*(each.constraint for each in labeller.lacking(candidate)), *candidate.unmet]
        )
        return Hit(
            key=paper.key,
            work=paper.work,
            verdict=paper.verdict,
            label=Label.CORE if is_core else Label.NOT_CORE,
            reason="It states what is asked." if stating else reason,
            relevance=candidate.relevance,
            passage=passage,
            missing=tuple(map(str, missing)),
            file=paper.file,
            signals=candidate.signals,
        )

    def _summary(
        self, sentences: Sequence[Sentence], shortfall: str | None, covered: Sequence[Coverage], held: Holding
    ) -> str:
        if sentences:
            return f"Quoted from {len(sentences)} of {plural(len(self._core), 'core paper')}."
        if not self._search.profile.size:
            return "The library is empty. Add PDFs or a bibliography with `verilit add`."
        failed = next((each for each in covered if each.failed), None)
        if shortfall:
            return f"{shortfall} So nothing is summarised."
        opening = (
            "No paper was found that is about all of this."
            if self._found
            else "Nothing on this was found in the library."
        )
        parts = [opening]
        if failed and not failed.core_hits and self._found:
            only = (
                f"is only mentioned, in {plural(failed.mentions, 'paper')}" if failed.mentions else "has no direct hit"
            )
            parts.append(f"“{failed.constraint}” {only}.")
        elif failed and self._found:
            parts.append(f"What most of the nearest papers lack is “{failed.constraint}”.")
        if held is Holding.NOT_SEARCHABLE:
            parts.append("A title or a file name fits, but its text could not be searched.")
        return " ".join([*parts, "That says nothing of what has been published."])

    def _readings(self) -> Iterator[str]:
        """No word is searched in another form without saying so."""
        yield from (f"“{short}” was read as “{long}”." for short, long in self._subject.expansions.items())
        for term in self._subject.terms:
            if others := [form for form in term.synonyms if form in term.forms]:
                yield f"“{'” and “'.join(others)}” counted as “{term.word}”."

    def _limits(self, sentences: Sequence[Sentence], strength: Strength, *, corrected: bool) -> Iterator[str]:
        if self._strategy is Strategy.FAST:
            yield "The fast strategy applies no evidence threshold: this may rest on too little."
        quoted = {quote.key for sentence in sentences for quote in sentence.evidence}
        papers = [each.paper for each in self._core if each.key in quoted]
        lacking = lookup.unconfirmed(self._question.query, [each.text for each in sentences])
        if lacking and not corrected and self._question.kind is QuestionKind.LOOKUP:
            yield f"The question's figure {', '.join(lacking)} was not confirmed by any sentence found."
        if sentences and strength.density < 1:
            yield f"The evidence is thin: {plural(strength.passages, 'passage')} in {plural(len(self._core), 'paper')}."
        null = [each.evidence[0].key for each in sentences if each.note == NULL_FINDING]
        if 0 < len(null) < len(sentences):
            yield f"The papers may disagree: see {', '.join(null)} for {NULL_FINDING}."
        if abstracts := sum(paper.text != "full_text" for paper in papers):
            yield f"Only the abstract was read of {abstracts} of the {plural(len(papers), 'quoted paper')}."
        if doubtful := [paper.key for paper in papers if paper.verdict is not Verdict.VERIFIED]:
            yield f"Not verified against a record: {', '.join(doubtful)}."
        if self._search.was_cut_short:
            yield "The last round still found new core papers, so there may be more. Ask about a subtopic to see them."
