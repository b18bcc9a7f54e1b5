"""Turns a dump into batches for an index, on several cores where the dump is long and can be cut."""

import os
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from itertools import chain, cycle, islice
from pathlib import Path

from verilit.core.draft import Problem
from verilit.core.work import Work
from verilit.readers.isolation import IsolatedReader
from verilit.readers.records.dump import Dump, Part
from verilit.store.snapshots.batch import Batch

Prepared = tuple[Batch, list[Problem]]

_MOST_PROCESSES = 4
_PARTS_WORTH_PROCESSES = 6
_RECORDS_A_BATCH = 2000


def batches(dump: Dump, path: Path) -> Generator[Prepared, None, None]:
    """In the order of the file."""
    if dump.parts is None:
        while records := list(islice(dump.records, _RECORDS_A_BATCH)):
            yield _batch_of(records)
        return
    first = list(islice(dump.parts, _PARTS_WORTH_PROCESSES))
    processes = min(os.cpu_count() or 1, _MOST_PROCESSES)
    if len(first) < _PARTS_WORTH_PROCESSES or processes == 1:
        yield from (_prepare(part, path) for part in chain(first, dump.parts))
    else:
        yield from _in_processes(chain(first, dump.parts), path, processes)


def _in_processes(parts: Iterable[Part], path: Path, processes: int) -> Iterator[Prepared]:
    with ExitStack() as stack:
        readers = [stack.enter_context(IsolatedReader()) for _ in range(processes)]
        threads = ThreadPoolExecutor(2 * processes)  # one part waits at each process, so that none idles
        stack.callback(threads.shutdown, cancel_futures=True)
        waiting: deque[Future[Prepared]] = deque()
        for reader, part in zip(cycle(readers), parts, strict=False):
            waiting.append(threads.submit(reader.read, partial(_prepare, part), path))
            if len(waiting) > 2 * processes:
                yield waiting.popleft().result()
        yield from (each.result() for each in waiting)


def _prepare(part: Part, _: Path) -> Prepared:
    return _batch_of(part())


def _batch_of(records: Iterable[Work | Problem]) -> Prepared:
    batch, problems = Batch(), []
    for record in records:
        if isinstance(record, Work):
            batch.add(record)
        else:
            problems.append(record)
    return batch, problems
