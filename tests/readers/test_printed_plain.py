"""Pasted lists and plain-text manuscripts. Every work here is invented."""

import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from verilit.readers.printed.plain import read_plain_text

TITLES = ["Tidal mixing in shallow lagoons", "Salt wedges revisited", "A field guide to brackish water", "Night tides"]
ENTRIES = [
    f"Okafor, N. A., Berg, P., Ruiz, A., & Lindqvist, P. (2019). {TITLES[0]}. Coastal Physics, 12(3), 45–67.",
    f"van der Berg, J. (2020). {TITLES[1]}. Estuary Letters, 3, 1–9. https://doi.org/10.5555/el.2020.1",
    f"Coastal Research Council. (2018). {TITLES[2]}. Cambridge, MA: Harbour Press.",
    f"Ruiz, A. (2021). {TITLES[3]}. In P. Berg & N. Okafor (Eds.), Coastal waters (pp. 4–9). Wiley.",
]


def titles(text):
    return [reference.work.title for reference in read_plain_text(text, "list.txt").references]


@pytest.mark.parametrize("label", ["", "{}. ", "[{}] ", "({}) ", "{} ", "- ", "• ", "1. "])
@pytest.mark.parametrize("gap", ["\n", "\n\n", "\r\n"])
@pytest.mark.parametrize(("width", "indent"), [(500, ""), (60, ""), (38, ""), (50, "    ")])
def test_every_layout_gives_the_same_list(label, gap, width, indent):
    items = [label.format(number) + entry for number, entry in enumerate(ENTRIES, 1)]
    assert titles(gap.join(textwrap.fill(item, width, subsequent_indent=indent) for item in items)) == TITLES


def test_words_hyphenated_at_a_line_end_are_joined():
    text = "Lind-\nqvist, P. (2019). Self-\nsimilar mix-\ning in lagoons. Estuary Letters, 3, 1–\n9."
    (reference,) = read_plain_text(text, "list.txt").references
    work = reference.work
    assert (work.authors[0].family, work.title, work.pages) == ("Lindqvist", "Self-similar mixing in lagoons", "1-9")


def test_odd_references_keep_their_place():
    blocks = [
        "Anon. Editorial.",
        ENTRIES[0],
        "Harbour tide tables, undated",
        ENTRIES[1],
        "Is it tidal? Estuary 3 (2001).",
    ]
    assert [one.raw for one in read_plain_text("\n\n".join(blocks), "list.txt").references] == blocks


def test_a_chatbots_answer():
    text = f"""Sure! Here are some key papers on lagoons, from 2018 onwards:

### Classics

1. **Okafor, N., & Berg, P. (2019).** *{TITLES[0]}*. Journal of Coastal Physics, 12(3), 45–67.
   - This paper introduced the 2-layer model.
   - DOI: [10.5555/jcp.45](https://doi.org/10.5555/jcp.45)

2. **"{TITLES[1]}"** by Jan Berg and Ana Ruiz (2020). *Estuary Letters*.
   A readable overview of the field.

### Recent work

1. **{TITLES[2]}**
   - **Authors:** Ana Ruiz, Nina Okafor
   - **Journal:** Estuary Letters
   - **Year:** 2018
   - **Summary:** Describes forty species.
2. **{TITLES[3]}** (Ruiz et al., 2021) – Shows that tides turn at night.

Let me know if you would like more, e.g. from 2022!
"""
    references = read_plain_text(text, "answer.txt").references
    assert [one.work.title for one in references] == TITLES
    assert [(one.work.authors[0].family, one.work.year, one.line) for one in references] == [
        ("Okafor", 2019, 5),
        ("Berg", 2020, 9),
        ("Ruiz", 2018, 14),
        ("Ruiz", 2021, 19),
    ]
    assert (references[0].work.doi, references[2].work.venue) == ("10.5555/jcp.45", "Estuary Letters")


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize("label", ["", "- ", "1. "])
def test_talk_around_and_between_items_is_left_out(label, gap):
    lines = [line for entry in ENTRIES for line in (label + entry, "This study is the one that most people cite.")]
    references = read_plain_text(gap.join(["Here are four:", *lines, "I hope this helps."]), "answer.txt").references
    assert [one.raw for one in references] == ENTRIES


def test_references_under_numbered_topics():
    text = f"1. **Mixing**\n   - {ENTRIES[0]}\n   - {ENTRIES[1]}\n2. **Guides**\n   - {ENTRIES[2]}\n   - {ENTRIES[3]}"
    assert titles(text) == TITLES


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_records_with_a_field_a_line(gap):
    assert titles(gap.join(f"Title: {title}\nAuthors: Ana Ruiz\nYear: 2020" for title in TITLES)) == TITLES


