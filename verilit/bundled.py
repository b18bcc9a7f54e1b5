"""Finds the folders that ship with verilit."""

from pathlib import Path
from typing import Literal

_PACKAGE = Path(__file__).resolve().parent


def bundled_folder(name: Literal["library", "models", "themes"]) -> Path:
    """A wheel carries these inside the package; a checkout has them beside it."""
    installed = _PACKAGE / "bundled_files" / name
    return installed if installed.is_dir() else _PACKAGE.parent / name
