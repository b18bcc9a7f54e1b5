"""Corrections as a diff, in words and as JSON."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from rich.text import Text

from verilit.core.corrections import Patch
from verilit.core.text import plural
from verilit.core.verdicts import CheckedReference, Review
from verilit.reports.as_json import SCHEMA, Json, problem_json
from verilit.reports.wording import headline, verdict_label

Left = Sequence[tuple[CheckedReference, str]]
"""Findings that were not corrected, each with the reason."""

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_LINE_STYLES = {"+": "green", "-": "red", "@": "cyan"}


def diff_text(diff: str) -> Text:
    text = Text()
    for line in diff.removesuffix("\n").split("\n"):
        text.append(_CONTROL.sub("�", line) + "\n", _LINE_STYLES.get(line[:1], ""))
    return text


def fixes_summary(review: Review, patches: Sequence[Patch], left: Left, backups: Sequence[Path]) -> Iterator[str]:
    count = plural(sum(len(patch.corrections) for patch in patches), "entry", "entries")
    if backups:
        done = f"Corrected {count}. The old text is in {', '.join(map(str, backups))}."
    else:
        done = f"{count} can be corrected for sure. Add --write to apply that." if patches else "No sure correction."
    yield f"{headline(review)}. {done}"
    yield from (f"error: {problem}" for problem in review.problems if problem.severity == "error")
    if left:
        yield f"Left for you to decide, for instance in `verilit {review.file}`:"
        yield from (f"{verdict_label(result.verdict)} {result.reference.key}: {why}" for result, why in left)


def fixes_json(review: Review, patches: Sequence[Patch], left: Left, backups: Sequence[Path]) -> Json:
    return {
        "schema": SCHEMA,
        "references": len(review.references),
        "checked": review.checked,
        "corrections": [
            {"key": each.reference.key, "file": patch.file, "fields": list(each.fields), "source": each.match.source}
            for patch in patches
            for each in patch.corrections
        ],
        "left": [{"key": result.reference.key, "verdict": result.verdict.value, "why": why} for result, why in left],
        "diff": "".join(patch.diff for patch in patches),
        "written": bool(backups),
        "backups": list(map(str, backups)),
        "problems": [problem_json(problem) for problem in review.problems],
    }
