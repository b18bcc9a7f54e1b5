"""How fast the library takes in abstracts and PDFs, and rescans them. Fails if a target is missed.

    python benchmarks/library_speed.py --abstracts 5000 --pdfs 100 [--pdf-folder FOLDER]

Abstracts are invented, about 200 words each. PDFs are those of the folder, or else invented ones of a dozen pages.
Each figure is that of a whole `verilit` command, start-up included. Needs the embedder and the `test` extra.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import time
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from verilit.inference.layout import TOKENIZER
from verilit.settings import models_folder
from verilit.workspace import Workspace

ABSTRACTS_A_SECOND, PDFS_A_SECOND, RESCAN_SECONDS, MEGABYTES = 40, 5, 2, 1000


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float  # of the largest process
    output: dict

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.cpu_seconds:.1f} s of CPU, {self.megabytes:.0f} MB"


class Prose:
    """The embedder's own words, at the frequencies of natural text."""

    def __init__(self, embedder: str) -> None:
        vocabulary = json.loads((models_folder() / embedder / TOKENIZER).read_bytes())["model"]["vocab"]
        self._words = [word for word in vocabulary if len(word) > 1 and word.isascii() and word.isalpha()]
        self._weights = list(accumulate(1 / rank for rank in range(5, len(self._words) + 5)))
        self._chance = random.Random(1)

    def words(self, count: int) -> str:
        return " ".join(self._chance.choices(self._words, cum_weights=self._weights, k=count)).capitalize()

    def sentences(self, count: int) -> str:
        return " ".join(f"{self.words(22)}." for _ in range(count))


def run(home: Path, *words: object, models: bool = True) -> Run:
    environment = os.environ | {"VERILIT_HOME": str(home)} | ({} if models else {"VERILIT_MODELS": str(home / "none")})
    command = [sys.executable, "-m", "verilit", *map(str, words), "--json"]
    start = time.perf_counter()
    process = subprocess.Popen(command, env=environment | {"VERILIT_OFFLINE": "1"}, stdout=subprocess.PIPE)
    output = process.stdout.read()
    _, _, usage = os.wait4(process.pid, 0)
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return Run(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, megabytes, json.loads(output))


def measure_abstracts(folder: Path, count: int, prose: Prose) -> Iterator[tuple[str, bool]]:
    entries = (
        f"@article{{p{n}, title={{{prose.words(10)}}}, author={{{prose.words(2).title()}}}, year={2000 + n % 25},"
        f" abstract={{{prose.sentences(9)}}}}}\n"
        for n in range(count)
    )
    (folder / "abstracts.bib").write_text("".join(entries), encoding="utf-8")
    added = run(folder / "abstracts", "add", folder / "abstracts.bib")
    assert not added.output["gaps"], added.output["gaps"]
    rate = len(added.output["new"]) / added.seconds
    report = f"{count:,} abstracts embedded and indexed: {rate:.1f} a second (target {ABSTRACTS_A_SECOND}); {added}"
    yield report, rate >= ABSTRACTS_A_SECOND and added.megabytes < MEGABYTES
    yield measure_rescan(folder / "abstracts", models=True)
    start = time.perf_counter()
    papers = Workspace(folder / "abstracts").papers()
    print(f"       papers() returns {len(papers):,} in {time.perf_counter() - start:.2f} s")


def invent_pdfs(folder: Path, count: int, prose: Prose) -> None:
    sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "support"))
    from pdf_maker import Layout, invented_references, make_pdf

    folder.mkdir()
    for number in range(count):
        make_pdf(
            folder / f"{number}.pdf",
            title=prose.words(10),
            abstract=prose.sentences(8),
            sections=[(f"{n} {prose.words(2)}", [prose.sentences(6) for _ in range(10)]) for n in range(1, 9)],
            references=invented_references(40),
            layout=Layout(columns=2, running_head="An invented paper"),
        )


def measure_pdfs(folder: Path, pdfs: Path) -> Iterator[tuple[str, bool]]:
    added = run(folder / "full-texts", "add", pdfs, models=False)
    held = added.output["library"]
    rate = held["full_text"] / added.seconds
    what = f"{held['full_text']:,} PDFs ({held['passages']:,} passages) ready for keyword search"
    yield f"{what}: {rate:.1f} a second (target {PDFS_A_SECOND}); {added}", rate >= PDFS_A_SECOND
    yield measure_rescan(folder / "full-texts", models=False)


def measure_rescan(home: Path, *, models: bool) -> tuple[str, bool]:
    rescan = run(home, "rescan", models=models)
    assert not (rescan.output["new"] or rescan.output["updated"])
    return f"rescan with no change (target {RESCAN_SECONDS} s): {rescan}", rescan.seconds <= RESCAN_SECONDS


def measure(arguments: argparse.Namespace, folder: Path, prose: Prose) -> Iterator[tuple[str, bool]]:
    if arguments.abstracts:
        yield from measure_abstracts(folder, arguments.abstracts, prose)
    if arguments.pdf_folder:
        yield from measure_pdfs(folder, arguments.pdf_folder)
    elif arguments.pdfs:
        invent_pdfs(folder / "pdfs", arguments.pdfs, prose)
        yield from measure_pdfs(folder, folder / "pdfs")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--abstracts", type=int, default=5000)
    parser.add_argument("--pdfs", type=int, default=100)
    parser.add_argument("--pdf-folder", type=Path)
    arguments = parser.parse_args()
    missed = 0
    with TemporaryDirectory() as folder:
        [embedder] = Workspace(folder).models("embedder")
        if not embedder.installed:
            parser.error("run `verilit models get embedder` first")
        for report, is_met in measure(arguments, Path(folder), Prose(embedder.name)):
            print("met   " if is_met else "MISSED", report, flush=True)
            missed += not is_met
    return 1 if missed else 0


if __name__ == "__main__":
    raise SystemExit(main())
