"""Reads a question: its kind, its constraints, and what is to be searched."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from verilit.core.answer import Answer, Constraint, ConstraintKind, Question, QuestionKind
from verilit.core.errors import VerilitError
from verilit.core.text import fold, has_cjk, shorten, tidy, words
from verilit.search.lexicon import FUNCTION_WORDS, HEAD_NOUNS, LINKING_VERBS
from verilit.search.premises import VagueReference, subject_of, vague_reference
from verilit.search.restrictions import read_constraint, take_restrictions
from verilit.search.words import content_words, cut_chinese, distinct, inflected, is_framing

_LONGEST = 600
_SURVEY = re.compile(
    r"^(?:an? |the )?(?:overview|survey|summary|state of the art|review)(?: (?:of|on|in)\b|:)|^summari[sz]e\b"
    r"|概述|研究(?:进展|现状)",
    re.IGNORECASE,
)
QUANTITY = re.compile(
    r"\bhow (?:many|much|long|often|large|big|high|old|fast|far)\b"
    r"|\bwhat (?:percent\w*|proportion|fraction|share|year)\b"
    r"|\bwhat (?:is|was|are|were) the (?:\w+ )?"
    r"(?:rate|dose|size|number|incidence|prevalence|percentage|accuracy|value)s?\b"
    r"|多少|多久|多大",
    re.IGNORECASE,
)
FIGURE = re.compile(r"(?<![\w.-])\d+(?:[.,]\d+)*(?: ?%|(?![\w-]))")
_LOOKUP = re.compile(
    r"^(?:who|when|where|define|which (?:paper|study|article))\b|\bstands? for\b|哪篇|是谁", re.IGNORECASE
)
_DECISION = re.compile(
    r"\bshould\b|\b(?:best|better|safer?|worth|recommend\w*|preferable|versus|vs|effective)\b"
    r"|^(?:do|does|can|will)\b.* (?:improve|reduce|prevent|protect|cure|help|work|cause|increase|lower|save|treat)\b"
    r"|是否|应该|能否|更好",
    re.IGNORECASE,
)
_ASIDE = re.compile(r"[(（]([^()（）]*)[)）]?|(?<=\?) (.*)")
_TOKEN = re.compile(r"[\"“][^\"”]+[\"”]|and/or|[Tt]ype [\dI]\w*|[^\W_](?:[\w’'%+-]|\.(?=\w))*|\S")
_OR = ("or", "and/or", "/", "或")


def parse(text: str, previous: Answer | None = None) -> Question:
    """`previous` is the session's last step, which "that one" may point into."""
    text = tidy(text)
    if not words(text):
        raise VerilitError("The question is empty. Ask about a topic, such as `naps and memory`.")
    notes = [f"Only its first {_LONGEST} characters were read."] if len(text) > _LONGEST else []
    subject, had_premise = subject_of(text[:_LONGEST])
    vague = vague_reference(subject)
    rest, restrictions = take_restrictions(vague.rest if vague else subject)
    wants_survey = bool(_SURVEY.search(subject)) or any(
        "review" in each.text for each in restrictions if each.kind is ConstraintKind.PAPER_KIND
    )
    query = _SURVEY.sub("", rest).strip(" ,;") or rest
    constraints = (*_topics(query), *restrictions)
    if had_premise:
        notes.append(f"The question's premise was not assumed: it was searched as “{query.rstrip('?.!')}”.")
    kind = QuestionKind.OVERVIEW if wants_survey else _kind(query)
    question = Question(text, kind, query, constraints, tuple(notes), wants_survey)
    if vague:
        return _resolved(question, vague, previous)
    return question if constraints else _without_a_subject(question)


def with_constraints(question: Question, edited: Sequence[Constraint | str]) -> Question:
    """The question as the user has corrected it."""
    read = (read_constraint(each) if isinstance(each, str) else replace(each, text=tidy(each.text)) for each in edited)
    constraints = tuple(dict.fromkeys(each for each in read if words(each.text)))
    if constraints == question.constraints:
        return question
    if not constraints:
        raise VerilitError("No constraint is left to search for. Keep one, or ask a new question.")
    before, after = topics_of(question.constraints), topics_of(constraints)
    kept = [question.query] if before and set(before) <= set(after) else []
    query = ", ".join([*kept, *(topic for topic in after if not kept or topic not in before)])
    dropped_kind = any(each.kind is ConstraintKind.PAPER_KIND for each in set(question.constraints) - set(constraints))
    survey = question.wants_survey and not dropped_kind
    return replace(question, query=query, constraints=constraints, wants_survey=survey, ask_back=None)


def topics_of(constraints: Sequence[Constraint]) -> list[str]:
    return [each.text for each in constraints if each.kind is ConstraintKind.TOPIC]


