"""The files that a draft may pull in: those on the disk, or only those of its own archive."""

import os
import posixpath
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Protocol

from verilit.core.draft import Problem
from verilit.core.errors import UnreadableFile
from verilit.readers.bibliography import parse_bibliography, read_bibliography
from verilit.readers.cited_keys import Entries
from verilit.readers.decoding import decode, read_bytes
from verilit.readers.prose import RESERVED

MAX_DRAFT_BYTES = 32 * 2**20
_MAX_INCLUDES = 5000
_MAX_NESTING = 32


class Files(Protocol):
    """A file is known by the name that problems and citations show."""

    def locate(self, beside: str, path: str) -> str | None:
        """The name of the file at `path` from the folder of the file `beside`, if there is one."""

    def read(self, name: str) -> bytes: ...


class DiskFiles:
    def locate(self, beside: str, path: str) -> str | None:
        # On Windows, merely looking at a network path sends the user's credentials to its host.
        if path.replace("\\", "/").startswith("//"):
            return None
        try:
            found = Path(os.path.normpath(Path(beside).parent / Path(path).expanduser()))
            return str(found) if found.is_file() else None
        except (OSError, ValueError, RuntimeError):
            return None

    def read(self, name: str) -> bytes:
        return read_bytes(Path(name))


class ArchiveFiles:
    def __init__(self, archive: Path, members: dict[str, bytes]) -> None:
        self._root = f"{archive}/"
        self.members = {self._root + name: content for name, content in members.items()}
        self._by_lower_case = {name.lower(): name for name in self.members}

    def locate(self, beside: str, path: str) -> str | None:
        folder = posixpath.dirname(beside.removeprefix(self._root))
        name = self._root + posixpath.normpath(posixpath.join(folder, path))
        return name if name in self.members else self._by_lower_case.get(name.lower())

    def read(self, name: str) -> bytes:
        return self.members[name]


class Includes:
    """Opens the files of one draft, and guards against cycles and endless growth."""

    def __init__(self, files: Files, main: str) -> None:
        self.files = files
        self.main = main
        self.problems: list[Problem] = []
        self._open: list[str] = []
        self._count = 0
        self._room = MAX_DRAFT_BYTES

    @property
    def current(self) -> str:
        return self._open[-1] if self._open else self.main

    def locate(self, paths: Iterable[str]) -> str | None:
        """The first of the paths that leads to a file, from the main file or else from one that is open."""
        found = (self.files.locate(base, path) for path in paths for base in (self.main, *reversed(self._open[1:])))
        return next(filter(None, found), None)

    def enter(self, name: str) -> str:
        """The text of a file, which counts as open until `leave`."""
        data = self.files.read(name)
        self._count += 1
        self._room -= len(data)
        if self._room < 0 or self._count > _MAX_INCLUDES:
            limit = f"{MAX_DRAFT_BYTES // 2**20} MB or {_MAX_INCLUDES:,} included files"
            raise UnreadableFile(self.main, f"The draft is over the limit of {limit}. Check it in parts.")
        self._open.append(name)
        return RESERVED.sub("", decode(data))

    def include(self, paths: Sequence[str], file: str, line: int) -> str | None:
        """`enter` for the first of the paths that exists. What stands in the way becomes a problem at the line."""
        name = self.locate(paths)
        if name is None:
            cause = f"The included file “{paths[0]}” is missing, so its citations were not read. Add it, or correct it."
        elif name in self._open:
            cause = f"“{paths[0]}” is included within itself, which never ends. It was read once. Remove this line."
        elif len(self._open) > _MAX_NESTING:
            cause = f"“{paths[0]}” was not read: files are nested over {_MAX_NESTING} deep. Include it higher up."
        else:
            try:
                return self.enter(name)
            except UnreadableFile as error:
                if error.file == self.main:
                    raise
                cause = str(error)
        self.problems.append(Problem(file, line, cause))
        return None

    def leave(self) -> None:
        self._open.pop()


def given_entries(bibliographies: Sequence[Path]) -> Entries:
    """The bibliographies that the user names, which outrank those that the draft names."""
    entries = Entries()
    for path in bibliographies:
        entries.add(read_bibliography(path, entries.strings))
    return entries


def add_named_bibliography(entries: Entries, includes: Includes, path: str, file: str, line: int | None) -> None:
    """Adds the bibliography that a line of the draft names, looking beside the draft if its folder is another's."""
    name = includes.locate([path]) or includes.files.locate(file, path) or includes.locate([posixpath.basename(path)])
    if name is None:
        entries.missing.append(Problem(file, line, f"The bibliography “{path}” is missing. Add it, or use --bib."))
        return
    try:
        entries.add(parse_bibliography(decode(includes.files.read(name)), name, entries.strings))
    except UnreadableFile as error:
        entries.missing.append(Problem(error.file, error.line, error.message))
