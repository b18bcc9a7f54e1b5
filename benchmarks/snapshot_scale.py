"""Imports invented dumps in DBLP's format, then checks a bibliography and a thesis against each.

    python benchmarks/snapshot_scale.py [SIZE...]      for example: 200000 2000000 8000000

Every figure is of a whole process. Needs reportlab, and 500 bytes a record in the temporary folder.
"""

import argparse
import gzip
import tempfile
import textwrap
from itertools import islice
from pathlib import Path

from invented_papers import Field, Paper, as_bibtex, as_dblp, as_printed
from reportlab.pdfgen.canvas import Canvas
from timed_run import Run, report, run_verilit

RECORDS_A_SECOND = 15_000
IMPORT_MEGABYTES = 500
BYTES_A_RECORD = 3e9 / 8e6
CHECK_SECONDS = 1
THESIS_REFERENCES = 1000
LINES_A_PAGE = 48
FILLER = "Readings were repeated through the season, and neighbouring stations stayed within the stated tolerance."


def write_dump(path: Path, field: Field, size: int) -> list[Paper]:
    """Returns papers from all through the dump, for citing."""
    sample = []
    with gzip.open(path, "wt", encoding="ascii", compresslevel=1) as dump:
        dump.write('<?xml version="1.0" encoding="ISO-8859-1"?>\n<dblp>\n')
        for number, paper in enumerate(islice(field.papers(seed=1), size)):
            dump.write(as_dblp(number, paper))
            if number % (size // THESIS_REFERENCES) == 0:
                sample.append(paper)
        dump.write("</dblp>\n")
    return sample[:THESIS_REFERENCES]


def write_thesis(path: Path, cited: list[Paper], pages: int) -> None:
    entries = (f"[{number}] {as_printed(paper)}" for number, paper in enumerate(cited, 1))
    listed = ["References", *(line for entry in entries for line in textwrap.wrap(entry, 95, subsequent_indent="\t"))]
    body_lines = pages * LINES_A_PAGE - len(listed)
    sentences = (f"{FILLER} {FILLER} Others agree [{number % len(cited) + 1}]." for number in range(body_lines))
    lines = textwrap.wrap(" ".join(islice(sentences, body_lines // 2)), 95)[:body_lines] + listed
    canvas = Canvas(str(path))
    for start in range(0, len(lines), LINES_A_PAGE):
        for row, line in enumerate(lines[start : start + LINES_A_PAGE]):
            canvas.setFont(*(("Times-Bold", 14) if line == "References" else ("Times-Roman", 11)))
            canvas.drawString(90 if line.startswith("\t") else 72, 770 - 14.5 * row, line.strip())
        canvas.showPage()
    canvas.save()


def measure_import(home: Path, dump: Path, size: int) -> list[bool]:
    run = run_verilit(home, "snapshot", "add", "--complete", dump)
    disk = sum(path.stat().st_size for path in (home / "snapshots").iterdir())
    speed = f"{size / run.seconds:,.0f} records/s ({size / run.cpu_seconds:,.0f} a CPU second), {run}"
    fast_and_small = size / run.seconds >= RECORDS_A_SECOND and run.megabytes < IMPORT_MEGABYTES
    return [
        report("Import", speed, f"{RECORDS_A_SECOND:,}/s in {IMPORT_MEGABYTES} MB", fast_and_small),
        report("Disk", f"{disk / 1e6:,.0f} MB", f"{BYTES_A_RECORD:.0f} bytes a record", disk / size < BYTES_A_RECORD),
    ]


def measure_bibliography(home: Path, cited: list[Paper]) -> bool:
    path = home / "references.bib"
    path.write_text("".join(as_bibtex(number, paper) for number, paper in enumerate(cited)), encoding="utf-8")
    run = run_verilit(home, "check", path, "--json", rounds=3)
    verdicts = run.verdicts()
    met = run.seconds < CHECK_SECONDS and verdicts["verified"] == len(cited) // 2
    return report("100 references, half absent", f"{run}, {dict(verdicts)}", f"under {CHECK_SECONDS} s", met)


def measure_theses(home: Path, cited: list[Paper]) -> bool:
    def check(pages: int, references: int) -> Run:
        write_thesis(home / "thesis.pdf", cited[:references], pages)
        return run_verilit(home, "check", home / "thesis.pdf", "--json")

    small, large = check(30, len(cited) // 10), check(300, len(cited))
    print(f"Paper of 30 pages, 100 references: {small}, {dict(small.verdicts())}")
    is_linear = large.cpu_seconds <= 10 * small.cpu_seconds and large.megabytes <= 10 * small.megabytes
    met = is_linear and large.verdicts().total() == len(cited)
    measured = f"{large}, {dict(large.verdicts())}"
    return report("Thesis of 300 pages, 1,000 references", measured, "all read, at ten times the cost or less", met)


def measure(size: int, folder: Path) -> list[bool]:
    print(f"\n{size:,} records", flush=True)
    field, dump, home = Field(size), folder / "invented.xml.gz", folder / "home"
    held = write_dump(dump, field, size)
    absent = list(islice(field.papers(seed=2), 50))
    return [
        *measure_import(home, dump, size),
        measure_bibliography(home, held[::20] + absent),
        measure_theses(home, held),
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sizes", metavar="SIZE", type=int, nargs="*", default=[200_000])
    parser.add_argument("--keep", metavar="FOLDER", type=Path, help="leave the dump, the home and the drafts here")
    arguments = parser.parse_args()
    if min(arguments.sizes) < THESIS_REFERENCES:
        parser.error(f"a size must be at least {THESIS_REFERENCES}")
    met = []
    for size in arguments.sizes:
        with tempfile.TemporaryDirectory() as scratch:
            folder = arguments.keep or Path(scratch)
            folder.mkdir(parents=True, exist_ok=True)
            met += measure(size, folder)
    return 0 if all(met) else 1


if __name__ == "__main__":
    raise SystemExit(main())
