"""Every person here is invented."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from verilit.core.names import Person, parse_name, strip_et_al
from verilit.core.people import NameMatch, compare_names, family_key, is_organisation

NAMES = st.from_regex(r"[BCFGHKM][aeiou][klmnprst][aeiou][a-z]{1,5}", fullmatch=True)


def match(one, other):
    return compare_names(parse_name(one), parse_name(other))


@pytest.mark.parametrize(
    ("text", "family", "given_names"),
    [
        ("Ada van Rijn", "van Rijn", "Ada"),
        ("van Rijn, Ada", "van Rijn", "Ada"),
        ("van Rijn AB", "van Rijn", "AB"),
        ("de la Cruz J-P", "de la Cruz", "J-P"),
        ("A. B. Rijn", "Rijn", "A. B."),
        ("Wei Okafor 0001", "Okafor", "Wei"),
        ("Rijn, Jr., Ada", "Rijn", "Ada"),
        ("Ben Okafor III", "Okafor", "Ben"),
        ("Petrov, IV", "Petrov", "IV"),
        ("Plato", "Plato", ""),
    ],
)
def test_parsing(text, family, given_names):
    assert parse_name(text) == Person(family, given_names)


@pytest.mark.parametrize("text", ["Rijn et al.", "Rijn, et. al.", "Rijn et al", "Rijn and others", "Rijn, ..."])
def test_et_al(text):
    assert strip_et_al(text) == ("Rijn", True)


def test_a_name_that_only_ends_like_et_al():
    assert strip_et_al("Ada Vogetal") == ("Ada Vogetal", False)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Mary Ellen Quill", "Quill ME"),
        ("Mary Ellen Quill", "M.E. Quill"),
        ("Mary Ellen Quill", "Ellen Quill"),
        ("Jean-Pierre de la Cruz", "de la Cruz J-P"),
        ("Jean-Pierre de la Cruz", "Cruz, J.-P. de la"),
        ("Wei Okafor", "Okafor Wei"),
        ("Xiao Ming Lau", "Xiaoming Lau"),
        ("Bill Quill", "William Quill"),
        ("Zoë Müller", "Zoe Mueller"),
        ("Ben Marlowe\u2010Tan", "Ben Marlowe-Tan"),
        ("Ana García Ruiz", "García, Ana"),
        ("Wei Okafor 0002", "Wei Okafor"),
        ("Émile Quill", "Quill É"),
        ("Émile Åke Quill", "Quill ÉÅ"),
    ],
)
def test_one_person(one, other):
    assert match(one, other) is match(other, one) is NameMatch.SAME


@pytest.mark.parametrize(("one", "other"), [("Ada Quill", "Ben Quill"), ("Ada Lindqvist", "Ada Lindquist")])
def test_another_given_name_or_a_slip_is_doubtful(one, other):
    assert match(one, other) is NameMatch.DOUBTFUL


@pytest.mark.parametrize(("one", "other"), [("Ada Quill", "Ada Okafor"), ("Wei Li", "Wei Lu"), ("A. Quill", "")])
def test_two_people(one, other):
    assert match(one, other) is NameMatch.DIFFERENT


def test_organisations():
    assert is_organisation(Person("The Lugworm Study Group"))
    assert not is_organisation(Person("Grouper", "Ada"))


@given(NAMES, NAMES, st.sampled_from(["{0} {1}", "{1}, {0}", "{1} {2}", "{2}. {1}", "{1}, {2}.", "{0} {1} 0003"]))
def test_every_style_of_a_name_is_that_person(given_name, family, form):
    written = parse_name(form.format(given_name, family, given_name[0]))
    assert compare_names(written, Person(family, given_name)) is NameMatch.SAME
    assert family_key(written) == family.lower()


@given(st.text("abAB ,.-é", max_size=12), st.text("abAB ,.-é", max_size=12))
def test_the_order_of_comparing_does_not_matter(one, other):
    assert match(one, other) is match(other, one)
