"""Checks every citation of a draft."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from verilit.claims.checker import Advise, ClaimChecker, Witness
from verilit.claims.cited import CitedText, cited_works
from verilit.claims.clauses import Clause, clause_of
from verilit.claims.smoothing import smoothed
from verilit.claims.source import Source
from verilit.core.claims import CheckedClaim, ClaimReview, ClaimVerdict, Reading
from verilit.core.draft import Citation
from verilit.core.progress import OnProgress, Progress


def check_draft(
    citations: Sequence[Citation],
    texts: Mapping[str, CitedText],
    checker: ClaimChecker,
    on_progress: OnProgress,
    on_claim: Callable[[int, CheckedClaim], None] | None = None,
    advise: Advise | None = None,
) -> ClaimReview:
    claims: dict[int, CheckedClaim] = {}
    for clause, places in _clauses(citations):
        on_progress(Progress("Checking claims", len(claims), len(citations)))
        sentence = citations[places[0]].sentence
        witnesses = {citations[at].key: _witness(citations[at].key, texts, checker) for at in places}
        results = _verdicts(sentence, clause, witnesses, checker)
        if advise:
            results = {key: advise(result, witnesses[key]) for key, result in results.items()}
        for place in places:
            claims[place] = replace(results[citations[place].key], citation=citations[place])
            if on_claim:
                on_claim(place, claims[place])
    ordered = [claims[place] for place in sorted(claims)]
    unsettled = (claim for claim in ordered if claim.asserts_finding and claim.verdict is not ClaimVerdict.SUPPORTED)
    open_claims = Counter(texts[claim.key].result.reference.key for claim in unsettled if claim.key in texts)
    return ClaimReview(ordered, cited_works(texts.values(), open_claims))


def count_findings(citations: Sequence[Citation], texts: Mapping[str, CitedText]) -> Counter[str]:
    """How many findings each work is cited for, by its reference's key."""
    keys = (citations[at].key for clause, places in _clauses(citations) if clause.asserts_finding for at in places)
    return Counter(texts[key].result.reference.key for key in keys if key in texts)


def _clauses(citations: Sequence[Citation]) -> Iterator[tuple[Clause, list[int]]]:
    """Each clause of the draft, with the places of the citations that answer for it."""
    by_sentence: dict[str, list[int]] = defaultdict(list)
    for place, citation in enumerate(citations):
        by_sentence[citation.sentence].append(place)
    for places in by_sentence.values():
        markers = {citations[place].span: citations[place] for place in places}
        found = {span: clause_of(citation, markers.values()) for span, citation in markers.items()}
        for clause in dict.fromkeys(found.values()):
            yield clause, [place for place in places if found[citations[place].span] == clause]


def _verdicts(
    sentence: str, clause: Clause, witnesses: dict[str, Witness], checker: ClaimChecker
) -> dict[str, CheckedClaim]:
    results = {key: checker.hear(sentence, clause, witness) for key, witness in witnesses.items()}
    if not clause.asserts_finding:
        return results
    others = checker.hear_others(sentence, clause, witnesses.values())
    return {
        key: smoothed(result, clause, [other for other in results.values() if other is not result] + others)
        for key, result in results.items()
    }


def _witness(key: str, texts: Mapping[str, CitedText], checker: ClaimChecker) -> Witness:
    text = texts.get(key)
    if text is None:
        return Witness(key, Source(None, None), gaps=("The bibliography has no entry with this key",))
    if text.paper and not text.abstract:
        held = checker.witness_of(text.paper)
        return replace(held, key=key, verdict=text.result.verdict)
    gaps = ("No record of it that was fetched has an abstract",) if text.read is Reading.NOTHING else ()
    held_as = text.paper.key if text.paper else None
    return Witness(key, text.outside_source(), text.result.verdict, held_as, text.origin, gaps)
