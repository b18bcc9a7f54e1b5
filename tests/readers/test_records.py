"""Every record here is invented."""

import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fake_services import TITLE, PubMedRecord, crossref_record, datacite_record, openalex_record
from verilit.core.draft import Problem
from verilit.core.errors import UnreadableFile
from verilit.core.names import Person
from verilit.core.work import Kind, Notice, NoticeKind, Work
from verilit.readers.records.arxiv import arxiv_work
from verilit.readers.records.crossref import crossref_work
from verilit.readers.records.datacite import datacite_work
from verilit.readers.records.dump import open_dump
from verilit.readers.records.openalex import openalex_work
from verilit.readers.records.pubmed import pubmed_works

AUTHORS = [("Müller", "Zoë")]
ARXIV = {
    "id": "1912.01234",
    "title": TITLE,
    "authors": 'Zo\\"e M\\"uller (Kiel)',
    "categories": "q-bio.PE",
    "doi": "10.9001/Tidal",
    "versions": [{"created": "Mon, 2 Dec 2019 19:18:42 GMT"}, {"created": "Tue, 4 Feb 2020 20:10:27 GMT"}],
}
DBLP_PAPER = f"""<inproceedings key="conf/mud/M19"><author>Zo&euml; M&uuml;ller 0002</author>
<title>{TITLE.replace("lugworms", "<i>lugworms</i>")}.</title><year>2019</year><booktitle>MUD (2)</booktitle>
<ee>https://example.org/10.1234/copy</ee><ee>https://doi.org/10.9001/Tidal</ee></inproceedings>
"""
RETRACTIONS = f"""Record ID,Title,Journal,Author,RetractionDate,RetractionDOI,OriginalPaperDate,OriginalPaperDOI,\
OriginalPaperPubMedID,RetractionNature,Reason,
1,{TITLE},Mud,Zoë Müller,8/2/2022 0:00,10.9001/notice,3/1/2019 0:00,unavailable,0,Retraction,+Paper Mill;+Fake Data;,
"""


def dblp(records):
    return f'<?xml version="1.0" encoding="ISO-8859-1"?>\n<!DOCTYPE dblp SYSTEM "dblp.dtd">\n<dblp>\n{records}</dblp>\n'


def line(record):
    return json.dumps(record, ensure_ascii=False) + "\n"


SAMPLES = {
    "crossref": line(crossref_record(authors=AUTHORS)),
    "datacite": line(datacite_record(authors=AUTHORS)),
    "openalex": line(openalex_record(authors=AUTHORS)),
    "arxiv": line(ARXIV),
    "dblp": dblp(DBLP_PAPER + '<www key="homepages/1"><author>Zo&euml;</author><title>Home Page</title></www>'),
    "pubmed": f"<PubmedArticleSet>{PubMedRecord(authors=AUTHORS).xml()}</PubmedArticleSet>",
    "acl": f"""<collection id="2019.mud"><volume id="1"><meta><booktitle>Mud Letters, Volume 7</booktitle>
<year>2019</year></meta><paper id="1"><title><fixed-case>T</fixed-case>{TITLE[1:]}</title>
<author><first>Zoë</first><last>Müller</last></author></paper></volume></collection>""",
    "retraction-watch": RETRACTIONS,
}
SAVED_AS = {
    "utf-8": str.encode,
    "bom-crlf": lambda text: f"\n{text}\n".replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "latin-1": lambda text: text.encode("latin-1"),
    "gzip": lambda text: gzip.compress(text.encode()),
}


@pytest.fixture
def save(tmp_path):
    def write(content):
        path = tmp_path / "dump"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def read(save):
    return lambda content: list(open_dump(save(content)).records)


@pytest.mark.parametrize("saved_as", SAVED_AS)
@pytest.mark.parametrize("format", SAMPLES)
def test_each_format_is_recognised_however_it_was_saved(save, format, saved_as):
    path = save(SAVED_AS[saved_as](SAMPLES[format]))
    dump = open_dump(path)
    assert (dump.format, dump.bytes_read()) == (format, 0)
    [work] = dump.records
    assert (work.title, work.authors, work.year) == (TITLE, (Person("Müller", "Zoë"),), 2019)
    assert dump.bytes_read() == path.stat().st_size


@pytest.mark.parametrize(
    "content",
    [
        "",
        "@article{a, title={On <dblp> and OriginalPaperDOI}}",
        "TY  - JOUR\nER  -",
        '[{"id": "a", "DOI": "10.9001/a", "title": "CSL", "container-title": [], "categories": []}]',
        '{"items": [{"id": "a", "DOI": "10.9001/a", "title": "CSL"}]}',
        "<html><body>Are you a robot?</body></html>",
        bytes(range(256)),
    ],
)
def test_other_files_are_left_to_other_readers(save, content):
    assert open_dump(save(content)) is None


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize(
    "wrap", [lambda r: r, lambda r: [r], lambda r: {"message": r}, lambda r: {"message": {"items": [r]}}]
)
def test_crossref_wrappers(read, wrap, indent):
    assert read(json.dumps(wrap(crossref_record()), indent=indent)) == [crossref_work(crossref_record())]


