"""Corrects the tagger by what holds in every style, and which it can miss, seeing a few words at a time."""

import re

from verilit.readers.printed.tagger import Segment

QUOTES = {"“": "”", '"': '"', "‘": "’", "'": "'", "«": "»", "„": "“", "《": "》", "「": "」", "”": "”", "`": "'"}
PREPRINT = re.compile(r"(?:ar|r)xiv|\bpreprint|\bCoRR\b|\bSSRN\b|\bePrint Archive|Research Square", re.I)
MEETING = re.compile(r"\b(?:proc(?:eedings)?|conf(?:erence)?|symp(?:osium)?|workshop|congress|meeting)\b", re.I)

_DAMAGED_LINK = re.compile(r"(?:doi:? ?)?\S{0,40}\d ?/\S*\d\S*(?: \S*\d\S*){0,3}", re.I)
_PHRASE = re.compile(
    r"(?![Ii]n\b|Available|Retrieved|Accessed|URL|Online|Private|Personal|Unpublished|Ph\.?D|Tech\w*\.? Rep|Submitted|To appear)[^\W\d][^\s.:]* [^\W\d]{2}",
    re.I,
)


def correct(segments: list[Segment]) -> list[Segment]:
    segments = [
        Segment("other", one.text) if one.field == "title" and _DAMAGED_LINK.fullmatch(one.text) else one
        for one in segments
    ]
    fields = [field for field, _ in segments]
    if fields[:3] == ["title", "date", "title"] and "author" not in fields:
        return [Segment("author", segments[0].text), *segments[1:]]
    if "title" in fields:
        place = fields.index("title")
        title, *rest = re.split(r"(?<=[.?]) (?=In:? [A-Z\d])", segments[place].text, maxsplit=1)
        if rest and MEETING.search(rest[0]):
            return [*segments[:place], Segment("title", title), Segment("container", rest[0]), *segments[place + 1 :]]
        return _close_quote(segments, place)
    for place, (field, text) in enumerate(segments):
        # Only a style that gives numbers can do without a title.
        is_phrase = field in ("journal", "container", "other") and _PHRASE.match(text) and not PREPRINT.search(text)
        if (
            is_phrase
            and (field != "journal" or text.count(" ") > 3)
            and ("numbers" not in fields or {"journal", "container"} & {*fields[place + 1 :]})
        ):
            return [*segments[:place], Segment("title", text), *segments[place + 1 :]]
    return segments


def _close_quote(segments: list[Segment], place: int) -> list[Segment]:
    """A title that opens with a quotation mark runs to the one that closes it."""
    rest = " ".join(text for _, text in segments[place:])
    closing = QUOTES.get(rest[0])
    found = re.search(rf"[.,?!]{closing}|{closing}[.,]|{closing}(?= in )", rest[1:]) if closing else None
    if not found or 0 <= len(segments[place].text) - found.end() - 1 < 3 or closing in rest[1 : found.start()]:
        return segments
    mended = [*segments[:place], Segment("title", rest[: found.end() + 1])]
    taken = found.end() + 1
    for field, text in segments[place:]:
        if taken < len(text):
            mended.append(Segment(field, text[max(0, taken) :].strip()))
        taken -= len(text) + 1
    return mended
