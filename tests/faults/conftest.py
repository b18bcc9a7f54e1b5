import os
import random
import subprocess
import sys
from pathlib import Path

import pytest

from library_samples import entry, many_entries, other_pdf, published_pdf, write_bib

DOOMED = Path(__file__).parents[1] / "support" / "doomed.py"

collect_ignore_glob = ["*"] if os.name != "posix" else []


@pytest.fixture
def verilit():
    """Runs a command in a process of its own. Whatever befalls it, it must not end in a traceback."""

    def run(*words, before=(), program=("-m", "verilit"), **options):
        command = [*before, sys.executable, *program, *map(str, words)]
        done = subprocess.run(command, capture_output=True, text=True, timeout=300, **options)
        assert "Traceback" not in done.stderr, done.stderr
        return done

    return run


@pytest.fixture
def kill(verilit):
    def run(step, *words):
        done = verilit(step, *words, program=[DOOMED])
        assert done.returncode == -9, done.stderr

    return run


@pytest.fixture
def fatal_steps(verilit, tmp_path):
    """Seeded steps at which to kill a command, one from each stretch of an undisturbed run in the home `whole`."""

    def choose(count, *words):
        done = verilit(0, *words, program=[DOOMED], env=os.environ | {"VERILIT_HOME": str(tmp_path / "whole")})
        assert done.returncode == 0, done.stderr
        stretch = 0.95 * int(done.stdout.split()[-1]) / count  # waiting adds a few steps to some runs
        chance = random.Random(7)
        return [1 + int((number + chance.random()) * stretch) for number in range(count)]

    return choose


@pytest.fixture
def shelf(tmp_path):
    """Two PDFs, and 31 entries of which one is a PDF's."""
    folder = tmp_path / "papers"
    published_pdf(folder / "tides.pdf")
    other_pdf(folder / "moss.pdf")
    write_bib(folder / "refs.bib", entry(), *many_entries(30))
    return folder
