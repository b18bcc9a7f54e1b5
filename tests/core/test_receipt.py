from dataclasses import replace
from datetime import date

import pytest

from verilit.core.receipt import Outcome, Receipt, warrant_of_absence

SILENCE = Receipt("index", Outcome.ABSENT, "a journal", "a title", date(2021, 7, 1), exhaustive=True, covers=True)


def test_a_complete_and_recent_source_warrants_a_negative():
    down = Receipt("service", Outcome.UNAVAILABLE, "everything", "a title")
    assert warrant_of_absence([down, SILENCE], 2020) is SILENCE


def test_a_ranked_search_does_only_if_it_was_cross_checked():
    ranked = replace(SILENCE, exhaustive=False)
    assert warrant_of_absence([ranked], 2020) is None
    assert warrant_of_absence([replace(ranked, cross_checked=True)], 2020)


@pytest.mark.parametrize(
    "flaw",
    [
        {"outcome": Outcome.UNAVAILABLE},
        {"covers": False},
        {"gaps": ("a file could not be read",)},
        {"filtered": ("access refused",)},
        {"as_of": None},
        {"as_of": date(2021, 6, 30)},
    ],
    ids=str,
)
def test_any_flaw_forbids_it(flaw):
    assert warrant_of_absence([replace(SILENCE, **flaw)], 2020) is None


def test_no_receipts_or_a_find_elsewhere_forbid_it():
    assert warrant_of_absence([], 2020) is None
    assert warrant_of_absence([SILENCE, replace(SILENCE, outcome=Outcome.FOUND)], 2020) is None
