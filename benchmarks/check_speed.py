"""Seconds for the whole process of `verilit check` on real references, and for `verilit --help`.

    python benchmarks/check_speed.py DATA [--home FOLDER]

DATA holds hallmark/*.jsonl, with a BibTeX `type` and `fields` on each line, and authority/, whose *.bib.gz and
*.csl.json.gz become the snapshots. Importing those takes minutes; with --home they are kept for the next run.
"""

import argparse
import json
import tempfile
from pathlib import Path

from timed_run import report, run_verilit

CHECK_SECONDS = 3
HELP_SECONDS = 0.2


def as_bibtex(number: int, entry: dict) -> str:
    fields = ""
    for name, value in entry["fields"].items():
        text = str(value or "")
        if text.count("{") != text.count("}"):
            text = text.replace("{", "").replace("}", "")
        fields += f"  {name} = {{{text}}},\n" if text else ""
    return f"@{entry['type']}{{e{number},\n{fields}}}\n"


def installed_records(home: Path) -> int:
    return sum(
        each["records"] for each in json.loads(run_verilit(home, "snapshot", "list", "--json").output)["snapshots"]
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--home", type=Path)
    arguments = parser.parse_args()
    lines = [
        line for path in sorted(arguments.data.glob("hallmark/*.jsonl")) for line in path.read_bytes().splitlines()
    ]
    dumps = [path for ending in ("bib", "csl.json") for path in arguments.data.glob(f"authority/*.{ending}.gz")]
    if not (lines and dumps):
        parser.error("the folder lacks hallmark/ or authority/")
    with tempfile.TemporaryDirectory() as scratch:
        home, bibliography = arguments.home or Path(scratch, "home"), Path(scratch, "references.bib")
        bibliography.write_text("".join(map(as_bibtex, range(len(lines)), map(json.loads, lines))), encoding="utf-8")
        if not installed_records(home):
            print("Import:", run_verilit(home, "snapshot", "add", "--complete", *dumps))
        check = run_verilit(home, "check", bibliography, "--json", rounds=3)
        usage = run_verilit(home, "--help", rounds=5)
        what = f"{check.verdicts().total():,} references against {installed_records(home):,} records"
    met = [
        report(what, check, f"under {CHECK_SECONDS} s", check.seconds < CHECK_SECONDS),
        report("--help", usage, f"under {HELP_SECONDS} s", usage.seconds < HELP_SECONDS),
    ]
    return 0 if all(met) else 1


if __name__ == "__main__":
    raise SystemExit(main())
