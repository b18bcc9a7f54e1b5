"""Finds the words in which a cited value differs from a record's."""

from difflib import SequenceMatcher

from verilit.core.text import shorten, squash, tidy

Marked = list[tuple[str, bool]]
"""Each word, and whether it differs."""

_LONGEST_VALUE = 400


def marked_words(cited: str, found: str | None) -> tuple[Marked, Marked]:
    ours, theirs = (shorten(tidy(value or ""), _LONGEST_VALUE).split() for value in (cited, found))
    matcher = SequenceMatcher(None, list(map(squash, ours)), list(map(squash, theirs)), autojunk=False)
    blocks = matcher.get_matching_blocks()
    ours_kept = {block.a + step for block in blocks for step in range(block.size)}
    theirs_kept = {block.b + step for block in blocks for step in range(block.size)}
    return (
        [(word, bool(found) and place not in ours_kept) for place, word in enumerate(ours)],
        [(word, place not in theirs_kept) for place, word in enumerate(theirs)],
    )
