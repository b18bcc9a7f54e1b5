import pytest
from reportlab.pdfgen.canvas import Canvas

from pdf_maker import FILLER, Layout, invented_references, invented_title, make_pdf
from verilit.readers.pdf.draft import read_pdf_draft

LONG_TEXT = (("1 Introduction", [FILLER * 2] * 14),)
APPENDIX = (("A Calibration", [FILLER * 2, f"1. {FILLER}", f"2. {FILLER}"]),)
BIOGRAPHY = ((None, ["Ada Quill received her degree in 2004, and she has been with the Harbour Office since 2009."]),)


@pytest.fixture
def read(tmp_path):
    return lambda **paper: read_pdf_draft(make_pdf(tmp_path / "draft.pdf", **paper))


def raws(draft):
    return [reference.raw for reference in draft.references]


@pytest.mark.parametrize("label", ["[{}] ", "{}. ", "^{{{}}}", ""])
@pytest.mark.parametrize(
    "layout",
    [
        Layout(running_head="Quill and Okafor"),
        Layout(columns=2, running_head="Tidal Clocks", footnote="* The keeper,"),
        Layout(columns=3),
        Layout(columns=2, drawn_across=True),
        Layout(columns=2, line_numbers=True),
        Layout(leading=2, line_numbers=True, running_head="Draft"),
        Layout(hanging_indent=-14),
        Layout(hanging_indent=0, entry_space=5, columns=2),
        Layout(hanging_indent=0, columns=2),
    ],
    ids=["one", "two", "three", "across", "numbered", "double", "first-line", "spaced", "flush"],
)
def test_every_entry_comes_out_whole_and_in_order(read, layout, label):
    draft = read(sections=LONG_TEXT, references=invented_references(50, label), after=APPENDIX, layout=layout)
    assert raws(draft) == invented_references(50, "")
    pages = [reference.page for reference in draft.references]
    assert pages == sorted(pages)
    assert pages[0] < pages[-1]


@pytest.mark.parametrize("label", ["[{}] ", "{}. ", ""])
def test_a_list_without_a_heading_before_a_biography(read, label):
    draft = read(sections=LONG_TEXT, references=invented_references(8, label), references_heading=None, after=BIOGRAPHY)
    assert raws(draft) == invented_references(8, "")


def test_a_table_of_contents_is_not_the_list(read):
    contents = ("Contents", ["1 Introduction 2", "References 3", "A Calibration 4", "\f"])
    assert raws(read(sections=(contents, *LONG_TEXT))) == invented_references(3, "")


def test_a_wrapped_line_that_opens_with_a_number_is_no_entry(read):
    references = invented_references(4, "{}. ")
    references[1] = references[1][:-1] + ", part\n3. Portsmouth: Harbour Press."
    draft = read(references=references)
    assert len(draft.references) == 4
    assert draft.references[1].raw.endswith("part 3. Portsmouth: Harbour Press.")


@pytest.mark.parametrize("numbers", [(1, 2, 4, 5, 6), (1, 2, 2, 3, 4), (1, 2, 33, 4, 5), (1, 2, 3, 4, 6)])
def test_a_slip_in_the_numbering_loses_no_entry(read, numbers):
    entries = invented_references(5, "")
    references = [f"{number}. {entry}" for number, entry in zip(numbers, entries, strict=True)]
    assert raws(read(references=references, layout=Layout(hanging_indent=0))) == entries


def test_the_pages_that_cite_an_entry_are_not_part_of_it(read):
    draft = read(references=[f"{entry} 1, 1" for entry in invented_references(3)])
    assert raws(draft) == invented_references(3, "")


def test_each_chapter_cites_its_own_list(read):
    second = ("References", [text.replace("tidal", "water") for text in invented_references(3)])
    draft = read(after=((None, ["\f"]), ("2 Water Clocks", [f"{FILLER} Water clocks freeze [1]."]), second))
    titles = {reference.key: reference.work.title for reference in draft.references}
    assert len(titles) == 6
    cited = {citation.sentence: titles[citation.key] for citation in draft.citations}
    assert cited["Harbour clocks drift in winter [1]."] == invented_title(0)
    assert cited["Water clocks freeze [1]."] == invented_title(0).replace("tidal", "water")


def test_a_paper_without_references_has_none(read):
    draft = read(sections=(*LONG_TEXT, *APPENDIX), references=[])
    assert (draft.references, draft.citations) == ([], [])


