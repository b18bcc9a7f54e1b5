"""Snapshots, a thesis and libraries, at a usual size and at ten times that. Fails if a target is missed.

    python benchmarks/scale.py

It takes over an hour, most of it to embed 55,000 abstracts. Needs the models and the `test` extra.
"""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

FIRST_HITS_SECONDS = 0.3


def steps() -> Iterator[tuple[object, ...]]:
    for times in (1, 10):
        yield "snapshot_scale.py", 200_000 * times
        with TemporaryDirectory() as folder:
            yield "library_speed.py", "--abstracts", 5000 * times, "--pdfs", 100 * times, "--keep", folder
            for home in ("abstracts", "full-texts"):
                yield "ask_speed.py", "--home", Path(folder, home), "--first-hits", FIRST_HITS_SECONDS


def main() -> int:
    here = Path(__file__).parent
    statuses = [subprocess.call([sys.executable, here / str(script), *map(str, words)]) for script, *words in steps()]
    return 1 if any(statuses) else 0


if __name__ == "__main__":
    raise SystemExit(main())
