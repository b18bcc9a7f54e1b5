"""The catalogue's copy of the vectors, from which ChromaDB's index is built without running the model again."""

import sqlite3
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

import orjson

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Floats = NDArray[np.float32]

Part = Literal["paper", "passage"]
PARTS: tuple[Part, ...] = ("paper", "passage")

AMONG = "IN (SELECT value FROM json_each(?))"
"""SQL that takes any number of values as one parameter, made by `listed`."""

_STORED_AS = "<f2"


class VectorState(NamedTuple):
    library: str  # tells this library's collections from others' on a server
    embedder: str
    version: int  # random, and new after each change to the vectors


def listed(values: Iterable[int | str]) -> str:
    return orjson.dumps([v.encode(errors="replace").decode() if isinstance(v, str) else v for v in values]).decode()


def vector_state(connection: sqlite3.Connection) -> VectorState:
    return VectorState(*connection.execute("SELECT library, embedder, version FROM vector_state").fetchone())


def count_without_vectors(connection: sqlite3.Connection, part: Part) -> int:
    query = f"SELECT (SELECT count(*) FROM {part}s) - (SELECT count(*) FROM {part}_vectors)"
    return int(connection.execute(query).fetchone()[0])


def pack(vector: "Floats") -> bytes:
    return vector.astype(_STORED_AS).tobytes()


def unpack(stored: Sequence[bytes]) -> "Floats":
    """A row for each vector, of which there must be one at least."""
    import numpy as np

    return np.frombuffer(b"".join(stored), _STORED_AS).reshape(len(stored), -1).astype(np.float32)
