"""`verilit add`."""

import argparse
from pathlib import Path

from verilit.cli.common import DONE, Commands, add_command, say, showing_progress


def register(commands: Commands) -> None:
    add = add_command(commands, "add", "add bibliographies to the library", offline=True)
    add.add_argument("paths", metavar="PATH", type=Path, nargs="+")
    add.set_defaults(run=_add)


def _add(arguments: argparse.Namespace) -> int:
    from verilit.workspace import Workspace

    with showing_progress() as on_progress:
        added = Workspace(offline=arguments.offline).add(*arguments.paths, on_progress=on_progress)
    say(f"The library holds {added.counts}.")
    return DONE
