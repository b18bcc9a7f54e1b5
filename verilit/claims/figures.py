"""Compares the figures of a claim with those of a paper, allowing for rounding and units."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

_UNITS: dict[str, dict[str, float]] = {
    "%": {"%": 1, "percent": 1, "per cent": 1, "percentage point": 1},
    "times": {"fold": 1, "times": 1, "×": 1},
    "mass": {"ng": 1e-9, "µg": 1e-6, "μg": 1e-6, "mcg": 1e-6, "mg": 1e-3, "g": 1, "gram": 1, "kg": 1e3},
    "length": {"nm": 1e-9, "µm": 1e-6, "μm": 1e-6, "mm": 1e-3, "cm": 1e-2, "m": 1, "metre": 1, "meter": 1, "km": 1e3},
    "volume": {"µl": 1e-6, "μl": 1e-6, "ml": 1e-3, "mL": 1e-3, "L": 1, "litre": 1, "liter": 1},
    "time": {"ms": 1e-3, "second": 1, "min": 60, "minute": 60, "h": 3600, "hour": 3600, "day": 86400}
    | {"week": 604_800, "month": 2_629_800, "year": 31_557_600},
    "temperature": {"°C": 1, "° C": 1, "degree": 1},
    "pressure": {"mmHg": 1, "mm Hg": 1},
}
_SCALES = {unit: (dimension, scale) for dimension, units in _UNITS.items() for unit, scale in units.items()}
_SPELLED = dict(
    zip("two three four five six seven eight nine ten eleven twelve".split(), range(2, 13), strict=True),  # noqa: SIM905
    twenty=20,
    thirty=30,
    forty=40,
    fifty=50,
)
_MULTIPLES = {"thousand": 1e3, "million": 1e6, "billion": 1e9}
_FRACTIONS = {"half": 50, "a third": 33, "one third": 33, "two thirds": 67, "a quarter": 25, "three quarters": 75}
_NUMBER = rf"(?:\d{{1,3}}(?:,\d{{3}}){{1,4}}|\d{{1,12}})(?:[.·]\d{{1,8}})?|\.\d{{1,8}}|{'|'.join(_SPELLED)}"
_FIGURE = re.compile(
    r"(?:(?P<above>(?:more|greater) than|over|at least|above|exceed\w*|[>≥]) ?"
    r"|(?P<below>(?:less|fewer) than|under|up to|at most|below|within|[<≤]) ?"
    r"|(?P<about>about|around|approximately|roughly|nearly|almost|some|[~∼≈]) ?)?"
    rf"(?<![\w.,])(?<![A-Za-z][-‐–])"
    rf"(?:(?P<between>between )?(?P<low>{_NUMBER})%?(?: ?[-–] ?| to |(?(between) and |(?!))))?(?P<number>{_NUMBER})"
    rf"(?: (?P<multiple>{'|'.join(_MULTIPLES)}))?"
    rf"(?:[ -]?(?P<unit>{'|'.join(sorted(_SCALES, key=len, reverse=True))})s?)?(?![\w'′]|[.,]\d)"
    r"(?=(?: (?P<noun>[a-z]{3,20}s|people|children|women|men)\b)?)"
    rf"|\b(?P<fraction>{'|'.join(name.replace(' ', '[ -]') for name in _FRACTIONS)})(?= of\b)"
)
_INTERVAL_LEVEL = re.compile(r" ?(?:CI|confidence|credible|uncertainty)")
_BEFORE_A_STATISTIC = re.compile(
    r"(?:\b(?:CI|confidence interval)\]?(?: of| from)?|\b[pP](?:[ -]value)?)[ ,:=<>≤≥(\[]*$"
)
_ROUGHLY = 0.15
_BOUND_REACHES = 2  # "over 30%" is no way to cite 90%, but 35% is no reason to object


@dataclass(frozen=True, slots=True)
class Figure:
    text: str
    dimension: str  # a kind of unit, the noun that is counted, or nothing
    value: float
    low: float  # `low` to `high` is what the figure can stand for
    high: float
    is_statistic: bool = False  # a p-value or a confidence interval, which confirms only another such


@dataclass(frozen=True, slots=True)
class Comparison:
    confirmed: tuple[Figure, ...] = ()
    missing: tuple[Figure, ...] = ()  # in none of the passages
    conflict: tuple[Figure, Figure] | None = None  # a missing figure, and what the evidence has in its place


def figures(text: str) -> list[Figure]:
    text = text[:1].lower() + text[1:]  # a sentence may open with "About" or "Half"
    found = (match for match in _FIGURE.finditer(text) if not _INTERVAL_LEVEL.match(text, match.end()))
    return list(map(_figure, found))


def compare_figures(claim: str, evidence: str, passages: Iterable[str]) -> Comparison:
    """A figure is missing only if none of the `passages` has it."""
    claimed = [figure for figure in figures(claim) if figure.dimension or figure.value % 1]
    if not claimed:
        return Comparison()
    stated = [figure for passage in passages for figure in figures(passage)]
    confirmed = tuple(figure for figure in claimed if any(_agrees(figure, other) for other in stated))
    missing = tuple(figure for figure in claimed if figure not in confirmed)
    rivals = [other for other in figures(evidence) if not any(_agrees(figure, other) for figure in claimed)]
    conflicts = (
        (ours, theirs)
        for ours in missing
        for theirs in rivals
        if (ours.dimension, ours.is_statistic) == (theirs.dimension, theirs.is_statistic)
    )
    return Comparison(confirmed, missing, next(conflicts, None))


def _figure(match: re.Match[str]) -> Figure:
    if match["fraction"]:
        share = _FRACTIONS[match["fraction"].replace("-", " ")]
        return Figure(match[0], "%", share, share * (1 - _ROUGHLY), share * (1 + _ROUGHLY))
    dimension, scale = _SCALES.get(match["unit"], (match["noun"] or "", 1))
    number, step = _read(match["number"])
    if not match["unit"] and not match["multiple"] and re.fullmatch(r"(?:19|20)\d\d|[a-z]+", match["number"]):
        dimension = ""  # a year, or "two studies"
    scale *= _MULTIPLES.get(match["multiple"], 1)
    slack = max(step / 2, number * (_ROUGHLY if match["about"] else 0.02))
    low, high = min(_read(match["low"])[0], number) if match["low"] else number, number
    low, high = low / (_BOUND_REACHES if match["below"] else 1), high * (_BOUND_REACHES if match["above"] else 1)
    text = f"{match[0]} {dimension}" if dimension == match["noun"] else match[0]
    is_statistic = bool(_BEFORE_A_STATISTIC.search(match.string, max(0, match.start() - 30), match.start()))
    return Figure(text, dimension, number * scale, (low - slack) * scale, (high + slack) * scale, is_statistic)


def _read(number: str) -> tuple[float, float]:
    """The value, and the step that it was rounded to."""
    if number in _SPELLED:
        return _SPELLED[number], 1
    whole, _, decimals = number.replace(",", "").replace("·", ".").partition(".")
    zeros = len(whole) - len(whole.rstrip("0")) if len(whole) > 2 else 0
    return float(f"{whole}.{decimals}0"), 10.0 ** (-len(decimals) if decimals else max(zeros - 1, 0))


def _agrees(claimed: Figure, stated: Figure) -> bool:
    is_count = stated.dimension not in ("", *_UNITS) and not stated.value % 1
    if (stated.is_statistic and not claimed.is_statistic) or (claimed.dimension == "%" and is_count):
        return False
    if claimed.dimension in _UNITS and stated.dimension in _UNITS and claimed.dimension != stated.dimension:
        if {claimed.dimension, stated.dimension} != {"%", "times"}:
            return False
    elif claimed.low <= stated.value <= claimed.high or stated.low <= claimed.value <= stated.high:
        return True
    if claimed.dimension == "%" and (stated.dimension == "times" or stated.value % 1) and stated.dimension != "%":
        # A proportion of 0.3 and a risk ratio of 0.7 or 1.3 are all cited as 30%.
        return any(claimed.low <= 100 * share <= claimed.high for share in (stated.value, abs(1 - stated.value)))
    return False
