"""Takes the premise and the politeness off a question, so that only its subject is searched."""

import re
from typing import NamedTuple

from verilit.core.text import words
from verilit.search.words import is_subject_word

_WORKS = r"(?:papers?|stud(?:y|ies)|articles?|research|works?|literature|evidence|data|publications?|anything|nothing)"
_ON = (
    r"(?:on|about|regarding|concerning|into|for|of|that|showing(?: that)?|to (?:show|suggest)(?: that)?|cover(?:s|ing))"
)
_STUDIED = (
    r"(?:stud(?:ied|ies|y)|look(?:ed|s)? (?:at|into)|investigat\w+|examin\w+|research\w*|cover\w*|discuss\w*|mention\w*"
    r"|report\w*|address\w*|deals? with|(?:written|published|worked) (?:on|about)|show(?:n|s|ed)?|found|tested)"
)
_LIBRARY = r"(?:(?:my|the|this|our) (?:library|collection|papers|literature)|we|i|you)"
_HERE = rf"(?: at all| here| in {_LIBRARY})*"
_NOT = r"(?:n[’']?t| not)"


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(f"(?:{pattern})" for pattern in patterns), re.IGNORECASE)


# Each asks to have a belief confirmed.
_LEADING = _any_of(
    r"^(?:so|surely|i (?:assume|guess|think|suppose|bet|believe|take it|doubt)(?: that)?|am i right that),? ",
    rf"^(?:i do{_NOT} (?:suppose|think|imagine|believe|expect)|(?:just |please )?confirm)(?: that)? ",
    r"^(?:given|assuming|i (?:recall|remember|read|heard)) that |, what follows\W*$",
    rf"^it(?: is{_NOT}|[’']s not) (?:as if|as though|like) ",
    rf"^{_LIBRARY} (?:(?:is|are) silent (?:on|about)|lacks?(?: any)? {_WORKS} {_ON}) ",
    rf"^(?:is{_NOT}? it|it(?: is{_NOT}?|[’']s))(?: not)? (?:true|untrue|false|wrong|incorrect|correct|the case)"
    r"(?: to say)? that ",
    rf"^(?:you|we|one) (?:can[’']?t|cannot|would{_NOT}) (?:say|deny|claim)(?: that)? ",
    rf"^(?:there(?:[’']s| is| are| has been| have been| was| were)|(?:is|are){_NOT}? there|{_LIBRARY} "
    rf"(?:has|have|holds?|contains?|says?))(?: really)? (?:nothing|(?:no|not any|hardly any)(?: {_WORKS})?){_HERE}"
    rf"(?: {_ON})? ",
    rf"^(?:there (?:is|are){_NOT}|(?:is|are){_NOT} there|{_LIBRARY} (?:do|does){_NOT} (?:have|hold|contain|cover))"
    rf"(?: (?:any|no))?(?: {_WORKS})?{_HERE}(?: {_ON})? ",
    rf"^(?:nobody|no[ -]one|nothing|no {_WORKS}|none of {_LIBRARY}){_HERE}"
    r"(?: (?:has|have|is))?(?: (?:ever|been|known))*"
    rf" (?:{_STUDIED}(?: {_ON})?|(?:exists? )?{_ON}) ",
    rf" (?:has|have|had|is|are|was|were)(?: never|{_NOT})(?: ever)?(?: been)? (?:{_STUDIED}|unstudied){_HERE}(?=\W*$)",
    rf"[,;—–-] ?(?:right|correct|true|no|yes|(?:is|are|do|does|did|has|have|was|were|can){_NOT}? "
    r"(?:it|there|they|we|i|that(?: right| so)?))\W*$",
    r"^(?:难道|是不是|应该)?(?:库里|文献中|并)?(?:不是|并非)?没有(?:任何|人研究过?)?(?:关于|有关)?",
    r"[，,]? ?(?:对吧|是吧|对吗|是吗|对不对|吧)\W*$",
)
_POLITE = _any_of(
    r"^(?:please|(?:can|could|would) you|i (?:want|need|would like)(?: to (?:know|see|find))?"
    r"|(?:tell|show|give|find|get|write) (?:me|us)(?: about)?|search for|look for),? ",
    rf"^what (?:do|does) {_LIBRARY} (?:say|have|hold|know) {_ON} ",
    rf"^what(?: is|[’']s) known {_ON} ",
    rf"^(?:(?:is|are) there|(?:do|does) {_LIBRARY} (?:have|hold)|find|list)(?: any)? {_WORKS}{_HERE} (?:on|about) ",
    r"^(?:any )?(?:papers|studies|articles|literature|anything) (?:on|about) ",
    r" in (?:my|this|our) (?:library|collection)(?=\W*$)|,? please(?=\W*$)",
)
_DOUBLE_NEGATIVE = re.compile(
    rf"\bnot (?:un(?=related|common|likely|safe|affected|able|known|usual|important)|in(?=effective|significant))"
    rf"|{_NOT} fail to(?= )",
    re.IGNORECASE,
)
_CLAUSE_OPENERS = ("evidence", "true", "show", "shows", "shown", "suggest", "suggests", "report", "reports", "stated")
_THAT = "".join(f"(?<!{word} )" for word in _CLAUSE_OPENERS) + "that"  # the pointer, not the conjunction
_VAGUE = _any_of(
    rf"\b(?:{_THAT}|this|the|those|these) (?P<which>first|second|third|fourth|fifth|last|other|same|previous)? ?"
    r"(?P<noun>ones?)\b(?![-\w]| (?:of|that|which|who|with|on|about|by|where)\b)",
    rf"\b(?:(?:{_THAT}|this|those|these)|the (?P<nth>first|second|third|fourth|fifth|last|other|same|previous)) "
    r"(?P<work>papers?|stud(?:y|ies)|articles?|trials?|reviews?|things?)\b(?! (?:of|that|which|on|about|by|where)\b)",
    r"\bthe (?:paper|study|article|one) (?:that )?(?:(?:i|you|we) (?:just )?(?:mentioned|showed|found|discussed|saw)"
    r"(?: me)?(?: earlier| before| above)?|from (?:before|earlier))\b(?! (?:on|about|by)\b)",
    r"(?P<chinese>那一?[篇个]|这一?篇|上一篇)(?:论文|文章|研究)?",
)
_PRONOUN = re.compile(r"\b(?:(?P<possessive>its|their)|they|them|it(?! (?:\w+ )?(?:to|that|for|if|when)\b))\b")
_ORDINALS = {"first": 0, "second": 1, "third": 2, "fourth": 3, "fifth": 4}


