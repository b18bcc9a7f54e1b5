"""The fitted weights that turn a claim's features into the chances of its three sides."""

import hashlib
from dataclasses import dataclass
from functools import cache
from io import BytesIO
from pathlib import Path

import numpy as np

from verilit.bundled import bundled_folder
from verilit.claims.features import softmax
from verilit.inference.encoder import Floats

SUPPORTS, CONTRADICTS, NEITHER = range(3)
WEIGHTS_FILE = "claim-weights.npz"


@dataclass(frozen=True, slots=True)
class Weights:
    """A linear model over the features and the embedding."""

    names: tuple[str, ...]
    arrays: dict[str, Floats]
    digest: str = ""

    def chances(self, features: dict[str, float], embedding: Floats) -> Floats:
        return softmax(self.logits(np.array([features[name] for name in self.names], np.float32), embedding))

    def logits(self, features: Floats, embedding: Floats) -> Floats:
        of = self.arrays
        scaled = np.clip((features - of["mean"]) / of["spread"], -4, 4)
        logits: Floats = scaled @ of["linear"] + embedding @ of["embedding"] + of["bias"]
        return logits

    def save(self, path: Path) -> None:
        np.savez_compressed(path, allow_pickle=False, names=np.array(self.names), **self.arrays)


@cache
def shipped_weights() -> Weights:
    content = (bundled_folder("models") / WEIGHTS_FILE).read_bytes()
    arrays = dict(np.load(BytesIO(content)))
    return Weights(tuple(arrays.pop("names").tolist()), arrays, hashlib.sha256(content).hexdigest())
