"""Gives the library's papers their verdicts, and gives them anew when the sources have changed.

A paper's `checked_with` names the snapshots that were asked, followed by the month in which the services answered.
"""

import sqlite3
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date
from functools import partial
from hashlib import blake2b

from verilit.core.draft import Reference
from verilit.core.progress import OnProgress, Progress
from verilit.core.receipt import Outcome as Answer
from verilit.core.snapshot import Snapshot
from verilit.core.verdicts import CheckedReference, Verdict
from verilit.core.work import Work
from verilit.library.description import refile
from verilit.library.outcome import Outcome
from verilit.sources.selection import Sources
from verilit.store.catalogue import transaction
from verilit.store.library.identity import is_same_work
from verilit.store.library.writer import PaperTable, StoredPaper
from verilit.verify.verifier import verify

_BATCH_OFFLINE, _BATCH_ONLINE = 250, 20
_ONLY_ITS_OWN_WORD = "Its details were read from its PDF, and no source has confirmed them."


def sources_mark(snapshots: Iterable[Snapshot], chosen: Sequence[str]) -> str:
    return blake2b(repr((sorted(map(repr, snapshots)), chosen)).encode(errors="replace"), digest_size=8).hexdigest()


def unchecked_with(catalogue: sqlite3.Connection, mark: str, *, online: bool = False) -> list[int]:
    return PaperTable(catalogue).not_checked_with(_answered(mark) if online else mark)


def unanswered(catalogue: sqlite3.Connection, mark: str) -> list[int]:
    """The papers on which the services have not answered in any month."""
    return PaperTable(catalogue).not_checked_with(f"{mark} ")


def check_papers(
    catalogue: sqlite3.Connection,
    ids: Sequence[int],
    sources: Sources,
    mark: str,
    outcome: Outcome,
    on_progress: OnProgress,
    *,
    online: bool,
) -> None:
    table, size = PaperTable(catalogue), _BATCH_ONLINE if online else _BATCH_OFFLINE
    for start in range(0, len(ids), size):
        progress = Progress("Checking papers online" if online else "Checking papers", start, len(ids))
        on_progress(progress)
        papers = [paper for paper in map(table.get, ids[start : start + size]) if paper]
        papers = [paper for paper in papers if not online or _may_be_sent(paper)]
        results = verify(list(map(_as_reference, papers)), sources, partial(_repeat, on_progress, progress))
        with transaction(catalogue):
            for paper, result in zip(papers, results, strict=True):
                if table.get(paper.id) == paper:  # or another process has changed it meanwhile
                    went_unanswered = any(receipt.outcome is Answer.UNAVAILABLE for receipt in result.receipts)
                    checked_with = _answered(mark) if online and not went_unanswered else mark
                    outcome.verdicts[paper.id] = _store(table, paper, result, checked_with)


def _repeat(on_progress: OnProgress, overall: Progress, _: Progress) -> None:
    """Each lookup is a chance to cancel."""
    on_progress(overall)


def _answered(mark: str) -> str:
    return f"{mark} {date.today():%Y-%m}"


def _may_be_sent(paper: StoredPaper) -> bool:
    """A PDF without an identifier may be somebody's unpublished manuscript, so not even its title leaves."""
    return bool(paper.entry or (paper.document and (paper.document.work.doi or paper.document.work.arxiv_id)))


def _as_reference(paper: StoredPaper) -> Reference:
    if paper.entry or paper.document is None:
        return Reference(paper.key, paper.entry or Work())
    read = paper.document.work
    work = Work(read.title, read.authors, read.year, doi=read.doi, arxiv_id=read.arxiv_id)
    return Reference(paper.key, work, file=paper.document.file)  # a file never confirms what it says itself


def _store(table: PaperTable, paper: StoredPaper, result: CheckedReference, checked_with: str) -> Verdict:
    if paper.entry is None:
        result = _without_accusing(paper, result)
    verdict, reason = result.verdict, result.reason
    former, former_reason = table.verdict(paper.id)
    if former is Verdict.RETRACTED and verdict is not former and not result.retraction_checked:
        verdict, reason = former, former_reason  # nothing that knows of retractions has said otherwise
    is_confirmed = result.verdict in (Verdict.VERIFIED, Verdict.RETRACTED) and result.match != result.published_version
    record = result.match.work if result.match and is_confirmed else None
    if record != paper.record:
        paper.record = record
        refile(table, paper)
    table.set_verdict(paper.id, verdict, reason, checked_with)
    return verdict


def _without_accusing(paper: StoredPaper, result: CheckedReference) -> CheckedReference:
    """What was read from a PDF is a guess. Where a record differs, the record is taken and nobody is at fault."""
    document, match = paper.document, result.match
    is_recorded = document and match and is_same_work(match.work, document.work, document.first_page)
    if result.verdict is Verdict.RETRACTED:
        return result if is_recorded else replace(result, match=None)
    if match and is_recorded:
        return replace(result, verdict=Verdict.VERIFIED, reason=f"Its PDF matches the record in {match.source}.")
    return replace(result, verdict=Verdict.UNCHECKED, reason=_ONLY_ITS_OWN_WORD, match=None)
