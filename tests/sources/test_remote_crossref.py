from dataclasses import replace
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fake_services import JOURNAL, TITLE, crossref_record, journal_year
from remote_lookups import cite
from verilit.core.receipt import Outcome, warrant_of_absence
from verilit.core.text import tidy
from verilit.core.work import Kind, NoticeKind


def paths(fake):
    return [request.path for request in fake.requests("crossref")]


def test_a_recognised_doi_takes_one_request(fake, ask):
    fake.crossref.append(crossref_record("10.9001/TIDAL", updated_by=[{"type": "retraction", "DOI": "10.9001/r"}]))
    lookup = ask("crossref", cite(doi="10.9001/tidal"))
    assert (lookup.receipt.outcome, lookup.receipt.as_of, lookup.doi_exists) == (Outcome.FOUND, date.today(), True)
    assert lookup.hits[0].notices[0].kind is NoticeKind.RETRACTION
    assert paths(fake) == ["works/10.9001/tidal"]


def test_dois_are_batched_and_absentees_rechecked(fake, ask):
    dois = [f"10.9001/{number}" for number in range(45)] + ["10.9001/with,comma"]
    fake.crossref += map(crossref_record, dois)
    lookups = ask("crossref", *(cite(doi=doi) for doi in [*dois, "10.9001/none"]))
    assert [lookup.hits[0].doi for lookup in lookups[:-1]] == dois
    assert paths(fake) == ["works", "works", "works/10.9001/with,comma", "works/10.9001/none", "works"]
    assert ask("crossref", cite(doi=dois[7]), offline=True).receipt.outcome is Outcome.FOUND


def test_a_rejected_batch_falls_back_to_single_dois(fake, ask):
    fake.crossref += [crossref_record("10.9001/a"), crossref_record("10.9001/b")]
    fake.fail("crossref", "400", times=1)
    lookups = ask("crossref", cite(doi="10.9001/a"), cite(doi="10.9001/b"))
    assert [lookup.receipt.outcome for lookup in lookups] == [Outcome.FOUND] * 2


def test_another_works_doi_is_returned_beside_the_search_hit(fake, ask):
    fake.crossref += [crossref_record(), crossref_record("10.9001/other", "Sand and its discontents")]
    lookup = ask("crossref", cite(doi="10.9001/other"))
    assert lookup.receipt.outcome is Outcome.FOUND
    assert [hit.doi for hit in lookup.hits] == ["10.9001/other", "10.9001/tidal"]


def test_an_alias_counts_as_the_works_doi(fake, ask):
    fake.crossref.append(crossref_record())
    fake.aliases["10.9001/old"] = "10.9001/tidal"
    assert [(hit.title, hit.doi) for hit in ask("crossref", cite(doi="10.9001/old")).hits] == [(TITLE, "10.9001/old")]


@pytest.mark.parametrize(
    "doi", ["10.9001/(sici)1:2<3::aid>3.0.co;2-#", "10.9001/a?b=c&d", "10.9001/../x", "10.9001/50%"]
)
def test_a_doi_stays_text_in_the_address(fake, ask, doi):
    fake.crossref.append(crossref_record(doi))
    assert ask("crossref", cite(doi=doi)).doi_exists
    assert paths(fake) == [f"works/{doi}"]


def test_a_printed_reference_is_sent_as_printed_but_capped(fake, ask):
    raw = f"Quillfeather A & Marlowe-Tan B. {TITLE}. J Inv Res 2019;12:101."
    printed = replace(cite(), printed=True, raw=raw)
    ask("crossref", printed, replace(printed, raw="Name A, " * 900 + raw))
    searches = [request.query.get("query.bibliographic") for request in fake.log]
    short, long = filter(None, searches)
    assert short == raw
    assert long.startswith(TITLE)


def test_a_later_repost_is_not_the_cited_paper(fake, ask):
    fake.crossref += [crossref_record("10.9002/repost", year=2025, type="posted-content"), *journal_year()]
    lookup = ask("crossref", cite())
    assert lookup.receipt.outcome is Outcome.ABSENT
    assert "10.9002/repost" in lookup.receipt.filtered[0]
    assert warrant_of_absence([lookup.receipt], 2019) is None


@pytest.mark.parametrize("changes", [{}, {"venue": "J. Invent. Results"}, {"venue": None, "doi": "10.9001/none"}])
def test_absence_is_warranted_where_the_venue_or_prefix_deposits(fake, ask, changes):
    fake.crossref += journal_year()
    lookup = ask("crossref", cite(**changes))
    assert warrant_of_absence([lookup.receipt], 2019)
    assert lookup.doi_exists is None
    assert ask("crossref", cite(**changes), offline=True) == lookup


@pytest.mark.parametrize(
    "changes",
    [
        {"year": 1985},
        {"venue": "Annals of Elsewhere"},
        {"venue": "Sparse Letters"},
        {"venue": "International Conference on Mud"},
        {"venue": "bioRxiv", "doi": "10.9001/none"},
        {"venue": None, "doi": "10.9999/foreign"},
        {"venue": None, "doi": "10.5555/3295222.3295349"},
        {"venue": None, "doi": "10.9001/filler.2019.1"},
        {"title": "河口沙蠋洞穴中的潮汐记忆"},
        {"title": f"[{TITLE}]"},
        {"title": "Editorial"},
        {"authors": ()},
        *({"kind": kind, "doi": "10.9001/none"} for kind in (Kind.BOOK, Kind.THESIS, Kind.WEB, Kind.PREPRINT)),
    ],
    ids=str,
)
def test_absence_is_not_warranted_in_doubt(fake, ask, changes):
    fake.crossref += journal_year() + journal_year("Sparse Letters", count=4, prefix="10.5555")
    fake.crossref += journal_year("International Conference on Mud and Cybernetics", prefix="10.9003")
    receipt = ask("crossref", cite(**changes)).receipt
    assert (receipt.outcome, receipt.covers) == (Outcome.ABSENT, False)


@pytest.mark.parametrize("answered", [0, 1, 2])
def test_absence_needs_every_query_answered(fake, ask, answered):
    fake.crossref += journal_year()
    fake.fail("crossref", "500", after=answered)
    receipt = ask("crossref", cite(doi="10.9001/none")).receipt
    assert (receipt.outcome, receipt.covers) == (Outcome.UNAVAILABLE, False)


def test_a_venue_and_year_are_sampled_once(fake, ask):
    ask("crossref", cite(), cite(title="Another paper that nobody ever wrote"))
    assert [request.query.get("query.container-title") for request in fake.log] == [None, JOURNAL.lower(), None]


@settings(max_examples=15)
@given(title=st.text(), doi=st.text(min_size=1))
def test_any_text_reaches_the_service_as_text(ask, title, doi):
    reference = cite(title=f"On {tidy(title)}", doi=f"10.9001/{tidy(doi)}")
    assert ask("crossref", reference).receipt.outcome is Outcome.ABSENT
