"""Field values as registries really send them: missing, null, or of another type than documented."""

import re
from collections.abc import Iterable
from typing import Any, TypeVar

from verilit.core.identifiers import find_doi
from verilit.core.names import Person
from verilit.core.text import clean, squash

Json = dict[str, Any]
_T = TypeVar("_T")

_YEAR = re.compile(r"(?<!\d)(?:1[4-9]|2[01])\d\d(?!\d)")
# Not "WITHDRAWN:", which publishers also put on accidental duplicates of sound papers.
_RETRACTED = re.compile(r"\[?retracted(?: article| chapter| paper)?(?: ?:|\]| [-–—]) *(?=\S)", re.I)


def text(value: object) -> str | None:
    if isinstance(value, str):
        return clean(value) or None
    return str(value) if type(value) is int else None


def texts(value: object) -> list[str]:
    return [found for item in _as_list(value) if (found := text(item))]


def part(record: object, *keys: str) -> Json:
    """The object under a path of keys, or an empty one."""
    for key in keys:
        record = record.get(key) if isinstance(record, dict) else None
    return record if isinstance(record, dict) else {}


def parts(value: object) -> list[Json]:
    return [item for item in _as_list(value) if isinstance(item, dict)]


def doi(value: object) -> str | None:
    return find_doi(value) if isinstance(value, str) else None


def year(value: object) -> int | None:
    found = _YEAR.search(str(value))
    return int(found[0]) if found else None


def others(values: Iterable[_T | None], main: _T | None) -> tuple[_T, ...]:
    """The known values besides `main`, each once."""
    return tuple(dict.fromkeys(value for value in values if value and value != main))


def page_range(first: object, last: object) -> str | None:
    return "-".join(dict.fromkeys(texts([first, last]))) or None


def with_subtitle(title: str | None, subtitle: str | None) -> str | None:
    if not title or not subtitle or subtitle.casefold() in title.casefold():
        return title or subtitle
    return f"{title.rstrip(': ')}: {subtitle}"


def strip_retracted(title: str | None) -> tuple[str | None, bool]:
    """The title without a publisher's "RETRACTED:", and whether it had one."""
    found = _RETRACTED.match(title or "")
    return (title[found.end() :], True) if title and found else (title, False)


def is_retraction_notice(title: str | None, authors: Iterable[Person], venue: str | None) -> bool:
    """Hindawi titles a notice "Retracted: ...", as others do the paper itself. The journal signs it, or nobody."""
    is_labelled = (title or "").startswith("Retracted:")
    return is_labelled and all(squash(str(author)) == squash(venue or "") for author in authors)


def _as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]
