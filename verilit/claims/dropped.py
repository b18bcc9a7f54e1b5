"""Finds what a claim leaves out of the sentence that it rests on."""

import re
from collections.abc import Iterator

from verilit.claims.polarity import is_negated
from verilit.claims.strength import Relation, association, causation, caution, doubt, guard, is_experiment, relation
from verilit.claims.terms import coverage, specific_terms, terms
from verilit.core.claims import Aspect, Dropped

TOO_FIRM, MATTERS = 2, 3

UNIVERSAL = re.compile(
    r"\b(?:(?<!at )(?<!after )(?<!not )all(?![- ]cause)|every(?:one|body)?(?! (?:\d|day|week|month|year|other))|always|"
    r"invariably|universally|any(?= \w+ \w)|regardless|without exception)\b",
    re.I,
)
_MOST = re.compile(r"\b(?:(?<!the )most(?= of| \w+s\b| people| children| women| men)|majority|usually)\b", re.I)
_SOME = re.compile(
    r"\b(?:some(?! \d| evidence| extent)|(?<!un)certain|a few|a (?:small )?(?:subset|subgroup|minority|fraction) of)"
    r"(?: of)?(?: the| these)? [\w-]+|\b(?:sometimes|occasionally)\b",
    re.I,
)
_PART = re.compile(
    r"\b(?:(?:many|(?<!the )most|several|half|[1-8]?\d(?:\.\d)?%|"
    r"\d+(?= of (?:the )?\d))(?: of)(?: the)? (?:\d+ )?[a-z-]+|"
    r"(?:many|(?<!the )most) [a-z]+s|often|usually)\b",
    re.I,
)
_ANIMALS = re.compile(
    r"\b(?:mice|mouse|murine|rats?|rodents?|zebrafish|Drosophila|fruit flies|C\. elegans|macaques?|monkeys?|hamsters?|"
    r"rabbits?|pig(?:let)?s|ferrets|animals?|in vitro|cell (?:lines?|cultures?)|cultured cells|yeast)\b",
    re.I,
)
_HUMANS = re.compile(
    r"\b(?:humans?|people|patients?|persons|individuals|participants|volunteers|everyone|you|your|clinical|"
    r"(?:wo)?men|child(?:ren)?|infants|adolescents|students)\b",
    re.I,
)
_GROUP = re.compile(
    r"\b(?:in|among) (?P<who>(?:[\w-]+ ){0,2}?(?:(?:wo)?men|children|infants|adolescents|boys|girls|students|athletes|"
    r"smokers|veterans|older (?:adults|people|patients)|young (?:adults|people)|the elderly))\b(?! and| or| than)"
)
EVERYONE = re.compile(
    r"\b(?:in|among|for) (?:all )?(?:people|humans|adults|everyone|the general population|all ages)\b(?! with| who|"
    r" aged)"
)
_SETTING = re.compile(
    r"\b(?:on|in|at|from) (?:(?:one|a single|this) (?:[\w-]+ )?(?:data ?set|benchmark|corpus|language|hospital|"
    r"cent(?:re|er)|site|school|country|city|species|task)|simulations?|the laboratory|a pilot \w+|synthetic data)\b"
)
EVERYWHERE = re.compile(
    r"\b(?:in general|generally|worldwide|everywhere|in practice|in the (?:real world|wild|field)|"
    r"(?:across|(?:in|on) (?:all|any|every)) (?:settings?|domains?|tasks?|data ?sets?|languages?|countries|"
    r"benchmarks?))\b"
)
_CONDITION = re.compile(
    r"(?:(?<!not )\bonly (?:when|if|in|among|at|for|after|under|with|during)|\bbut not (?:in|among|for|when|at)|"
    r"\bprovided that|\bas long as|\bunless|\bexcept (?:in|for|when|among)|\b(?:limited|restricted|confined) to)"
    r" (?:[^,;.()]|\.(?=\d)){3,80}(?![\w])"
)
_MODAL_ACTION = re.compile(r"\b(?:may|might|could|can) (?:\w+ly |also )?(?!(?:be|have|not|also|occur)\b)[a-z]+")
_REMARK = re.compile(r", (?:\w+ )?(?:suggesting|indicating|raising|which)\b| that (?:may|might|could|can)$")
CONSENSUS = re.compile(
    r"\b(?:consensus|(?:well|firmly|long)[- ](?:established|known|documented)|widely (?:accepted|agreed|recogni[sz]ed)|"
    r"(?:studies|research|evidence|trials) (?:\w+ )?(?:consistently|agrees?|unanimously)|all studies|"
    r"no doubt|beyond doubt|undisputed|conclusively|unequivocal(?:ly)?)\b",
    re.I,
)


def dropped_from(evidence: str, claim: str, context: str = "") -> list[Dropped]:
    """The weightiest first. `context` is the paper's title and abstract, which say whom it studied."""
    found = [*_cause(evidence, claim, context), *_hedge(evidence, claim), *_quantifier(evidence, claim)]
    found += [*_population(evidence, claim, context), *_setting(evidence, claim), *_condition(evidence, claim)]
    return sorted(found, key=lambda each: -each.level)


def _is_hedged(claim: str) -> bool:
    return bool(doubt(claim) or caution(claim) or re.search(r"\bcould\b", claim))


