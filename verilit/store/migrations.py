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


def _create_sessions_and_judgements(connection: sqlite3.Connection) -> None:
    connection.execute(
        "CREATE TABLE search_sessions (name TEXT PRIMARY KEY, updated TEXT NOT NULL, steps BLOB NOT NULL)"
    )
    connection.execute(
        "CREATE TABLE judged_claims (fingerprint TEXT PRIMARY KEY, used TEXT NOT NULL, result BLOB NOT NULL)"
    )


MIGRATIONS: list[Migration] = [_create_snapshots_and_replies, _create_sessions_and_judgements]
"""The format version is the number of steps applied."""
