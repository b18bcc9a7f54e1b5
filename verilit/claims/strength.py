"""How strongly a sentence puts its finding: as a link or a cause, hedged or firm."""

import re
from enum import Enum

from verilit.claims.terms import word_set

_MORE_OR_LESS = (
    r"(?:higher|lower|greater|increased|reduced|decreased|poorer|better|worse|fewer|elevated|raised|larger|smaller)"
)
_ASSOCIATION = re.compile(
    r"\b(?:associat(?:ed|ions?|es?)|correlat\w+|link(?:s|ed)?|related to|relat(?:es?) to|relation(?:ship)?s?|"
    r"predict(?:s|ed|ors?|ive|ion)?|tied to|connected (?:to|with)|connection between|coincid\w+|accompanied|"
    r"(?:bio)?markers? (?:of|for)|risk factors?|(?:more|less|as) (?:likely|common|often|prevalent|frequent)|"
    rf"at (?:an? )?(?:\w+ )?(?:{_MORE_OR_LESS}|high) risk|(?:odds|hazard|risk) ratios?|"
    r"(?:var(?:y|ies|ied)|(?:in|de)creas(?:es?|ed)|r[io]ses?|declin(?:es?|ed)) (?:\w+ly )?with|"
    rf"(?:ha(?:ve|s|d)|show(?:s|ed)?|exhibit(?:s|ed)?|report(?:ed)?|experienced?) (?:an? )?(?:\w+ly )?{_MORE_OR_LESS}|"
    rf"(?:was|were|is|are) (?:\w+ly )?{_MORE_OR_LESS} (?:in|among|for))\b(?<!-associated)(?<!-linked)",
    re.I,
)
_CAUSAL_VERBS = word_set(
    "cause increase decrease reduce raise lower improve worsen prevent protect promote boost cut induce trigger drive "
    "impair enhance affect harm damage help slow delay accelerate inhibit suppress alter influence contribute produce "
    "cure relieve ease alleviate benefit extend shorten lengthen prolong double triple halve make lead result stop "
    "reverse restore disrupt kill weaken strengthen encourage save limit block eliminate put impact speed hinder "
    "determine provoke hasten regulate stimulate activate facilitate mediate attenuate exacerbate ameliorate mitigate "
    "combat fight curb slash fuel spur deter hamper undermine compromise shape treat enable confer offset avert"
)
_PAST = {
    "drive": "drove",
    "make": "made",
    "lead": "led",
    "stop": "stopped",
    "fight": "fought",
    "cut": "cut",
    "put": "put",
}
PAST_FORMS = {
    _PAST.get(verb, verb.removesuffix("e") + "ed"): verb for verb in sorted(_CAUSAL_VERBS - {"treat", "determine"})
}
_PARTICIPLES = "|".join(verb.removesuffix("e") + "ing" for verb in sorted(_CAUSAL_VERBS))
_CAUSAL_VERB = re.compile(rf"(?<![\w-])(?:(?:{'|'.join(sorted(_CAUSAL_VERBS))})s?|{'|'.join(PAST_FORMS)})(?![\w-])")
_CAUSAL_PHRASE = re.compile(
    r"\b(?:(?:caused|driven|influenced|determined|affected|triggered|shaped|explained|prevented) by|causes? of|"
    r"causal(?:ly)?|due to|because of|responsible for|results? (?:in|from)|(?:lead|result|contribut)ing (?:to|in)|"
    r"(?<!cost-)effective(?:ly)?|efficacious|beneficial|protective|harmful|detrimental|(?:good|bad) for|key to|"
    r"to blame|"
    r"(?:essential|required|necessary|crucial|vital) (?:for|to)|"
    rf"(?:is|are|be|been|way of|by) (?:\w+ly )?(?:{_PARTICIPLES})|"
    r"(?:ha(?:s|ve|d)|exerts?) (?:an? )?(?:[\w-]+ ){0,2}(?:effects?|impacts?|influence|benefits?)|"
    r"play(?:s|ing)? an? (?:\w+ ){0,2}(?:role|part))\b"
)
# After these, a word such as "increase" or "reduced" is a noun or an adjective.
_NOT_A_VERB_AFTER = re.compile(
    r"(?:^|\b(?:an?|the|of|with|in|for|at|on|by|from|and|or|their|its|our|these|this|no|between|ha(?:ve|s|d)|"
    r"show(?:s|ed)?|(?:linked|related|tied|due|more likely|less likely) to|is|are|was|were|significant|greater|larger?|"
    r"small|health|all|any|brain|potential|survival)|%|fold|cent) ?(?:\w+ly )?$",
    re.I,
)
_NOT_A_VERB_BEFORE = re.compile(r" (?:of|than|with|by (?!\d))|[,.;)]|$")
_IN_RELATIVE_CLAUSE = re.compile(r"\b(?:who|which|\w{4,}s (?<!shows )(?<!suggests )(?<!finds )(?<!indicates )that) $")
_NEEDS_PARTICLE = {"lead": " to", "led": " to", "result": " in", "resulted": " in"}
_DOUBT = re.compile(
    r"\b(?:may|might|could(?! not)|possibl[ey]|possibility|perhaps|potentially|(?:has|have) the potential|"
    r"preliminary|tentative(?:ly)?|speculate|hypothesi[sz]e|conceivably)\b(?! \d)"
)
_CAUTION = re.compile(
    r"\b(?:suggest(?:s|ed|ing|ive)?|appear(?:s|ed)?(?= to)|seem(?:s|ed)?|(?<!more )(?<!less )(?<!as )likely|"
    r"probabl[ey]|tend(?:s|ed)? to|potential(?! confound)|presumably|apparently|putative|propose[ds]?|thought to|"
    r"believed?|unclear|"
    r"uncertain)\b"
)
_GUARD = re.compile(r"\b(?:can(?! not)|appear(?:s|ed)?|seem(?:s|ed)?|(?<!more )(?<!less )(?<!as )likely|probably)\b")
_EXPERIMENT = re.compile(
    r"randomi[sz]|randomly (?:assign|allocat)|placebo|double-blind|knock-?(?:out|down)|\bmice\b", re.I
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
    found = filter(None, (causal_verb(text), _CAUSAL_PHRASE.search(text)))
    return min(found, key=lambda cue: cue.start(), default=None)


def relation(text: str) -> Relation:
    """Where a sentence has both, the first is its finding and the second a comment on that."""
    link, cause = association(text), causation(text)
    if link and (not cause or link.start() <= cause.start() or _IN_RELATIVE_CLAUSE.search(text[: cause.start()])):
        return Relation.ASSOCIATION
    return Relation.CAUSE if cause else Relation.UNSTATED


def doubt(text: str) -> re.Match[str] | None:
    """A hedge that leaves the finding open: "may", "possibly"."""
    return _DOUBT.search(text[:1].lower() + text[1:])


def caution(text: str) -> re.Match[str] | None:
    """A milder one: "suggests", "appears to"."""
    return _CAUTION.search(text)


def guard(text: str) -> re.Match[str] | None:
    """A word that keeps an effect from being a rule: "can reduce", "appears to reduce"."""
    return _GUARD.search(text)


def is_experiment(text: str) -> bool:
    """Whether a study set the cause itself, so that what it calls an association is an effect."""
    return _EXPERIMENT.search(text) is not None
