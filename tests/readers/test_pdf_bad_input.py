from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from pypdf import PdfWriter, Transformation
from reportlab.pdfgen.canvas import Canvas

from pdf_maker import TITLE, invented_references, make_pdf
from verilit.core.errors import UnreadableFile
from verilit.readers.pdf.draft import read_pdf_draft
from verilit.readers.pdf.file import MAX_BYTES, MAX_PAGES
from verilit.readers.pdf.paper import read_pdf_paper


@pytest.fixture
def sound(tmp_path):
    return make_pdf(tmp_path / "sound.pdf")


def assert_refused(path, cause, remedy):
    for read in (read_pdf_draft, read_pdf_paper):
        with pytest.raises(UnreadableFile, match=f"{cause}.*{remedy}") as caught:
            read(path)
        assert caught.value.file == str(path)


def assert_read(path):
    paper = read_pdf_paper(path)
    assert paper.work.title == TITLE
    assert [reference.raw for reference in paper.references] == invented_references(3, "")


@pytest.mark.parametrize(
    ("content", "cause", "remedy"),
    [
        (b"", "empty", "Download"),
        (b"\n<!DOCTYPE html><html><body>Sign in</body></html>", "web page", "Download the PDF itself"),
        (b"PK\x03\x04word/document.xml", "not a PDF", "export"),
        (b"%PDF-1.7\nnonsense\n%%EOF\n", "damaged", "Download"),
    ],
)
def test_what_is_no_pdf(tmp_path, content, cause, remedy):
    (tmp_path / "bad.pdf").write_bytes(content)
    assert_refused(tmp_path / "bad.pdf", cause, remedy)


def test_a_missing_file_and_a_folder(tmp_path):
    assert_refused(tmp_path / "absent.pdf", "no such file", "Check the path")
    assert_refused(tmp_path, "folder", "Name a file")


@pytest.mark.parametrize("share", [0.1, 0.5, 0.9])
def test_a_truncated_file(sound, share):
    data = sound.read_bytes()
    sound.write_bytes(data[: int(share * len(data))])
    assert_refused(sound, "cut off", "again")


def test_a_scan(tmp_path):
    Image.new("L", (300, 400), 200).save(tmp_path / "scan.pdf")
    assert_refused(tmp_path / "scan.pdf", "scan", "OCR")


def test_a_scan_with_a_stamp_on_every_page(tmp_path):
    canvas = Canvas(str(tmp_path / "scan.pdf"))
    for page in range(4):
        canvas.drawInlineImage(Image.new("L", (30, 40), 200), 0, 50, 500, 700)
        canvas.drawString(72, 30, f"Supplied by the Harbour Library, page {page + 1}")
        canvas.showPage()
    canvas.save()
    assert_refused(tmp_path / "scan.pdf", "scan", "OCR")


def test_only_a_user_password_locks_a_file(sound, tmp_path):
    for name, password in (("locked.pdf", "secret"), ("restricted.pdf", "")):
        writer = PdfWriter(clone_from=sound)
        writer.encrypt(password, "owner", algorithm="RC4-128")
        writer.write(tmp_path / name)
    assert_refused(tmp_path / "locked.pdf", "encrypted", "password")
    assert_read(tmp_path / "restricted.pdf")


def test_too_many_pages(tmp_path):
    canvas = Canvas(str(tmp_path / "long.pdf"))
    for _ in range(MAX_PAGES + 1):
        canvas.showPage()
    canvas.save()
    assert_refused(tmp_path / "long.pdf", "3,001 pages", "Split")


def test_too_many_bytes(sound):
    with sound.open("r+b") as file:
        file.truncate(MAX_BYTES + 1)
    assert_refused(sound, "500 MB", "Split")


def test_pypdf_reads_what_pdfium_refuses(sound):
    sound.write_bytes(b"X-Saved-By: a mail program\r\n" * 60 + sound.read_bytes())
    assert_read(sound)


def test_text_that_runs_sideways(sound, tmp_path):
    writer = PdfWriter(clone_from=sound)
    page = writer.pages[0]
    page.add_transformation(Transformation().rotate(90).translate(792, 0))
    page.mediabox.upper_right = (792, 612)
    page.rotate(90)
    writer.write(tmp_path / "turned.pdf")
    assert_read(tmp_path / "turned.pdf")


def test_threads_may_read_at_once(sound):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(read_pdf_paper, [sound] * 8)) == [read_pdf_paper(sound)] * 8


@given(st.lists(st.tuples(st.floats(0, 0.999), st.integers(0, 255)), max_size=8))
def test_damaged_bytes_are_read_or_refused(tmp_path, changes):
    path = make_pdf(tmp_path / "damaged.pdf")
    data = bytearray(path.read_bytes())
    for place, value in changes:
        data[int(place * len(data))] = value
    path.write_bytes(data)
    with suppress(UnreadableFile):
        assert read_pdf_paper(path).pages == 1


WORDS = ["References", "Abstract", "[1]", "[2]", "1.", "2", "doi:", "10.", "10.5555/", "-", "¨", "`", "Keywords:", "*"]
TEXTS = st.lists(st.sampled_from([*WORDS, *invented_references(2, ""), "\xa0", "and", "Ada Quill"]), max_size=4)


@given(st.lists(st.tuples(TEXTS, st.sampled_from([0, 14, 250]), st.integers(-4, 30), st.integers(1, 20)), max_size=25))
def test_any_scatter_of_text_is_read_or_refused(tmp_path, rows):
    canvas = Canvas(str(tmp_path / "scatter.pdf"))
    y = 780
    for words, indent, drop, size in rows:
        y -= drop
        canvas.setFontSize(size)
        canvas.drawString(40 + indent, y, " ".join(words))
    canvas.save()
    with suppress(UnreadableFile):
        assert (
            read_pdf_paper(tmp_path / "scatter.pdf").references == read_pdf_draft(tmp_path / "scatter.pdf").references
        )
