"""Runs a verilit command that is killed, with no chance to tidy up, at a chosen step.

    python doomed.py STEP WORD...

A step is an SQL statement, a report of progress or a write to disk. With 0 the command ends, and they are counted.
A STEP that is not a number names a task: the kill then comes a moment after that task starts.
"""

import os
import signal
import sqlite3
import sys
import threading

from verilit.cli import main
from verilit.cli.progress import ProgressDisplay

fatal, *words = sys.argv[1:]
steps = 0
real_connect, real_fsync = sqlite3.connect, os.fsync


def die():
    os.kill(os.getpid(), signal.SIGKILL)


def step(event):
    global steps
    steps += 1
    if str(steps) == fatal:
        die()
    if getattr(event, "task", None) == fatal:
        threading.Timer(0.02, die).start()


def connect(*arguments, **options):
    connection = real_connect(*arguments, **options)
    connection.set_trace_callback(step)
    return connection


def fsync(descriptor):
    step(descriptor)
    real_fsync(descriptor)


sqlite3.connect, os.fsync = connect, fsync
ProgressDisplay.update = staticmethod(step)
status = main(words)
print(steps)
sys.exit(status)
