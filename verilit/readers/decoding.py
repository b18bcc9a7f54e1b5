"""Opens text files as people save them: any common encoding and line end, plain or gzipped."""

import codecs
import gzip
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from verilit.core.errors import UnreadableFile

MAX_TEXT_BYTES = 256 * 2**20
GZIP_MAGIC = b"\x1f\x8b"
COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")  # in text copied from a terminal

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_HIGH_RUN = re.compile(rb"[\x80-\xff]+")
_UTF8_CHARACTER = re.compile(rb"[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}")


def _read_as_windows_latin(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    stray = error.object[error.start : error.start + 1]
    return stray.decode("cp1252", "ignore") or stray.decode("latin-1"), error.start + 1


STRAY_BYTES = "verilit-stray-bytes"
"""A decoding error handler: bibliographies grow by pasting, so one file may hold both UTF-8 and Latin-1."""
codecs.register_error(STRAY_BYTES, _read_as_windows_latin)


def detect_encoding(data: bytes) -> str:
    """The encoding of a file, or of the head of one. Latin-1 is left to `STRAY_BYTES` under UTF-8."""
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return encoding
    head = data[:4096]
    if head.count(0) > len(head) // 8:
        return "utf-16-le" if head[1::2].count(0) > head[::2].count(0) else "utf-16-be"
    return "gb18030" if _looks_like_gbk(data) else "utf-8-sig"


def decode(data: bytes) -> str:
    """Text with `\\n` line ends, from UTF-8, UTF-16, UTF-32, Latin-1 or GBK."""
    encoding = detect_encoding(data)
    text = data.decode(encoding, STRAY_BYTES if encoding == "utf-8-sig" else "replace")
    text = COLOUR_CODE.sub("", text)
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\ufeff", "").rstrip("\x1a")


def read_text(path: Path) -> str:
    return decode(read_bytes(path))


def read_bytes(path: Path, limit: int = MAX_TEXT_BYTES) -> bytes:
    """The file's content, unpacked if it is gzipped."""
    with explaining_read_errors(path), path.open("rb") as file:
        packed = file.peek(2)[:2] == GZIP_MAGIC
        data = gzip.GzipFile(fileobj=file).read(limit + 1) if packed else file.read(limit + 1)
    if len(data) > limit:
        raise UnreadableFile(path, f"It is larger than the limit of {limit // 2**20} MB. Split it into parts.")
    return data


@contextmanager
def explaining_read_errors(path: Path) -> Iterator[None]:
    """Turns the system's and gzip's errors into ones that say what to do."""
    try:
        yield
    except FileNotFoundError:
        raise UnreadableFile(path, "There is no such file. Check the path.") from None
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise UnreadableFile(path, "The compressed file is cut off or damaged. Download it again.") from None
    except OSError as error:
        if path.is_dir():
            raise UnreadableFile(path, "This is a folder. Name a file in it.") from None
        cause = error.strerror or str(error)
        raise UnreadableFile(path, f"It cannot be read ({cause}). Check the file and its permissions.") from None


def _looks_like_gbk(data: bytes) -> bool:
    """Chinese comes in long runs of high bytes that are not UTF-8; accented Latin letters come singly."""
    if data.isascii():
        return False
    runs = _HIGH_RUN.findall(data)[:5000]
    total = sum(map(len, runs))
    not_utf8 = sum(len(_UTF8_CHARACTER.sub(b"", run)) for run in runs)
    in_long_runs = sum(len(run) for run in runs if len(run) >= 4)
    return not_utf8 > 0.15 * total and in_long_runs > 0.5 * total
