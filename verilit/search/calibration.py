"""The fitted weights and thresholds of search. A home may override them with a file of its own."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path

import orjson
from pydantic import TypeAdapter

from verilit.bundled import bundled_folder
from verilit.core.errors import UnreadableFile

CALIBRATION_FILE = "search-calibration.json"


def chance_of(log_odds: float) -> float:
    return 1 / (1 + math.exp(-max(-30.0, min(30.0, log_odds))))


@dataclass(frozen=True, slots=True)
class Logistic:
    weights: Mapping[str, float]  # by the names of signals
    bias: float
    threshold: float  # the chance from which it says yes

    def chance(self, signals: Mapping[str, float]) -> float:
        logit = self.bias + sum(weight * signals.get(name, 0.0) for name, weight in self.weights.items())
        return chance_of(logit)


@dataclass(frozen=True)
class Calibration:
    """Of each list of models, the first whose signals are all at hand is used. The last needs only keywords."""

    relevance: tuple[Logistic, ...]  # that a paper is more than marginal to the question
    sufficiency: tuple[Logistic, ...]  # that the library holds enough to answer
    embedder: str  # whose cosines the weights were fitted to
    overview_papers: int = 2  # the fewest core papers for an overview, however sufficient they seem
    decision_papers: int = 3
    reviews: int = 2  # that are enough for an overview, whatever the estimate
    subtopics: int = 2  # that a survey needs
    stating: float = 1.0  # the reranker's score from which a sentence states what a lookup asks


_CODEC = TypeAdapter(Calibration)


def usable(models: Sequence[Logistic], signals: Mapping[str, float]) -> Logistic:
    return next((model for model in models if model.weights.keys() <= signals.keys()), models[-1])


@cache
def default_calibration() -> Calibration:
    return _CODEC.validate_json((bundled_folder("models") / CALIBRATION_FILE).read_bytes())


def load_calibration(home: Path) -> Calibration:
    """The home's file need only have the fields that it changes."""
    path = home / CALIBRATION_FILE
    if not path.exists():
        return default_calibration()
    try:
        calibration = _CODEC.validate_python(asdict(default_calibration()) | orjson.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError):
        calibration = None
    if not (calibration and calibration.relevance and calibration.sufficiency):
        raise UnreadableFile(path, "This is not a usable calibration. Delete it to go back to the defaults.")
    return calibration


def encode_calibration(calibration: Calibration) -> bytes:
    return _CODEC.dump_json(calibration, indent=2) + b"\n"
