"""Reads a manuscript from a PDF."""

from dataclasses import replace
from pathlib import Path

from verilit.core.draft import Draft, Problem
from verilit.core.text import plural, shorten
from verilit.readers.pdf.body import block_text, read_blocks
from verilit.readers.pdf.document import Document, read_document
from verilit.readers.pdf.list_styles import label_number
from verilit.readers.printed.markers import Paragraph, link_citations


def read_pdf_draft(path: Path) -> Draft:
    """The references in their printed order, and the citations of them. Raises `UnreadableFile`."""
    document = read_document(path)
    draft = Draft(document.references, problems=_unread_pages(document, path))
    if not draft.references:
        return draft
    paragraphs = []
    for block in read_blocks(document.body):
        paragraph, superscripts = block_text(block, document.joiner)
        paragraphs.append(Paragraph(paragraph.text, None, paragraph.page, paragraph.page_breaks, superscripts))
    _link(draft, document, paragraphs, str(path))
    return draft


def _link(draft: Draft, document: Document, paragraphs: list[Paragraph], file: str) -> None:
    """Where each chapter's list counts from 1, a number means the entry of the next list."""
    labels = [label_number(found.entries[0][0]) for found in document.lists]
    if len(labels) < 2 or not all(label and label[1] == 1 for label in labels):
        draft.citations, problems = link_citations(paragraphs, draft.references, file)
        draft.problems += problems
        return
    references = iter(draft.references)
    done = 0
    for found in document.lists:
        own = {str((label_number(entry[0]) or (None, 0))[1]): next(references) for entry in found.entries}
        last_page = found.entries[0][0].page if found is not document.lists[-1] else len(document.pages)
        part = [paragraph for paragraph in paragraphs if done < (paragraph.page or 0) <= last_page]
        citations, problems = link_citations(part, [replace(own[label], key=label) for label in own], file)
        draft.citations += [replace(citation, key=own[citation.key].key) for citation in citations]
        draft.problems += problems
        done = last_page


def _unread_pages(document: Document, path: Path) -> list[Problem]:
    """Blank pages and full-page figures are common, so this is no more than a note."""
    pages = document.pages_without_text
    if not pages:
        return []
    message = (
        f"No text on {plural(len(pages), 'page')} ({shorten(', '.join(map(str, pages)), 60)}). "
        "If that is a scan, run OCR on the file, for example with ocrmypdf."
    )
    return [Problem(str(path), None, message, "note")]
