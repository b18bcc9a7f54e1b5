"""Writes the PDFs of the demo's invented papers. Needs the `test` extra.

python scripts/make_demo_pdfs.py
"""

import runpy
import tomllib
from pathlib import Path

from verilit.readers.bibliography import read_bibliography

ROOT = Path(__file__).resolve().parent.parent
PAPERS = ROOT / "library" / "papers"


def main() -> None:
    make_pdf = runpy.run_path(str(ROOT / "tests" / "support" / "pdf_maker.py"))["make_pdf"]
    works = {entry.key: entry.work for entry in read_bibliography(PAPERS / "invented-papers.bib").references}
    for key, body in tomllib.loads((ROOT / "scripts" / "demo_pdfs.toml").read_text(encoding="utf-8")).items():
        work = works[key]
        make_pdf(
            PAPERS / f"{key}.pdf",
            title=work.title,
            authors=[str(person) for person in work.authors],
            abstract=work.abstract,
            imprint=f"{work.venue}, {work.year}. Invented for the verilit demo; do not cite.",
            sections=list(body["sections"].items()),
            references=[f"[{number}] {text}" for number, text in enumerate(body["references"], 1)],
        )


if __name__ == "__main__":
    main()
