import json

import pytest

from library_samples import OTHER_TITLE, entry, other_pdf, write_bib
from verilit.cli import main


@pytest.fixture
def run(capsys):
    def run(*words):
        status = main(list(map(str, words)))
        return status, *capsys.readouterr()

    return run


def test_add_list_remove_and_rescan(run, shelf):
    assert "The library is empty" in run("list")[2]
    other_pdf(shelf / "moss.pdf")
    write_bib(shelf / "a.bib", entry(title="[bold]Tides\x1b[2J"))
    status, out, err = run("add", shelf, "--offline")
    assert (status, out) == (0, "") and "Added 2 papers" in err and "keywords only" in err
    listed = json.loads(run("list", "--json")[1])
    assert listed["schema"] == 1
    assert {"key": "moss", "title": OTHER_TITLE, "verdict": "unchecked", "text": "full_text"}.items() <= listed[
        "papers"
    ][1].items()
    lines = run("list")[1].splitlines()
    assert len(lines) == 2 and all("unchecked" in line for line in lines)
    assert "[bold]Tides" in lines[0] and "\x1b" not in lines[0]
    assert run("remove", "moss")[0] == 0
    assert run("remove", "moss")[0] == 2
    assert json.loads(run("rescan", "--json")[1])["library"]["papers"] == 1


def test_the_exit_status_tells_some_bad_input_from_none_usable(run, shelf):
    (shelf / "empty.pdf").touch()
    (shelf / "notes.txt").write_text("Buy milk.")
    for name in ("empty.pdf", "notes.txt", "absent.pdf"):
        status, _, err = run("add", shelf / name)
        assert status == 2 and name in err
    status, out, _ = run("add", shelf / "empty.pdf", write_bib(shelf / "a.bib", entry()), "--json")
    assert (status, json.loads(out)["new"]) == (1, ["quill2019"])
    assert "The file is empty" in run("list", "--failed")[1]


def test_the_list_says_when_verdicts_are_out_of_date(run, shelf):
    run("add", write_bib(shelf / "a.bib", entry()))
    assert "verilit rescan" not in run("list")[2]
    run("snapshot", "add", write_bib(shelf / "journal.bib", entry()))
    assert "verilit rescan" in run("list")[2]