@pytest.mark.parametrize("bad", ['{"DOI": "10.9', "oops", "7", "{}"])
@pytest.mark.parametrize("place", [0, 1, 2])
def test_a_bad_line_is_reported_and_the_rest_read(read, bad, place):
    lines = [SAMPLES["crossref"]] * 2
    lines.insert(place, bad + "\n")
    records = read("".join(lines))
    assert records.pop(place).line == place + 1
    assert [work.title for work in records] == [TITLE] * 2


@pytest.mark.parametrize(
    "content",
    [
        dblp(DBLP_PAPER * 2)[:-30],
        dblp(DBLP_PAPER * 2).removesuffix("</dblp>\n"),
        gzip.compress((SAMPLES["crossref"] * 5000).encode())[:-20],
        json.dumps({"items": [crossref_record()]}, indent=1)[:-20],
    ],
    ids=["xml", "xml-between-records", "gzip", "json"],
)
def test_a_cut_off_dump_is_refused(read, content):
    with pytest.raises(UnreadableFile, match="cut off"):
        read(content)


def test_dblp_fields(read):
    preprint = "<article><title>Mud?</title><journal>CoRR</journal><volume>abs/1903.01234</volume></article>"
    paper, arxiv = read(dblp(DBLP_PAPER + preprint).replace("</dblp>", "<dblp>"))
    assert (paper.venue, paper.kind, paper.doi) == ("MUD", Kind.CONFERENCE, "10.9001/tidal")
    assert (arxiv.kind, arxiv.arxiv_id, arxiv.volume) == (Kind.PREPRINT, "1903.01234", None)


def test_entities_survive_the_edges_of_chunks(read):
    paper = f"<article><title>{'&uuml;' * 500}</title></article>"
    assert [work.title for work in read(dblp(paper * 200))] == ["ü" * 500] * 200


def test_xml_reads_nothing_beside_it(read, tmp_path):
    (tmp_path / "private.txt").write_text("PRIVATE")
    (tmp_path / "dblp.dtd").write_text("not a DTD <<<")
    declaration = f'SYSTEM "dblp.dtd" [<!ENTITY x SYSTEM "{(tmp_path / "private.txt").as_uri()}">]'
    [work] = read(f"<!DOCTYPE dblp {declaration}><dblp><article><title>Mud &x;</title></article></dblp>")
    assert work.title == "Mud &x;"


def test_crossref_fields():
    work = crossref_work(
        crossref_record(
            title="Tidal <i>memory</i>",
            subtitle=["Worms &amp; sand"],
            type="book-chapter",
            container_title=["Lecture Notes in Computer Science", "Mud Computing"],
            event={"name": "Conference on Mud", "acronym": "MUD '19"},
            published_print={"date-parts": [[2020.0]]},
            published_online={"date-parts": [[None]]},
            article_number="e7",
            abstract="<jats:title>Abstract</jats:title><jats:p>Worms wait.</jats:p>",
            relation={"is-preprint-of": [{"id-type": "doi", "id": "10.9001/Later"}]},
        )
    )
    assert (work.title, work.abstract) == ("Tidal memory: Worms & sand", "Worms wait.")
    assert (work.venue, work.series) == ("Mud Computing", "Lecture Notes in Computer Science")
    assert work.other_venues == ("Conference on Mud", "MUD '19")
    assert (work.year, work.other_years, work.pages, work.published_doi) == (2020, (2019,), "e7", "10.9001/later")


def update(type, doi="10.9001/other"):
    return [{"type": type, "DOI": doi, "updated": {"date-parts": [[2021, 2]]}}]


@pytest.mark.parametrize(
    ("fields", "kind", "notices"),
    [
        ({"updated_by": update("retraction") * 2}, Kind.ARTICLE, [NoticeKind.RETRACTION]),
        ({"updated_by": update("partial_retraction") + update("new_version")}, Kind.ARTICLE, [NoticeKind.CORRECTION]),
        ({"title": f"RETRACTED ARTICLE: {TITLE}"}, Kind.ARTICLE, [NoticeKind.RETRACTION]),
        ({"update_to": update("retraction", "10.9001/TIDAL")}, Kind.ARTICLE, [NoticeKind.RETRACTION]),
        ({"update_to": update("retraction"), "title": f"Retracted: {TITLE}"}, Kind.NOTICE, []),
        ({"update_to": update("new_version")}, Kind.ARTICLE, []),
    ],
)
def test_crossref_tells_a_retracted_paper_from_its_notice(fields, kind, notices):
    work = crossref_work(crossref_record(**fields))
    assert (work.kind, [notice.kind for notice in work.notices]) == (kind, notices)
    assert (work.title == TITLE) is (kind is Kind.ARTICLE)


