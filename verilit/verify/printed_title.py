"""Looks for a record's title in a printed reference, without trusting where the parser put it."""

import re

from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from verilit.core.draft import Reference
from verilit.core.text import squash, words
from verilit.core.titles import TitleMatch, compare_titles, main_title

_BREAK = re.compile(r"[.,;:?!\"“”„«»()\[\]/。，]|\s['‘]|['’]\s|\s[-–—]\s|(?<=\d{4})[a-z]?\s")
_LONG_TITLE = 40  # letters; a title this long is not part of another by chance
_SHORTEST_TITLE = 4


def compare_printed_title(reference: Reference, title: str) -> TitleMatch:
    parsed = compare_titles(reference.work.title, title)
    letters = squash(title)
    if parsed is TitleMatch.SAME or len(letters) < _SHORTEST_TITLE:
        return parsed
    phrases = [squash(phrase) for phrase in _BREAK.split(reference.raw[:2000])]
    printed = "".join(phrases)
    if _stands_between_breaks(letters, phrases):
        return TitleMatch.SAME
    if parsed is TitleMatch.SHORTENED:
        return parsed
    if parsed is TitleMatch.NEAR and reference.work.title:
        return TitleMatch.SAME if _is_garbled(reference.work.title, title) else parsed
    if len(letters) >= _LONG_TITLE and len(printed) > len(letters) and fuzz.partial_ratio(letters, printed) >= 95:
        return TitleMatch.SAME
    head = squash(main_title(title))
    return TitleMatch.SHORTENED if len(head) >= _LONG_TITLE / 2 and _stands_between_breaks(head, phrases) else parsed


def _stands_between_breaks(letters: str, phrases: list[str]) -> bool:
    for start, phrase in enumerate(phrases):
        run = phrase
        for following in phrases[start + 1 :]:
            if not run or len(run) >= len(letters) or not letters.startswith(run):
                break
            run += following
        if run == letters:
            return True
    return False


def _is_garbled(printed: str, title: str) -> bool:
    """Whether they differ only as text taken from a PDF does: in symbols, accented letters and lost ligatures."""
    if not (printed.isascii() and title.isascii()) and Levenshtein.distance(*map(_plain, (printed, title))) <= 2:
        return True
    without_ligatures = (re.sub("f[fil]*|t[ti]", "", "".join(words(text))) for text in (printed, title))
    return len(set(without_ligatures)) == 1


def _plain(text: str) -> str:
    return re.sub("[^a-z0-9]", "", text.lower())
