"""Sorts the words of a question by how much they say of its subject."""

import re
from collections.abc import Iterable, Sequence
from functools import cache

from verilit.core.text import has_cjk, words
from verilit.search.lexicon import CHINESE_FUNCTION_WORDS, FRAMING_WORDS, FUNCTION_WORDS
from verilit.store.library.keywords import query_terms, stems

_MOST_STEMS = 200_000
_STEMS: dict[str, str] = {}
_CHINESE_FUNCTION_WORD = re.compile(f"(?<!目)(?:{'|'.join(CHINESE_FUNCTION_WORDS)})|(?<=\\w\\w)[和与及对在](?=\\w\\w)")


@cache
def inflected(listed: frozenset[str]) -> frozenset[str]:
    """With regular endings. Stemming would go too far: it makes "general" of "generation"."""
    forms = set(listed)
    for word in listed:
        root = word.removesuffix("e")
        forms |= {f"{word}s", f"{root}es", f"{root}ed", f"{root}ing", f"{word}ly"}
        if word.endswith("y"):
            forms |= {f"{word[:-1]}ies", f"{word[:-1]}ied"}
    return frozenset(forms)


def is_framing(word: str) -> bool:
    return word in inflected(FRAMING_WORDS)


def is_subject_word(word: str) -> bool:
    return word not in FUNCTION_WORDS and not is_framing(word) and not word.isdigit()


def cut_chinese(text: str) -> str:
    """With a comma for each of its function words."""
    return _CHINESE_FUNCTION_WORD.sub(",", text) if has_cjk(text) else text


def content_words(text: str) -> list[str]:
    """Folded words, and pairs of Chinese characters, without function words. "Vitamin A" keeps its letter."""
    found: list[str] = []
    for letter in re.finditer(r"\b([^\W\d_]{3,}) ([A-Z])\b(?!\.\w)|\b([A-Z])[ -](cells?|rays?)\b", text):
        if letter[2] != "I" and not text.isupper():
            found.append(" ".join(filter(None, letter.groups())).lower())
    kept = [word for word in query_terms(cut_chinese(text).replace(",", " ")) if word not in FUNCTION_WORDS]
    return distinct([*(word for word in kept if len(word) > 1 or len(kept) == 1), *found])


def distinct(items: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(items))


def stemmed(texts: Sequence[str]) -> list[str]:
    """Each text as the keyword index files it, with two spaces around every word so that phrases can be counted."""
    split = [words(text) for text in texts]
    known = _stems_of({word for text in split for word in text})
    return [f" {'  '.join(map(known.__getitem__, text))} " for text in split]


def stems_of(text: str) -> dict[str, str]:
    """The stem of each of its subject words. A pair of Chinese characters has a space between them."""
    terms = query_terms(cut_chinese(text).replace(",", " ")) if has_cjk(text) else words(text)
    return _stems_of({term for term in terms if len(term) > 1 and is_subject_word(term)})


def _stems_of(terms: set[str]) -> dict[str, str]:
    known = {term: _STEMS[term] for term in terms if term in _STEMS}
    if new := terms - known.keys():
        known |= stems(new)
        if len(_STEMS) < _MOST_STEMS:
            _STEMS.update(known)
    return known
