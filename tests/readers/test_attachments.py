import pytest
from hypothesis import given
from hypothesis import strategies as st

from verilit.core.errors import UnreadableFile
from verilit.readers.attachments import jabref_folders, linked_pdfs, locate
from verilit.readers.zotero import read_zotero


@pytest.mark.parametrize(
    ("field", "paths"),
    [
        ("a.pdf", ["a.pdf"]),
        ("Full Text PDF:/home/a/b c.pdf:application/pdf;Snapshot:/home/a/b.html:text/html", ["/home/a/b c.pdf"]),
        ("Quill - 2019.pdf:files/12/Quill - 2019.pdf:application/pdf", ["files/12/Quill - 2019.pdf"]),
        (r"Text\: all:C\:\\Users\\a\\x\;y\$.pdf:application/pdf", ["C:/Users/a/x;y$.pdf"]),
        (r"C\:\\Users\\a\\one.pdf;C\:\\Users\\a\\two.PDF", ["C:/Users/a/one.pdf", "C:/Users/a/two.PDF"]),
        (r"C:\Users\a\_notes\one.pdf", ["C:/Users/a/_notes/one.pdf"]),
        (":C:/Users/a/one.pdf:PDF", ["C:/Users/a/one.pdf"]),
        (":papers/a.pdf:PDF", ["papers/a.pdf"]),
        (r":a.pdf:PDF:https\://example.org/b.pdf", ["a.pdf"]),
        (":a.pdf:", ["a.pdf"]),
        ("a.pdf:PDF", ["a.pdf"]),
        (":/home/a/Tides: a study.pdf:PDF", ["/home/a/Tides: a study.pdf"]),
        (r":C$\backslash$:/Users/me/a{\_}b.pdf:pdf", ["C:/Users/me/a_b.pdf"]),
        (r":Users/me/M{\"{u}}ller\_2000.pdf:pdf", ["Users/me/Müller_2000.pdf"]),
        ("file:///home/a/b%20c.pdf", ["/home/a/b c.pdf"]),
        ("file:///C:/Users/a.pdf", ["C:/Users/a.pdf"]),
        ("internal-pdf://0123/a.pdf", ["0123/a.pdf"]),
        ("https://example.org/a.pdf", []),
        (r":http\://example.org/a.pdf:PDF", []),
        ("::", []),
    ],
)
def test_each_managers_spelling_is_read(field, paths):
    assert linked_pdfs(field) == paths


@given(st.lists(st.sampled_from([*":;\\{}$/~ \0é", ".pdf", "C:", "file:", "http://", "\\backslash", "a" * 300])))
def test_any_field_gives_paths_that_can_be_looked_for(tmp_path, pieces):
    assert all(locate(link, [tmp_path]) is None for link in linked_pdfs("".join(pieces)))


def test_links_are_found_after_a_move_to_another_machine(tmp_path):
    (file := tmp_path / "storage" / "AB12" / "Mu\u0308ller.pdf").parent.mkdir(parents=True)
    file.touch()
    for link in ("storage/AB12/Müller.pdf", "C:/Users/a/Zotero/storage/AB12/Müller.pdf"):
        assert locate(link, [tmp_path]).samefile(file)
    assert locate(file.as_posix().lstrip("/"), [tmp_path / "elsewhere"]).samefile(file)
    assert locate("storage/CD34/Müller.pdf", [tmp_path]) is None


def test_jabref_names_its_folders():
    text = "@Comment{jabref-meta: fileDirectory:pdfs;}\n@Comment{jabref-meta: fileDirectory-me-pc:D\\:\\\\papers;}"
    assert jabref_folders(text) == ["pdfs", "D:/papers"]


@pytest.mark.parametrize("content", [b"", b"SQLite format 3\0" + b"x" * 5000])
def test_a_damaged_zotero_database_is_named_as_such(tmp_path, content):
    (tmp_path / "zotero.sqlite").write_bytes(content)
    with pytest.raises(UnreadableFile, match="Zotero's database"):
        read_zotero(tmp_path / "zotero.sqlite")
