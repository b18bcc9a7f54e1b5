import pytest
from hypothesis import given
from hypothesis import strategies as st

from verilit.claims.dropped import MATTERS, dropped_from
from verilit.claims.figures import compare_figures
from verilit.claims.language import is_english
from verilit.claims.polarity import opposite
from verilit.claims.rewording import reworded
from verilit.claims.second_hand import cited_for
from verilit.claims.source import Sentence, Source
from verilit.core.draft import Reference
from verilit.core.library import Passage
from verilit.core.work import Work


@pytest.mark.parametrize(
    ("claimed", "stated", "agrees"),
    [
        ("12% of clocks", "12.3% of clocks", True),
        ("about 30% of clocks", "33% of clocks", True),
        ("Approximately 20% of clocks", "22% of clocks", True),
        ("a third of clocks", "34% of clocks", True),
        ("over 50% of clocks", "61% of clocks", True),
        ("0.5 g of salt", "500 mg of salt", True),
        ("2 weeks", "14 days", True),
        ("30% lower risk", "a risk ratio of 0.70", True),
        ("21% of clocks", "12% of clocks", False),
        ("5 g of salt", "5 mg of salt", False),
        ("400 clocks", "40 clocks", False),
    ],
)
def test_figures_allow_for_rounding_and_units(claimed, stated, agrees):
    comparison = compare_figures(claimed, stated, [stated])
    assert (bool(comparison.confirmed), bool(comparison.conflict)) == (agrees, not agrees)


@given(st.integers(1, 10**7), st.sampled_from(["%", " mg", " days", " km", " clocks"]))
def test_a_figure_agrees_with_itself(number, unit):
    assert not compare_figures(f"It was {number}{unit}.", "", [f"We found {number:,}{unit} in all."]).missing


@pytest.mark.parametrize(
    ("claim", "turned"),
    [
        ("Salt increases wear.", "Salt decreases wear."),
        ("Salt does not corrode brass.", "Salt corrode brass."),
        ("Low tides are audible.", "Low tides are not audible."),
    ],
)
def test_a_claim_is_turned_around_with_one_edit(claim, turned):
    assert opposite(claim) == turned


@pytest.mark.parametrize(
    ("evidence", "claim", "aspect", "mended"),
    [
        ("Kelp tea may reduce fatigue.", "Kelp tea reduces fatigue", "certainty", "Kelp tea may reduce fatigue."),
        (
            "Kelp tea was associated with lower fatigue.",
            "Kelp tea reduces fatigue",
            "cause",
            "Kelp tea is associated with lower fatigue.",
        ),
        ("Kelp tea can reduce fatigue.", "Kelp tea reduces fatigue", "certainty", "Kelp tea can reduce fatigue."),
        ("Tea was linked to less fatigue.", "Tea may cut fatigue", "cause", "Tea may be associated with less fatigue."),
        ("Some clocks run slow.", "All clocks run slow", "quantifier", "Some clocks run slow."),
        (
            "Kelp reduced fatigue in mice.",
            "Kelp reduces fatigue in humans",
            "population",
            "Kelp reduces fatigue in mice.",
        ),
        (
            "Pruning improved accuracy on one data set.",
            "Pruning improves accuracy across domains",
            "setting",
            "Pruning improves accuracy on one data set.",
        ),
        (
            "Kelp reduced fatigue only when taken with meals.",
            "Kelp reduces fatigue",
            "condition",
            "Kelp reduces fatigue, but only when taken with meals.",
        ),
    ],
)
def test_what_was_dropped_is_named_and_put_back(evidence, claim, aspect, mended):
    dropped = dropped_from(evidence, claim)
    assert [(each.aspect, each.level) for each in dropped] == [(aspect, MATTERS)]
    assert reworded(claim, dropped, evidence, "") == mended


