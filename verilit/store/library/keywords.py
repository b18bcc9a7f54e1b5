"""How text is filed for keyword search, and how terms are put to FTS5.

Each Chinese character is filed as a word, so a Chinese term is a phrase and needs no dictionary.
"""

import sqlite3
from collections.abc import Iterable
from contextlib import closing
from itertools import groupby, pairwise

from verilit.core.text import fold, has_cjk, words

_LONGEST_PHRASE = 64


def query_terms(text: str) -> list[str]:
    """The words of free text, with Chinese cut into overlapping pairs of characters."""
    terms: list[str] = []
    for piece in text.split():
        for is_cjk, group in groupby(words(piece), has_cjk):
            run = list(group)
            terms += map("".join, pairwise(run)) if is_cjk and len(run) > 1 else run
    return terms


def phrase(term: str) -> str:
    """A word or phrase as an FTS5 string. Folding leaves only letters and digits, so nothing in it is syntax."""
    return f'"{" ".join(words(term)[:_LONGEST_PHRASE])}"'


def stems(terms: Iterable[str]) -> dict[str, str]:
    """Each word or phrase as the index files it: "Treated cells" is "treat cell"."""
    distinct = list(dict.fromkeys(terms))
    found: list[list[str]] = [[] for _ in distinct]
    with closing(sqlite3.connect(":memory:")) as scratch:
        scratch.execute("CREATE VIRTUAL TABLE terms USING fts5 (text, tokenize = 'porter ascii')")
        scratch.execute("CREATE VIRTUAL TABLE stems USING fts5vocab (terms, instance)")
        scratch.executemany("INSERT INTO terms (rowid, text) VALUES (?, ?)", enumerate(map(fold, distinct)))
        for place, stem in scratch.execute("SELECT doc, CAST(term AS BLOB) FROM stems ORDER BY doc, offset"):
            found[place].append(stem.decode(errors="ignore"))
    return dict(zip(distinct, map(" ".join, found), strict=True))
