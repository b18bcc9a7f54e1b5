"""The process that pages through a journal with crossref-commons. It prints each work once, as a line of JSON."""

import sys
import time
from typing import Any

import orjson

_PAGE = 1000
_RETRY_PAUSES = (1, 3, 10)  # as multiples of the pause between pages


def _harvest(url: str, issns: str, expected: int, pause: float) -> None:
    from crossref_commons import iteration

    call = iteration.remote_call

    def paced_call(*arguments: Any, **options: Any) -> tuple[int, str]:
        for pauses in _RETRY_PAUSES:
            time.sleep(pause * pauses)
            status, body = call(*arguments, **options)
            if status != 429 and status < 500:
                break
        return status, body

    # The library has no setting for its address, and neither paces nor retries.
    iteration.API_URL, iteration.remote_call = url, paced_call
    seen = set()
    try:
        for record in iteration.iterate_publications_as_json({"issn": issns}, {}, max_results=expected + _PAGE):
            if record["DOI"] not in seen:
                seen.add(record["DOI"])
                record.pop("reference", None)
                sys.stdout.buffer.write(orjson.dumps(record) + b"\n")
                sys.stdout.buffer.flush()
    except KeyError:  # the page after the last need not have a cursor
        if len(seen) < expected:
            raise


if __name__ == "__main__":
    _harvest(sys.argv[1], sys.argv[2], int(sys.argv[3]), float(sys.argv[4]))