@pytest.mark.parametrize(
    ("evidence", "claim"),
    [
        ("Kelp tea may reduce fatigue.", "Kelp tea might reduce fatigue"),
        ("Kelp tea reduced fatigue.", "Kelp tea is linked to lower fatigue"),
        ("Against placebo, kelp tea was associated with less fatigue.", "Kelp tea reduces fatigue"),
        ("Funding was linked to good results.", "Firms that make the drugs are associated with good results"),
        ("Kelp tea reduced fatigue in May 2019.", "Kelp tea reduces fatigue"),
        ("Kelp was associated with an increase in sleep.", "Kelp is associated with increased sleep"),
        ("Kelp reduced fatigue in men but not in women.", "Kelp reduces fatigue in men"),
    ],
)
def test_a_faithful_or_weaker_claim_drops_nothing(evidence, claim):
    assert dropped_from(evidence, claim) == []


@pytest.mark.parametrize(
    ("evidence", "claim"),
    [
        ("Salt remained the main cause of wear, suggesting that fog may add to it.", "Salt is the main cause of wear"),
        ("Infected ferrets coughed.", "They developed mild clinical signs"),
    ],
)
def test_a_side_remark_or_a_clinical_sign_is_no_overstatement(evidence, claim):
    assert all(each.level < MATTERS for each in dropped_from(evidence, claim))


def test_a_bare_result_of_an_association_study_shows_no_cause():
    result = "Tea drinkers showed a 40% reduction in gout, after allowing for potential confounders."
    assert dropped_from(result, "Tea prevents gout", "Tea and gout: a trial. It is invented.") == []
    [dropped] = dropped_from(result, "Tea prevents gout", "Association of tea with gout. It is invented.")
    assert (dropped.aspect, dropped.level) == ("cause", MATTERS)


@pytest.mark.parametrize(
    ("text", "english"),
    [
        ("Salt is the main cause of wear.", True),
        ("De novo mutations in LA cohorts", True),
        ("Das Salz ist die Ursache für den Verschleiß.", False),
        ("Le sel est la cause principale de cette usure.", False),
        ("盐是磨损的主要原因。", False),
    ],
)
def test_english_is_told_from_other_languages(text, english):
    assert is_english(text) is english


@pytest.mark.parametrize(
    ("text", "originals"),
    [
        ("Salt corrodes brass [2].", ("Second.",)),
        ("Salt corrodes brass.²", ("Second.",)),
        ("Salt corrodes brass (Lind et al., 2019).", ("Lind et al., 2019",)),
        ("We found that salt corrodes brass, as in [2].", ()),
        ("Brass gears lost weight, indicating corrosion (Lind et al., 2019).", ()),
        ("Salt corrodes brass (March 2019).", ()),
        ("Salt corrodes the brass of clock 2.", ()),
    ],
)
def test_a_point_credited_to_another_work_names_it(text, originals):
    references = [Reference("1", Work("First")), Reference("2", Work("Second"))]
    assert cited_for(Sentence(text), references) == originals


@given(st.text("ab .\n!A", max_size=60), st.integers(0, 900))
def test_every_sentence_of_a_source_is_verbatim(text, padding):
    body = text + " word" * padding
    assert all(
        each.text in body and len(each.text) <= 1500
        for each in Source(None, None, [Passage(1, "k", body, 1)]).sentences
    )


@pytest.mark.parametrize(
    ("claimed", "stated", "confirmed"),
    [
        ("30%", "Wear was 12% and 48%.", False),
        ("30%", "Wear was between 12% and 48%.", True),
        ("40%", "In 40 clocks, wear fell by 12%.", False),
        ("35%", "Wear fell by 12% (95% CI 2% to 40%).", False),
        ("12%", "Wear fell by 12% (95% CI 2% to 40%).", True),
        ("95%", "Wear fell (p < 0.05).", False),
        ("a tenth (p < 0.05)", "Wear fell (p = 0.05).", True),
    ],
)
def test_a_share_is_not_confirmed_by_another_kind_of_number(claimed, stated, confirmed):
    assert bool(compare_figures(f"Wear fell by {claimed}.", stated, [stated]).confirmed) == confirmed