def test_a_table():
    rows = "".join(f"| {number} | *{title}* | Ruiz et al. | 2020 |\n" for number, title in enumerate(TITLES, 1))
    assert titles(f"| # | Title | Authors | Year |\n|---|---|---|---|\n{rows}") == TITLES


def test_a_title_that_is_a_link():
    text = f"1. [{TITLES[0]}](https://arxiv.org/abs/1903.01234) — Okafor et al., 2019"
    (work,) = (one.work for one in read_plain_text(text, "answer.txt").references)
    assert (work.title, work.authors[0].family, work.arxiv_id) == (TITLES[0], "Okafor", "1903.01234")


def test_a_chinese_answer_with_no_spaces():
    text = """以下是相关文献：
[1]张伟,李娜.浅水潟湖的潮汐混合[J].海岸学报,2019,12(3):45-67.DOI:10.5555/j.haxb.201903001.
[2]LI X,WANG Y,et al.Night tides[C]//Proceedings of Tides.Bergen:Harbour Press,2020:1-9.
希望对你有帮助！"""
    works = [one.work for one in read_plain_text(text, "answer.txt").references]
    assert [(work.title, work.year, work.pages) for work in works] == [
        ("浅水潟湖的潮汐混合", 2019, "45-67"),
        ("Night tides", 2020, "1-9"),
    ]


def test_wrapping_does_not_make_labels_of_issue_numbers():
    entry = "N. Okafor, P. Berg, {}, Journal of Coastal Physics 12\n   (3) (2019) 45–67."
    assert titles("\n".join(map(entry.format, TITLES))) == TITLES


def test_text_copied_from_a_pdf():
    first, second = textwrap.fill(ENTRIES[0], 45), textwrap.fill(ENTRIES[1], 20).replace("wedges\n", "wedges\n\n\f")
    assert titles(f"1.\n\n{first}\n2. {second}\n\n– 14 –\n\n3. {ENTRIES[2]}\n4. {ENTRIES[3]}\n\n15\n") == TITLES


def test_labels_copied_apart_from_their_items():
    assert titles("References\n1.\n2.\n3.\n4.\n\n" + "\n".join(ENTRIES)) == TITLES


def test_terminal_colours_are_ignored():
    assert titles("\n".join(f"\x1b[1m{number}. {entry}\x1b[0m" for number, entry in enumerate(ENTRIES, 1))) == TITLES


def test_dated_text_that_is_passed_over_in_a_list_is_reported():
    text = f"1. {ENTRIES[0]}\n\nHarbour tide tables for the northern coast, 1998\n\n2. {ENTRIES[1]}\n3. {ENTRIES[2]}"
    draft = read_plain_text(text, "list.txt")
    assert (len(draft.references), [problem.line for problem in draft.problems]) == (3, [3])


def test_a_list_of_bare_identifiers():
    works = [one.work for one in read_plain_text("10.5555/a.1\n10.5555/b.2\narXiv:1903.01234", "ids.txt").references]
    assert [(work.title, work.doi or work.arxiv_id) for work in works] == [
        (None, "10.5555/a.1"),
        (None, "10.5555/b.2"),
        (None, "1903.01234"),
    ]


@pytest.mark.parametrize("heading", ["References\n", ""])
def test_a_manuscript(heading):
    listed = "\n".join(f"{number}. {entry}" for number, entry in enumerate(ENTRIES, 1))
    body = "1. Introduction\n\nLagoons mix [1, 2].\nThey warm [4]."
    text = f"{body}\n\n{heading}{listed}\n\nAppendix A\n\nSee the guide [3]."
    draft = read_plain_text(text, "draft.txt")
    assert [one.work.title for one in draft.references] == TITLES
    assert [(one.key, one.line) for one in draft.citations][:3] == [("1", 3), ("2", 3), ("4", 4)]
    assert draft.citations[3].sentence == "See the guide [3]."


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Okafor et al. (2019) showed that lagoons mix. We agree.\n\nIn 2020, Berg found the same.",
        "Shopping\n1. Eggs, 12\n2. Milk\n3. A calendar for 2026",
        "References\n\nTo be added.",
    ],
)
def test_prose_has_no_references(text):
    assert titles(text) == []


@given(
    st.lists(
        st.sampled_from([*ENTRIES, "\n", "\n\n", "1. ", "- ", "  ", "**", "References", "Title:"]) | st.text(max_size=3)
    )
)
def test_any_text_gives_references_in_order_with_unique_keys(pieces):
    references = read_plain_text("".join(pieces), "list.txt").references
    assert len({one.key for one in references}) == len(references)
    assert [one.line for one in references] == sorted({one.line for one in references})
