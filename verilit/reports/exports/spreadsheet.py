"""Rows as CSV that spreadsheets open as text."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence

from verilit.core.text import tidy

_STARTS_A_FORMULA = tuple("=+-@＝＋－＠")


def as_csv(columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> str:
    """The byte-order mark tells Excel that it is UTF-8. All text is quoted, so no `;` in it starts a cell."""
    output = io.StringIO("\ufeff")
    output.seek(1)
    writer = csv.writer(output, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(columns)
    writer.writerows([_cell(row.get(column)) for column in columns] for row in rows)
    return output.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, int | float):
        return value
    text = "" if value is None else tidy(str(value))
    return f"'{text}" if text.startswith(_STARTS_A_FORMULA) else text
