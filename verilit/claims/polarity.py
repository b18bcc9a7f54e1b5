"""Negation and direction: the small words that turn a finding into its opposite."""

import math
import re

_VERB_PAIRS = (
    "increase/decrease raise/lower elevate/reduce enhance/reduce improve/worsen promote/inhibit activate/inhibit "
    "induce/suppress stimulate/suppress upregulate/downregulate up-regulate/down-regulate accelerate/delay "
    "facilitate/impair boost/diminish augment/attenuate strengthen/weaken exacerbate/alleviate aggravate/ameliorate "
    "enable/prevent cause/prevent trigger/block amplify/dampen prolong/shorten lengthen/shorten expand/restrict "
    "potentiate/repress encourage/discourage stabilize/destabilize enrich/deplete promote/hinder enhance/disrupt "
    "promote/abolish promote/abrogate increase/decline increase/lessen facilitate/impede increase/mitigate"
)
_WORD_PAIRS = (
    "higher/lower more/less more/fewer greater/smaller larger/smaller better/worse high/low highest/lowest "
    "longer/shorter faster/slower stronger/weaker positive/negative positively/negatively superior/inferior "
    "gain/loss rise/fall rises/falls rose/fell increase/reduction activation/inhibition induction/suppression "
    "upregulation/downregulation up-regulation/down-regulation overexpression/deficiency presence/absence "
    "improvement/impairment good/poor better/poorer beneficial/harmful beneficial/detrimental common/rare "
    "commonly/rarely frequently/infrequently majority/minority activator/inhibitor directly/inversely "
    "outperforms/underperforms outperformed/underperformed outperform/underperform"
)
_NEGATED_PAIRS = (
    "effective/ineffective dependent/independent related/unrelated able/unable likely/unlikely "
    "necessary/unnecessary sufficient/insufficient essential/dispensable affected/unaffected changed/unchanged "
    "safe/unsafe sensitive/insensitive possible/impossible significant/insignificant significant/nonsignificant "
    "detectable/undetectable altered/unaltered successful/unsuccessful capable/incapable important/unimportant"
)
_NEGATION = re.compile(
    r"\b(?:not(?! only\b)|no|cannot|never|neither|none|fail(?:s|ed)? to|lacks?|lacked|little (?:or no|effect))\b|"
    r"n['’]t\b"
)
_SAMENESS = re.compile(r"\b(?:similar(?:ly)?|comparable|equivalent|equal(?:ly)?|the same|regardless|irrespective)\b")
_AUXILIARY = re.compile(r"\b(?:is|are|was|were|can|could|may|might|will|would|does|do|did|should|must)\b")
_REMOVABLE = re.compile(r"\b(?:(?:does|do|did) not |not (?!only\b)|never |(?<=can)not\b|no (?=\w))")
_REMOVAL = re.compile(
    r"\b(?:deplet\w+|knock-?(?:out|down)|silenc\w+|delet\w+|deficient|ablation|blockade|blocking|removal|lacking|"
    r"disruption|inactivation|null|mutants?)\b|-/-",
    re.I,
)
_NEED = re.compile(
    r"\b(?:require[ds]?|essential|crucial|critical|necessary|contribut\w+|drives?|leads? to|mediat\w+|role)\b"
)
_WORD = re.compile(r"[a-z]+(?:-regulat[a-z]+)?")


def _forms(verb: str) -> tuple[str, ...]:
    stem = verb.removesuffix("e")
    return verb, verb + ("es" if verb.endswith(("s", "sh")) else "s"), stem + "ed", stem + "ing"


def _pairs(listed: str) -> list[tuple[str, str]]:
    return [(pair.partition("/")[0], pair.partition("/")[2]) for pair in listed.split()]


_DIRECTED = [
    *(pair for up, down in _pairs(_VERB_PAIRS) for pair in zip(_forms(up), _forms(down), strict=True)),
    *_pairs(_WORD_PAIRS),
]
_DIRECTIONS = {word: sign for pair in _DIRECTED for word, sign in zip(pair, (1, -1), strict=True)}
_OPPOSITES = {a: b for pair in reversed(_DIRECTED + _pairs(_NEGATED_PAIRS)) for a, b in (pair, pair[::-1])}
_NEGATIVE_WORDS = frozenset(negative for _, negative in _pairs(_NEGATED_PAIRS))


def is_polar(word: str) -> bool:
    return word in _OPPOSITES


def antonym(word: str) -> str:
    return _OPPOSITES[word]


def net_direction(text: str) -> int:
    """1, -1 or 0. "Deleting A lowers B" points the same way as "A raises B"."""
    signs = directions(text) + [-1] * len(_REMOVAL.findall(text)) + [1] * len(_NEED.findall(text))
    return math.prod(signs) if signs else 0


def directions(text: str) -> list[int]:
    """1 for each word that points up ("raises", "better") and -1 for each that points down, in their order."""
    return [_DIRECTIONS[word] for word in _WORD.findall(text.lower()) if word in _DIRECTIONS]


def is_negated(text: str) -> bool:
    lower = text[:1].lower() + text[1:]  # "NO" is nitric oxide
    return bool(_NEGATION.search(lower)) or not _NEGATIVE_WORDS.isdisjoint(_WORD.findall(lower))


def says_no_difference(text: str) -> bool:
    return _SAMENESS.search(text.lower()) is not None


def opposite(claim: str) -> str:
    """The claim turned around with the smallest edit. A passage that suits this better speaks against the claim."""
    if negation := _REMOVABLE.search(claim):
        return claim[: negation.start()] + claim[negation.end() :]
    polar = [word for word in _WORD.finditer(claim.lower()) if word[0] in _OPPOSITES]
    # A claim's first word and its hyphenated words name its subject: "Low doses", "stress-induced".
    inner = [
        word
        for word in polar
        if word.start() and "-" not in claim[word.start() - 1 : word.end() + 1 : len(word[0]) + 1]
    ]
    if inner:
        word = next((word for word in inner if word[0].endswith("s")), inner[0])
        return claim[: word.start()] + _OPPOSITES[word[0]] + claim[word.end() :]
    if auxiliary := _AUXILIARY.search(claim):
        return f"{claim[: auxiliary.end()]} not{claim[auxiliary.end() :]}"
    return f"It is not true that {claim}"
