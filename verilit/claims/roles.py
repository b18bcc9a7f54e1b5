"""What a sentence of a paper is there for: to ask, to describe the method, or to report."""

import re

_QUESTION = re.compile(
    r"\b(?:whether|(?:remains?|is|are|not) (?:\w+ly |well )?(?:unknown|unclear|understood|known$)|little is known|"
    r"OBJECTIVES?|PURPOSE|(?:aim(?:s|ed)?|sought|purpose|objective|goal)(?: \w+){0,4} to)\b|\?$"
    r"|^To (?:assess|determine|examine|evaluate|investigate|compare)\b[^,]*$"
)
_METHOD = re.compile(
    r"\b(?:METHODS?|DESIGN|SETTING|PARTICIPANTS|PATIENTS|INTERVENTIONS?|MEASURES?|DATA)\b(?! AND (?:RESULTS|FINDINGS))"
    r"|\b(?:[Ww]e|was|were) (?:\w+ly |also |then )?(?:investigated?|examined?|analy[sz]ed?|studied|assessed|evaluated|"
    r"reviewed|tested|compared|measured|used|conducted|performed|randomi[sz]ed|assigned|enrolled|recruited|collected)\b"
)
_RESULT = re.compile(
    r"\b(?:[Ww]e (?:\w+ )?(?:show|f[io]u?nd|demonstrate|report|conclude|observe)|CONCLUSION|RESULTS|INTERPRETATION|"
    r"FINDINGS|(?:[Oo]ur|[Tt]hese) (?:results|findings|data)|Thus|significant|[Pp] ?[<=] ?0?[.·]\d|95% ?(?:CI|conf))"
)


def is_open_question(text: str) -> bool:
    """Whether the sentence sets out what was to be studied, and so reports nothing."""
    return _QUESTION.search(text) is not None


def is_result(text: str) -> bool:
    return _RESULT.search(text) is not None


def is_method(text: str) -> bool:
    return _METHOD.search(text) is not None and not is_result(text)
