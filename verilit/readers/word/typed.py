"""Reads a Word document whose references were typed, in a list or in notes."""

from collections.abc import Callable
from dataclasses import replace

from verilit.core.draft import Draft, Reference
from verilit.readers.printed import markers
from verilit.readers.printed.headings import looks_like_reference
from verilit.readers.printed.plain import read_plain_text
from verilit.readers.printed.references import PrintedItem, printed_references
from verilit.readers.word.body import Paragraph, Run


def read_typed_references(paragraphs: list[Paragraph], file: str, is_read: Callable[[Run], bool]) -> Draft:
    """`is_read` tells the runs whose citations are known already."""
    references, listed = _find_list(paragraphs, file, tables=False)
    if not references:
        references, listed = _find_list(paragraphs, file, tables=True)
    notes = [run for paragraph in paragraphs for run in paragraph.runs if run.note]
    prose = [paragraph for place, paragraph in enumerate(paragraphs) if place not in listed]
    cited_notes: list[Run] = []
    if references:
        prose += (paragraph for run in notes for paragraph in run.note or ())
    else:
        typed = (run for run in notes if not any(is_read(own) for part in run.note or () for own in part.runs))
        cited_notes = [run for run in typed if looks_like_reference(_note_text(run))]
        items = [PrintedItem(f"[{run.note_number}] {_note_text(run)}") for run in cited_notes]
        references = printed_references(items, file)
    calls = {id(run) for run in cited_notes}
    printed = [_printed([run for run in own.runs if not is_read(run)], calls) for own in prose]
    return Draft(references, *markers.link_citations(printed, references, file))


def _text(paragraph: Paragraph) -> str:
    return "".join(run.text for run in paragraph.runs).strip()


def _note_text(run: Run) -> str:
    return " ".join(map(_text, run.note or ()))


def _find_list(paragraphs: list[Paragraph], file: str, *, tables: bool) -> tuple[list[Reference], set[int]]:
    """The references, and the places of the paragraphs that they start in."""
    lines: list[str] = []
    places: list[int] = []
    for place, paragraph in enumerate(paragraphs):
        if (text := _text(paragraph)) and (tables or not paragraph.in_table):
            own = [*(f"{paragraph.number}. {text}" if paragraph.number else text).split("\n"), ""]
            lines += own
            places += [place] * len(own)
    references = read_plain_text("\n".join(lines), file).references
    listed = {places[reference.line - 1] for reference in references if reference.line}
    return [replace(reference, line=None) for reference in references], listed


def _printed(runs: list[Run], calls: set[int]) -> markers.Paragraph:
    text = ""
    raised: list[tuple[int, int]] = []
    for run in runs:
        start = len(text)
        text += f"[{run.note_number}]" if id(run) in calls else run.text
        if run.is_raised and run.text:
            raised.append((raised.pop()[0] if raised and raised[-1][1] == start else start, len(text)))
    return markers.Paragraph(text, superscripts=tuple(raised))
