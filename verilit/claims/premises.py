"""Trims a paper's sentence to what the models should read. Quotes are never trimmed."""

import re
from collections.abc import Mapping

from verilit.claims.clauses import has_verb
from verilit.claims.terms import specific_terms, terms

_LABEL = re.compile(r"^(?:[A-Z]{3,}[A-Z,/&]*:? ){1,4}(?=[A-Z][a-z]|A )")
_SECTION_WORD = re.compile(r"RESULT|CONCLUSION|BACKGROUND|METHOD|OBJECTIVE|FINDING|INTERPRETATION|PURPOSE|AIM|CONTEXT")
_ASIDE = re.compile(r" ?(?:\((?:[^()]|\([^()]{0,80}\)){1,300}\)|\[[^\[\]]{1,200}\])")
_APPARATUS = re.compile(
    r"\bCI\b|confidence interval|\b[PpNn] ?[<=>≤]|\b(?:Fig|Table|Supplement|Appendix)|et al|\b(?:19|20)\d\d[a-z]?\b"
    r"|^ ?[(\[][\d\s,;–-]+[)\]]$"
)
_OPENING = re.compile(
    r"^(?:[\w ]{2,30}, )?(?:[Hh]ere,? )?(?:[Ww]e|(?:[Oo]ur|[Tt]hese|[Tt]his|[Tt]he)(?: present)? "
    r"(?:results?|findings?|data|stud(?:y|ies)|work|analys[ie]s|observations|experiments))(?: \w+){0,3}? "
    r"(?:show|demonstrat|report|f[io]u?nd|reveal|suggest|indicat|observ|conclud|propos|confirm|establish|"
    r"evidence)\w* that,? "
)
_JOINT = re.compile(r"; |,? whereas |, while |, (?:and )?(?=(?:suggest|indicat)ing that )|^Although [^,]{10,200}, ")


def premise(sentence: str) -> str:
    """Without a structured abstract's label, statistics in brackets, and pointers to figures or other papers."""
    label = _LABEL.match(sentence)
    text = sentence[label.end() :] if label and _SECTION_WORD.search(label[0]) else sentence
    return _ASIDE.sub(lambda aside: "" if _APPARATUS.search(aside[0]) else aside[0], text)


def focused(text: str, claim: str, abbreviations: Mapping[str, str]) -> str:
    """A premise in the claim's own terms, cut to the clause that has them. Small models lose their way in more."""
    wanted = terms(claim)
    for short, long in abbreviations.items():
        if short in text and short not in claim and terms(long) <= wanted and long not in text:
            text = long.join(re.split(rf"\b{re.escape(short)}\b", text))
    text = _OPENING.sub("", text)
    shared = specific_terms(claim) & terms(text)
    whole = [part for part in _JOINT.split(text) if shared <= terms(part) and has_verb(part) and len(part) > 25]
    text = whole[0].rstrip(".") + "." if len(whole) == 1 and shared else text
    return text[:1].upper() + text[1:] if text.partition(" ")[0].islower() else text
