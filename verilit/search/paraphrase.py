"""Finds the paper whose title is the question in other words, where no rule about single topics can."""

from collections.abc import Sequence

from verilit.search.candidates import Candidate
from verilit.search.exploration import Exploration

_TRIED = 3
_SAME_TITLE, _NEAR_TITLE = 0.73, 0.6  # centred cosines with the question
_CLEAR_LEAD = 0.15  # over the next paper, which a title that is only near must have


def paraphrased(search: Exploration, ranked: Sequence[Candidate]) -> Candidate | None:
    meaning = search.meaning
    if not (meaning and meaning.is_calibrated):
        return None
    nearest = sorted(
        (each for each in ranked if "centred_cosine" in each.signals), key=lambda each: -each.signals["centred_cosine"]
    )[:_TRIED]
    if len(nearest) < 2 or not any(_is_reworded(search, each) for each in nearest):
        return None
    titles = {each: float(meaning.of(each.title) @ meaning.centred) for each in nearest}
    best = max(nearest, key=lambda each: titles[each] + each.signals["centred_cosine"])
    lead = best.signals["centred_cosine"] - max(each.signals["centred_cosine"] for each in nearest if each is not best)
    is_same = titles[best] >= (_NEAR_TITLE if lead >= _CLEAR_LEAD else _SAME_TITLE)
    return best if is_same and best.may_count and _is_reworded(search, best) else None


def _is_reworded(search: Exploration, candidate: Candidate) -> bool:
    """One topic changed, as "in mice" for "in children", or one code, as "IL6" for "IL8", is another question."""
    subject, own = search.subject, set(candidate.stems.split())
    foreign = [term for term in subject.terms if not set(term.forms[term.word].split()) <= own]
    if any(not term.word.isalpha() and not term.count(candidate.stems) for term in foreign):
        return False
    changed = [topic for topic in subject.topics if any(term in foreign for term in topic.terms)]
    return len(changed) > 1 or len(foreign) > 2