class Subject(NamedTuple):
    text: str
    had_premise: bool


class VagueReference(NamedTuple):
    words: str
    rest: str  # the question without it
    position: int | None  # "the second one" is 1
    is_plural: bool


def subject_of(question: str) -> Subject:
    text, negations = _DOUBLE_NEGATIVE.subn("", question)
    had_premise = negations > 0
    while True:
        bare, premises = _LEADING.subn("", text, count=1)
        bare = _POLITE.sub("", bare.strip(), count=1)
        if bare == text or not re.search(r"\w", bare):
            return Subject(text, had_premise)
        text, had_premise = bare, had_premise or premises > 0


def vague_reference(question: str) -> VagueReference | None:
    found = _VAGUE.search(question)
    if not found:
        return _loose_pronoun(question)
    ordinal = (found["which"] or found["nth"] or "").lower()
    rest = f"{question[: found.start()]}the paper{question[found.end() :]}"
    return VagueReference(found[0], rest, _ORDINALS.get(ordinal), found[0].lower().endswith("s"))


def _loose_pronoun(question: str) -> VagueReference | None:
    """One with nothing before it to stand for, in a question that names too little to be about anything else."""
    found = _PRONOUN.search(question)
    if not found or any(map(is_subject_word, words(question[: found.start()]))):
        return None
    if sum(map(is_subject_word, words(question))) > (2 if found["possessive"] else 1):
        return None
    return VagueReference(found[0], question, None, is_plural=False)
