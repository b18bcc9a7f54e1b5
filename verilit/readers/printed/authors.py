"""Splits a printed list of names, in whichever order and with whichever separators."""

import re

from verilit.core.names import PARTICLES, Person, parse_name
from verilit.core.text import CJK, has_cjk

EDITOR_MARK = re.compile(r"[(\[](?:[Ee]ds?|[Ee]ditors?|Hrsg|Hg)\.?[)\]]|\b(?:[Ee]ds?\.|[Ee]ditors?\b|eds\b)|主编")

_CUT_SHORT = re.compile(r"\bet\.? ?al(?:ii)?\b\.?|\b(?:and )?(?:\d+ )?others\b|\bu\. ?a\.|\. ?\. ?\.|…|等\W*$", re.I)
_LEAD = re.compile(r"^\W*(?:[Ii]n\b:?|[Ee]dited by|[Bb]y\b)\s*")
_AND = re.compile(r"(?:^|\s)(?:and|AND|und|et)\s|\s?&\s?")
_SUFFIX = re.compile(r",? (?:[JS]r|2nd|3rd|III)\b\.?")
_ORGANISATION = re.compile(
    r"\b(?:Organi[sz]ation|Association|Institutes?|Society|Committee|Council|Agency|Team|Consortium|Collaboration"
    r"|Collaborators|Group|Ministry|Commission|Foundation|Office|Bureau|Cent(?:er|re)s?|University|Department|Nations"
    r"|Union|Administration|Corporation|Inc|Ltd|Project|Network|Investigators|Service|Academy|Government|Developers"
    r"|Contributors|Authors|Community|Initiative|Program(?:me)?|Survey|Board|Panel|Research|Labs?|Laboratory|AI(?= ?$)"
    r"(?<=Meta AI)|World|National|International|Authority|Federation|College|Force|Statistics)\b",
    re.I,
)
_INITIAL_GAP = re.compile(r"[\s.\-‐‑]+")


def split_names(text: str) -> tuple[tuple[Person, ...], bool]:
    """The people and organisations named, and whether the list says that it leaves some out."""
    text, cuts = _CUT_SHORT.subn(",", _LEAD.sub("", EDITOR_MARK.sub("", text)))
    text = _SUFFIX.sub("", re.sub(r"\([^()]*\)|\[[^\[\]]*\]", "", text)).replace("；", ";")
    text = re.sub("[，、]", ",", text)
    people = []
    for group in text.split(";"):
        parts = [part for piece in group.split(",") for part in _split_at_and(piece)]
        people += _pair_up([part for part in map(_trim, parts) if any(map(str.isalpha, part))], ";" in text)
    return tuple(people), cuts > 0


def _split_at_and(text: str) -> list[str]:
    parts = _AND.split(text)
    if _ORGANISATION.search(text) and not any(_is_initials(word) for word in text.split()):
        return [text] if parts[0].strip() else [text[text.index(parts[1]) :]]
    if has_cjk(text):
        return re.split(rf"(?<=[{CJK}]{{2}}) (?=[{CJK}]{{2}})|&", text)
    return parts


def _trim(part: str) -> str:
    part = part.strip(' :*†()[]"“”。．').lstrip(". ")
    keeps_stop = re.search(r"(?<![^\W\d_])[^\W\d_]\.$", part)
    return part if keeps_stop else part.rstrip(". ")


def _pair_up(parts: list[str], semicolons: bool) -> list[Person]:
    people: list[Person] = []
    place = 0
    while place < len(parts):
        part, following = parts[place], "".join(parts[place + 1 : place + 2])
        if following and _is_inverted(part, following, not people, semicolons and len(parts) == 2):
            people.append(Person(part, following))
            place += 2
        else:
            people.append(_read_name(part))
            place += 1
    return people


def _is_inverted(family: str, given: str, first: bool, alone: bool) -> bool:
    if has_cjk(family) or _ORGANISATION.search(given):
        return False
    family_words, given_words = (
        [word for word in part.split() if word.lower() not in PARTICLES] for part in (family, given)
    )
    if all(map(_is_initials, given_words)):
        return True
    if _ORGANISATION.search(family) or (len(family_words) > 1 and any(map(_is_initials, family_words))):
        return False
    if len(family_words) <= 1:
        return not (_is_initials(given_words[0]) and not first)
    return alone or (first and (len(given_words) == 1 or given_words[-1].endswith(".")))


def _read_name(text: str) -> Person:
    if has_cjk(text) or _ORGANISATION.search(text):
        return Person(text)
    *family, last = text.split()
    if family and len(last) == 4 and last.isupper() and not family[-1].isupper():
        return Person(" ".join(family), last)  # more initials than `parse_name` expects
    return parse_name(re.sub(r"(?<=[A-Z]\.)(?=[A-Z][a-z]{2})", " ", text))


def _is_initials(word: str) -> bool:
    letters = [piece for piece in _INITIAL_GAP.split(word) if piece]
    if not letters or not word[0].isupper():
        return False
    return all(len(piece) == 1 for piece in letters) or (word.isupper() and sum(map(len, letters)) <= 3)
