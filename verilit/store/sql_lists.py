"""Any number of values as one SQL parameter."""

from collections.abc import Iterable

import orjson

AMONG = "IN (SELECT value FROM json_each(?))"
"""Its parameter is made by `listed`."""


def listed(values: Iterable[int | str]) -> str:
    return orjson.dumps([v.encode(errors="replace").decode() if isinstance(v, str) else v for v in values]).decode()
