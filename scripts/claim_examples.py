"""Reads the labelled claims that `fit_claims.py` fits on.

SciFact: Wadden et al. 2020, CC BY 4.0. Citation-Integrity: Sarol et al. 2024, MIT.
"""

import gzip
import json
import re
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from verilit.claims.clauses import clause_of, whole_clause
from verilit.claims.source import Source
from verilit.readers.any_draft import read_draft

_MARK = re.compile(r"\s*[\[(]?<\|(\w+)\|>[\])]?")
_MARKUP = re.compile(r"[\[\]@*_`$<>#\\]")


@dataclass(frozen=True)
class Example:
    claim: str
    source: Source
    label: str  # in the data set's own words
    paper: str  # folds never split a paper


def scifact(folder: Path) -> Iterator[Example]:
    corpus = {paper["doc_id"]: paper for paper in _rows(folder / "corpus.jsonl.gz")}
    for row in _rows(folder / "fit.jsonl"):
        for number in dict.fromkeys(row["cited_doc_ids"]):
            source = Source(corpus[number]["title"], " ".join(corpus[number]["abstract"]))
            label = row["evidence"].get(str(number), [{"label": "NEITHER"}])[0]["label"]
            yield Example(whole_clause(row["claim"]).statement, source, label, f"scifact {number}")


def citation_integrity(folder: Path) -> Iterator[Example]:
    """The citing sentences go through the Markdown reader, so that their clauses are cut as in a draft."""
    rows = _rows(folder / "fit.jsonl.gz")
    with tempfile.TemporaryDirectory() as scratch:
        draft, bibliography = Path(scratch, "draft.md"), Path(scratch, "works.json")
        draft.write_text("\n\n".join(_cited(row["claim"], f"w{at}") for at, row in enumerate(rows)), encoding="utf-8")
        keys = ["beside", *(f"w{at}" for at in range(len(rows)))]
        bibliography.write_text(json.dumps([{"id": key, "type": "article", "title": key} for key in keys]))
        citations = read_draft(draft, [bibliography]).citations
    for key, citation in {each.key: each for each in citations if each.key != "beside"}.items():
        row = rows[int(key[1:])]
        clause = clause_of(citation, [each for each in citations if each.sentence == citation.sentence])
        label = "CONTRADICT" if row["fine_label"] == "CONTRADICT" else row["label"]
        source = Source(None, " ".join(row["retrieved_sentences"]))
        yield Example(clause.statement, source, label, f"citations {row['ref_article']}")


def _cited(sentence: str, key: str) -> str:
    pieces = _MARK.split(" ".join(sentence.split()))
    marks = [" [@beside]" if mark == "other_cit" else f" [@{key}]" for mark in pieces[1::2]]
    return "".join(_MARKUP.sub(" ", text) + mark for text, mark in zip(pieces[::2], [*marks, ""], strict=True)).strip()


def _rows(path: Path) -> list[Any]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]
