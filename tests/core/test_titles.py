"""Every title here is invented."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from verilit.core.titles import TitleMatch, compare_titles, title_similarity

TITLE = "Tidal memory in the burrows of estuarine lugworms"
WORDS = ["tidal", "memory", "burrows", "estuarine", "lugworms", "sediment", "night", "salinity", "harbour", "drift"]
TITLES = st.lists(st.sampled_from(WORDS), min_size=5, max_size=9, unique=True)


@pytest.mark.parametrize(
    ("cited", "found"),
    [
        (TITLE.upper() + ".", TITLE),
        ("Tidal memory in the bur- rows of estua-rine lug worms", TITLE),
        (f"Extended Abstract: {TITLE}", TITLE),
        (TITLE, f"{TITLE} (Student Abstract)"),
        ("Don't dig! Are worms' burrows safe?", "Don’t Dig! Are Worms’ Burrows Safe"),
        ("Modelling the behaviour of polarised mud", "Modeling the behavior of polarized mud"),
        ("Mud & sand in β-channels", "Mud and sand in beta channels"),
        ("Sorting worms in O(n log n) steps on wet sand", r"Sorting worms in $\mathcal{O}(n)$ steps on wet sand"),
    ],
)
def test_one_title(cited, found):
    assert compare_titles(cited, found) is TitleMatch.SAME


@pytest.mark.parametrize(
    ("cited", "found", "expected"),
    [
        (TITLE, f"{TITLE}: a field study", TitleMatch.SHORTENED),
        (TITLE.replace("estuarine", "marine"), TITLE, TitleMatch.NEAR),
        ("Worms do not remember the tide", "Worms do remember the tide", TitleMatch.NEAR),
        ("A study of lugworms, part 1", "A study of lugworms, part 2", TitleMatch.NEAR),
        ("Salt wedges revisited", TITLE, TitleMatch.DIFFERENT),
        ("Über die Röhren der Wattwürmer", TITLE, TitleMatch.UNKNOWN),
        ("河口沙蠋洞穴的潮汐记忆", TITLE, TitleMatch.UNKNOWN),
        (None, TITLE, TitleMatch.UNKNOWN),
        ("???", "!!!", TitleMatch.UNKNOWN),
    ],
)
def test_other_titles(cited, found, expected):
    assert compare_titles(cited, found) is expected


@given(TITLES, st.sampled_from([" ", "-", "  ", "\u2010", ", "]), st.sampled_from([str.upper, str.title]))
def test_spaces_hyphens_and_case_are_no_difference(title, gap, case):
    assert compare_titles(case(gap.join(title)), " ".join(title)) is TitleMatch.SAME


@given(TITLES, st.integers(0, 4), st.sampled_from(["not", "robust", "3"]))
def test_one_changed_word_always_shows(title, place, word):
    changed = [*title[:place], word, *title[place + 1 :]]
    assert compare_titles(" ".join(changed), " ".join(title)) < TitleMatch.SHORTENED


@given(st.text(max_size=40), st.text(max_size=40))
def test_similarity_is_symmetric_and_bounded(one, other):
    assert 0 <= title_similarity(one, other) == title_similarity(other, one) <= 1
