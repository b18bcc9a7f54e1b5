"""Chooses a report's format by its file's ending."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import PurePath

from verilit.core.errors import VerilitError
from verilit.reports.exports.document import Document
from verilit.reports.exports.html import as_html
from verilit.reports.exports.markdown import as_markdown
from verilit.reports.exports.spreadsheet import as_csv

_FORMATS = {".md": "md", ".markdown": "md", ".html": "html", ".htm": "html", ".csv": "csv"}


def report_format(path: PurePath) -> str:
    if path.suffix.lower() not in _FORMATS:
        raise VerilitError(f"{path}: a report's name must end in .html, .md or .csv.")
    return _FORMATS[path.suffix.lower()]


def rendered(path: PurePath, document: Document, columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> bytes:
    format_name = report_format(path)
    if format_name == "csv":
        return as_csv(columns, rows).encode()
    return (as_html if format_name == "html" else as_markdown)(document).encode()
