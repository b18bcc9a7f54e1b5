import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from verilit.core.errors import VerilitError
from verilit.core.names import Person
from verilit.core.work import Kind, Notice, NoticeKind, Work
from verilit.store import catalogue
from verilit.store.catalogue import format_version, open_catalogue, transaction
from verilit.store.migrations import MIGRATIONS
from verilit.store.work_codec import decode_work, encode_work

KEEP = "INSERT INTO replies (source, request) VALUES ('crossref', 'works/10.9001/tidal')"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "new folder" / "catalogue.sqlite"


def state(path):
    with closing(sqlite3.connect(path)) as connection:
        schema = connection.execute("SELECT sql FROM sqlite_master ORDER BY name").fetchall()
        return format_version(connection), schema, connection.execute("SELECT count(*) FROM replies").fetchone()[0]


def write_with(migrations, path, monkeypatch):
    with monkeypatch.context() as patched:
        patched.setattr(catalogue, "MIGRATIONS", migrations)
        with closing(open_catalogue(path)) as connection:
            connection.execute(KEEP)


@pytest.mark.parametrize("version", range(1, len(MIGRATIONS)))
def test_every_older_format_migrates_to_what_a_new_home_has(path, tmp_path, monkeypatch, version):
    write_with(MIGRATIONS[:version], path, monkeypatch)
    write_with(MIGRATIONS, tmp_path / "new.sqlite", monkeypatch)
    open_catalogue(path).close()
    assert state(path) == state(tmp_path / "new.sqlite")


def test_an_interrupted_migration_leaves_the_old_format(path, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    write_with(MIGRATIONS[:1], path, monkeypatch)
    before = state(path)
    with pytest.raises(KeyboardInterrupt):
        write_with([*MIGRATIONS, interrupt], path, monkeypatch)
    assert state(path) == before


def test_several_runs_may_create_one_home_at_once(path):
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda _: open_catalogue(path).close(), range(6)))
    assert state(path)[0] == len(MIGRATIONS)


def test_a_newer_format_is_refused_untouched(path, monkeypatch):
    write_with([*MIGRATIONS, lambda _: None], path, monkeypatch)
    with pytest.raises(VerilitError, match="newer verilit"):
        open_catalogue(path)
    assert state(path)[0] == len(MIGRATIONS) + 1


def test_a_damaged_file_and_an_unusable_folder_are_explained(tmp_path):
    (tmp_path / "file").write_text("not a database " * 100)
    with pytest.raises(VerilitError, match="is damaged"):
        open_catalogue(tmp_path / "file")
    with pytest.raises(VerilitError, match="set VERILIT_HOME"):
        open_catalogue(tmp_path / "file" / "catalogue.sqlite")


def test_a_failed_transaction_writes_nothing(path):
    with closing(open_catalogue(path)) as connection, pytest.raises(sqlite3.IntegrityError), transaction(connection):
        connection.execute(KEEP)
        connection.execute(KEEP)
    assert state(path)[2] == 0


@pytest.mark.parametrize("abstract", [None, "Invented. " * 200])
def test_a_work_is_stored_whole(abstract):
    work = Work(
        "Night tides",
        (Person("Müller", "Zoë"), Person("Lugworm Study Group")),
        2019,
        kind=Kind.ARTICLE,
        more_authors=True,
        editors=(Person("Quill", "A."),),
        other_years=(2018,),
        abstract=abstract,
        notices=(Notice(NoticeKind.RETRACTION, "2021-02"),),
    )
    assert decode_work(encode_work(work)) == work
    assert decode_work(encode_work(Work())) == Work()
