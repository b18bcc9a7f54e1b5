from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from draft_samples import BIB, errors, keys, marked, write_files
from verilit.core.errors import UnreadableFile
from verilit.core.names import Person
from verilit.readers.latex.draft import read_latex


def read(folder, body, **files):
    main = {"main.tex": body + "\n\\bibliography{refs}", "refs.bib": BIB}
    return read_latex(write_files(folder, main | {name.replace("_", "."): text for name, text in files.items()}))


@pytest.mark.parametrize(
    ("body", "cited"),
    [
        (r"\citep[see][p.~3]{lind, okoro} \Citet*{sato} \cite{lind}", "lind okoro sato"),
        ("\\cite{lind,% sato,\n okoro}", "lind okoro"),
        (r"\parencites(all)()[3]{sato}[a][b]{lind} {okoro}", "sato lind"),
        (r"\citeA<e.g.,>[p. 2]{sato} \onlinecite{lind,*okoro}", "sato lind okoro"),
        (r"\volcite[see]{3}[4]{sato} \cite{LIND}", "sato lind"),
        (r"\iffalse \ifdef\foo{a}{b} \cite{lind} \fi \cite{sato}", "sato"),
        (r"\cite{sato}\nocite{*}", "sato okoro lind"),
        ("5\\% \\cite{sato} % \\cite{lind}\n\\\\% \\cite{okoro}", "sato"),
        (r"\url{http://a.example/x%20y#z} \cite{sato} \verb|\cite{lind}|", "sato"),
        ("\\begin{verbatim}\n\\cite{lind} % \\end{verbatim}\\cite{sato}", "sato"),
        (r"\excludecomment{old}\begin{old}\cite{lind}\end{old}\cite{sato}", "sato"),
        (r"\iffalse \ifx a b \cite{lind} \else \fi $a \iff b$ \cite{okoro} \else \cite{sato} \fi", "sato"),
        (r"\newif\iflong \longtrue \iflong \cite{sato} \else \cite{lind} \fi \if0 \cite{okoro}\fi", "sato"),
        (r"\newcommand{\see}[2][cf.]{\citep[#1][]{#2}} \def\never{\cite{lind}} \see{sato}", "sato"),
        (r"\newcommand{\cut}[1]{} \cut{\cite{lind}} \let\c@\relax \let\ct=\citet \ct{sato}", "sato"),
        (r"\let\old\cite \renewcommand{\cite}[1]{\old{#1}} \def\key{sato} \cite{\key}", "sato"),
        (r"\NewDocumentCommand{\src}{o m}{\cite{#2}} \src[3]{sato}", "sato"),
        (r"\journalcite{sato} \needcite{for this} \citestyle{lind}", "sato"),
        (r"\def\loop{x\loop\loop} \loop \textbf{open \cite{sato}", "sato"),
        (r"\begin{theorem}[\cite{lind}] \[ a \text{\cite{sato}} \]\end{theorem}", "lind sato"),
    ],
)
def test_finds_what_is_cited(tmp_path, body, cited):
    draft = read(tmp_path, body)
    assert (keys(draft), errors(draft)) == (cited.split(), [])


@pytest.mark.parametrize(
    ("body", "sentence", "narrative"),
    [
        ("\\section{A}\\label{a}\nOne. Moss \\emph{grows}~\\cite{lind}. Two.", "Moss grows «(Lind, 2019)».", False),
        (r"One. \citet{okoro} saw 5\% in Fig.~\ref{f}.", "«Okoro and Lind (2020)» saw 5% in Fig. #.", True),
        (r"One. \cite{sato} shows it. Two.", "«Sato et al. (2018)» shows it.", True),
        (r"It grows.\cite{lind} Two.", "It grows. «(Lind, 2019)»", False),
        (r"It grows.\footnote{See \cite{lind}, p. 3.} Two.", "It grows. «(Lind, 2019)»", False),
        (r"One\footnote{Ferns differ \cite{lind}.} two.", "Ferns differ «(Lind, 2019)».", False),
        (r"\def\m{Bj\o rn's caf\'e}\m{} has $\alpha$ (\citealt{lind}).", "Bjørn's café has α «(Lind, 2019)».", False),
    ],
)
def test_sentences_are_plain_text(tmp_path, body, sentence, narrative):
    (citation,) = read(tmp_path, body).citations
    assert (marked(citation), citation.narrative) == (sentence, narrative)


