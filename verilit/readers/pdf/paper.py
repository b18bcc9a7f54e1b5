"""Reads a paper for the library from a PDF."""

from pathlib import Path

from verilit.core.paper import BodyParagraph, Paper, Section
from verilit.readers.pdf.body import Block, block_text, read_blocks
from verilit.readers.pdf.document import read_document
from verilit.readers.pdf.front_matter import read_front_matter
from verilit.readers.pdf.joining import Joiner
from verilit.readers.pdf.objects import read_metadata


def read_pdf_paper(path: Path) -> Paper:
    """What the paper says of itself, its text and its references. Raises `UnreadableFile`."""
    document = read_document(path)
    blocks = read_blocks(document.body)
    work, first_page = read_front_matter(document, blocks, read_metadata(path))
    sections = _sections(blocks, document.joiner)
    return Paper(work, first_page, len(document.pages), sections, document.references, document.pages_without_text)


def _sections(blocks: list[Block], joiner: Joiner) -> list[Section]:
    parts: list[tuple[str | None, list[BodyParagraph]]] = [(None, [])]
    for block in blocks:
        paragraph = block_text(block, joiner)[0]
        if block.is_heading:
            parts.append((paragraph.text, []))
        else:
            parts[-1][1].append(paragraph)
    return [Section(heading, tuple(paragraphs)) for heading, paragraphs in parts if heading or paragraphs]
