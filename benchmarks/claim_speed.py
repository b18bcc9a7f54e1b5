"""Seconds a claim against a full paper once the models are warm, and peak memory. Fails beyond the targets.

python benchmarks/claim_speed.py PAPER.pdf

The claims are sentences of the paper itself, each with every fifth word left out. The models must be installed.
"""

import argparse
import resource
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from verilit.core.draft import Citation, Draft, Reference
from verilit.core.sentences import sentence_spans
from verilit.workspace import Workspace

TARGET_SECONDS, TARGET_MEGABYTES = 1.0, 1500
CLAIMS = 20


def citations_of(text: str, key: str) -> list[Citation]:
    sentences = [text[start:end].rstrip(".").split() for start, end in sentence_spans(text)]
    usable = [words for words in sentences if 15 <= len(words) <= 35]
    chosen = usable[:: max(1, len(usable) // (CLAIMS + 1))][: CLAIMS + 1]
    claims = [" ".join(word for place, word in enumerate(words) if place % 5 != 4) for words in chosen]
    return [Citation(key, f"{claim} [1].", (len(claim) + 1, len(claim) + 4)) for claim in claims]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pdf", type=Path)
    pdf = parser.parse_args().pdf
    with tempfile.TemporaryDirectory() as home:
        workspace = Workspace(home, offline=True)
        workspace.add(pdf)
        [paper] = workspace.papers()
        passages = workspace.passages(paper.key)
        first, *rest = citations_of(" ".join(passage.text for passage in passages), paper.key)
        review = workspace.check(Draft([Reference(paper.key, paper.work)], rest))
        if skipped := workspace.check_claims(replace(review, citations=[first])).skipped:
            parser.error(skipped)
        print(f"{len(rest)} claims against {passages[-1].page} pages")
        seconds = {}
        for name in ("first check", "unchanged draft"):
            wall, cpu = time.perf_counter(), time.process_time()
            claims = workspace.check_claims(review).claims
            seconds[name] = (time.perf_counter() - wall) / len(rest)
            print(f"{name}: {seconds[name]:.3f} s a claim, {(time.process_time() - cpu) / len(rest):.3f} s of CPU")
            assert all(claim.read == "full_text" for claim in claims)
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    print(f"peak memory {megabytes:.0f} MB; targets {TARGET_SECONDS} s and {TARGET_MEGABYTES} MB")
    return 0 if seconds["first check"] <= TARGET_SECONDS and megabytes <= TARGET_MEGABYTES else 1


if __name__ == "__main__":
    raise SystemExit(main())
