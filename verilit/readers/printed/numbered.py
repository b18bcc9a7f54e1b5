"""Finds markers that point at a reference by its number or its tag."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

RAISED = str.maketrans("0123456789-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻")
_LOWERED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻˒⁺", "0123456789-,+")
_DASH = "[-‐‑‒–—−~～]"
_LIST = rf"\d{{1,4}}(?:\s?(?:[,;，、]|{_DASH}{{1,2}}|,? and)\s?\d{{1,4}}){{0,60}}"
_LOCATOR = (
    r"[,:;]\s?(?:pp?\.|§|(?:[Ss]ec|[Cc]h|[Tt]h[me]|[Ll]em|[Ff]ig|[Tt]ab|[Dd]ef|[Pp]rop|[Cc]or|[Ee]q|[Aa]pp|[Pp]age))"
    r"[^\[\]]{0,40}"
)
_BRACKETS = re.compile(
    rf"[\[［【]\s?(?:(?:see|e\.g\.|cf\.|[Rr]efs?\.?),?\s){{0,2}}(?P<list>{_LIST}(?:\]\s?{_DASH}{{1,2}}\s?\[\d{{1,4}})?)"
    rf"(?:{_LOCATOR})?\s?[\]］】]"
)
_PARENTHESES = re.compile(rf"(?<=\s)\((?:(?:see|e\.g\.,?|refs?\.?)\s){{0,2}}(?P<list>{_LIST})\)")
_SUPERSCRIPTS = re.compile(r"[⁰¹²³⁴-⁹]{1,4}(?:(?:[,˒⁻–-]|, )[⁰¹²³⁴-⁹]{1,4}){0,60}")
_FLATTENED = re.compile(r"(?:(?<=[a-z]{3}[.,;])|(?<=\)[.,])|(?<=al\.))(?P<list>\d{1,3}(?:[,–-]\d{1,3}){0,30})(?=\s|$)")
_TAGS = re.compile(rf"\[(?P<list>[^\[\]]{{2,300}}?)(?:{_LOCATOR})?\]")

_BEFORE_AN_INTERVAL = re.compile(r"(?:[∈∉⊂⊆=×→]|\b(?:interval|range|shape|array|vector)(?: of| is)?)\s?$|\b[A-Za-z]$")
_BEFORE_AN_EQUATION = re.compile(
    r"(?:\b(?:eqs?|eqns?|equations?|formulae?|inequality|constraints?|conditions?|steps?|examples?|models?(?= \())\.?"
    r"|\(\d+\)(?:,| and| or| to)|[:;=]|\b(?:and|or|in|from|by|into|of|using)|\b\w|\d|^)\s*$",
    re.I,
)
_BEFORE_AN_EXPONENT = re.compile(
    r"(?:(?<![^\W\d_])(?:[^\W\d_]|[kcmnµμd]m|ft|in|sin|cos|tan|log|[kM]?pc|deg|sec|[Cc]hi|sp)|(?<![\w-])\d{1,3}|\d\.\d+"
    r"|[⁻⁺+−/]|\([^()]{0,12}[=+−][^()]{0,12}\)|^\s*)$"
)
_BEFORE_A_NOUN = re.compile(r"(?:\b(?:in|by|of|from|see|to|and|with|refs?\.?|references?)|[.?!]|^)\s+$|^$|文献$", re.I)
_WIDEST_RANGE = 60
_PAST_THE_END = 10  # a number further beyond the list than this is taken for something else


class Marker(NamedTuple):
    start: int
    end: int
    keys: tuple[str, ...]
    narrative: bool = False
    unknown: tuple[str, ...] = ()  # what it names that the list lacks


def bracketed(text: str, keys: Mapping[int, str]) -> Iterator[Marker]:
    """ "[1, 3-5]", "[1]-[3]" and "[2, p. 7]"."""
    for found in _BRACKETS.finditer(text):
        before = _before(text, found)
        if not _BEFORE_AN_INTERVAL.search(before):
            yield from _marker(found, found["list"], keys, narrative=bool(_BEFORE_A_NOUN.search(before)))


def parenthesised(text: str, keys: Mapping[int, str]) -> Iterator[Marker]:
    for found in _PARENTHESES.finditer(text):
        if not _BEFORE_AN_EQUATION.search(_before(text, found)):
            yield from (marker for marker in _marker(found, found["list"], keys) if not marker.unknown)


def raised(text: str, keys: Mapping[int, str]) -> Iterator[Marker]:
    for found in _SUPERSCRIPTS.finditer(text):
        before = _before(text, found)
        is_isotope_or_charge = re.match(r"[⁺⁻+]|[A-Z][a-z]?\b(?<!A)", text[found.end() : found.end() + 3])
        if not is_isotope_or_charge and not _BEFORE_AN_EXPONENT.search(before):
            yield from (marker for marker in _marker(found, found[0].translate(_LOWERED), keys) if not marker.unknown)


def flattened(text: str, keys: Mapping[int, str]) -> Iterator[Marker]:
    """Superscripts that copying has brought down to the line: "as shown.12,13 Later"."""
    for found in _FLATTENED.finditer(text):
        if not re.search(r"\b(?:Figs?|Eqs?|Tab|Sec|[Vv]ol)\.$", _before(text, found)):
            yield from (marker for marker in _marker(found, found["list"], keys) if not marker.unknown)


def tagged(text: str, keys: Mapping[str, str]) -> Iterator[Marker]:
    """ "[Knu84, ABC+19]". The keys are indexed by `plain_tag`."""
    for found in _TAGS.finditer(text):
        tags = [found["list"]] if plain_tag(found["list"]) in keys else re.split("[,;]", found["list"])
        if cited := tuple(keys[tag] for tag in map(plain_tag, tags) if tag in keys):
            yield Marker(*found.span(), cited, bool(_BEFORE_A_NOUN.search(_before(text, found))))


def plain_tag(tag: str) -> str:
    return "".join(tag.translate(_LOWERED).split())


def _before(text: str, found: re.Match[str]) -> str:
    return text[max(0, found.start() - 30) : found.start()]


def _marker(found: re.Match[str], listed: str, keys: Mapping[int, str], narrative: bool = False) -> Iterator[Marker]:
    numbers: list[int] = []
    for first, last in re.findall(rf"(\d+)(?:\]?\s?{_DASH}+\s?\[?(\d+))?", listed):
        if first.startswith("0") or not 0 <= int(last or first) - int(first) <= _WIDEST_RANGE:
            return
        numbers += range(int(first), int(last or first) + 1)
    if max(numbers) <= max(keys, default=0) + _PAST_THE_END:
        cited = tuple(dict.fromkeys(keys[number] for number in numbers if number in keys))
        unknown = tuple(f"[{number}]" for number in numbers if number not in keys)
        yield Marker(*found.span(), cited, narrative, unknown)
