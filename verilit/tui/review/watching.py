"""Notices when files are saved."""

from collections.abc import Iterable
from pathlib import Path

_Stamp = tuple[int, int] | None


class Watch:
    """It polls, which works alike on every system and with editors that save by renaming."""

    def __init__(self, files: Iterable[Path] = ()) -> None:
        self._stamps = {file: _stamp(file) for file in files}
        self._unsettled = False

    def include(self, files: Iterable[Path]) -> None:
        self._stamps = {file: _stamp(file) for file in files} | self._stamps

    def has_changed(self) -> bool:
        """True once the files have changed and then stood still between two looks."""
        stamps = {file: _stamp(file) for file in self._stamps}
        was_unsettled, self._unsettled = self._unsettled, stamps != self._stamps
        self._stamps = stamps
        return was_unsettled and not self._unsettled


def _stamp(file: Path) -> _Stamp:
    try:
        status = file.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size
