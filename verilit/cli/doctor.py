"""`verilit doctor`."""

import argparse

from verilit.cli.common import DONE, FINDINGS, Commands, add_command, print_json, print_report, showing_progress


def register(commands: Commands) -> None:
    summary = "examine the installation, and rebuild what can be rebuilt"
    parser = add_command(commands, "doctor", summary, offline=True, json=True)
    parser.add_argument("--no-repair", dest="repair", action="store_false", help="only report")
    parser.set_defaults(run=_run)


def _run(arguments: argparse.Namespace) -> int:
    from verilit.reports.doctor import diagnosis_json, diagnosis_table
    from verilit.workspace import Workspace

    with showing_progress() as on_progress:
        diagnosis = Workspace(offline=arguments.offline).doctor(repair=arguments.repair, on_progress=on_progress)
    if arguments.json:
        print_json(diagnosis_json(diagnosis))
    else:
        print_report([diagnosis_table(diagnosis)])
    return FINDINGS if diagnosis.has_problems else DONE
