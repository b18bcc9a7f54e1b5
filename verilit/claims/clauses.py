"""Finds the part of a sentence that one citation answers for."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from verilit.claims.terms import content_words
from verilit.core.draft import Citation

_REPORTING = (
    r"(?:show|demonstrat|report|f[io]u?nd|reveal|suggest|indicat|observ|not|argu|conclud|propos|confirm|establish|"
    r"prov|estimat|claim|believ|known?|thought|accept|recogni[sz]|discover|hypothesi[sz]|stat|point|agree)"
    r"(?:e|es|ed|s|n|en|d|ing)?"
)
_FRAME = re.compile(rf"^(?:[^;]{{0,110}}?\b)??(?:{_REPORTING}|evidence|consensus|clear)(?: out)?,? that,? ", re.I)
_DENIAL = re.compile(
    r"\b(?:not?|cannot|none|neither|never|little|(?<!a )few|fail(?:s|ed)? to|insufficient|myth|falsely|wrongly)\b"
    r"|n['’]t\b",
    re.I,
)
_BARE_REPORT = re.compile(rf"^(?:\w+ly |also |have |has |had |first ){{0,3}}{_REPORTING} ", re.I)
_ATTRIBUTION = re.compile(
    r", but (?:others|more) do not$|"
    rf",? according to (?:an? |the |new )?(?:[\w-]+ ){{0,3}}(?:study|research\w*|report|analysis|review|trial|"
    rf"survey)\b.*$"
    rf"|, (?:{_REPORTING}|says?) (?:an? |the )?(?:[\w-]+ ){{0,3}}(?:study|research\w*|analysis|review|trial|experts|"
    rf"scientists)\b.*$"
    rf"|, (?:an? |new )?[^,]{{0,60}}\b(?:study|research\w*|scientists)\b[^,]{{0,90}} (?:{_REPORTING}|says?)$"
)
_AUTHORS = re.compile(r"^[^;]{0,50}?\b(?:et al\.?|and (?:colleagues|co-?workers)),? ")
_CREDIT = re.compile(r"(?<=\w)(?: (?:introduced|proposed|presented|developed|reported|described))? (?:in|by|of|from) $")
_CONCESSION = re.compile(r"\W*(?:although|though|while|whilst|whereas|despite)\b", re.I)
# What is left of a group of citations that was only partly recognised: ", 12" or "; Lind et al., 2019)".
_REST_OF_GROUP = re.compile(r"^(?:[,;–-] ?\d{1,3}\b(?![.,]\d|%| [a-z]+s\b)){1,20}|^[,;][^()]{0,200}\)")
_UNCLOSED = re.compile(r" ?\([^()]{0,200}$")
_LEAD_IN = re.compile(
    r"^(?:[\s,;:.)\]–—]|(?:however|moreover|furthermore|additionally|in addition(?= ?,)|indeed|notably|interestingly|"
    r"importantly|similarly|likewise|conversely|(?:in|by) contrast(?= ?,)|for (?:example|instance)|in (?:fact|"
    r"particular)|"
    r"specifically|recently|finally|thus|therefore|also|and|or|but|yet|while|whereas|although|though|as well as|"
    r"(?:first|second|third|further|overall)(?=,)|on the other hand|according to(?= ?,))\b(?!-))+",
    re.I,
)
_TRAILING = re.compile(r"(?:[\s,;:.?!(\[–—]|\b(?:and|or|but|while|whereas|e\.g|see|cf|refs?|(?:reviewed )?in|by)\b)+$")
_VERB = re.compile(
    r"\b(?:is|are|was|were|has|have|had|can|cannot|could|may|might|will|would|does|do|did|must|should|found|led|"
    r"rose|fell|"
    r"(?:increase|decrease|reduce|raise|lower|cause|improve|promote|inhibit|induce|prevent|predict|show|lead|affect|"
    r"require|regulate|outperform|enhance|impair|activate|suppress|protect|play|remain|occur|contribute|provide|make|"
    r"help|allow|cut|slow|worsen|depend|shorten|lengthen|double|achieve|correlate|mediate|modulate|stimulate|exhibit|"
    r"involve|contain|include|encode|interact|trigger|produce|bind|enable|become|appear|seem|boost|harm|yield|"
    r"accelerate|"
    r"represent|facilitate|maintain|determine|explain|exceed|alter|disrupt|restore|weaken|strengthen|reveal|suggest)s?|"
    r"(?<![\w-])[a-z]{3,}[^e\W]ed)\b(?!-)"
)
_NEW_CLAUSE = re.compile(
    r"\s*(?:[;:.]|,? ?(?:but|whereas|while|although|though|yet|so|thus|hence|which|suggesting|indicating|making|"
    r"(?:and )?(?:we|our|here|this|these|it|they))\b|, and\b)"
)
_CLAUSE_BREAK = re.compile(r"; |,? (?:but|whereas) |, (?:while|yet|although) ")
_LIST_OPENING = re.compile(r".*(?:\b(?:including|such as|like|namely|e\.g\.,?)|:) ")
_PREPOSITION = re.compile(r".*\b(?:in|of|with|for|to|on|by|against|from|among) ")
_BETWEEN_MARKERS = re.compile(r"[\s,;()\[\]–-]*(?:(?:and|or|also|see)[\s(\[]*)*")
_LEFTOVER = re.compile(
    r" ?[(\[](?:[\s,;.#–-]|\d{1,3}\b(?![.%])|e\.g|see|also|cf|refs?|and|reviewed in|for a review|Fig(?:ure|s)?|Table"
    r"|[A-Z][\w-]{1,30} et al|(?:19|20)\d\d[a-z]?){0,60}[)\]]|\(equation\)"
)
_OWN_WORK = re.compile(r"\b(?:[Ww]e|[Oo]ur|I(?= \w+ed\b)|[Tt]his (?:paper|work|article|section)|present study)\b")
_OWN_EARLIER_WORK = re.compile(
    rf"\b(?:previous(?:ly)?|earlier|recently|others|consistent|in line|agree\w*|aware)\b|\b{_REPORTING} that\b"
)
_POINTER = re.compile(
    r"^(?:Table|Fig(?:ure)?\.?) ?\d+[:.]|"
    r"(?:^|[(;,] ?)see\b|\b(?:data|code|software) from$|\b(?:[Ff]or (?:an? |more |further )?(?:review|survey|"
    r"overview|details?|discussion)|"
    r"as (?:previously )?(?:described|implemented|defined)|described (?:previously|elsewhere|in|by)|"
    r"(?:adapted|taken|obtained|downloaded) from|available (?:at|from|in)|"
    r"(?:was|were) (?:\w+ly |then )?(?:used|performed|done|conducted|carried out|run|implemented|applied)|"
    r"(?:was|were) (?:\w+ ){1,6}(?:using|according to|following)|"
    r"(?:analy[sz]ed|measured|assessed|computed|calculated|estimated|aligned|trained|fitted) (?:with|using|in|on))\b"
)
_PROCEDURE = re.compile(
    r"\b(?:was|were) (?:\w+ly |then )?(?:analy[sz]ed|measured|calculated|computed|defined|prepared|extracted) "
    r"(?:for \w+ )?(?:as|using|following|according to)\b"
)
_FEWEST_WORDS = 3


@dataclass(frozen=True, slots=True)
class Clause:
    wording: str  # as the author put it, with "Studies suggest that" and the like
    statement: str  # what is said to be so
    asserts_finding: bool = True  # false where the citation only names a tool, method or data set


@dataclass(slots=True)
class _Place:
    """Markers that stand side by side."""

    start: int
    end: int
    narrative: bool


def has_verb(text: str) -> bool:
    return _VERB.search(text) is not None


def whole_clause(sentence: str) -> Clause:
    wording = _trim(sentence)
    return Clause(wording, _statement(wording))


def clause_of(citation: Citation, neighbours: Iterable[Citation]) -> Clause:
    """`neighbours` are all the citations of the same sentence."""
    sentence = citation.sentence
    places = _places(sentence, [citation, *neighbours])
    own = next(at for at, place in enumerate(places) if place.start <= citation.span[0] <= place.end)
    edges = [0, *(edge for place in places for edge in (place.start, place.end)), len(sentence)]
    pieces = [sentence[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    pieces[1:] = [_REST_OF_GROUP.sub("", piece) for piece in pieces[1:]]
    is_subject = places[own].narrative and _opens_clause(pieces[own], pieces[own + 1])
    if places[own].narrative and not is_subject:
        pieces[own] = _CREDIT.sub("", pieces[own])
    wording = _trim(pieces[own + 1] if is_subject else _around(pieces, own))
    statement = _statement(wording, after_name=is_subject and not pieces[own + 1].startswith(","))
    is_said = _VERB.search(wording) or _BARE_REPORT.match(wording) or len(content_words(wording)) > _FEWEST_WORDS
    is_aside = sentence.endswith("?") or _PROCEDURE.search(pieces[0])
    return Clause(wording, statement, bool(is_said and not is_aside) and _is_finding(wording, statement, pieces[own]))


def _places(sentence: str, citations: list[Citation]) -> list[_Place]:
    places: list[_Place] = []
    for (start, end), narrative in sorted({(each.span, each.narrative) for each in citations}):
        if places and _BETWEEN_MARKERS.fullmatch(sentence[places[-1].end : start]):
            places[-1].end = max(end, places[-1].end)
        else:
            places.append(_Place(start, end, narrative))
    return places


def _opens_clause(before: str, after: str) -> bool:
    if before.lower().endswith("according to "):
        return after.startswith(",")
    if _CREDIT.search(before) and not re.search(r"\b(?:stud(?:y|ies)|work|paper|results?|trial) \w+ $", before):
        return False  # "The model of Lind (2019) learns": the model does
    return bool(re.match(r" [a-z]", after)) and len(content_words(after)) > 1 and not _NEW_CLAUSE.match(after)


def _around(pieces: list[str], own: int) -> str:
    """The text that a marker closes, with what it shares with the others. `pieces` lie between the markers."""
    first = own
    while first and not _stands_alone(pieces[first]):
        first -= 1
    head = _last_clause(pieces[first])
    before = head if first == own else _with_shared_opening(head, _trim(pieces[own]))
    if not _VERB.search(before):  # "Smoking [1] and drinking [2] cause it": the predicate is still to come
        predicate = next((piece for piece in pieces[own + 1 :] if _VERB.search(piece)), pieces[-1])
        return before.rstrip() + _CLAUSE_BREAK.split(predicate)[0]
    after = pieces[own + 1] if own + 2 == len(pieces) else ""
    moves_on = _NEW_CLAUSE.match(after) or _OWN_WORK.search(after) or _CONCESSION.match(head)
    is_complete = moves_on and len(content_words(before)) >= _FEWEST_WORDS
    return before if is_complete else before.rstrip() + _CLAUSE_BREAK.split(after)[0]


def _stands_alone(piece: str) -> bool:
    """Whether it has a subject and a verb of its own."""
    text = _trim(piece)
    verb = _VERB.search(text)
    subject = re.sub(r"\b(?:\w+ly|nevertheless|then|to|even|not|still) ", "", text[: verb.start()]) if verb else ""
    return bool(subject) and not re.match(r"(?:which|that|where|thereby|with|in|the \w+ of) ", subject)


def _last_clause(piece: str) -> str:
    last = _CLAUSE_BREAK.split(piece)[-1]
    if _CONCESSION.match(last):
        conceded, _, last = last.partition(", ")
        if not _VERB.search(conceded.rpartition(" that ")[2]):
            return piece
    return last if _stands_alone(last) and len(content_words(last)) > _FEWEST_WORDS else piece


def _with_shared_opening(head: str, item: str) -> str:
    """Puts a later item of a list in the place of the first: "X causes A" and "B" give "X causes B"."""
    verb = _VERB.search(head)
    if not verb:
        opening = _LIST_OPENING.match(head)
        return opening[0] + item if opening else item
    if re.match(r"thereby |(?:lead|result|caus|mak|allow|suggest|indicat)ing ", item):
        return f"{head.rstrip()}, {item}"
    item = re.sub(r"^(?:which|that) ", "", item)
    if _VERB.match(item):
        return head[: verb.start()] + item
    parallel = head.rfind(f" {item.partition(' ')[0]} ")
    if parallel > verb.start():
        return f"{head[:parallel]} {item}"
    opening = _LIST_OPENING.match(head) or _PREPOSITION.match(head)
    return f"{head[: max(opening.end() if opening else 0, verb.end())].rstrip()} {item}"


def _trim(text: str) -> str:
    bare = " ".join(_UNCLOSED.sub("", _LEFTOVER.sub("", text)).split())
    bare = _LEAD_IN.sub("", bare if "(" in bare else bare.replace(")", ""))
    kept = len(bare) - 60
    return bare[: max(kept, 0)] + _TRAILING.sub("", bare[max(kept, 0) :])


def _statement(wording: str, *, after_name: bool = False) -> str:
    if (authors := _AUTHORS.match(wording)) and _BARE_REPORT.match(wording[authors.end() :]):
        return _statement(wording[authors.end() :], after_name=True)
    frame = _FRAME.match(wording) or (_BARE_REPORT.match(wording) if after_name else None)
    is_denied = frame and _DENIAL.search(frame[0])
    rest = wording[frame.end() :] if frame and not is_denied else wording
    rest = f"The authors {rest}" if after_name and not frame else rest
    rest = _ATTRIBUTION.sub("", rest)
    rest = re.sub(r"^(no|little) ", r"there is \1 ", rest) if not _VERB.search(rest) else rest
    text = rest if len(content_words(rest)) >= _FEWEST_WORDS else wording
    return f"{text[:1].upper() if text[:2].islower() and text.partition(' ')[0].islower() else text[:1]}{text[1:]}."


def _is_finding(wording: str, statement: str, before: str) -> bool:
    if len(content_words(statement)) < 2 or _POINTER.search(wording) or re.search(r"\b[Ss]ee (?:also )?$", before):
        return False
    return not _OWN_WORK.search(wording) or bool(_OWN_EARLIER_WORK.search(wording))
