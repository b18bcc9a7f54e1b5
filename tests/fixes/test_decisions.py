import json

import pytest

from sample_review import BIBLIOGRAPHY
from verilit.cli import main
from verilit.core.errors import VerilitError
from verilit.core.verdicts import Verdict
from verilit.verify.decisions import fingerprint


def result_of(review, key):
    return next(result for result in review.references if result.reference.key == key)


@pytest.fixture
def decided(workspace, draft):
    review = workspace.check(draft)
    for key in ("worms", "ghost"):
        workspace.decide(draft, result_of(review, key), note="Seen in print")
    return draft.with_name("draft.md.verilit.json")


def test_a_decision_stands_beside_the_verdict_and_does_not_change_it(workspace, draft, decided, capsys):
    assert main(["check", str(draft), "--json"]) == 1
    ghost = next(each for each in json.loads(capsys.readouterr().out)["references"] if each["key"] == "ghost")
    assert (ghost["verdict"], ghost["decision"]["note"]) == ("not_found", "Seen in print")
    assert main(["check", str(draft), "--trust-decisions"]) == 0
    assert "this is not verification" in " ".join(capsys.readouterr().out.split())


def test_it_outlasts_reformatting_and_lapses_when_the_entry_changes(workspace, draft, bibliography, decided):
    bibliography.write_text("\n\n" + BIBLIOGRAPHY.replace("year    = 2016", "YEAR={2016}").replace("Summer", "Autumn"))
    review = workspace.check(draft)
    assert result_of(review, "worms").decision
    assert result_of(review, "ghost").decision is None
    assert any("`ghost`" in problem.message and "has lapsed" in problem.message for problem in review.problems)


def test_it_does_not_cover_a_finding_that_came_later(workspace, draft, tmp_path):
    workspace.remove_snapshot("invented")
    unchecked = result_of(workspace.check(draft), "ghost")
    assert workspace.decide(draft, unchecked).verdict is Verdict.UNCHECKED
    workspace.add_snapshot(tmp_path / "records.bib", complete=True)
    assert result_of(workspace.check(draft), "ghost").decision is None


def test_it_can_be_withdrawn_and_the_file_is_sorted_and_holds_no_path(workspace, draft, decided):
    assert [each["key"] for each in json.loads(decided.read_text())["decisions"]] == ["ghost", "worms"]
    assert draft.parent.name not in decided.read_text()
    workspace.undecide(draft, result_of(workspace.check(draft), "ghost"))
    assert [result.reference.key for result in workspace.check(draft).references if result.decision] == ["worms"]


@pytest.mark.parametrize("damage", ["<<<<<<< HEAD\n", "[]", '{"format": 2}', '{"format": 1, "decisions": [3]}'])
def test_a_damaged_file_is_reported_and_never_overwritten(workspace, draft, decided, damage):
    decided.write_text(damage)
    review = workspace.check(draft)
    assert [problem.severity for problem in review.problems if problem.file == str(decided)] == ["warning"]
    with pytest.raises(VerilitError):
        workspace.decide(draft, review.references[0])
    assert decided.read_text() == damage


def test_fingerprints_stay_what_users_have_in_their_files(workspace, draft):
    assert fingerprint(result_of(workspace.check(draft), "worms").reference) == "814d3ef9d57de9b0"
