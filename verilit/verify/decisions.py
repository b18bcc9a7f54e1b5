"""Which of the user's decisions still hold."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import replace

from verilit.core.decisions import Decision
from verilit.core.draft import Problem, Reference
from verilit.core.text import squash
from verilit.core.verdicts import CheckedReference, Verdict


def fingerprint(reference: Reference) -> str:
    """Of what the entry asserts, so that reformatting it or renumbering a list lapses nothing.

    Users keep these in their files: whatever changes it lapses all their decisions.
    """
    work = reference.work
    fields = (
        *(work.title, " ".join(map(str, work.authors or work.editors)), work.year, work.venue, work.volume),
        *(work.pages, work.doi, work.arxiv_id, work.pmid, work.isbn, work.url),
    )
    asserted = "|".join(squash(str(value or "")) for value in fields)
    if reference.damaged or not asserted.strip("|"):
        asserted = squash(reference.raw) or reference.key
    return hashlib.sha256(asserted.encode(errors="replace")).hexdigest()[:16]


def with_decision(result: CheckedReference, decisions: Sequence[Decision]) -> CheckedReference:
    """A finding that the user has not seen, such as a later retraction, is not covered by what they decided."""
    entry = fingerprint(result.reference) if decisions else None
    for decision in decisions:
        if decision.entry == entry and (decision.verdict == result.verdict or not result.verdict.is_finding):
            return replace(result, decision=decision)
    return result


def lapses(results: Sequence[CheckedReference], decisions: Sequence[Decision]) -> Iterator[Problem]:
    in_force = {result.decision for result in results}
    lapsed = {decision.key: decision for decision in decisions if decision not in in_force}
    for result in results:
        reference = result.reference
        if (decision := lapsed.get(reference.key)) and not result.decision and result.verdict is not Verdict.VERIFIED:
            changed = "its verdict" if decision.entry == fingerprint(reference) else "the entry"
            message = f"Your check of `{reference.key}` on {decision.made} has lapsed, since {changed} has changed."
            yield Problem(reference.file, reference.line, f"{message} Look at it again.", "note")
