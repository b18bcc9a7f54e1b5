"""Chooses the reader for whatever file is to be checked."""

import re
from collections.abc import Sequence
from pathlib import Path

from verilit.core.draft import Draft, Problem
from verilit.core.errors import UnreadableFile
from verilit.readers.bibliography import bibliography_format, parse_bibliography
from verilit.readers.decoding import GZIP_MAGIC, decode, explaining_read_errors, read_bytes

_BY_SUFFIX = {
    suffix: kind
    for kind, suffixes in {
        "pdf": ".pdf",
        "word": ".docx .docm .dotx .doc",
        "latex": ".tex .ltx .latex .bbl .rnw",
        "archive": ".zip .tar .tgz .tar.gz .tex.gz",
        "markdown": ".md .markdown .qmd .rmd .mdown .pandoc",
    }.items()
    for suffix in suffixes.split()
}
_LATEX = re.compile(rb"\\(?:documentclass|begin\s*\{(?:document|thebibliography)\}|bibitem)")
_MARKUP = re.compile(r"\s*(?:<!doctype html|<html|<\?xml|\{\\rtf)", re.I)


def read_draft(path: Path, bibliographies: Sequence[Path] = ()) -> Draft:
    """The references of a manuscript, a bibliography or a pasted list."""
    kind = _kind(path)
    if kind is None:
        return read_pasted(read_bytes(path), str(path))
    return _finished(_read(kind, path, bibliographies), str(path))


def read_pasted(data: bytes | str, file: str) -> Draft:
    """A bibliography in any format, or a list of references as printed."""
    text = decode(data.encode(errors="replace") if isinstance(data, str) else data)
    if not text.strip():
        raise UnreadableFile(file, "It is empty. Check that it was saved.")
    if _MARKUP.match(text):
        message = "This is a web page, XML or RTF. Export the references as BibTeX or RIS, or paste them as text."
        raise UnreadableFile(file, message)
    if "\0" in text[:10_000] and not bibliography_format(text):
        raise UnreadableFile(file, "This is not a text file. Give a PDF, Word, LaTeX or Markdown draft, or a .bib.")
    if bibliography_format(text, file):
        return _finished(parse_bibliography(text, file), file)
    from verilit.readers.printed.plain import read_identifiers, read_plain_text

    draft = read_plain_text(text, file)
    return _finished(draft if draft.references else read_identifiers(text, file), file)


def _kind(path: Path) -> str | None:
    with explaining_read_errors(path), path.open("rb") as file:
        if not path.is_file():  # a pipe, which can be read only once
            return None
        head = file.read(2**14)
    if head.lstrip().startswith(b"%PDF-"):
        return "pdf"
    suffixes = [suffix.lower() for suffix in path.suffixes]
    if kind := _BY_SUFFIX.get("".join(suffixes[-2:])) or _BY_SUFFIX.get("".join(suffixes[-1:])):
        return kind
    if head.startswith(b"PK\3\4"):
        if b"opendocument" in head[:200]:
            raise UnreadableFile(path, "OpenDocument files are not read. Save it as .docx or PDF.")
        return "word" if b"[Content_Types].xml" in head or b"word/document" in head else "archive"
    if head.startswith(GZIP_MAGIC):  # arXiv's downloads have no telling name
        import zlib

        with explaining_read_errors(path):
            unpacked = zlib.decompressobj(31).decompress(head, 2**16)
        return "archive" if unpacked[257:262] == b"ustar" or _LATEX.search(unpacked) else None
    return "latex" if _LATEX.search(head) and not bibliography_format(decode(head), path.name) else None


def _read(kind: str, path: Path, bibliographies: Sequence[Path]) -> Draft:
    if kind == "pdf":
        from verilit.readers.isolation import IsolatedReader
        from verilit.readers.pdf.draft import read_pdf_draft

        with IsolatedReader() as reader:
            return reader.read(read_pdf_draft, path)
    if kind == "word":
        from verilit.readers.word.draft import read_word

        return read_word(path, bibliographies)
    if kind == "markdown":
        from verilit.readers.markdown.draft import read_markdown

        return read_markdown(path, bibliographies)
    from verilit.readers.latex.draft import read_latex, read_latex_archive

    return (read_latex if kind == "latex" else read_latex_archive)(path, bibliographies)


def _finished(draft: Draft, file: str) -> Draft:
    draft.file = file
    if not draft.references:
        message = (
            "No references were found, so nothing was checked. If it has some, check its .bib itself, "
            "or paste the list into a text file."
        )
        draft.problems.append(Problem(file, None, message))
    return draft
