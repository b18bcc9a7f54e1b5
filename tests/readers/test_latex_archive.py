import gzip
import io
import tarfile

import pytest

from draft_samples import BIB, errors, keys, write_files, write_zip
from verilit.core.errors import UnreadableFile
from verilit.readers import archive
from verilit.readers.latex.draft import read_latex_archive


def document(body):
    return f"\\documentclass{{article}}\\begin{{document}}{body}\\bibliography{{refs}}\\end{{document}}"


def write_tarball(path, members, links=()):
    with tarfile.open(path, "w:gz") as tarball:
        for name, text in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(text.encode())
            tarball.addfile(member, io.BytesIO(text.encode()))
        for name, target in links:
            member = tarfile.TarInfo(name)
            member.type, member.linkname = tarfile.SYMTYPE, target
            tarball.addfile(member)
    return path


@pytest.mark.parametrize("write", [write_zip, write_tarball])
def test_finds_the_main_file(tmp_path, write):
    members = {
        "p/supplement.tex": document(r"\cite{okoro}\cite{okoro}\cite{okoro}"),
        "p/paper.tex": document(r"\input{Parts/a}"),
        "./p/parts/a.tex": r"\cite{lind}",
        "p/refs.bib": BIB,
    }
    draft = read_latex_archive(write(tmp_path / "source", members))
    assert (keys(draft), errors(draft)) == (["lind"], [])
    assert draft.citations[0].file.endswith("source/p/parts/a.tex")
    assert draft.problems[-1].file.endswith("supplement.tex")


def test_reads_a_lone_gzipped_file(tmp_path):
    body = r"\cite{a}\begin{thebibliography}{1}\bibitem{a} P. Lind, Unreal J. 3, 4 (2019).\end{thebibliography}"
    (tmp_path / "2001.00001.gz").write_bytes(gzip.compress(document(body).encode()))
    assert keys(read_latex_archive(tmp_path / "2001.00001.gz")) == ["a"]


def test_reads_and_writes_nothing_outside_itself(tmp_path):
    outside = write_files(tmp_path, {"outside.tex": r"\cite{sato}"})
    body = rf"\cite{{lind}}\input{{{outside.as_posix()}}}\input{{../outside}}\input{{link}}\input{{../planted}}"
    members = {"main.tex": document(body), "refs.bib": BIB, "../planted.tex": r"\cite{okoro}"}
    draft = read_latex_archive(write_tarball(tmp_path / "a.tgz", members, [("link.tex", str(outside))]))
    assert (keys(draft), len(errors(draft))) == (["lind"], 4)
    assert not list(tmp_path.rglob("planted.tex"))


def test_uses_no_bibliography_beside_the_archive(tmp_path):
    write_files(tmp_path, {"refs.bib": BIB})
    path = write_zip(tmp_path / "a.zip", {"main.tex": document(r"\cite{lind}\bibliography{../refs}")})
    assert keys(read_latex_archive(path)) == []


@pytest.mark.parametrize("write", [write_zip, write_tarball])
@pytest.mark.parametrize(("limit", "value"), [("MAX_KEPT_BYTES", 20_000), ("MAX_MEMBERS", 2)])
def test_refuses_what_unpacks_past_a_limit(tmp_path, monkeypatch, write, limit, value):
    monkeypatch.setattr(archive, limit, value)
    with pytest.raises(UnreadableFile, match="limit"):
        read_latex_archive(write(tmp_path / "a", {f"{number}.tex": "x" * 9000 for number in range(3)}))


def test_counts_the_figures_of_a_tarball(tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "MAX_TAR_BYTES", 5000)
    with pytest.raises(UnreadableFile, match="limit"):
        read_latex_archive(write_tarball(tmp_path / "a", {"a.png": "x" * 9000, "main.tex": document("")}))


@pytest.mark.parametrize("write", [write_zip, write_tarball])
def test_explains_a_cut_off_archive_and_one_without_latex(tmp_path, write):
    path = write(tmp_path / "a", {"notes.txt": str(list(range(2000))), "b.txt": "b"})
    with pytest.raises(UnreadableFile, match="documentclass"):
        read_latex_archive(path)
    path.write_bytes(path.read_bytes()[:1500])
    with pytest.raises(UnreadableFile, match="cut off"):
        read_latex_archive(path)
