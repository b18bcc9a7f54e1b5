import pytest
from hypothesis import given
from hypothesis import strategies as st

from verilit.readers.tex_text import latex_to_text


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"M\"uller M{\"u}ller M\"{u}ller M{\"{u}}ller", "Müller Müller Müller Müller"),
        (r"Garc{\'\i}a Garc\'{\i}a Garc\'\i a", "García García García"),
        (r"Erd\H{o}s Dvo\v r\'ak \k{a} \c{S}en \u{g} \r{A} \.{Z} \={o} \d{s}", "Erdős Dvořák ą Şen ğ Å Ż ō ṣ"),
        (r"\textcommabelow{S}tefan {\DJ}uro {\TH}or", "Ștefan Đuro Þor"),
        (r"Nguy{\~{\^e}}n", "Nguyễn"),
        (r"Gro\ss mann S{\o}ren {\L}ukasz", "Großmann Søren Łukasz"),
        (r"\emph{Night} {\bf tides} \textsc{and} \unknown{mud}", "Night tides and mud"),
        (r"Mud \& sand: 5\% of \$3", "Mud & sand: 5% of $3"),
        (r"$\alpha$-helix in CO$_2$", "α-helix in CO2"),
        (r"``Mud''~1--2 --- yes", "“Mud” 1–2 — yes"),
        (r"\LaTeX is \href{https://example.org}{here}", "LaTeX is here"),
        (r"{\noopsort{a}}hy\-phen", "hyphen"),
        (r"\mnras", "Monthly Notices of the Royal Astronomical Society"),
    ],
)
def test_latex_becomes_text(latex, text):
    assert latex_to_text(latex) == text


@given(st.lists(st.sampled_from([*"\\{}$~^\"'`-_ a\n", r"\v", r"\i", r"\alpha", r"\href"]), max_size=14).map("".join))
def test_whatever_stands_before_it_a_later_word_survives(latex):
    assert latex_to_text(f"{latex} and then mud").endswith("then mud")
