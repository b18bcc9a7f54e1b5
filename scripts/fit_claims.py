"""Fits the weights that judge claims, and prints their cross-validated error rates.

    python scripts/fit_claims.py DATA

DATA holds `scifact/` (corpus.jsonl.gz, fit.jsonl) and `citation-integrity/` (fit.jsonl.gz).
The models must be installed.
"""

import argparse
from pathlib import Path

import numpy as np
from claim_examples import Example, citation_integrity, scifact

from verilit.bundled import bundled_folder
from verilit.claims.features import embedding, features, softmax
from verilit.claims.signals import gather_signals
from verilit.claims.stance import CONTRADICTS, NEITHER, SUPPORTS, WEIGHTS_FILE, Weights
from verilit.claims.verdict import CONTRADICTED_ABOVE, SUPPORTED_ABOVE
from verilit.inference.encoder import Floats
from verilit.inference.models import Models
from verilit.inference.store import ModelStore
from verilit.settings import models_folder

SIDES = {"SUPPORT": SUPPORTS, "ACCURATE": SUPPORTS, "CONTRADICT": CONTRADICTS}
FOLDS, STEPS, HIDDEN, COMPONENTS = 5, 300, 16, 48
PENALTIES = {"linear": 0.02, "into_hidden": 0.01, "from_hidden": 0.01, "embedding": 0.1}
CITATION_WEIGHT = 0.5  # their labels are about whole papers, of which only five sentences are given


def describe(examples: list[Example]) -> tuple[tuple[str, ...], Floats, Floats]:
    models, rows, vectors = Models(ModelStore(models_folder())), [], []
    assert models.reranker and models.entailment, "Run `verilit models get` first."
    for example in examples:
        signals = gather_signals(example.claim, example.source, models.reranker, models.entailment)
        rows.append(features(example.claim, example.source, signals))
        vectors.append(embedding(signals))
    return tuple(rows[0]), np.array([list(row.values()) for row in rows], np.float32), np.array(vectors)


def fit(names: tuple[str, ...], rows: Floats, vectors: Floats, sides: np.ndarray, shares: Floats) -> Weights:
    """Adam on the penalised log loss. The embedding is cut to its main components, which are folded back in after."""
    mean, spread, centre = rows.mean(0), rows.std(0) + 1e-3, vectors.mean(0)
    _, sizes, axes = np.linalg.svd(vectors - centre, full_matrices=False)
    projection = axes[:COMPONENTS].T / sizes[:COMPONENTS] * len(rows) ** 0.5
    scaled, reduced = np.clip((rows - mean) / spread, -4, 4), (vectors - centre) @ projection
    shapes = {"linear": (len(names), 3), "into_hidden": (len(names), HIDDEN), "hidden_bias": (HIDDEN,)}
    shapes |= {"from_hidden": (HIDDEN, 3), "embedding": (COMPONENTS, 3), "bias": (3,)}
    random = np.random.default_rng(0)
    of = {name: random.normal(0, 0.1, shape) for name, shape in shapes.items()}
    speed, energy = dict.fromkeys(of, 0.0), dict.fromkeys(of, 0.0)
    for step in range(1, STEPS + 1):
        hidden = np.tanh(scaled @ of["into_hidden"] + of["hidden_bias"])
        logits = scaled @ of["linear"] + hidden @ of["from_hidden"] + reduced @ of["embedding"] + of["bias"]
        error = (softmax(logits) - np.eye(3)[sides]) * (shares / shares.sum())[:, None]
        inner = error @ of["from_hidden"].T * (1 - hidden**2)
        slopes = {"linear": scaled.T @ error, "into_hidden": scaled.T @ inner, "hidden_bias": inner.sum(0)}
        slopes |= {"from_hidden": hidden.T @ error, "embedding": reduced.T @ error, "bias": error.sum(0)}
        for name, slope in slopes.items():
            slope = slope + PENALTIES.get(name, 0) * of[name]
            speed[name], energy[name] = 0.9 * speed[name] + 0.1 * slope, 0.99 * energy[name] + 0.01 * slope**2
            of[name] -= 0.03 * (1 - step / STEPS) * speed[name] / (np.sqrt(energy[name] / (1 - 0.99**step)) + 1e-8)
    of["embedding"] = projection @ of["embedding"]
    of |= {"bias": of["bias"] - centre @ of["embedding"], "mean": mean, "spread": spread}
    return Weights(names, {name: array.astype(np.float32) for name, array in of.items()})


def cross_validated(names: tuple[str, ...], papers: list[str], *columns: np.ndarray) -> Floats:
    order = {paper: place for place, paper in enumerate(np.random.default_rng(0).permutation(sorted(set(papers))))}
    folds, logits = np.array([order[paper] % FOLDS for paper in papers]), np.zeros((len(papers), 3), np.float32)
    for fold in range(FOLDS):
        held = folds == fold
        logits[held] = fit(names, *(column[~held] for column in columns)).logits(columns[0][held], columns[1][held])
    return softmax(logits)


def report(chances: Floats, sides: np.ndarray, labels: np.ndarray, is_scifact: np.ndarray) -> None:
    """Of the fitted chances alone, before the explicit checks."""
    called = np.where(chances[:, SUPPORTS] >= SUPPORTED_ABOVE, SUPPORTS, NEITHER)
    called[chances[:, CONTRADICTS] >= np.maximum(CONTRADICTED_ABOVE, chances[:, SUPPORTS])] = CONTRADICTS
    gold, guess = sides[is_scifact], called[is_scifact]
    f1 = np.mean([2 * np.sum((gold == s) & (guess == s)) / (np.sum(gold == s) + np.sum(guess == s)) for s in range(3)])
    confidence = chances[is_scifact, guess]
    gaps = np.bincount(np.minimum(4, confidence * 5).astype(int), confidence - (gold == guess))
    print(
        f"SciFact: macro-F1 {f1:.3f}, supported right {np.mean(gold[guess == SUPPORTS] == SUPPORTS):.3f}, "
        f"calibration error {np.abs(gaps).sum() / len(gold):.3f}"
    )
    for label in sorted(set(labels[~is_scifact])):
        some = called[~is_scifact & (labels == label)]
        print(f"  {label}: supported {np.mean(some == SUPPORTS):.3f}, contradicted {np.mean(some == CONTRADICTS):.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--every", type=int, default=2, help="use every Nth citing sentence")
    arguments = parser.parse_args()
    examples = list(scifact(arguments.data / "scifact"))
    examples += list(citation_integrity(arguments.data / "citation-integrity"))[:: arguments.every]
    names, rows, vectors = describe(examples)
    papers, labels = [example.paper for example in examples], np.array([example.label for example in examples])
    sides = np.array([SIDES.get(label, NEITHER) for label in labels])
    is_scifact = np.array([paper.startswith("scifact") for paper in papers])
    shares = np.where(is_scifact, 1, CITATION_WEIGHT)
    report(cross_validated(names, papers, rows, vectors, sides, shares), sides, labels, is_scifact)
    fit(names, rows, vectors, sides, shares).save(bundled_folder("models") / WEIGHTS_FILE)


if __name__ == "__main__":
    main()
