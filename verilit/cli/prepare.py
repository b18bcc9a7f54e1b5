"""`verilit prepare`."""

import argparse
from pathlib import Path

from verilit.cli.common import DONE, FINDINGS, Commands, add_command, print_json, print_report, showing_progress


def register(commands: Commands) -> None:
    parser = add_command(commands, "prepare", "fetch all that checking a draft offline will need", json=True)
    parser.add_argument("draft", metavar="DRAFT", help="PDF, LaTeX, Markdown, Word or a bibliography")
    parser.add_argument(
        "--bib", metavar="FILE", type=Path, action="append", default=[], help="the draft's bibliography"
    )
    parser.set_defaults(run=_run)


def _run(arguments: argparse.Namespace) -> int:
    from verilit.reports.claims_json import preparation_json
    from verilit.reports.claims_terminal import preparation_report
    from verilit.workspace import Workspace

    with showing_progress() as on_progress:
        preparation = Workspace().prepare(arguments.draft, bibliographies=arguments.bib, on_progress=on_progress)
    if arguments.json:
        print_json(preparation_json(preparation))
    else:
        print_report(preparation_report(preparation))
    return FINDINGS if preparation.failures else DONE
