"""Fits the tagger that divides reference strings into fields, and writes its weights to models/."""

import argparse
import gzip
import random
import tempfile
from pathlib import Path
from xml.etree import ElementTree

import pycrfsuite

from verilit.bundled import bundled_folder
from verilit.readers.printed.features import describe, token_spans
from verilit.readers.printed.tagger import OPENS, WEIGHTS, Segment

_FIELDS = {name: name for name in ("author", "editor", "title", "journal", "date", "publisher")} | {
    "container-title": "container",
    "volume": "numbers",
    "pages": "numbers",
}


def read_anystyle(folder: Path) -> list[list[Segment]]:
    strings = {}
    for path in sorted(folder.glob("*.xml")):
        for sequence in ElementTree.parse(path).getroot():
            parts = [part for part in sequence if part.text and part.tag != "citation-number"]
            segments = [Segment(_FIELDS.get(part.tag, "other"), " ".join(part.text.split()) + " ") for part in parts]
            strings["".join(text for _, text in segments)] = segments
    return list(strings.values())


def label(segments: list[Segment]) -> tuple[list[list[str]], list[str]]:
    text = "".join(text for _, text in segments)
    field_at = [field for field, text in segments for _ in text]
    spans = token_spans(text)
    fields = [field_at[start] for start, _ in spans]
    labels = [field + OPENS * (field != last) for last, field in zip(["", *fields], fields, strict=False)]
    return describe([text[start:end] for start, end in spans]), labels


def fit(strings: list[list[Segment]]) -> bytes:
    trainer = pycrfsuite.Trainer(verbose=False)
    trainer.set_params({"c1": 0.25, "c2": 0.1, "max_iterations": 40, "feature.minfreq": 2})
    for segments in strings:
        trainer.append(*label(segments))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "weights")
        trainer.train(str(path))
        return path.read_bytes()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("anystyle", type=Path, help="the folder res/parser of github.com/inukshuk/anystyle")
    arguments = parser.parse_args()
    strings = read_anystyle(arguments.anystyle)
    random.Random(0).shuffle(strings)
    (bundled_folder("models") / WEIGHTS).write_bytes(gzip.compress(fit(strings), mtime=0))


if __name__ == "__main__":
    main()
