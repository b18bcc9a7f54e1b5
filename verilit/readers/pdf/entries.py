"""Turns the entries of a list into references, with the DOIs that their links hold."""

import re
from collections import Counter
from pathlib import Path

from verilit.core.draft import Reference
from verilit.core.identifiers import ARXIV_DOI_PREFIX, doi_prefix
from verilit.core.text import squash
from verilit.readers.pdf.joining import Joiner
from verilit.readers.pdf.lines import LOWER, RAISE, Line, unmarked
from verilit.readers.pdf.objects import DoiLink, read_doi_links
from verilit.readers.pdf.reference_lists import Entry
from verilit.readers.printed.references import PrintedItem, printed_references

_RAISED_LABEL = re.compile(rf"^{RAISE}(\d+){LOWER} ?")
_BARE_LABEL = re.compile(r"^(\d{1,3}) ?(?=[^\W\d_])")
# Some styles set thin spaces in a DOI so that it can break.
_SPACED_DOI = re.compile(r"(?:https?: ?// ?(?:dx\. ?)?doi\. ?org ?/ ?|doi: ?)10\. ?\d[\d ]{3,9}/.*", re.I)
_SPACE_IN_DOI = re.compile(r"(?<=[./_-]) (?=[a-z]*[\d/._-]\S|\d|[A-Z]{2,}[\d.]|org)| (?=[./]\S)")
# hyperref lists the pages that cite an entry after it.
_BACK_REFERENCES = re.compile(
    r" (?:\(?[Cc]ited on (?:pages?|pp?\.) [\d, and–]+\.?\)?\.?|\(cit\. on pp?\. [\d, –]+\)\.?|↑[\d, ]+)$"
)
_PAGE_LIST = re.compile(r"(?<=[.\w/]) \d{1,2}(?:, \d{1,2})*$")


def read_references(path: Path, entries: list[Entry], joiner: Joiner) -> list[Reference]:
    texts = _without_back_references([_entry_text(entry, joiner) for entry in entries])
    items = [PrintedItem(text, page=entry[0].page) for text, entry in zip(texts, entries, strict=True)]
    references = printed_references(items, str(path))
    pages = sorted({line.page for entry in entries for line in entry})
    _add_linked_dois(references, entries, read_doi_links(path, pages) if pages else [])
    return references


def _entry_text(entry: Entry, joiner: Joiner) -> str:
    text = unmarked(_RAISED_LABEL.sub(r"[\1] ", joiner.join(entry)))
    return _SPACED_DOI.sub(
        lambda doi: _SPACE_IN_DOI.sub("", doi[0]) if re.search(r"10\. |doi\. |/ ", doi[0][:32]) else doi[0], text
    )


def _without_back_references(texts: list[str]) -> list[str]:
    texts = [_BACK_REFERENCES.sub("", text) for text in texts]
    after_full_stop = sum(
        bool(found and text[found.start() - 1] == ".") for text in texts for found in [_PAGE_LIST.search(text)]
    )
    return [_PAGE_LIST.sub("", text) for text in texts] if after_full_stop > max(2, 0.4 * len(texts)) else texts


def _add_linked_dois(references: list[Reference], entries: list[Entry], links: list[DoiLink]) -> None:
    """A wrong DOI would be held against the author, so a link counts only if it is this entry's beyond doubt."""
    rows: dict[int, list[tuple[Line, int]]] = {}
    for index, entry in enumerate(entries):
        for line in entry:
            rows.setdefault(line.page, []).append((line, index))
    linked: dict[int, set[str]] = {}
    for link in links:
        owners = {index for line, index in rows[link.page] if _covers(link, line)}
        if len(owners) == 1:
            linked.setdefault(owners.pop(), set()).add(link.doi)
    uses = Counter(doi for dois in linked.values() for doi in dois)
    printed = {reference.work.doi for reference in references}
    for index, dois in linked.items():
        work, raw = references[index].work, squash(references[index].raw)
        spelled_out = [doi for doi in dois if squash(doi) in raw]
        if len(spelled_out) == 1 and not squash(work.doi or "").startswith(squash(spelled_out[0]) + "\0"):
            doi = spelled_out[0]
            if len(squash(doi)) < len(squash(work.doi or "")):  # the link, not the print, is cut short
                continue
        elif work.doi is None and len(dois) == 1 and uses[doi := min(dois)] == 1 and doi not in printed:
            pass
        else:
            continue
        if doi_prefix(doi) != ARXIV_DOI_PREFIX or work.doi:
            work.doi = doi


def _covers(link: DoiLink, line: Line) -> bool:
    return (
        link.top <= line.y - 0.3 * line.size <= link.bottom and link.left < line.right + 20 and line.left < link.right
    )
