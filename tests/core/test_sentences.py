import pytest
from hypothesis import given
from hypothesis import strategies as st

from verilit.core.sentences import sentence_spans


@pytest.mark.parametrize(
    "marked",
    [
        "Okoro et al. (2020) agree. |Okoro et al. found more, e.g. Fig. 2 and Eq. (3). |So did Lind et al. |We differ.",
        "J. R. Okoro grew E. coli at pH 7.4 in the U.S. Army's lab. |It died.",
        "Levels fell. |p53 rose. |mRNA did not. |12 mice died. |α-synuclein stayed.",
        "They lacked vitamin D. |Bones broke after 5 min. |Cells released NO. |Vessels widened.",
        "It works.[1, 2] |It lasts. [3] |It spreads.¹² |It ends.4,5 |It is known. [@okoro2020, p. 3] |Fine.",
        "It fails. |[3] shows why.",
        "It works. (Okoro et al., 2020) |Others doubt it.",
        'Does it? |"It does." |(Mostly.) |Good!',
        "1. Mix well. |See pp. 3-5, vs. Table 2.",
        "Heading\n\n|A wrapped\nline.",
        "结果显著[1]。|但样本很小。[2]|为什么？",
    ],
)
def test_splits_at_the_bars(marked):
    text = marked.replace("|", "")
    assert [text[start:end] for start, end in sentence_spans(text)] == [part.strip() for part in marked.split("|")]


@given(st.lists(st.sampled_from([*".?。 \n()[]1Aa@¹", "et al", "The", " (Li 2020)", "[2]"])).map("".join))
def test_spans_are_in_order_and_lose_only_space(text):
    spans = sentence_spans(text)
    places = [place for span in spans for place in span]
    assert places == sorted(places)
    assert "".join("".join(text[start:end] for start, end in spans).split()) == "".join(text.split())