def test_follows_files_and_gives_each_citation_its_place(tmp_path):
    files = {
        "main.tex": "\\usepackage{own}\\begin{document}\\input a\n\\import{b/}{c}\\end{document}\\cite{gone}",
        "own.sty": "\\addbibresource{refs.bib}\n\\newcommand{\\src}[1]{\\cite{#1}}",
        "a.tex": "\n% note\n\\src{lind}\\endinput\\cite{gone}",
        "b/c.tex": "\\subfile{d}\n\\cite{okoro}",
        "b/d.tex": "\\documentclass[../main]{subfiles}\\begin{document}\\cite{sato}\\end{document}",
        "refs.bib": BIB,
    }
    draft = read_latex(write_files(tmp_path, files))
    places = [(citation.key, Path(citation.file).name, citation.line) for citation in draft.citations]
    assert (places, draft.problems) == ([("lind", "a.tex", 3), ("sato", "d.tex", 1), ("okoro", "c.tex", 2)], [])


def test_a_cycle_or_a_missing_file_costs_only_itself(tmp_path):
    draft = read(tmp_path, "\\input{a}\n\\include{gone}\\cite{sato}", a_tex="\\cite{lind}\\input{main}")
    assert keys(draft) == ["lind", "sato"]
    (_, cycle), (line, missing) = errors(draft)
    assert ("within itself" in cycle, line, "gone.tex" in missing) == (True, 2, True)


def test_reports_undefined_keys_and_unused_entries(tmp_path):
    draft = read(tmp_path, "\\cite{lind}\n\\cite{okoru}")
    assert [reference.damaged for reference in draft.references] == [False, True]
    assert errors(draft) == [(2, "No bibliography has the key “okoru”. Did you mean “okoro”?")]
    assert (draft.problems[-1].severity, draft.problems[-1].message[:9]) == ("note", "2 entries")


def test_a_broken_entry_matters_only_if_it_is_cited(tmp_path):
    bib = BIB + "@article{bad, title = {Never closed, year = 2001\n"
    assert errors(read(tmp_path, r"\cite{lind}", refs_bib=bib)) == []
    assert errors(read(tmp_path, r"\cite{bad}", refs_bib=bib))[0][0] == 4


def test_says_once_that_there_is_no_bibliography(tmp_path):
    path = write_files(tmp_path, {"chapter.tex": r"\cite{lind,sato}", "refs.bib": BIB})
    ((_, message),) = errors(read_latex(path))
    assert "--bib" in message
    assert keys(read_latex(path, [tmp_path / "refs.bib"])) == ["lind", "sato"]


def test_reads_a_bibliography_that_the_draft_writes(tmp_path):
    source = f"\\begin{{filecontents*}}{{\\jobname.bib}}\n{BIB}\\end{{filecontents*}}"
    source += r"\cite{lind}\bibliography{\jobname}"
    (reference,) = read_latex(write_files(tmp_path, {"main.tex": source})).references
    assert (reference.work.year, reference.line) == (2019, 3)


BBL = r"""\begin{thebibliography}{9}
\bibitem[{Ruiz(2001)}]{ruiz} E.~Ruiz. \newblock Is it a star? {N}o. \newblock \emph{\apj}, 12:\penalty0 34--56, 2001.
\bibitem{berg} \bibfield{author}{\bibinfo{author}{\bibnamefont{T.~van Berg}}},
\href{\doibase 10.5555/a_b}{\bibinfo{journal}{Phys. Inv.} \textbf{\bibinfo{volume}{7}} (\bibinfo{year}{1999})}
\BibitemShut{NoStop}
\end{thebibliography}"""


def test_a_bbl_fills_the_gaps_of_the_bib(tmp_path):
    draft = read(tmp_path, r"\cite{lind,ruiz}", main_bbl=BBL)
    work = draft.references[1].work
    assert (keys(draft), errors(draft)) == (["lind", "ruiz"], [])
    assert (work.title, work.venue, work.year) == ("Is it a star? No", "The Astrophysical Journal", 2001)


