"""People's and organisations' names, as bibliographies write them."""

import re
from typing import NamedTuple

from verilit.core.text import has_cjk

PARTICLES = frozenset(
    {"al", "bin", "da", "das", "de", "del", "della", "den", "der", "di", "do", "dos", "du", "el", "la", "le"}
    | {"te", "ten", "ter", "van", "von", "zu", "zur"}
)
_SUFFIX = re.compile(r"(?:[JS]r|II|III|IV|2nd|3rd|4th)\.?")
_HOMONYM_NUMBER = re.compile(r" \d{4}$")
_INITIALS = re.compile(r"(?:[^\W\d_]\.?[-‐]?){1,3}")
_ET_AL = re.compile(r"(?:^|[,;\s])(?:and |& )?(?:et\.? ?al(?:ii)?\.?|others|u\. ?a\.|\.\.\.|…)$|[,，]?等$", re.I)


class Person(NamedTuple):
    """An organisation, or a name that is not divided, has only `family`."""

    family: str
    given: str = ""

    def __str__(self) -> str:
        if has_cjk(self.family):
            return self.family + self.given
        return f"{self.given} {self.family}" if self.given else self.family


def parse_name(text: str) -> Person:
    """Reads "Ada van Rijn", "van Rijn, Ada" and "van Rijn AB". DBLP's numbers for namesakes are dropped."""
    if text[-1:].isdigit():
        text = _HOMONYM_NUMBER.sub("", text)
    if "," in text:
        parts = [part.strip() for part in text.split(",") if part.strip()]
        parts = parts[:1] + [part for part in parts[1:] if not _is_suffix(part, len(parts))]
        if len(parts) > 1:
            return Person(parts[0], " ".join(parts[1:]))
        text = "".join(parts)
    tokens = text.split()
    if len(tokens) > 2 and _SUFFIX.fullmatch(tokens[-1]):
        tokens.pop()
    if len(tokens) < 2:
        return Person("".join(tokens))
    if _is_initials(tokens[-1]) and not _is_initials(tokens[0], short=True):
        split = next(place for place in range(1, len(tokens)) if all(map(_is_initials, tokens[place:])))
        return Person(" ".join(tokens[:split]), " ".join(tokens[split:]))
    split = len(tokens) - 1
    while split > 1 and tokens[split - 1].lower() in PARTICLES:
        split -= 1
    return Person(" ".join(tokens[split:]), " ".join(tokens[:split]))


def strip_et_al(text: str) -> tuple[str, bool]:
    """The names without a closing "et al.", and whether there was one."""
    text = text.strip()
    found = _ET_AL.search(text, max(0, len(text) - 20))
    return (text[: found.start()].rstrip(",; "), True) if found else (text, False)


def _is_suffix(part: str, parts: int) -> bool:
    # In "Petrov, IV" the letters are initials; with a third part they are a generation.
    return _SUFFIX.fullmatch(part) is not None and (parts > 2 or not part.isupper())


def _is_initials(token: str, *, short: bool = False) -> bool:
    if not token.isupper() or _INITIALS.fullmatch(token) is None:
        return False
    return not short or len(token) == 1 or "." in token
