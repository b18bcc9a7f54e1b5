"""Works out a corrected BibTeX file in its own encoding and line ends, and proves that nothing else changed."""

import codecs
import re
from collections.abc import Sequence
from difflib import unified_diff
from itertools import islice
from pathlib import Path

from verilit.core.corrections import Correction, Patch
from verilit.core.draft import Reference
from verilit.core.errors import UnreadableFile
from verilit.readers.bibliography import bibliography_format, parse_bibliography
from verilit.readers.decoding import GZIP_MAGIC, decode, detect_encoding, explaining_read_errors
from verilit.reports.bibtex.editing import LINE_END, EntryEditor

_STRAY_BYTE = re.compile("[\udc80-\udcff]")


def is_correctable(reference: Reference) -> bool:
    """Whether it is an entry of a BibTeX file that lies on disk as such, not in an archive."""
    is_entry = reference.raw.lstrip().startswith("@") and not (reference.printed or reference.damaged)
    return is_entry and not reference.file.endswith(".gz") and Path(reference.file).is_file()


def make_patch(path: Path, corrections: Sequence[Correction]) -> Patch:
    with explaining_read_errors(path):
        before = path.read_bytes()
    if before.startswith(GZIP_MAGIC) or bibliography_format(decode(before), path.name) != "bibtex":
        raise UnreadableFile(path, "Only plain BibTeX files are corrected. Mend it in the program that wrote it.")
    encoding, errors = _lossless_codec(before, path)
    text = before.decode(encoding, errors)
    # A file without UTF-8 in it may be meant for a BibTeX that reads none.
    ascii_only = text.isascii() or _STRAY_BYTE.search(text) is not None
    entries = parse_bibliography(decode(before), str(path)).references
    by_place = {_place(entries, correction.reference, path): correction for correction in corrections}
    line_starts = [0, *(end.end() for end in LINE_END.finditer(text))]
    starts = {place: _start(text, line_starts, entries, place, path) for place in by_place}
    pieces, end = [], len(text)
    for place in sorted(by_place, key=starts.__getitem__, reverse=True):
        editor = EntryEditor(text[starts[place] : end], ascii_only=ascii_only)
        editor.correct(by_place[place])
        pieces.append(editor.text)
        end = starts[place]
    after = (text[:end] + "".join(reversed(pieces))).encode(encoding, errors)
    _prove(entries, parse_bibliography(decode(after), str(path)).references, set(by_place), path)
    return Patch(str(path), tuple(corrections), _diff(before, after, path), before, after)


def _lossless_codec(data: bytes, path: Path) -> tuple[str, str]:
    """One that keeps a byte-order mark and stray bytes as they are."""
    encoding = detect_encoding(data).removesuffix("-sig")
    if encoding in ("utf-16", "utf-32"):
        encoding += "-le" if data.startswith(codecs.BOM_UTF16_LE) else "-be"
    errors = "surrogatepass" if encoding.endswith(("-le", "-be")) else "surrogateescape"
    try:
        if data.decode(encoding, errors).encode(encoding, errors) == data:
            return encoding, errors
    except UnicodeError:
        pass
    raise UnreadableFile(path, "It cannot be rewritten without changing other bytes. Save it as UTF-8 first.")


def _place(entries: list[Reference], wanted: Reference, path: Path) -> int:
    places = [place for place, entry in enumerate(entries) if entry.raw == wanted.raw]
    if not places:
        raise UnreadableFile(path, f"`{wanted.key}` has changed since it was checked. Check it again.", wanted.line)
    return min(places, key=lambda place: entries[place].line != wanted.line)


def _start(text: str, line_starts: list[int], entries: list[Reference], place: int, path: Path) -> int:
    entry = entries[place]
    namesakes = sum((each.key, each.line) == (entry.key, entry.line) for each in entries[:place])
    opening = re.compile(rf"@\s*\w+\s*[{{(]\s*{re.escape(entry.key) if entry.key.isascii() else '[^,]*'}\s*,")
    if found := next(islice(opening.finditer(text, line_starts[(entry.line or 1) - 1]), namesakes, None), None):
        return found.start()
    raise _beyond_repair(entry, path)


def _prove(before: list[Reference], after: list[Reference], corrected: set[int], path: Path) -> None:
    for place, old in enumerate(before):
        new = after[place] if place < len(after) else None
        is_whole = new is not None and (new.key, new.damaged) == (old.key, old.damaged)
        if not is_whole or (new is not None and (new.raw != old.raw) != (place in corrected)):
            raise _beyond_repair(old, path)


def _beyond_repair(entry: Reference, path: Path) -> UnreadableFile:
    message = f"`{entry.key}` is written in a way that cannot be corrected safely. Mend it by hand, then try again."
    return UnreadableFile(path, message, entry.line)


def _diff(before: bytes, after: bytes, path: Path) -> str:
    old, new = (decode(data).removesuffix("\n").split("\n") for data in (before, after))
    return "".join(f"{line}\n" for line in unified_diff(old, new, str(path), str(path), lineterm=""))
