"""Splits scientific prose into sentences, in one pass."""

import re

_SUPERSCRIPT = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_CLOSERS = "\"'”’»)\\]」』）*_"
_BRACKETED = r"\[(?:\d[\d\s,;，–—-]{0,80}|\^[^\]\s]{1,80}|[^\[\]@]{0,80}@[^\[\]]{1,600})\]"
_GLUED_NUMBERS = r"(?<=[^\W\d_][.?!]|[)\]”’%][.?!])\d{1,3}(?:(?:[,–-]|, (?=\d))\d{1,3}){0,30}(?= [A-Z]|\s*$)"
_MARKER = rf"[,–-]?[ \xa0]?(?:{_BRACKETED}|[{_SUPERSCRIPT}][{_SUPERSCRIPT},˒⁻–-]{{0,80}})"
_END = re.compile(
    rf"(?P<stop>[.?!…]{{1,6}}|(?P<wide>[。？！]{{1,6}}))[{_CLOSERS}]{{0,4}}"
    rf"(?P<markers>{_GLUED_NUMBERS}|(?:{_MARKER}){{0,30}})(?(wide)|(?=\s|$))"
    r"|\n[^\S\n]{0,80}\n"
)
_NEXT_WORD = re.compile(r"\s*(?P<opening>[\"'“‘«(\[*_]{0,4})(?P<word>\S{0,40})")
_LAST_WORD = re.compile(r"[^\s(\[“‘\"]*$")
_DOTTED = re.compile(r"(?:[^\W\d_]{1,2}\.-?)+[^\W\d_]")
# A parenthesis of citations that is followed by the next sentence belongs to this one.
_AUTHOR_YEAR = re.compile(r"[ \xa0]?\([^()]{0,400}\b(?:1[6-9]|20)\d\d[a-z]?(?:[,:][^()]{1,30})?\)\.?(?=\s+[A-Z]|\s*$)")
_SCIENTIFIC_WORD = re.compile(r"[a-z]{1,5}-?[A-Z\d]|[α-ω]")  # mRNA, p53, pH, α-synuclein


def _set_of(text: str) -> frozenset[str]:
    return frozenset(text.split())


_NEVER_LAST = _set_of("e.g i.e eg ie cf c.f vs viz approx ca incl resp dr mr mrs prof st mt w.r.t a.k.a z.b vgl bzw")
_BEFORE_A_LABEL = _set_of(
    "fig figs eq eqs eqn eqns ref refs sec secs sect tab tabs tbl ch chap app suppl supp no nos vol vols p pp art thm "
    "def prop lem cor alg exp ex ext jan feb mar apr jun jul aug sep sept oct nov dec ed eds v ver max min avg est"
)
_SOMETIMES_LAST = _set_of("al etc inc ltd co corp jr sr sp spp subsp var cv dept univ ibid")
_OPENERS = _set_of(
    "A After All Also Although An Another As At Because Both But By Each Finally For Furthermore Here However If In It "
    "Its Many Moreover Most On One Our Since Some Such That The Their Then There Therefore These They This Those Thus "
    "To We When While With"
)


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """Where each sentence starts and ends, without the space around it.

    A blank line always ends a sentence. A citation marker after the full stop stays with the sentence before it.
    """
    spans: list[tuple[int, int]] = []
    start = 0
    for end in _END.finditer(text):
        if end.start() < start or (end["stop"] and not end["wide"] and not _ends_sentence(text, start, end)):
            continue
        citation = _AUTHOR_YEAR.match(text, end.end()) if end["stop"] else None
        stop = (citation or end).end()
        if end["markers"] and _is_subject(text, end):
            stop = end.start("markers")
        _add(spans, text, start, stop)
        start = stop
    _add(spans, text, start, len(text))
    return spans


def _add(spans: list[tuple[int, int]], text: str, start: int, end: int) -> None:
    piece = text[start:end]
    if piece and not piece.isspace():
        spans.append((end - len(piece.lstrip()), start + len(piece.rstrip())))


def _is_subject(text: str, end: re.Match[str]) -> bool:
    """Whether the marker opens the next sentence, as in "It fails. [3] shows why"."""
    _, word = _next_word(text, end.end())
    return end["markers"][0].isspace() and word.isascii() and word.islower() and not _SCIENTIFIC_WORD.match(word)


def _next_word(text: str, place: int) -> tuple[str, str]:
    found = _NEXT_WORD.match(text, place)
    return (found["opening"], found["word"]) if found else ("", "")


def _ends_sentence(text: str, start: int, end: re.Match[str]) -> bool:
    opening, word = _next_word(text, end.end())
    before = text[max(start, end.start() - 30) : end.start()]
    found = _LAST_WORD.search(before)
    last = found[0] if found else ""
    if word[:1].islower() and not _SCIENTIFIC_WORD.match(word):
        if end["markers"] and _is_subject(text, end):
            return not _is_abbreviation(last)
        # Text that is all in lower case, as some registries hold abstracts, has no better sign than a long word.
        return end[0] == "." and len(last) > 5 and last.isalpha() and before.islower() and not _is_abbreviation(last)
    if end["stop"] != "." or text[end.end("stop") : end.start("markers")]:
        return True
    if last.isdigit() and len(last) < 3 and not before[: -len(last)].strip():
        return False  # the number of a list item
    return not _is_abbreviation(last) or _ends_at_abbreviation(before, last, opening, word)


def _is_abbreviation(word: str) -> bool:
    lower = word.lower()
    if lower in _NEVER_LAST or lower in _BEFORE_A_LABEL or lower in _SOMETIMES_LAST:
        return len(word) == 1 or not word.isupper()  # NO and CV are words of their own
    return (len(word) == 1 and word.isupper()) or _DOTTED.fullmatch(word) is not None


def _ends_at_abbreviation(before: str, last: str, opening: str, word: str) -> bool:
    if last.lower() in _NEVER_LAST:
        return False
    if word.rstrip(",") in _OPENERS:
        return not (len(word) == 1 and last.lower() in _BEFORE_A_LABEL)
    is_capitalised = not opening and word[:1].isupper() and word[1:2].islower()
    if len(last) == 1 and last.isupper():
        # An initial starts a name or follows one; "vitamin D" and "37 C" end sentences.
        previous = before.split()[-2:-1]
        return is_capitalised and any(_takes_a_letter(token) for token in previous)
    return is_capitalised and last.lower() in _BEFORE_A_LABEL | {"etc", "al"}


def _takes_a_letter(word: str) -> bool:
    nouns = ("vitamin", "hepatitis", "type", "group", "class", "protein", "appendix", "complex", "factor", "influenza")
    return word[-1].isdigit() or word.lower() in nouns or (word.endswith(("ase", "in")) and len(word) > 6)
