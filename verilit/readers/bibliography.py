"""Reads a bibliography in any format, told by its content."""

import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from verilit.core.draft import Draft, Problem, Reference
from verilit.core.errors import UnreadableFile
from verilit.readers.decoding import read_text

FORMAT_LABELS = {"bibtex": "BibTeX", "ris": "RIS", "csl-json": "CSL-JSON", "nbib": "PubMed nbib"}

_SUFFIXES = {".bib": "bibtex", ".bibtex": "bibtex", ".biblatex": "bibtex", ".ris": "ris", ".nbib": "nbib"}
_SIGNATURES = re.compile(
    r"(?P<csl>\A\s*+(?:(?:```|//).*+\s*+)*+(?:\[\s*)?\{\s*\"|\A\s*\[\s*\]\s*\Z)"
    r"|^[ \t]*(?:(?P<bibtex>@[ \t]*[A-Za-z]+\s{0,20}[{(])|(?P<ris>TY[ \t\xa0]{1,3}[-–]\s)|(?P<nbib>PMID[-–]\s?\d))",
    re.M,
)


def bibliography_format(text: str, file: str = "") -> str | None:
    """A key of `FORMAT_LABELS`, or None for any other text."""
    if found := _SIGNATURES.search(text):
        return "csl-json" if found.lastgroup == "csl" else found.lastgroup
    return _SUFFIXES.get(Path(file.removesuffix(".gz")).suffix.lower())


def read_bibliography(path: Path, macros: dict[str, str] | None = None) -> Draft:
    """Every entry, in order. Files read with the same `macros` share their `@string` definitions."""
    return parse_bibliography(read_text(path), str(path), macros)


def parse_bibliography(text: str, file: str, macros: dict[str, str] | None = None) -> Draft:
    format_name = bibliography_format(text, file)
    if format_name is None:
        raise UnreadableFile(file, "This is not BibTeX, RIS, CSL-JSON or nbib. Export it in one of those formats.")
    draft = Draft()
    for item in stream_bibliography(io.StringIO(text), format_name, file, macros):
        if isinstance(item, Problem):
            draft.problems.append(item)
        else:
            draft.references.append(item)
    draft.references.sort(key=lambda reference: reference.line or 0)
    if format_name == "ris":
        draft.references = list(_with_distinct_keys(draft.references))
    draft.problems += _repeated_keys(draft.references)
    draft.problems.sort(key=lambda problem: problem.line or 0)
    return draft


def stream_bibliography(
    lines: Iterable[str], format_name: str, file: str, macros: dict[str, str] | None = None
) -> Iterator[Reference | Problem]:
    """The entries as they are read, for files too large to hold. CSL-JSON alone is loaded whole."""
    if format_name == "bibtex":
        from verilit.readers.bibtex.entries import bibtex_references

        return bibtex_references(lines, file, {} if macros is None else macros)
    if format_name == "csl-json":
        from verilit.readers.csl import csl_references

        return csl_references("".join(lines), file)
    from verilit.readers.tagged import nbib_references, ris_references

    return (ris_references if format_name == "ris" else nbib_references)(lines, file)


def _with_distinct_keys(references: list[Reference]) -> Iterator[Reference]:
    """RIS keys are mostly made up here, so a clash is not the user's to mend."""
    seen: Counter[str] = Counter()
    for reference in references:
        seen[reference.key] += 1
        count = seen[reference.key]
        yield reference if count == 1 else replace(reference, key=f"{reference.key}-{count}")


def _repeated_keys(references: list[Reference]) -> Iterator[Problem]:
    firsts: dict[str, Reference] = {}
    for reference in references:
        first = firsts.setdefault(reference.key, reference)
        if first is not reference:
            message = (
                f"The key `{reference.key}` is also used on line {first.line}, and citations reach only one of the "
                "two. Rename or delete the other."
            )
            yield Problem(reference.file, reference.line, message, "warning")
