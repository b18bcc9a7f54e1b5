import pytest
from hypothesis import given
from hypothesis import strategies as st

from verilit.core.text import clean, is_latin, plural, shorten, squash, tidy, words

ANY_TEXT = st.text(st.characters(exclude_categories=()), max_size=60)


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("Müller", "Muller"),
        ("Mu¨ller", "Muller"),
        ("Mu\u0308ller", "Muller"),
        ("Großmann", "Grossmann"),
        ("Søren Łukasz Yıldız", "Soren Lukasz Yildiz"),
        ("eﬃcient ﬂow", "efficient flow"),
        ("α-helix", "alpha helix"),
        ("Marlowe\u2010Tan", "Marlowe Tan"),
        ("O’Brien", "O'BRIEN"),
    ],
)
def test_ways_of_writing_that_make_no_difference(written, plain):
    assert squash(written) == squash(plain)


def test_registries_markup_is_removed_but_inequalities_stay():
    assert clean("<jats:p>CO<sub>2</sub> &amp;amp; <i>mud</i></jats:p>") == "CO2 & mud"
    assert clean("When a<b and c>d") == "When a<b and c>d"
    assert clean("R&D at AT&T") == "R&D at AT&T"


def test_each_chinese_character_is_a_word():
    assert words("潮汐 model") == ["潮", "汐", "model"]
    assert not is_latin("潮汐混合 v2")


def test_shortening_and_counting():
    assert (shorten("lugworm", 5), shorten("mud", 5)) == ("lugw…", "mud")
    assert (plural(1, "entry", "entries"), plural(1200, "record")) == ("1 entry", "1,200 records")


@given(ANY_TEXT)
def test_tidy_text_is_one_storable_line_that_cannot_drive_a_terminal(text):
    tidied = tidy(f"\x1b[2J{text}\u202e\x9b")
    assert not set(tidied) & set("\x1b\x9b\u202e\n\r\t\0")
    assert tidied.encode().decode() == tidy(tidied) == tidied


@given(st.text(st.characters(max_codepoint=127), max_size=40))
def test_the_quick_path_for_ascii_agrees_with_the_general_one(text):
    assert [*words(text), "e"] == words(f"{text} é")
