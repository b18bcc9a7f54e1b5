"""`verilit calibrate`."""

import argparse
import sys
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from verilit.cli.common import DONE, FINDINGS, Commands, add_command, print_json, print_report, say, showing_progress
from verilit.core.errors import VerilitError

if TYPE_CHECKING:
    from verilit.workspace import Workspace

_HOW_TO_MARK = (
    "To mark questions, run `verilit calibrate --mark`, or give a file of lines such as `Do naps help memory? | yes`. "
    "In the interface, v judges a result, a label or a verdict."
)


def register(commands: Commands) -> None:
    parser = add_command(commands, "calibrate", "fit the thresholds to your own judgements", offline=True, json=True)
    what = parser.add_mutually_exclusive_group()
    what.add_argument("questions", metavar="FILE", nargs="?", type=Path, help="questions, each marked yes or no")
    what.add_argument("--mark", action="store_true", help="first mark questions here, one by one")
    what.add_argument("--list", action="store_true", help="list your judgements")
    what.add_argument("--forget", metavar="N", type=int, nargs="+", help="forget these judgements of the list")
    what.add_argument("--undo", action="store_true", help="restore the thresholds from before the last change")
    what.add_argument("--reset", action="store_true", help="go back to the default thresholds")
    parser.add_argument("--dry-run", action="store_true", help="show the figures, and change no threshold")
    parser.set_defaults(run=_run)


def _run(arguments: argparse.Namespace) -> int:
    from verilit.reports.audit_calibration import recalibration_report
    from verilit.reports.audit_data import recalibration_json
    from verilit.workspace import Workspace

    workspace = Workspace(offline=arguments.offline)
    if arguments.list or arguments.forget or arguments.undo or arguments.reset:
        return _keep_house(workspace, arguments)
    if arguments.mark:
        _mark_questions(workspace)
    with showing_progress() as on_progress:
        result = workspace.calibrate(arguments.questions, apply=not arguments.dry_run, on_progress=on_progress)
    for problem in result.problems:
        say(f"verilit: {problem}")
    if arguments.json:
        print_json(recalibration_json(result))
    else:
        print_report(recalibration_report(result))
    if result.applied:
        say("`verilit calibrate --undo` restores the earlier thresholds.")
    elif not result.refits[0].after:
        say(_HOW_TO_MARK)
    return FINDINGS if result.problems else DONE


def _keep_house(workspace: "Workspace", arguments: argparse.Namespace) -> int:
    from verilit.reports.audit_calibration import describe_marks, marks_table, state_sentence
    from verilit.reports.audit_data import state_json

    if arguments.dry_run:
        raise VerilitError("--dry-run is for fitting. It does not go with --list, --forget, --undo or --reset.")
    if arguments.undo:
        workspace.undo_calibration()
    elif arguments.reset:
        workspace.reset_calibration()
    elif arguments.forget:
        marks = dict(enumerate(workspace.calibration().marks, 1))
        if unknown := set(arguments.forget) - marks.keys():
            raise VerilitError(f"There is no judgement {min(unknown)}. `verilit calibrate --list` numbers them.")
        workspace.forget_marks(*(marks[number] for number in arguments.forget))
    state = workspace.calibration()
    if arguments.json:
        print_json(state_json(state))
    elif arguments.list and state.marks:
        print_report([marks_table(state.marks)])
    say(f"{state_sentence(state)} You have judged {describe_marks(state.marks)}.")
    return DONE


def _mark_questions(workspace: "Workspace") -> None:
    """The questions of saved sessions first. verilit's own result is not shown, so that it sways no mark."""
    say("Say whether your library holds enough to answer each question. About twenty, of both kinds, are best.")
    for question in chain(workspace.unmarked_questions(), iter(lambda: _reply("A question, or Enter to finish:"), "")):
        reply = ""
        while reply not in ("y", "n", "s", "q"):
            reply = _reply(f"“{question}” Answerable? y(es), n(o), s(kip) or q(uit):", at_the_end="q").lower()[:1]
        if reply == "q":
            return
        try:
            if reply != "s":
                workspace.mark_question(question, answerable=reply == "y")
        except VerilitError as error:
            say(str(error))


def _reply(prompt: str, at_the_end: str = "") -> str:
    say(prompt)
    return (sys.stdin.readline() or at_the_end).strip()