def test_a_bbl_alone_gives_every_entry_with_its_markup(tmp_path):
    _, berg = read_latex(write_files(tmp_path, {"main.bbl": BBL})).references
    assert (berg.line, berg.work.title, berg.work.venue, berg.work.doi) == (3, None, "Phys. Inv.", "10.5555/a_b")
    assert berg.work.authors == (Person("van Berg", "T."),)


@pytest.mark.parametrize(
    "name",
    [
        "{{un=0,hash=1}{%\n family={Berg},\n familyi={B\\bibinitperiod},\n given={Tom\\bibnamedelima A.},\n"
        " givenun=0,\n prefix={van}}}%",
        "{{}%\n {Berg}{B.}%\n {Tom~A.}{T.}%\n {van}{v.}%\n {}{}}%",
    ],
)
def test_reads_the_bbl_of_biblatex(tmp_path, name):
    entry = (
        f"\\entry{{berg}}{{article}}{{}}\n\\true{{moreauthor}}\\name{{author}}{{1}}{{}}{{%\n{name}\n}}\n"
        "\\field{title}{Unreal {DNA}}\\field{year}{1999}\n\\verb{doi}\n\\verb 10.5555/x%y\n\\endverb\n\\endentry\n"
    )
    (reference,) = read_latex(write_files(tmp_path, {"main.bbl": "\n" + entry * 2})).references
    work = reference.work
    assert (reference.line, work.title, work.year, work.doi) == (2, "Unreal DNA", 1999, "10.5555/x%y")
    assert (work.authors, work.more_authors) == ((Person("van Berg", "Tom A."),), True)


@pytest.mark.parametrize(
    "item",
    [
        r"\harvarditem{Lind}{2019}{k} Lind, P. \harvardyearleft 2019\harvardyearright, `Unreal lichen', Moss 3.",
        r"\bibitem[x]{k}\APACinsertmetastar{k}\begin{APACrefauthors}Lind, P.\end{APACrefauthors}\newblock"
        r"\APACrefYearMonthDay{2019}{}{}.\newblock\APACrefatitle{Unreal Lichen}{Unreal lichen}.\newblock"
        r"\APACjournalVolNumPages{Moss}{3}{1}{4--9}.",
    ],
)
def test_reads_the_items_of_author_year_packages(tmp_path, item):
    (reference,) = read_latex(write_files(tmp_path, {"main.bbl": item})).references
    assert (reference.key, reference.work.title, reference.work.year) == ("k", "Unreal lichen", 2019)
    assert reference.work.authors == (Person("Lind", "P."),)


def test_refuses_macros_that_grow_without_end(tmp_path):
    with pytest.raises(UnreadableFile, match="without end"):
        read(tmp_path, rf"\def\a#1{{{'#1' * 50}}} \def\b#1{{\a{{\a{{\a{{#1}}}}}}}} \b{{{'x' * 100_000}}}")


PIECES = (
    r"\cite{lind} \cites \citet \def \let \newcommand \a #1 \iffalse \else \fi \footnote \begin \end {equation} \[ \]"
    r" {document} \bibitem \bibinfo \input \href \section \' \verb \item \bibliography \endinput \usepackage \penalty"
)


@given(st.lists(st.sampled_from([*PIECES.split(), *"{}[]%$\\ \n.x\0"]), max_size=40).map("".join))
def test_any_source_is_read_with_sound_spans(tmp_path_factory, source):
    for citation in read(tmp_path_factory.getbasetemp() / "latex", source).citations:
        assert citation.key in citation.sentence[slice(*citation.span)].lower()


@pytest.mark.parametrize("cites", [r"\citep{lind}\citep[but see][]{sato}", r"\parencites{lind}[but see][3]{sato}"])
def test_a_counter_example_keeps_its_introduction(tmp_path, cites):
    last = read(tmp_path, f"Moss weakens roofs {cites}.").citations[-1]
    assert marked(last) == "Moss weakens roofs (Lind, 2019) (but see «Sato et al., 2018»)."
