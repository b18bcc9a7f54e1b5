"""Streams records into a new snapshot index."""

import sqlite3
from collections import Counter, defaultdict
from pathlib import Path

from verilit.core.identifiers import doi_prefix
from verilit.core.text import plural
from verilit.core.venues import venue_keys
from verilit.core.work import Kind, Work
from verilit.store.snapshots.keys import exact_keys, loose_keys
from verilit.store.work_codec import encode_work

INDEX_FORMAT = 1

_BATCH = 5000
_SCHEMA = f"""
    PRAGMA journal_mode = OFF;
    PRAGMA synchronous = OFF;
    PRAGMA cache_size = -65536;
    PRAGMA user_version = {INDEX_FORMAT};
    CREATE TABLE records (id INTEGER PRIMARY KEY, title TEXT, venue INTEGER, year INTEGER, rest BLOB NOT NULL);
    CREATE TABLE keys (key INTEGER, record INTEGER, PRIMARY KEY (key, record)) WITHOUT ROWID;
    CREATE TABLE venues (id INTEGER PRIMARY KEY, name TEXT NOT NULL, doi_prefixes TEXT NOT NULL);
    CREATE TABLE venue_keys (key TEXT, venue INTEGER, PRIMARY KEY (key, venue)) WITHOUT ROWID;
    CREATE TABLE venue_years (venue INTEGER, year INTEGER, records INTEGER, PRIMARY KEY (venue, year)) WITHOUT ROWID;
    CREATE TABLE scratch.keys (key INTEGER, record INTEGER);
    PRAGMA scratch.journal_mode = OFF;
    PRAGMA scratch.synchronous = OFF;
    BEGIN;
"""


class IndexWriter:
    """The file is of no use until `finish` returns, so it is written without a journal."""

    def __init__(self, path: Path) -> None:
        self.records = 0
        self.last_notice = ""
        self._scratch = path.with_suffix(".keys")
        self._connection = sqlite3.connect(path, isolation_level=None)
        self._connection.execute("ATTACH ? AS scratch", (str(self._scratch),))
        self._connection.executescript(_SCHEMA)
        self._rows: list[tuple[int, str | None, int, int | None, bytes]] = []
        self._keys: list[tuple[int, int]] = []
        self._venues: dict[str, int] = {}
        self._prefixes: defaultdict[int, set[str]] = defaultdict(set)
        self._counts: Counter[tuple[int, int]] = Counter()

    def add(self, work: Work) -> None:
        """Takes the work over: it is changed in the process."""
        self.records = number = self.records + 1
        self._keys += [(key, number) for key in {*exact_keys(work), *loose_keys(work)}]
        title, year = work.title, work.year
        venue = self._venues.setdefault(work.venue, len(self._venues) + 1) if work.venue else 0
        self._counts[venue, year or 0] += 1
        if work.doi and work.kind is not Kind.PREPRINT:
            self._prefixes[venue].add(doi_prefix(work.doi))
        if work.notices:
            self.last_notice = max(self.last_notice, *(notice.date or "" for notice in work.notices))
        work.title = work.venue = work.year = None
        if work.doi:
            work.url = None
        if work.authors:
            work.editors = ()
        self._rows.append((number, title, venue, year, encode_work(work)))
        if len(self._rows) >= _BATCH:
            self._flush()

    @property
    def years(self) -> list[int]:
        return sorted({year for _, year in self._counts if year})

    def scope(self) -> str:
        """What the snapshot holds, in plain words."""
        years = self.years
        span = f" of {years[0]}" + (f"–{years[-1]}" if years[1:] else "") if years else ""
        venues = f" from {' and '.join(self._venues)}" if 0 < len(self._venues) <= 2 else ""
        return f"{plural(self.records, 'record')}{span}{venues}"

    def finish(self) -> None:
        self._flush()
        run = self._connection.executemany
        venues = self._venues.items()
        run("INSERT INTO venues VALUES (?, ?, ?)", ((n, name, " ".join(self._prefixes[n])) for name, n in venues))
        run("INSERT INTO venue_keys VALUES (?, ?)", ((key, n) for name, n in venues for key in venue_keys(name)))
        run("INSERT INTO venue_years VALUES (?, ?, ?)", ((*place, count) for place, count in self._counts.items()))
        # Sorted, the keys fill each page once; in file order every insert would touch a random page.
        self._connection.execute("INSERT INTO main.keys SELECT key, record FROM scratch.keys ORDER BY key, record")
        self._connection.execute("CREATE INDEX records_by_venue ON records (venue, year)")
        self._connection.execute("COMMIT")

    def close(self) -> None:
        self._connection.close()
        self._scratch.unlink(missing_ok=True)

    def _flush(self) -> None:
        self._connection.executemany("INSERT INTO records VALUES (?, ?, ?, ?, ?)", self._rows)
        self._connection.executemany("INSERT INTO scratch.keys VALUES (?, ?)", self._keys)
        self._rows.clear()
        self._keys.clear()
