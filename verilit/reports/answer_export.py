"""An answer, a miss report or a search session as a file for someone else."""

from collections.abc import Iterable, Iterator
from pathlib import PurePath

from verilit.core.answer import Answer, Hit, Label, Session
from verilit.core.describe import describe_work
from verilit.core.errors import VerilitError
from verilit.reports import answer_wording as wording
from verilit.reports.answer_json import answer_json, session_json
from verilit.reports.as_json import dumps
from verilit.reports.exports.document import Block, Document, Item, Links, Listing, Paragraph, Quotation, Section, Tone
from verilit.reports.exports.html import as_html
from verilit.reports.exports.markdown import as_markdown
from verilit.reports.links import web_address
from verilit.reports.wording import describe_receipt, verdict_label

_ENDINGS = (".md", ".html", ".json")


def export_format(path: PurePath) -> str:
    if path.suffix.lower() not in _ENDINGS:
        raise VerilitError(f"A search cannot be written as “{path.name}”. End the name with {', '.join(_ENDINGS)}.")
    return path.suffix.lower()


def exported(result: Answer | Session, path: PurePath) -> bytes:
    ending = export_format(path)
    if ending == ".json":
        return dumps(answer_json(result) if isinstance(result, Answer) else session_json(result)).encode()
    document = answer_document(result) if isinstance(result, Answer) else session_document(result)
    return (as_html if ending == ".html" else as_markdown)(document).encode()


def answer_document(answer: Answer) -> Document:
    return Document(answer.question.text, (*_opening(answer), *_details(answer)))


def session_document(session: Session) -> Document:
    """Every step in brief, and the last in full."""
    steps = (
        Section(wording.describe_step(answer.step), (*_opening(answer), _constraints(answer)))
        for answer in session.steps
        if answer.step
    )
    return Document(f"Search session: {session.name}", (*steps, *_details(session.steps[-1])))


def _opening(answer: Answer) -> Iterator[Block]:
    yield Paragraph(f"{wording.answer_title(answer)}. {answer.summary}")
    yield from (Paragraph(note, quiet=True) for note in answer.question.notes)
    for sentence in (*answer.corrections, *answer.sentences):
        if [quote.quote for quote in sentence.evidence] != [sentence.text]:
            yield Paragraph(sentence.text)
        yield from (Quotation(quote.quote, wording.describe_source(quote)) for quote in sentence.evidence)
        if sentence.note:
            yield Paragraph(f"({sentence.note})", quiet=True)
    if answer.writer:
        yield Paragraph(wording.describe_writing(answer.writer), quiet=True)
    yield from map(Paragraph, answer.limits)


def _constraints(answer: Answer) -> Listing:
    lines = (
        f"{each.constraint}: {wording.describe_coverage(each)}{' (this one fails)' * each.failed}"
        for each in answer.constraints
    )
    return Listing("Constraints", tuple(lines))


def _details(answer: Answer) -> Iterator[Section]:
    yield from _section("Hits", map(_hit, answer.hits))
    yield from _section("Where to look next", _routes(answer))
    searched: list[Block] = [
        Paragraph(f"Strategy: {answer.strategy}. Evidence: {wording.describe_strength(answer.strength)}."),
        _constraints(answer),
        Listing("Rounds", tuple(map(wording.describe_round, answer.rounds))),
    ]
    receipts = (Paragraph(describe_receipt(receipt), quiet=True) for receipt in answer.receipts)
    yield from _section("What was searched", [*searched, *receipts])


def _hit(hit: Hit) -> Item:
    passage = [Quotation(hit.passage.quote, wording.describe_source(hit.passage))] if hit.passage else []
    blocks: tuple[Block, ...] = (Paragraph(describe_work(hit.work)), Paragraph(hit.reason, quiet=True), *passage)
    tone: Tone = "bad" if hit.verdict.is_finding else "good" if hit.label is Label.CORE else "neutral"
    return Item(wording.LABELS[hit.label], tone, hit.key, verdict_label(hit.verdict), blocks)


def _routes(answer: Answer) -> Iterator[Block]:
    for route in answer.routes:
        text = f"{route.kind.capitalize()}: {route.text}"
        if route.kind == "add" and (address := web_address(route.query)):
            yield Links(text, (("Search", address),))
        else:
            yield Paragraph(f"{text} Ask “{route.query}”." if route.query else text)


def _section(title: str, blocks: Iterable[Block]) -> Iterator[Section]:
    if blocks := tuple(blocks):
        yield Section(title, blocks)