def test_a_title_about_retraction_is_left_alone():
    work = crossref_work(crossref_record(title="Retracted papers: a survey"))
    assert (work.title, work.notices) == ("Retracted papers: a survey", ())


def test_openalex_fields():
    index = {"wait": [1], "Worms": [0], "and": [2], "wait.": [3]}
    work = openalex_work(openalex_record(abstract_inverted_index=index, is_retracted=True))
    assert (work.abstract, work.notices) == ("Worms wait and wait.", (Notice(NoticeKind.RETRACTION),))
    copy = openalex_record(primary_location={"source": {"display_name": "Some Archive", "type": "repository"}})
    assert openalex_work(copy).venue is None


def test_arxiv_fields(read):
    work = arxiv_work(ARXIV | {"title": "50% of $\\alpha$ worms\n  wait"})
    assert (work.title, work.other_years, work.published_doi) == ("50% of α worms wait", (2020,), "10.9001/tidal")
    assert datacite_work(datacite_record(work.doi)).arxiv_id == work.arxiv_id == "1912.01234"
    [harvested] = read(
        '<OAI-PMH><record><arXiv xmlns="http://arxiv.org/OAI/arXiv/"><id>math/0309136</id><title>Mud</title>'
        "<authors><author><keyname>Tan</keyname><forenames>Ben</forenames></author></authors></arXiv></record></OAI-PMH>"
    )
    assert (harvested.arxiv_id, harvested.year, harvested.authors) == ("math/0309136", 2003, (Person("Tan", "Ben"),))


def test_pubmed_fields():
    record = PubMedRecord(title=f"[{TITLE}]", venue="Mud (Kiel, Germany)").xml()
    links = (
        '<CommentsCorrectionsList><CommentsCorrections RefType="RetractionIn"><RefSource>Mud. 2021;3:4. doi: '
        "10.9001/notice.</RefSource></CommentsCorrections></CommentsCorrectionsList></MedlineCitation>"
    )
    [work] = pubmed_works(f"<PubmedArticleSet>{record.replace('</MedlineCitation>', links)}</PubmedArticleSet>")
    assert (work.title, work.venue, work.pmid) == (TITLE, "Mud", "900001")
    assert work.notices == (Notice(NoticeKind.RETRACTION, "2021", "10.9001/notice"),)


def test_retraction_watch_rows(read):
    work, problem = read(RETRACTIONS + "2,Cut o")
    assert (work.doi, work.pmid) == (None, None)
    assert work.notices == (Notice(NoticeKind.RETRACTION, "2022-08-02", "10.9001/notice", "Paper Mill; Fake Data"),)
    assert isinstance(problem, Problem)
    assert problem.line == 3


def test_retraction_watch_without_titles(read):
    [work] = read("originalpaperdoi;retractionnature;reason\n10.9001/A;Expression of concern;\"['+One'\n '+Two']\"\n")
    assert work == Work(doi="10.9001/a", notices=(Notice(NoticeKind.CONCERN, reason="One; Two"),))


KEYS = {*crossref_record(), *openalex_record(), *datacite_record()["attributes"], *ARXIV, "date-parts", "family"}
KEYS |= {"updated-by", "update-to", "updated", "event", "relation", "subtype", "authors_parsed", "source", "ids"}
KEYS |= {"abstract_inverted_index", "abstract", "dates", "types", "titleType", "assertion", "name"}
ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=8) | st.sampled_from(["retraction", "10.9001/a"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(sorted(KEYS)), inner, max_size=6),
    max_leaves=12,
)


@pytest.mark.parametrize("convert", [crossref_work, datacite_work, openalex_work, arxiv_work])
@given(record=st.dictionaries(st.sampled_from(sorted(KEYS)), ANY_JSON, min_size=8))
def test_values_of_any_type_give_a_sound_work(convert, record):
    work = convert(record)
    assert all(isinstance(value, str | None) for value in (work.title, work.venue, work.doi, work.abstract))
    assert isinstance(work.year, int | None)
    assert all(isinstance(person.family, str) and person.family for person in work.authors)


@pytest.mark.parametrize("format", SAMPLES)
@given(start=st.integers(0, 400), length=st.integers(0, 30), filler=st.binary(max_size=4))
def test_a_damaged_dump_is_read_or_explained(save, format, start, length, filler):
    data = SAMPLES[format].encode()
    try:
        dump = open_dump(save(data[:start] + filler + data[start + length :]))
        assert all(isinstance(record, Work | Problem) for record in (dump.records if dump else ()))
    except UnreadableFile as error:
        assert "again" in error.message
