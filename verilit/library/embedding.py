"""Gives vectors to the papers and passages that lack them, a batch at a time, so that it can stop anywhere."""

import sqlite3
from collections.abc import Iterator
from typing import TYPE_CHECKING

from verilit.core.progress import OnProgress, Progress
from verilit.store.catalogue import transaction
from verilit.store.library.vectors import PARTS, Part, count_without_vectors, pack, vector_state
from verilit.store.work_codec import decode_work

if TYPE_CHECKING:
    from verilit.inference.runners import Embedder

_BATCH = 64
_SOURCE_COLUMN = {"paper": "work", "passage": "text"}


def needs_embedding(catalogue: sqlite3.Connection, embedder: str) -> bool:
    return vector_state(catalogue).embedder != embedder or any(count_without_vectors(catalogue, p) for p in PARTS)


def embed(catalogue: sqlite3.Connection, embedder: "Embedder", on_progress: OnProgress) -> None:
    """Titles and abstracts come first. Another model's vectors are dropped."""
    with transaction(catalogue):
        if vector_state(catalogue).embedder != embedder.name:
            for part in PARTS:
                catalogue.execute(f"DELETE FROM {part}_vectors")
            catalogue.execute("UPDATE vector_state SET embedder = ?", (embedder.name,))
    for part in PARTS:
        done, total = 0, count_without_vectors(catalogue, part)
        # Another process may have changed the paper, or the model, while this one was embedding.
        insert = f"""INSERT OR IGNORE INTO {part}_vectors SELECT id, lower(hex(randomblob(8))), ?
            FROM {part}s, vector_state WHERE id = ? AND {_SOURCE_COLUMN[part]} = ? AND embedder = ?"""
        for batch in _lacking(catalogue, part):
            on_progress(Progress(f"Embedding {part}s", done, max(total, done + len(batch))))
            vectors = embedder.embed_documents(_text(source) for _, source in batch)
            with transaction(catalogue):
                rows = ((pack(vector), *row, embedder.name) for vector, row in zip(vectors, batch, strict=True))
                catalogue.executemany(insert, rows)
            done += len(batch)


def _lacking(catalogue: sqlite3.Connection, part: Part) -> Iterator[list[tuple[int, bytes | str]]]:
    query = f"""SELECT id, {_SOURCE_COLUMN[part]} FROM {part}s
        WHERE id > ? AND id NOT IN (SELECT owner FROM {part}_vectors) ORDER BY id LIMIT {_BATCH}"""
    last = 0
    while batch := catalogue.execute(query, (last,)).fetchall():
        yield batch
        last = batch[-1][0]


def _text(source: bytes | str) -> str:
    if isinstance(source, str):
        return source
    work = decode_work(source)
    parts = filter(None, (work.title, ", ".join(work.keywords[:12]), work.abstract))
    return " ".join(part if part[-1] in ".?!。" else f"{part}." for part in parts)
