"""Puts back into a claim what it dropped."""

import re
from collections.abc import Sequence

from verilit.claims.dropped import EVERYONE, EVERYWHERE, MATTERS, UNIVERSAL, dropped_from
from verilit.claims.strength import PAST_FORMS, causal_verb
from verilit.core.claims import Aspect, Dropped

_LINKS = {
    "": "cause lead result induce trigger drive produce affect influence alter contribute impact",
    "higher ": "increase raise boost",
    "lower ": "decrease reduce lower cut",
    "better ": "improve enhance",
    "worse ": "worsen impair harm",
    "less ": "prevent protect",
    "slower ": "slow",
    "longer ": "lengthen prolong extend",
    "shorter ": "shorten",
}
_LINK_OF = {verb: adjective for adjective, verbs in _LINKS.items() for verb in verbs.split()}
_SAME_WAY = {"fewer": "lower ", "less": "lower ", "more": "higher ", "greater": "higher "}
_AMOUNT = re.compile(rf"\b(?:with|to|had) ({'|'.join(_SAME_WAY)})\b")
_AFTER_VERB = re.compile(r" (?:(?:to|in|against) )?(?P<article>(?:the|an?) )?")
_COPULA = re.compile(r"\b(?:is|are|can|will)\b")
_MODAL = re.compile(r"\b(?:can|will|may|might|could|to|not) (?:\w+ly )?$")
_IN_PEOPLE = re.compile(r" (?:in|among|for) (?:humans|people|patients)$")
_EVERY = re.compile(r"\b(?:all|most|the majority of)\b|\b(?P<always>always|invariably|usually)\b", re.I)


def reworded(claim: str, dropped: Sequence[Dropped], evidence: str, context: str) -> str | None:
    """The claim with small edits, if those leave nothing dropped that matters."""
    text = claim.rstrip(".")
    for each in dropped:
        if each.aspect is Aspect.CAUSE:
            text = _as_association(text, evidence)
        elif each.aspect is Aspect.CERTAINTY:
            text = _hedged(text, "can" if each.cue == "can" else "may")
        elif each.aspect is Aspect.QUANTIFIER:
            text = _EVERY.sub(_some, text, count=1) if each.level >= MATTERS else text
        else:
            text = _limited(text, each)
    is_mended = all(each.level < MATTERS for each in dropped_from(evidence, text, context))
    return f"{text}." if is_mended and text != claim.rstrip(".") else None


def _base(verb: str) -> str:
    return PAST_FORMS.get(verb) or verb.removesuffix("s")


def _as_association(text: str, evidence: str) -> str:
    verb = causal_verb(text)
    after = verb and _AFTER_VERB.match(text, verb.end())
    if not verb or not after or _base(verb[0]) not in _LINK_OF:
        return text
    head, adjective = text[: verb.start()], _LINK_OF[_base(verb[0])]
    if (theirs := _AMOUNT.search(evidence)) and _SAME_WAY[theirs[1]] == adjective:
        adjective = f"{theirs[1]} "
    if denial := re.search(r"\b(does|do|did) not $", head):
        head, copula = head[: denial.start()], {"does": "is not", "do": "are not", "did": "was not"}[denial[1]]
    elif _MODAL.search(head):
        copula = "be"
    elif verb[0] in PAST_FORMS and verb[0] != _base(verb[0]):
        copula = "were" if head.rstrip().endswith("s") else "was"
    else:
        copula = "is" if verb[0].endswith("s") else "are"
    article = after["article"] or ""
    return (
        f"{head}{copula} associated with {'a ' if article and adjective else article}{adjective}{text[after.end() :]}"
    )


def _hedged(text: str, modal: str) -> str:
    if re.search(r"n['’]t\b", text):
        return text
    verb, copula = causal_verb(text), _COPULA.search(text)
    if copula and (not verb or copula.start() < verb.start()):
        head, rest = text[: copula.start()], text[copula.end() :]
        negation = " not" if rest.startswith(" not ") else ""
        return f"{head}{modal}{negation}{' be' if copula[0] in ('is', 'are') else ''}{rest.removeprefix(negation)}"
    if verb and not _MODAL.search(text[: verb.start()]):
        return f"{text[: verb.start()]}{modal} {_base(verb[0])}{text[verb.end() :]}"
    return text


def _some(quantifier: re.Match[str]) -> str:
    word = "sometimes" if quantifier["always"] else "some"
    return word.capitalize() if quantifier[0][0].isupper() else word


def _limited(text: str, limit: Dropped) -> str:
    if limit.aspect is Aspect.CONDITION:
        joint = {"only": ", but ", "limited": ", an effect ", "restricted": ", an effect ", "confined": ", an effect "}
        return text if UNIVERSAL.search(text) else text + joint.get(limit.cue.split()[0], ", ") + limit.cue
    wide = EVERYONE.search(text) or EVERYWHERE.search(text) or _IN_PEOPLE.search(text)
    if not wide:
        return f"{text} {limit.cue}" if limit.level < MATTERS else text
    narrowed = " ".join(f"{text[: wide.start()]} {text[wide.end() :]} {limit.cue}".split()).lstrip(", ")
    return narrowed[:1].upper() + narrowed[1:]


def qualified(claim: str, *, outweighed: bool) -> str:
    """The claim as one side of a disagreement."""
    text = claim.rstrip(".")
    text = text[:1].lower() + text[1:] if text.partition(" ")[0][1:].islower() else text
    return f"Some studies find that {text}, but {'more' if outweighed else 'others'} do not."
