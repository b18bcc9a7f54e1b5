"""Preprints, workshops and companion volumes. Every work here is invented."""

import pytest

from checking import FABRICATED, differing, entry, paper
from fake_services import TITLE, datacite_record

PREPRINT = {"journal": "arXiv preprint arXiv:1903.01234", "volume": None, "pages": None}
WWW = "Proceedings of the World Wide Web Conference"


def at(venue, **changes):
    return entry("inproceedings", **{"journal": None, "volume": None, "pages": None, "booktitle": venue} | changes)


def proceedings(venue, count=30):
    fillers = ({"title": f"Filler note {n}", "author": "Nobody, N", "key": f"k{n}"} for n in range(count))
    return "".join(at(venue, **filler) for filler in fillers)


def test_a_cited_preprint_is_offered_its_published_version(desk):
    desk.install_journal()
    result = desk.check(entry(**PREPRINT))
    assert (result.verdict, result.published_version.work.doi) == ("verified", "10.9001/tidal")
    assert "arxiv_id" in result.not_compared


def test_a_preprint_cannot_confirm_a_published_venue(desk):
    desk.install([datacite_record()])
    assert desk.check(entry(**PREPRINT)).verdict == "verified"
    result = desk.check(entry())
    assert (result.verdict, result.nearest[0].work.arxiv_id) == ("unchecked", "1903.01234")


def test_a_preprint_cited_as_published_in_a_venue_that_lacks_it(desk):
    desk.install([datacite_record()])
    desk.install_journal(paper(title="Salt wedges revisited", authors=[("Berg", "Per")], page="1-9"))
    result = desk.check(entry())
    assert (result.verdict, differing(result)) == ("mismatch", ["venue"])


def test_an_arxiv_id_that_belongs_to_another_work(desk):
    desk.install([datacite_record()])
    result = desk.check(entry(**FABRICATED | PREPRINT))
    assert (result.verdict, differing(result), TITLE in result.reason) == ("mismatch", ["arxiv_id"], True)


def test_a_workshop_is_not_its_conference(desk):
    desk.install(proceedings("ICML"), complete=True)
    assert desk.check(at("International Conference on Machine Learning")).verdict == "not_found"
    assert desk.check(at("ICML Workshop on Mud")).verdict == "unchecked"


def test_a_workshop_paper_cited_as_in_the_conference(desk):
    desk.install(proceedings("CVPR") + at("CVPR Workshops"), complete=True)
    assert differing(desk.check(at("CVPR"))) == ["venue"]


def test_a_journal_version_does_not_accuse_the_conference_paper(desk):
    desk.install_journal()
    assert desk.check(at("Conference on Tidal Worms", year=2017)).verdict == "unchecked"


def test_a_companion_paper_may_be_cited_by_the_conferences_name(desk):
    desk.install(proceedings(WWW) + at("Companion of The Web Conference, WWW 2019"), complete=True)
    assert desk.check(at("WWW")).verdict == "verified"
    assert desk.check(at("WWW", **FABRICATED)).verdict == "not_found"


@pytest.mark.parametrize("cited", ["WWW", WWW])
def test_a_snapshot_without_the_companion_volume_rules_nothing_out(desk, cited):
    desk.install(proceedings(WWW), complete=True)
    result = desk.check(at(cited))
    assert (result.verdict, "companion" in result.reason) == ("unchecked", True)