@pytest.mark.parametrize(
    ("label", "marker", "cited"),
    [("[{}] ", " [1-3]", [0, 1, 2]), ("{}. ", "^{1,3}", [0, 2]), ("", " (Brandt & Eklund, 1971)", [1])],
)
def test_markers_are_linked(read, label, marker, cited):
    text = f"{FILLER} Clocks drift in winter{marker}. They rust in summer{marker}. They stop in storms{marker}."
    draft = read(sections=(("1 Introduction", [text]),), references=invented_references(3, label))
    keys = [citation.key for citation in draft.citations if citation.sentence.startswith("Clocks drift in winter")]
    assert keys == [draft.references[index].key for index in cited]


def test_a_sentence_runs_over_a_footnote_and_a_page_break(read):
    sentence = "Clocks " + "drift a little further each year and " * 200 + "then they stop [2]."
    layout = Layout(running_head="Tidal Clocks", footnote="* The keeper,", line_numbers=True)
    (citation,) = read(sections=(("1 Introduction", [sentence]),), layout=layout).citations
    assert citation.page == 2
    assert sentence.endswith(citation.sentence.lstrip("… "))


@pytest.mark.parametrize(
    ("printed", "mended"),
    [
        ("Pendu-\nlum wear", "Pendulum wear"),
        ("Self-\nwinding clocks", "Self-winding clocks"),
        ("The Abara-\nBrandt gear", "The Abara-Brandt gear"),
        ("A tide-\ngauge and a tide-gauge", "A tide-gauge and a tide-gauge"),
        ("pp. 12–\n19", "pp. 12–19"),
        ("https://doi.\norg/10.5555/tide.\n2019.44", "https://doi.org/10.5555/tide.2019.44"),
        ("doi:10.5555/tide-\nclock-7", "doi:10.5555/tide-clock-7"),
        ("doi: 10.\n5555/TIDE.7", "doi: 10.5555/TIDE.7"),
        ("doi: 10. 5555/TIDE. 2019. 7", "doi: 10.5555/TIDE.2019.7"),
        ("doi:10.1007/978-3-000-00000-5 17", "doi:10.1007/978-3-000-00000-5_17"),
        ("doi:10.1007/978-3-000-00000-5\n17", "doi:10.1007/978-3-000-00000-5_17"),
        ("doi:10.5555/tide.7\nPMID: 123", "doi:10.5555/tide.7 PMID: 123"),
        ("https://example.org/tides.\nAccessed 2020", "https://example.org/tides. Accessed 2020"),
    ],
)
def test_what_a_line_end_broke_is_mended(read, printed, mended):
    references = invented_references(3)
    references[1] = f"[2] Brandt, A. (1971). Clocks. {printed}"
    assert raws(read(references=references))[1] == f"Brandt, A. (1971). Clocks. {mended}"


def test_an_accent_drawn_apart_goes_on_its_letter(tmp_path):
    canvas = Canvas(str(tmp_path / "accents.pdf"))
    canvas.drawString(72, 700, "References")
    canvas.drawString(72, 680, "[1] M")
    x = 72 + canvas.stringWidth("[1] M")
    canvas.drawString(x + 1.3, 680, "¨")
    canvas.drawString(x, 680, "uller, A. (1971). Clocks. Journal of Tides, 4(2), 1-9.")
    canvas.save()
    assert raws(read_pdf_draft(tmp_path / "accents.pdf"))[0].startswith("Müller, A. (1971).")


def dois(draft):
    return [reference.work.doi for reference in draft.references]


def test_a_link_gives_its_own_entry_a_doi(read):
    assert dois(read(links={1: "https://doi.org/10.5555/B", 2: "https://example.org"})) == [None, "10.5555/b", None]


def test_a_link_that_two_entries_share_is_neither_s(read):
    assert dois(read(links=dict.fromkeys((0, 1), "https://doi.org/10.5555/a"))) == [None, None, None]


def test_a_link_never_replaces_a_printed_doi(read):
    references = invented_references(3)
    references[0] += " doi:10.5555/printed"
    links = {0: "https://doi.org/10.5555/other", 1: "https://doi.org/10.5555/printed"}
    assert dois(read(references=references, links=links)) == ["10.5555/printed", None, None]


def test_a_link_mends_a_hyphenated_doi(read):
    references = invented_references(3)
    references[0] += "\ndoi:10.5555/har-\nbourology.7"
    assert dois(read(references=references, links={0: "https://doi.org/10.5555/harbourology.7"}))[0] == (
        "10.5555/harbourology.7"
    )
