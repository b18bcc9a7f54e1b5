"""Cuts a long dump between records, so that several processes can read it at once."""

from collections.abc import Iterator
from typing import NamedTuple, TextIO

from verilit.readers.decoding import MAX_TEXT_BYTES

PIECE_LENGTH = 2**20


class Piece(NamedTuple):
    text: str
    lines_before: int
    is_first: bool
    is_last: bool


def cut_after(ends: tuple[str, ...], text: TextIO) -> Iterator[Piece]:
    """Every piece but the last closes with one of `ends`, unless a single record is over the size limit."""
    held: list[str] = []
    lines, is_first = 0, True
    while len(chunk := text.read(PIECE_LENGTH)) == PIECE_LENGTH:
        cut = next((place + len(end) for end in ends if (place := chunk.rfind(end)) >= 0), 0)
        if cut or len(held) * PIECE_LENGTH > MAX_TEXT_BYTES:
            piece = Piece("".join([*held, chunk[:cut]]), lines, is_first, is_last=False)
            yield piece
            held, lines, is_first = [], lines + piece.text.count("\n"), False
        held.append(chunk[cut:])
    yield Piece("".join([*held, chunk]), lines, is_first, is_last=True)
