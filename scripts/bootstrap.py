"""Sets verilit up in `.venv` if need be, then runs its demo, its tests or its linters.

python3 scripts/bootstrap.py demo|test|lint [ARGUMENT ...]
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")

# For each task, the extras that it needs and the commands that it runs.
TASKS = {
    "demo": ("", ["verilit demo"]),
    "test": ("[llm,test]", ["pytest"]),
    "lint": ("[llm,test,lint]", ["ruff check", "ruff format --check", "mypy", "lint-imports"]),
}


def install(extras: str) -> None:
    stamp = ENVIRONMENT / f"installed{extras}"
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if stamp.is_file() and stamp.read_text() == wanted:
        return
    print(f"Installing verilit{extras} in {ENVIRONMENT.name}. The first time, this takes minutes.", file=sys.stderr)
    if not (ENVIRONMENT / "pyvenv.cfg").is_file():
        venv.create(ENVIRONMENT, with_pip=True)
    run("python", "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--editable", f".{extras}")
    stamp.write_text(wanted)


def run(program: str, *arguments: str) -> None:
    environment = {"CMAKE_ARGS": "-DLLAVA_BUILD=OFF", **os.environ}  # halves the build of llama.cpp
    environment["PATH"] = f"{PROGRAMS}{os.pathsep}{os.environ.get('PATH', '')}"
    if status := subprocess.call([PROGRAMS / program, *arguments], cwd=ROOT, env=environment):
        sys.exit(status)


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 (whatever Python is at hand runs this)
        sys.exit("verilit needs Python 3.11 or later.")
    if len(sys.argv) < 2 or sys.argv[1] not in TASKS:
        sys.exit(__doc__)
    extras, commands = TASKS[sys.argv[1]]
    install(extras)
    for command in commands:
        run(*command.split(), *sys.argv[2:])


if __name__ == "__main__":
    main()
