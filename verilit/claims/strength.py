"""How strongly a sentence puts its finding: as a link or a cause, hedged or firm."""

import re
from enum import Enum

from verilit.claims.terms import word_set

_ASSOCIATION = re.compile(
    r"\b(?:associat(?:ed|ions?|es?)|correlat\w+|link(?:s|ed)?|(?<!-)related to|relat(?:es?) to|relation(?:ship)?s?|"
    r"predict(?:s|ed|ors?|ive)?|tied to|connect(?:ed|ion)|coincid\w+|accompanied|(?:bio)?markers? (?:of|for)|"
    r"risk factors?|(?:more|less|as) (?:likely|common|often|prevalent|frequent)|"
    r"at (?:an? )?(?:\w+ )?(?:increased|higher|greater|lower|reduced|high|elevated) risk|"
    r"(?:ha(?:ve|s|d)|show(?:s|ed)?|report(?:ed)?|experienced?) (?:an? )?(?:\w+ly )?"
    r"(?:higher|lower|greater|increased|reduced|decreased|poorer|better|worse|fewer|elevated)|"
    r"(?:was|were|is|are) (?:\w+ly )?(?:higher|lower|greater) (?:in|among|for))\b(?<!-associated)(?<!-linked)",
    re.I,
)
_CAUSAL_VERBS = sorted(
    word_set(
        "cause increase decrease reduce raise lower improve worsen prevent protect promote boost cut induce trigger drive "
        "impair enhance affect harm damage help slow delay accelerate inhibit suppress alter influence contribute produce "
        "cure relieve ease alleviate benefit extend shorten lengthen prolong double triple halve make lead result stop "
        "reverse restore disrupt kill weaken strengthen encourage save limit block eliminate put impact speed hinder"
    )
)
_PAST = {"drive": "drove", "make": "made", "lead": "led", "stop": "stopped", "cut": "cut", "put": "put"}
PAST_FORMS = {_PAST.get(verb, verb.removesuffix("e") + "ed"): verb for verb in _CAUSAL_VERBS}
_CAUSAL_VERB = re.compile(rf"(?<![\w-])(?:(?:{'|'.join(_CAUSAL_VERBS)})s?|{'|'.join(PAST_FORMS)})(?![\w-])")
_CAUSAL_PHRASE = re.compile(
    r"\b(?:caused by|causes? of|causal(?:ly)?|due to|because of|responsible for|results? (?:in|from)|effective(?:ly)?|"
    r"efficacious|beneficial|protective|harmful|detrimental|(?:good|bad) for|key to|to blame|"
    r"(?:ha(?:s|ve|d)|exerts?) (?:an? )?(?:[\w-]+ ){0,2}(?:effects?|impacts?|influence|benefits?)|"
    r"plays? an? (?:\w+ ){0,2}(?:role|part))\b"
)
# After these, a word such as "increase" or "reduced" is a noun or an adjective.
_NOT_A_VERB_AFTER = re.compile(
    r"(?:^|\b(?:an?|the|of|with|in|for|at|on|by|from|and|or|their|its|our|these|this|no|between|ha(?:ve|s|d)|"
    r"show(?:s|ed)?|(?:linked|related|tied|due|likely) to|is|are|was|were|significant|greater|larger?|small|health|"
    r"all|any|brain|potential)|%|fold|cent) ?(?:\w+ly )?$",
    re.I,
)
_NOT_A_VERB_BEFORE = re.compile(r" (?:of|than)\b|[,.;)]|$")
_NEEDS_PARTICLE = {"lead": " to", "led": " to", "result": " in", "resulted": " in"}
_DOUBT = re.compile(
    r"\b(?:may|might|could(?! not)|possibl[ey]|possibility|perhaps|potentially|(?:has|have) the potential|"
    r"preliminary|tentative(?:ly)?|speculate|hypothesi[sz]e|conceivably)\b(?! \d)"
)
_CAUTION = re.compile(
    r"\b(?:suggest(?:s|ed|ing|ive)?|appear(?:s|ed)?(?= to)|seem(?:s|ed)?|(?<!more )(?<!less )(?<!as )likely|"
    r"probabl[ey]|"
    r"tend(?:s|ed)? to|potential|presumably|apparently|putative|propose[ds]?|thought to|believed?|unclear|uncertain)\b"
)
_QUESTION = re.compile(
    r"\b(?:whether|(?:remains?|is|are) (?:\w+ly )?(?:unknown|unclear|understood)|little is known|OBJECTIVES?|"
    r"(?:aim(?:s|ed)?|sought|purpose|objective|goal)(?: \w+){0,4} to)\b|\?$"
    r"|^To (?:assess|determine|examine|evaluate|investigate|compare)\b[^,]*$"
)


class Relation(Enum):
    UNSTATED = 0
    ASSOCIATION = 1
    CAUSE = 2


def association(text: str) -> re.Match[str] | None:
    return _ASSOCIATION.search(text)


def causal_verb(text: str) -> re.Match[str] | None:
    """The first word that says, as a verb, that one thing acts on another."""
    for verb in _CAUSAL_VERB.finditer(text):
        if _NOT_A_VERB_AFTER.search(text[max(0, verb.start() - 40) : verb.start()]):
            continue
        particle = _NEEDS_PARTICLE.get(verb[0].removesuffix("s"))
        is_noun = text.startswith(" in ", verb.end()) or _NOT_A_VERB_BEFORE.match(text, verb.end())
        if text.startswith(particle, verb.end()) if particle else not is_noun:
            return verb
    return None


def causation(text: str) -> re.Match[str] | None:
    return causal_verb(text) or _CAUSAL_PHRASE.search(text)


def relation(text: str) -> Relation:
    """Where a sentence has both, the first is its finding and the second a comment on that."""
    link, cause = association(text), causation(text)
    if link and (not cause or link.start() <= cause.start()):
        return Relation.ASSOCIATION
    return Relation.CAUSE if cause else Relation.UNSTATED


def doubt(text: str) -> re.Match[str] | None:
    """A hedge that leaves the finding open: "may", "possibly"."""
    return _DOUBT.search(text[:1].lower() + text[1:])


def caution(text: str) -> re.Match[str] | None:
    """A milder one: "suggests", "appears to"."""
    return _CAUTION.search(text)


def is_open_question(text: str) -> bool:
    """Whether the sentence sets out what was to be studied, and so reports nothing."""
    return _QUESTION.search(text) is not None