def _cause(evidence: str, claim: str, context: str) -> Iterator[Dropped]:
    if relation(evidence) is Relation.UNSTATED:  # a bare result is as causal as the title says that the study is
        evidence = context.partition(". ")[0]
    link, cause = association(evidence), causation(claim) or _MODAL_ACTION.search(claim)
    is_only_a_link = relation(evidence) is Relation.ASSOCIATION and not is_experiment(f"{context} {evidence}")
    if link and cause and is_only_a_link and relation(claim) is not Relation.ASSOCIATION:
        text = f"The paper reports an association (“{link[0]}”); the sentence makes it a cause (“{cause[0]}”)."
        yield Dropped(Aspect.CAUSE, text, TOO_FIRM if is_negated(claim) else MATTERS, link[0])


def _hedge(evidence: str, claim: str) -> Iterator[Dropped]:
    if _is_hedged(claim):
        return
    strong = doubt(evidence) or (None if guard(claim) else guard(evidence))
    if hedge := strong or caution(evidence):
        # A hedge counts in full only where it governs what the claim says, not a later comment on that.
        shared, before = specific_terms(claim) & terms(evidence), evidence[: hedge.start()]
        is_comment = coverage(shared, terms(before)) == 1 and relation(before) is not Relation.UNSTATED
        if remark := _REMARK.search(evidence, 0, hedge.end()):
            is_comment |= coverage(shared, terms(evidence[: remark.start()])) >= 0.6
        is_effect = relation(claim) is Relation.CAUSE or (doubt(evidence) and relation(claim) is Relation.UNSTATED)
        text = f"The paper hedges with “{hedge[0]}”; the sentence does not."
        yield Dropped(
            Aspect.CERTAINTY, text, MATTERS if strong and is_effect and not is_comment else TOO_FIRM, hedge[0]
        )


def _quantifier(evidence: str, claim: str) -> Iterator[Dropped]:
    universal, some = UNIVERSAL.search(claim), _SOME.search(evidence)
    if universal and not UNIVERSAL.search(evidence) and (part := some or _PART.search(evidence)):
        text = f"The paper says “{part[0]}”; the sentence says “{universal[0]}”."
        yield Dropped(Aspect.QUANTIFIER, text, MATTERS, part[0])
    elif some and not (_SOME.search(claim) or _PART.search(claim) or _is_hedged(claim) or " can " in claim):
        most = _MOST.search(claim)
        text = f"The paper says “{some[0]}”; the sentence {f'says “{most[0]}”' if most else 'has no such limit'}."
        yield Dropped(Aspect.QUANTIFIER, text, MATTERS if most else TOO_FIRM, some[0])
    elif some and (most := _MOST.search(claim)) and not _MOST.search(evidence):
        yield Dropped(
            Aspect.QUANTIFIER, f"The paper says “{some[0]}”; the sentence says “{most[0]}”.", MATTERS, some[0]
        )


def _population(evidence: str, claim: str, context: str) -> Iterator[Dropped]:
    animals = _ANIMALS.search(evidence) or (None if _HUMANS.search(context) else _ANIMALS.search(context))
    if animals and not _ANIMALS.search(claim) and not _HUMANS.search(evidence):
        where = _where(animals[0].lower())
        if humans := _HUMANS.search(claim.replace("clinical s", "s")):  # animals have clinical signs too
            text = f"The finding is {where}; the sentence speaks of “{humans[0]}”."
            yield Dropped(Aspect.POPULATION, text, MATTERS, where)
        else:
            yield Dropped(Aspect.POPULATION, f"The finding is {where}; the sentence does not say so.", TOO_FIRM, where)
    elif (group := _GROUP.search(evidence)) and not terms(group["who"]) - terms("people adults") & terms(claim):
        if everyone := EVERYONE.search(claim):
            text = f"The finding is “{group[0]}”; the sentence says “{everyone[0]}”."
            yield Dropped(Aspect.POPULATION, text, MATTERS, group[0])
        elif not _HUMANS.search(claim):
            text = f"The finding is “{group[0]}”; the sentence does not say so."
            yield Dropped(Aspect.POPULATION, text, TOO_FIRM, group[0])


def _where(subject: str) -> str:
    plurals = {"mouse": "mice", "murine": "mice", "drosophila": "fruit flies", "c. elegans": "worms"}
    is_plural = subject.endswith(("s", "mice", "fish", "yeast"))
    return subject if subject == "in vitro" else f"in {plurals.get(subject, subject if is_plural else subject + 's')}"


def _setting(evidence: str, claim: str) -> Iterator[Dropped]:
    setting = _SETTING.search(evidence)
    if setting and coverage(terms(setting[0]), terms(claim)) < 1:
        everywhere = EVERYWHERE.search(claim)
        ours = f"says “{everywhere[0]}”" if everywhere else "does not say so"
        text = f"The finding is “{setting[0]}”; the sentence {ours}."
        yield Dropped(Aspect.SETTING, text, MATTERS if everywhere else TOO_FIRM, setting[0])


def _condition(evidence: str, claim: str) -> Iterator[Dropped]:
    condition = _CONDITION.search(evidence)
    if not condition or _CONDITION.search(claim) or _SOME.search(claim):
        return
    cue, before = condition[0].strip(), evidence[: condition.start()]
    # "In men but not in women" is kept by a claim about men.
    limit = terms(" ".join(before.split()[-2:])) if cue.startswith("but not") else specific_terms(cue) - terms(before)
    if limit and not limit & terms(claim):
        yield Dropped(Aspect.CONDITION, f"The paper adds a condition: “{cue}”.", MATTERS, cue)
