"""`verilit audit`."""

import argparse
from pathlib import Path

from verilit.cli.common import DONE, FINDINGS, Commands, add_command, print_json, print_report, say, showing_progress
from verilit.core.errors import VerilitError


def register(commands: Commands) -> None:
    parser = add_command(commands, "audit", "test how far to trust verilit on your library", offline=True, json=True)
    parser.add_argument("questions", metavar="FILE", nargs="?", type=Path, help="your own questions: text, CSV or JSON")
    parser.add_argument("--seed", metavar="N", type=int, default=0, help="build other questions (default 0)")
    parser.add_argument("--per-round", metavar="N", type=int, default=10, help="questions a round (default 10)")
    parser.add_argument("--quick", action="store_true", help="leave out the comparison of strategies")
    parser.add_argument(
        "--report", metavar="OUT", type=Path, help="save every case as .csv or .json; a name with no ending gets both"
    )
    parser.add_argument("-v", "--verbose", action="store_true", help="list the right cases too")
    parser.set_defaults(run=_run)


def _run(arguments: argparse.Namespace) -> int:
    from verilit.reports.audit_data import audit_files, audit_json
    from verilit.reports.audit_text import audit_report
    from verilit.workspace import Workspace

    for file in audit_files(arguments.report.expanduser()) if arguments.report else ():
        if not file.parent.is_dir():
            raise VerilitError(f"{file} cannot be written: there is no folder {file.parent}.")
        if arguments.questions and file.resolve() == arguments.questions.expanduser().resolve():
            raise VerilitError(f"The report would replace your questions in {file}. Give it another name.")
    workspace = Workspace(offline=arguments.offline)
    with showing_progress() as on_progress:
        audit = workspace.audit(
            arguments.questions,
            seed=arguments.seed,
            per_round=arguments.per_round,
            strategies=not arguments.quick,
            on_progress=on_progress,
        )
    for problem in audit.problems:
        say(f"verilit: {problem}")
    if arguments.json:
        print_json(audit_json(audit))
    else:
        print_report(audit_report(audit, verbose=arguments.verbose))
    if arguments.report:
        say(f"Wrote {' and '.join(map(str, workspace.export_audit(audit, arguments.report)))}.")
    elif not arguments.json:
        say("`--report NAME` saves every question with its passages and answers, as CSV and JSON.")
    return FINDINGS if audit.problems else DONE
