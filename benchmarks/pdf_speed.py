"""Pages a second of `read_pdf_draft` on one core. Fails below the target.

python benchmarks/pdf_speed.py FOLDER
"""

import argparse
import time
from pathlib import Path

from verilit.readers.pdf.draft import read_pdf_draft
from verilit.readers.pdf.file import read_pages

TARGET = 100
ROUNDS = 3


def cpu_seconds(path: Path) -> float:
    start = time.process_time()
    read_pdf_draft(path)
    return time.process_time() - start


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    paths = sorted(parser.parse_args().folder.rglob("*.pdf"))
    if not paths:
        parser.error("the folder holds no PDF")
    pages = sum(len(read_pages(path)) for path in paths)
    rounds = [pages / sum(map(cpu_seconds, paths)) for _ in range(ROUNDS)]
    print(f"{len(paths)} files, {pages} pages; pages a CPU second: {', '.join(f'{speed:.0f}' for speed in rounds)}")
    print(f"best round {max(rounds):.0f}, target {TARGET}")
    return 0 if max(rounds) >= TARGET else 1


if __name__ == "__main__":
    raise SystemExit(main())
