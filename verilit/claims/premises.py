"""Trims a paper's sentence to what the models should read. Quotes are never trimmed."""

import re

_LABEL = re.compile(r"^(?:[A-Z]{3,}[A-Z,/&]*:? ){1,4}(?=[A-Z][a-z]|A )")
_SECTION_WORD = re.compile(r"RESULT|CONCLUSION|BACKGROUND|METHOD|OBJECTIVE|FINDING|INTERPRETATION|PURPOSE|AIM|CONTEXT")
_ASIDE = re.compile(r" ?(?:\((?:[^()]|\([^()]{0,80}\)){1,300}\)|\[[^\[\]]{1,200}\])")
_APPARATUS = re.compile(
    r"\bCI\b|confidence interval|\b[PpNn] ?[<=>≤]|\b(?:Fig|Table|Supplement|Appendix)|et al|\b(?:19|20)\d\d[a-z]?\b"
    r"|^ ?[(\[][\d\s,;–-]+[)\]]$"
)


def premise(sentence: str) -> str:
    """Without a structured abstract's label, statistics in brackets, and pointers to figures or other papers."""
    label = _LABEL.match(sentence)
    text = sentence[label.end() :] if label and _SECTION_WORD.search(label[0]) else sentence
    return _ASIDE.sub(lambda aside: "" if _APPARATUS.search(aside[0]) else aside[0], text)
