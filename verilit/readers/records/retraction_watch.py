"""The Retraction Watch database: a CSV with a row for each notice."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import dropwhile

from verilit.core.draft import Problem
from verilit.core.names import parse_name
from verilit.core.text import squash
from verilit.core.work import Notice, NoticeKind, Work
from verilit.readers.records import _fields as fields

_NATURES = {
    "retraction": NoticeKind.RETRACTION,
    "expressionofconcern": NoticeKind.CONCERN,
    "correction": NoticeKind.CORRECTION,
    "reinstatement": NoticeKind.REINSTATEMENT,
}
_MONTH_FIRST = re.compile(r"(\d\d?)/(\d\d?)/(\d{4})")
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_LIST_BREAK = re.compile(r";|'\s+'|^\['|'\]$")


def is_header(line: str) -> bool:
    letters = squash(line[:2000])
    return "originalpaperdoi" in letters and "retractionnature" in letters


def retraction_watch_records(lines: Iterable[str], file: str) -> Iterator[Work | Problem]:
    numbered = dropwhile(lambda pair: not is_header(pair[1]), enumerate(lines, 1))
    header_line, header = next(numbered)
    delimiter = max(",;\t|", key=header.count)
    columns = [squash(name) for name in header.split(delimiter)]
    rows = csv.reader((line for _, line in numbered), delimiter=delimiter, skipinitialspace=True)
    while True:
        line = header_line + rows.line_num + 1
        try:
            cells = next(rows)
        except StopIteration:
            return
        except csv.Error as error:
            yield Problem(file, line, f"This row is not valid CSV ({error}). Download the file again.")
            continue
        if not "".join(cells).strip() or is_header("".join(cells)):
            continue
        row = dict(zip(columns, cells, strict=False))
        if kind := _NATURES.get(squash(row.get("retractionnature", ""))):
            yield _work(row, kind)
        else:
            yield Problem(file, line, "This row's RetractionNature is missing or unknown. Download the file again.")


def _work(row: dict[str, str], kind: NoticeKind) -> Work:
    reason = "; ".join(reason.lstrip("+") for reason in _items(row.get("reason"))) or None
    pmid = row.get("originalpaperpubmedid", "").strip().removesuffix(".0").lstrip("0")
    return Work(
        title=fields.strip_retracted(fields.text(row.get("title")))[0],
        authors=tuple(map(parse_name, _items(row.get("author")))),
        year=fields.year(row.get("originalpaperdate")),
        venue=fields.text(row.get("journal") or row.get("container")),
        doi=fields.doi(row.get("originalpaperdoi")),
        pmid=pmid if pmid.isdecimal() else None,
        notices=(Notice(kind, _date(row.get("retractiondate", "")), fields.doi(row.get("retractiondoi")), reason),),
    )


def _items(cell: str | None) -> list[str]:
    return fields.texts(_LIST_BREAK.split(cell or ""))


def _date(cell: str) -> str | None:
    """Only the year of a date that a spreadsheet rewrote."""
    if found := _ISO_DATE.search(cell):
        return found[0]
    if (found := _MONTH_FIRST.search(cell)) and int(found[1]) <= 12:
        return f"{found[3]}-{found[1]:0>2}-{found[2]:0>2}"
    return fields.text(fields.year(cell))
