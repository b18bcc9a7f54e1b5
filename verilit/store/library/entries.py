"""Which entry of which bibliography names which paper. Callers hold a transaction."""

import sqlite3
from typing import NamedTuple


class Listing(NamedTuple):
    paper: int | None  # None once the user has removed it
    key: str
    digest: str


class EntryTable:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def get(self, origin: str, name: str) -> Listing | None:
        query = "SELECT paper, key, digest FROM entries WHERE origin = ? AND name = ?"
        row = self._connection.execute(query, (origin, name)).fetchone()
        return Listing(*row) if row else None

    def put(self, origin: str, name: str, listing: Listing) -> None:
        row = origin, name, listing.key, listing.paper, listing.digest
        self._connection.execute("INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?, ?)", row)

    def drop(self, origin: str, name: str) -> None:
        self._connection.execute("DELETE FROM entries WHERE origin = ? AND name = ?", (origin, name))

    def key_of_any(self, paper: int) -> str | None:
        row = self._connection.execute("SELECT key FROM entries WHERE paper = ?", (paper,)).fetchone()
        return row[0] if row else None

    def has_removed(self, origin: str) -> bool:
        query = "SELECT 1 FROM entries WHERE paper IS NULL AND origin = ?"
        return self._connection.execute(query, (origin,)).fetchone() is not None
