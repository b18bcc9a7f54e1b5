"""The three strategies on a collection with graded judgements. Fails unless they differ as they are meant to.

python benchmarks/strategies.py FOLDER [--home HOME]

FOLDER has corpus.jsonl (_id, title, text), questions.jsonl (text, and grades from 0 to 8 by _id) and traps.txt
(topics that the collection lacks). HOME keeps the indexed library between runs. The models must be installed.
"""

import argparse
import json
import tempfile
import time
from pathlib import Path

from rich.console import Console

from verilit.core.audit import AuditQuestion, Expectation
from verilit.reports.audit_text import headline, strategies_table
from verilit.workspace import Workspace

CORE, MORE_THAN_MARGINAL = 6, 3  # grades
ENOUGH_CORE_PAPERS = 5
EMPTIED_QUESTIONS = 12


def rows(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def graded(question: dict, least: int) -> tuple[str, ...]:
    return tuple(f"p{id_}" for id_, grade in question["grades"].items() if grade >= least)


def questions_of(folder: Path) -> list[AuditQuestion]:
    """Evidence is lacking for the traps, and for the narrowest questions once all but marginal papers are hidden."""
    judged = rows(folder / "questions.jsonl")
    answerable = [
        AuditQuestion(each["text"], expected=graded(each, CORE), also_relevant=graded(each, MORE_THAN_MARGINAL))
        for each in judged
        if len(graded(each, CORE)) >= ENOUGH_CORE_PAPERS
    ]
    narrowest = sorted(judged, key=lambda each: len(graded(each, MORE_THAN_MARGINAL)))[:EMPTIED_QUESTIONS]
    lacking = [(each["text"], graded(each, MORE_THAN_MARGINAL)) for each in narrowest]
    lacking += [(trap, ()) for trap in (folder / "traps.txt").read_text(encoding="utf-8").splitlines()]
    return answerable + [AuditQuestion(text, expectation=Expectation.DECLINE, hidden=keys) for text, keys in lacking]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--home", type=Path)
    arguments = parser.parse_args()
    questions = questions_of(arguments.folder)
    with tempfile.TemporaryDirectory() as scratch:
        workspace = Workspace(arguments.home or Path(scratch, "home"), offline=True)
        if not workspace.library_counts().papers:
            corpus = rows(arguments.folder / "corpus.jsonl")
            entries = [{"id": f"p{each['_id']}", "title": each["title"], "abstract": each["text"]} for each in corpus]
            (listing := Path(scratch, "corpus.json")).write_text(json.dumps(entries), encoding="utf-8")
            workspace.add(listing)
        wall, cpu = time.perf_counter(), time.process_time()
        audit = workspace.audit(questions)
    answerable = len(audit.overall.answerable)
    print(f"{audit.library}; {answerable} answerable questions and {len(questions) - answerable} others")
    print(f"{time.perf_counter() - wall:.0f} s in all, {time.process_time() - cpu:.0f} s of CPU")
    Console().print(headline(audit.overall), strategies_table(audit.strategies))
    honest, careful, fast = audit.strategies
    claims = {
        "honest is more precise than fast": honest.precision > fast.precision,
        "honest finds more than careful": honest.recall_at_20 > careful.recall_at_20,
        "none invents a reference": not any(each.invented_references for each in audit.strategies),
    }
    for claim, holds in claims.items():
        print(f"{claim}: {'yes' if holds else 'NO'}")
    return 0 if all(claims.values()) else 1


if __name__ == "__main__":
    raise SystemExit(main())
