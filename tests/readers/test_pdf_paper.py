import pytest
from pypdf import PdfWriter

from pdf_maker import ABSTRACT, FILLER, TITLE, Layout, invented_references, make_pdf
from verilit.core.names import Person
from verilit.readers.pdf.draft import read_pdf_draft
from verilit.readers.pdf.paper import read_pdf_paper

AUTHORS = (Person("Quill", "Ada"), Person("Okafor", "Ben"))


@pytest.fixture
def read(tmp_path):
    return lambda **paper: read_pdf_paper(make_pdf(tmp_path / "paper.pdf", **paper))


@pytest.mark.parametrize("layout", [Layout(), Layout(columns=2), Layout(leading=2, line_numbers=True)])
def test_front_matter(read, layout):
    paper = read(
        authors=("Ada Quill^{a,1}", "Ben Okafor^{2}*"),
        keywords=("tides", "harbour clocks"),
        imprint="Harbour Studies 2019, 4, 1-9; doi:10.5555/tide.7",
        layout=layout,
    )
    work = paper.work
    assert (work.title, work.authors, work.abstract) == (TITLE, AUTHORS, ABSTRACT)
    assert (work.doi, work.year, work.keywords) == ("10.5555/tide.7", 2019, ("tides", "harbour clocks"))
    assert "Harbour Studies 2019" in paper.first_page


@pytest.mark.parametrize(
    "junk", ["Microsoft Word - clocks.doc", "untitled", "The Template's Own Sample Title", "Tidal"]
)
def test_junk_metadata_is_ignored(read, junk):
    work = read(metadata={"title": junk, "author": "Office Typist"}).work
    assert (work.title, work.authors) == (TITLE, AUTHORS)


def test_metadata_that_the_page_confirms_give_the_better_spelling(read):
    assert read(title=TITLE.upper(), metadata={"title": TITLE}).work.title == TITLE


def test_xmp_gives_the_doi(tmp_path):
    writer = PdfWriter(clone_from=make_pdf(tmp_path / "paper.pdf"))
    writer.xmp_metadata = (
        b'<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
        b'<rdf:Description xmlns:prism="http://prismstandard.org/namespaces/basic/2.0/">'
        b"<prism:doi>10.5555/XMP.1</prism:doi></rdf:Description></rdf:RDF></x:xmpmeta>"
    )
    writer.write(tmp_path / "xmp.pdf")
    assert read_pdf_paper(tmp_path / "xmp.pdf").work.doi == "10.5555/xmp.1"


def test_a_cited_work_s_identifiers_are_not_the_paper_s(read):
    text = f"{FILLER} We follow doi:10.5555/cited.1 and arXiv:1901.01234v2 here. {FILLER}"
    references = [f"{entry}\ndoi:10.5555/listed.{number}" for number, entry in enumerate(invented_references(3))]
    work = read(sections=(("1 Introduction", [text]),), references=references).work
    assert (work.doi, work.arxiv_id) == (None, None)


def test_the_arxiv_stamp(read):
    work = read(imprint="arXiv:1901.01234v2 [physics.hist-ph] 3 Feb 2020").work
    assert (work.title, work.arxiv_id, work.year) == (TITLE, "1901.01234", 2019)


@pytest.mark.parametrize("columns", [1, 2])
def test_sections_hold_the_text_and_nothing_else(read, columns):
    sections = [
        (f"{n} Series {n}", [f"Gauge {n}.{m} was read daily. {FILLER * 3}" for m in range(8)]) for n in (1, 2, 3)
    ]
    paper = read(sections=sections, layout=Layout(columns, running_head="Quill and Okafor", line_numbers=True))
    found = [(section.heading, [paragraph.text for paragraph in section.paragraphs]) for section in paper.sections]
    assert found[-3:] == sections
    assert len(paper.references) == 3


def test_a_paragraph_knows_where_its_next_page_starts(read):
    paper = read(sections=(("1 Introduction", [" ".join(f"word{number}" for number in range(800)) + "."]),))
    (paragraph,) = paper.sections[-1].paragraphs
    ((offset, page),) = paragraph.page_breaks
    assert (paragraph.page_at(offset - 1), paragraph.page_at(offset), page, paper.pages) == (1, 2, 2, 2)
    assert f"{paragraph.text[:offset].split()[-1]}" == paper.first_page.split()[-1]


def test_pages_without_text_are_named(tmp_path):
    writer = PdfWriter(clone_from=make_pdf(tmp_path / "paper.pdf"))
    writer.add_blank_page()
    writer.write(tmp_path / "blank.pdf")
    assert read_pdf_paper(tmp_path / "blank.pdf").pages_without_text == (2,)
    (note,) = read_pdf_draft(tmp_path / "blank.pdf").problems
    assert (note.severity, note.message[:22]) == ("note", "No text on 1 page (2).")
