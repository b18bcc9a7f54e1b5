"""The catalogue's format, as the steps that build it. A released step is never edited: add another."""

import sqlite3
from collections.abc import Callable

Migration = Callable[[sqlite3.Connection], None]


def _create_snapshots_and_replies(connection: sqlite3.Connection) -> None:
    connection.execute(
        """CREATE TABLE snapshots (
            name TEXT PRIMARY KEY,
            file TEXT NOT NULL,
            format TEXT NOT NULL,
            records INTEGER NOT NULL,
            complete INTEGER NOT NULL,
            as_of TEXT NOT NULL,
            scope TEXT NOT NULL,
            skipped INTEGER NOT NULL,
            origin TEXT NOT NULL
        )"""
    )
    connection.execute(
        """CREATE TABLE replies (
            source TEXT, request TEXT, status INTEGER, body BLOB, fetched TEXT, PRIMARY KEY (source, request)
        )"""
    )


MIGRATIONS: list[Migration] = [_create_snapshots_and_replies]
"""The format version is the number of steps applied."""
