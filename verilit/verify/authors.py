"""Compares a cited author list with a record's."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from verilit.core.draft import Reference
from verilit.core.names import Person
from verilit.core.people import NameMatch, compare_names, family_key, is_organisation
from verilit.core.text import is_latin, squash, words
from verilit.core.work import Work
from verilit.verify.fields import CONFIRMED, NOT_COMPARABLE, FieldCheck, Status

_LONGEST_COMPARED = 150
_STYLES_CUT_AT = 10  # some styles and exports stop here without saying so
_FIRST_AUTHOR_ONLY_UNTIL = 2000  # publishers' back files often name no one else
_ET_AL = re.compile(r"\bet\.? ?al\b|\bothers\b|\bu\. ?a\.|等|…|\. ?\. ?\.", re.I)


class AuthorCheck(NamedTuple):
    check: FieldCheck
    shared: float | None  # of the shorter list; None if there was nothing to compare
    same_first: bool = False


def compare_authors(reference: Reference, record: Work) -> AuthorCheck:
    work = reference.work
    cited = _individuals(work.authors or work.editors)
    found = _individuals(record.authors or record.editors)
    if not cited or not found or is_latin(cited[0].family) != is_latin(found[0].family):
        return _without_individuals(reference, record, found)
    pairs = _pair_up(cited, found)
    added = [person for place, person in enumerate(cited) if place not in pairs]
    paired = {place for place, _ in pairs.values()}
    omitted = [person for place, person in enumerate(found) if place not in paired]
    doubtful = [(cited[a], found[b]) for a, (b, match) in pairs.items() if match is NameMatch.DOUBTFUL]
    shared = (len(pairs) - len(doubtful) / 2) / min(len(cited), len(found))
    same_first = 0 in pairs and pairs[0][0] == 0
    if reference.printed:
        added, omitted = _borne_out_by_print(reference, record, added, omitted)
        shared = max(shared, (len(found) - len(omitted)) / len(found))
        same_first = same_first or (found[0] not in omitted and 0 not in pairs and cited[0] not in added)
        doubtful = [pair for pair in doubtful if family_key(pair[0]) == family_key(pair[1])]
    if work.more_authors or (reference.printed and _ET_AL.search(reference.raw)) or len(cited) >= _STYLES_CUT_AT:
        omitted = [person for person in omitted if person in found[: max(1, len(cited) - 1)]]
    if same_first and _names_only_the_first(record, found):
        return AuthorCheck(NOT_COMPARABLE if added else CONFIRMED, shared, same_first)
    faults = _faults(added, omitted, doubtful, len(pairs))
    if not faults and not same_first:
        faults = [f"the first author is {found[0]}"]
    if faults:
        return AuthorCheck(FieldCheck(Status.CONTRADICTED, "; ".join(faults)), shared, same_first)
    remark = "; ".join(f"the record has {theirs} for {ours}" for ours, theirs in doubtful)
    return AuthorCheck(FieldCheck(Status.CONFIRMED, remark or None), shared, same_first)


def _individuals(people: Sequence[Person]) -> list[Person]:
    """Groups are named in one list and left out of the other too often to count."""
    named = (person for person in people[:_LONGEST_COMPARED] if family_key(person))
    return list(dict.fromkeys(person for person in named if not is_organisation(person)))


def _without_individuals(reference: Reference, record: Work, found: list[Person]) -> AuthorCheck:
    cited = {squash(str(person)).removeprefix("the") for person in reference.work.authors}
    same_group = any(squash(str(person)).removeprefix("the") in cited for person in record.authors)
    in_print = reference.printed and bool(found) and family_key(found[0]) in words(reference.raw)
    return AuthorCheck(CONFIRMED, 1.0, True) if same_group or in_print else AuthorCheck(NOT_COMPARABLE, None)


def _pair_up(cited: list[Person], found: list[Person]) -> dict[int, tuple[int, NameMatch]]:
    """For each cited person with a counterpart, its place in `found`. Sure pairs are made before doubtful ones."""
    pairs: dict[int, tuple[int, NameMatch]] = {}
    free = list(range(len(found)))
    doubtful = []
    for place, person in enumerate(cited):
        for other in free:
            match = compare_names(person, found[other])
            if match is NameMatch.SAME:
                pairs[place] = other, match
                free.remove(other)
                break
            if match is NameMatch.DOUBTFUL:
                doubtful.append((place, other))
    for place, other in doubtful:
        if place not in pairs and other in free:
            pairs[place] = other, NameMatch.DOUBTFUL
            free.remove(other)
    return pairs


def _borne_out_by_print(
    reference: Reference, record: Work, added: list[Person], omitted: list[Person]
) -> tuple[list[Person], list[Person]]:
    """Keeps only the faults that the printed text shows whichever way it is parsed."""
    printed_words, printed_letters = set(words(reference.raw)), squash(reference.raw)
    people = " ".join(map(str, record.authors + record.editors))
    record_words = set(words(f"{people} {record.title} {record.venue} {record.publisher}"))
    record_letters = squash(people)

    def stands_in(person: Person, all_words: set[str], letters: str) -> bool:
        key = family_key(person)
        return key in all_words or (len(key) > 4 and key in letters)

    return (
        [person for person in added if person.given and not stands_in(person, record_words, record_letters)],
        [person for person in omitted if not stands_in(person, printed_words, printed_letters)],
    )


def _names_only_the_first(record: Work, found: list[Person]) -> bool:
    is_back_file = len(found) == 1 and record.year is not None and record.year <= _FIRST_AUTHOR_ONLY_UNTIL
    return record.more_authors or is_back_file


def _faults(added: list[Person], omitted: list[Person], doubtful: list[tuple[Person, Person]], pairs: int) -> list[str]:
    faults = []
    if added:
        faults.append(f"not among the authors: {_listed(added)}")
    if omitted:
        faults.append(f"left out: {_listed(omitted)}")
    are_many = len(doubtful) > max(1, pairs // 4) or len(doubtful) == pairs
    renamed = [pair for pair in doubtful if are_many or _has_a_guessed_given_name(*pair)]
    return faults + [f"{ours} is {theirs}" for ours, theirs in renamed[:3]]


def _has_a_guessed_given_name(ours: Person, theirs: Person) -> bool:
    """Another name for the same initial comes from guessing; one with another initial is often an adopted name."""
    one, other = squash(ours.given), squash(theirs.given)
    return family_key(ours) == family_key(theirs) and one[:1] == other[:1] and one[:3] != other[:3]


def _listed(people: list[Person]) -> str:
    return ", ".join(map(str, people[:4])) + (f" and {len(people) - 4} more" if len(people) > 4 else "")
