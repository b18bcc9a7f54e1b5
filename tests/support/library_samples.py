"""Invented papers for the library's tests, as entries, PDFs and a Zotero data folder."""

import random
import sqlite3
from contextlib import closing

from pdf_maker import FILLER, TITLE, make_pdf

JOURNAL = "Journal of Invented Harbour Studies"
DOI = "10.9001/tidal.clocks"
IMPRINT = f"{JOURNAL} 12 (2019) 101-119. doi:{DOI}"
OTHER_TITLE = "Moss on the Roofs of Mountain Chapels"

_WORDS = [
    "anchor",
    "basalt",
    "cedar",
    "delta",
    "ember",
    "fjord",
    "garnet",
    "heron",
    "iris",
    "juniper",
    "kelp",
    "lichen",
    "marl",
    "nettle",
    "otter",
    "peat",
]


def entry(key="quill2019", title=TITLE, author="Ada Quill and Ben Okafor", **fields):
    """As BibTeX. A field that is None is left out."""
    fields = {"title": title, "author": author, "journal": JOURNAL, "year": 2019} | fields
    return f"@article{{{key},\n" + "".join(f"  {n} = {{{v}}},\n" for n, v in fields.items() if v is not None) + "}\n"


def write_bib(path, *entries):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(entries), encoding="utf-8")
    return path


def many_entries(count, start=0):
    """Entry N has the key `eN`, and the word `markerN` in its abstract."""
    for number in range(start, start + count):
        words = random.Random(number).sample(_WORDS, 6)
        abstract = f"An invented study of {' and '.join(words[3:])}, with marker{number}."
        yield entry(f"e{number}", f"On {' '.join(words[:3])} {number}", f"Ann Writer{number}", abstract=abstract)


def other_pdf(path, title=OTHER_TITLE, text="Moss covers the slates of every chapel that faces north.", **changes):
    path.parent.mkdir(parents=True, exist_ok=True)
    abstract = (
        "This paper is invented. We surveyed the roofs of forty chapels in the mountains, and found moss on most."
    )
    parts = {"authors": ("Cleo Varga",), "abstract": abstract, "sections": [("1 Introduction", [f"{text} {FILLER}"])]}
    return make_pdf(path, title=title, **parts | changes)


def published_pdf(path, **changes):
    """The paper of `entry()`, with its reference list on the second page."""
    path.parent.mkdir(parents=True, exist_ok=True)
    sections = [
        ("1 Introduction", [f"Harbour clocks drift in winter [1]. {FILLER}", "\f", f"Salt is to blame. {FILLER}"])
    ]
    return make_pdf(path, **{"imprint": IMPRINT, "sections": sections} | changes)


_ZOTERO_SCHEMA = """
CREATE TABLE libraries (libraryID INTEGER PRIMARY KEY, type TEXT);
CREATE TABLE itemTypes (itemTypeID INTEGER PRIMARY KEY, typeName TEXT UNIQUE);
CREATE TABLE items (itemID INTEGER PRIMARY KEY, itemTypeID INT, libraryID INT, key TEXT);
CREATE TABLE fields (fieldID INTEGER PRIMARY KEY, fieldName TEXT UNIQUE);
CREATE TABLE itemDataValues (valueID INTEGER PRIMARY KEY, value UNIQUE);
CREATE TABLE itemData (itemID INT, fieldID INT, valueID);
CREATE TABLE creators (creatorID INTEGER PRIMARY KEY, firstName TEXT, lastName TEXT, fieldMode INT);
CREATE TABLE creatorTypes (creatorTypeID INTEGER PRIMARY KEY, creatorType TEXT UNIQUE);
CREATE TABLE itemCreators (itemID INT, creatorID INT, creatorTypeID INT, orderIndex INT);
CREATE TABLE tags (tagID INTEGER PRIMARY KEY, name TEXT UNIQUE);
CREATE TABLE itemTags (itemID INT, tagID INT, type INT);
CREATE TABLE itemAttachments (itemID INTEGER PRIMARY KEY, parentItemID INT, linkMode INT, contentType TEXT, path TEXT);
CREATE TABLE deletedItems (itemID INTEGER PRIMARY KEY);
INSERT INTO libraries VALUES (1, 'user'), (2, 'feed');
"""


class Zotero(closing):
    """Like a running Zotero, it keeps its database locked and its latest changes in the write-ahead log."""

    def __init__(self, folder):
        folder.mkdir(parents=True)
        self.folder = folder
        self.database = sqlite3.connect(folder / "zotero.sqlite", isolation_level=None)
        self.database.executescript(f"PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; {_ZOTERO_SCHEMA}")
        super().__init__(self.database)

    def __enter__(self):
        return self

    def item(self, kind, authors=(), tags=(), *, library=1, deleted=False, **fields):
        run = self.database.execute
        id_ = run("INSERT INTO items VALUES (NULL, ?, ?, '')", (self._id("itemTypes", kind), library)).lastrowid
        run("UPDATE items SET key = ? WHERE itemID = ?", (f"KEY{id_}", id_))
        for name, value in fields.items():
            ids = self._id("fields", name), self._id("itemDataValues", value)
            run("INSERT INTO itemData VALUES (?, ?, ?)", (id_, *ids))
        for place, name in reversed(list(enumerate(authors))):
            creator = run("INSERT INTO creators VALUES (NULL, ?, ?, 0)", name.split()).lastrowid
            run(
                "INSERT INTO itemCreators VALUES (?, ?, ?, ?)",
                (id_, creator, self._id("creatorTypes", "author"), place),
            )
        for tag in tags:
            run("INSERT INTO itemTags VALUES (?, ?, 0)", (id_, self._id("tags", tag)))
        if deleted:
            run("INSERT INTO deletedItems VALUES (?)", (id_,))
        return id_

    def attachment(self, parent, name):
        """Where to put the file."""
        id_ = self.item("attachment")
        row = id_, parent, f"storage:{name}"
        self.database.execute("INSERT INTO itemAttachments VALUES (?, ?, 0, 'application/pdf', ?)", row)
        return self.folder / "storage" / f"KEY{id_}" / name

    def _id(self, table, value):
        self.database.execute(f"INSERT OR IGNORE INTO {table} VALUES (NULL, ?)", (value,))
        return {name: id_ for id_, name in self.database.execute(f"SELECT * FROM {table}")}[value]
