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
FOLDS, STEPS, COMPONENTS = 5, 150, 48
FEATURE_PENALTY, EMBEDDING_PENALTY = 0.05, 0.2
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
    """Penalised logistic regression. The embedding is cut to its main components, which are folded back in after."""
    mean, spread, centre = rows.mean(0), rows.std(0) + 1e-3, vectors.mean(0)
    centred = vectors - centre
    variances, axes = np.linalg.eigh(centred @ centred.T)
    projection = centred.T @ axes[:, -COMPONENTS:] / variances[-COMPONENTS:] * len(rows) ** 0.5
    inputs = np.column_stack([np.clip((rows - mean) / spread, -4, 4), centred @ projection, np.ones(len(rows))])
    penalties = np.array([FEATURE_PENALTY] * len(names) + [EMBEDDING_PENALTY] * COMPONENTS + [0])[:, None]
    weights, speed = np.zeros((inputs.shape[1], 3)), np.zeros((inputs.shape[1], 3))
    for _ in range(STEPS):  # gradient descent with Nesterov's momentum
        ahead = weights + 0.85 * speed
        errors = (softmax(inputs @ ahead) - np.eye(3)[sides]) * (shares / shares.sum())[:, None]
        speed = 0.85 * speed - 0.15 * (inputs.T @ errors + penalties * ahead)
        weights += speed
    of_embedding = projection @ weights[len(names) : -1]
    arrays = {"mean": mean, "spread": spread, "linear": weights[: len(names)], "embedding": of_embedding}
    arrays["bias"] = weights[-1] - centre @ of_embedding
    return Weights(names, {name: array.astype(np.float32) for name, array in arrays.items()})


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
    parser.add_argument("--citations", type=int, default=380, help="how many citing sentences to use, one in four")
    arguments = parser.parse_args()
    examples = list(scifact(arguments.data / "scifact"))
    examples += list(citation_integrity(arguments.data / "citation-integrity"))[::4][: arguments.citations]
    names, rows, vectors = describe(examples)
    papers, labels = [example.paper for example in examples], np.array([example.label for example in examples])
    sides = np.array([SIDES.get(label, NEITHER) for label in labels])
    is_scifact = np.array([paper.startswith("scifact") for paper in papers])
    shares = np.where(is_scifact, 1, CITATION_WEIGHT)
    report(cross_validated(names, papers, rows, vectors, sides, shares), sides, labels, is_scifact)
    fit(names, rows, vectors, sides, shares).save(bundled_folder("models") / WEIGHTS_FILE)


if __name__ == "__main__":
    main()