def as_question(constraints: Sequence[Constraint]) -> str:
    """Words that `parse` reads as these constraints."""
    parts = [", ".join(topics_of(constraints))]
    for each in constraints:
        quoted = f'"{each.text}"' if " " in each.text or not each.text[0].isalpha() else each.text
        if each.kind is ConstraintKind.PAPER_KIND:
            parts.insert(0, f"{each.text} of")
        elif each.kind is ConstraintKind.YEARS:
            parts.append(f"({each.text})" if each.text.isdigit() else each.text)
        elif each.kind is ConstraintKind.AUTHOR:
            parts.append(f"author:{quoted}")
        elif each.kind is not ConstraintKind.TOPIC:
            parts.append(str(replace(each, text=quoted)))
    return tidy(" ".join(parts))


def _kind(query: str) -> QuestionKind:
    states_a_figure = any("%" in figure or "." in figure for figure in FIGURE.findall(query)) or re.search(
        r"\b(?:by|of|was|were|in|than|to|for) \d+ [a-z]"
        r"|(?<!type )(?<!stage )(?<!phase )(?<!grade )(?<![A-Za-z]-)\b\d+ [a-z]+s\b",
        query,
    )
    if QUANTITY.search(query) or _LOOKUP.search(query) or states_a_figure:
        return QuestionKind.LOOKUP
    return QuestionKind.DECISION if _DECISION.search(query) else QuestionKind.OVERVIEW


def _topics(query: str) -> list[Constraint]:
    """What stands in brackets or after the question mark explains the question, and is not required of a paper."""
    asides = [found[1] or found[2] or "" for found in _ASIDE.finditer(query)]
    topics = distinct(_phrases(QUANTITY.sub(",", _ASIDE.sub(",", query))))
    explained = (aside for aside in asides if not re.match(r"other than|except|excluding|not\b", aside))
    keywords = [phrase for phrase in distinct(_phrases(",".join(explained))) if phrase not in topics]
    if not topics:
        return [Constraint(phrase) for phrase in keywords]
    return [*map(Constraint, topics), *(Constraint(phrase, ConstraintKind.KEYWORD) for phrase in keywords)]


def _phrases(text: str) -> Iterator[str]:
    """Runs of words that name something. "A or B" stays one phrase."""
    run: list[str] = []
    for token in [*_TOKEN.findall(cut_chinese(text)), ","]:
        word = fold(token)
        if run and token.lower() in _OR:
            run.append("or")
        elif _names_something(token, word, run):
            run.append(token.strip('"“”'))
            if word in inflected(HEAD_NOUNS) or token[0] in '"“' or has_cjk(token):
                yield " ".join(run)
                run = []
        elif run:
            yield re.sub(r"(?: or)+$", "", " ".join(run))
            run = []


def _names_something(token: str, word: str, run: list[str]) -> bool:
    if not word or FIGURE.fullmatch(token):
        return bool(run) and token.isdigit() and len(token) == 1  # "type 2"
    if len(token) == 1 and not has_cjk(token):
        return token.isupper() and token != "I" and (bool(run) or token != "A")
    if word in inflected(HEAD_NOUNS):
        return bool(run) and run[-1] != "or"
    return not (word in FUNCTION_WORDS or is_framing(word) or word in inflected(LINKING_VERBS))


def _without_a_subject(question: Question) -> Question:
    """Words such as "evidence" frame most questions, but are the subject of one that has no others."""
    if (left := content_words(question.query)) and len(left) == len(words(question.query)):
        return replace(question, constraints=(Constraint(" ".join(left)),))
    return replace(question, ask_back="Which topic do you mean? The question names none.")


def _resolved(question: Question, vague: VagueReference, previous: Answer | None) -> Question:
    """Only a reference that can mean one thing is resolved."""
    hits = previous.hits if previous else ()
    core = [hit for hit in hits if previous and hit.key in previous.core] or list(hits)
    if vague.position is not None:
        meant = list(hits[vague.position : vague.position + 1])
    else:
        cited = {quote.key for sentence in (previous.sentences if previous else ()) for quote in sentence.evidence}
        meant = [hit for hit in hits if hit.key in cited] if len(cited) == 1 else core
        meant = meant if (vague.is_plural or len(meant) == 1) and "other" not in words(vague.words) else []
    if not meant:
        options = "; ".join(f"{at}. {shorten(hit.work.title or hit.key, 60)}" for at, hit in enumerate(hits[:5], 1))
        remedy = f"Say “the first one”, “the second one” and so on: {options}" if hits else "Name it or its topic."
        return replace(question, ask_back=f"Which paper do you mean by “{vague.words}”? {remedy}")
    keys = tuple(hit.key for hit in meant)
    note = f"“{vague.words}” was taken to mean {', '.join(keys)}, from the last step."
    return replace(question, kind=QuestionKind.LOOKUP, about=keys, notes=(*question.notes, note))
