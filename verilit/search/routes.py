"""Where to go from here: other words, a wider question, or more papers. Each question is tried before it is offered."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, combinations, islice, zip_longest
from string import ascii_lowercase

from verilit.core.addresses import search_address
from verilit.core.answer import Constraint, ConstraintKind, SearchRoute
from verilit.core.describe import describe_work
from verilit.core.library import Gap
from verilit.core.text import fold, has_cjk, plural, shorten
from verilit.search.candidates import Candidate
from verilit.search.exploration import Exploration
from verilit.search.question import as_question
from verilit.search.restrictions import meets
from verilit.search.subject import Subject, Term, Topic
from verilit.search.subtopics import subtopics
from verilit.search.words import distinct, stemmed, stems_of
from verilit.store.library.keywords import stems

_OF_A_KIND = 3
_NEIGHBOURING = 0.1  # the relevance from which a paper's topic is next to the question's
_MOST_CITING = 10
_MOST_TOPICS = 6  # more have too many subsets to try
_SERVICES = ("Crossref", "PubMed", "arXiv")
_NO_REWORDING = SearchRoute("reword", "No other wording in the library's vocabulary comes near this question.")
_NO_WIDENING = SearchRoute("widen", "No wider or neighbouring topic has a paper in the library.")


class Router:
    def __init__(self, search: Exploration, failed: Constraint | None) -> None:
        self._search, self._subject, self._failed = search, search.subject, failed
        self._constraints = search.subject.question.constraints
        self._nearest = [each for each in search.ranked() if each.has_text and not each.is_discredited][:8]
        self._titled = {topic: topic.titled for topic in self._subject.topics[:_MOST_TOPICS]}

    def routes(self, hits: Sequence[Candidate], gaps: Sequence[Gap]) -> tuple[SearchRoute, ...]:
        kinds = (
            _some(self._rewordings()) or [_NO_REWORDING],
            _some(chain(self._without_a_restriction(), self._with_fewer_topics(), self._neighbours()))
            or [_NO_WIDENING],
            [*islice(self._cited(), _OF_A_KIND), *self._unsearchable(hits, gaps), *self._elsewhere()],
        )
        return tuple(route for rank in zip_longest(*kinds) for route in rank if route)

    def _rewordings(self) -> Iterator[SearchRoute]:
        topics = sorted(
            self._subject.own_topics, key=lambda topic: (topic.constraint != self._failed, -topic.importance)
        )
        for topic in topics[:2]:
            for term in sorted(topic.terms, key=lambda term: len(term.papers))[:2]:
                for other in chain(self._respellings(term), term.related):
                    yield from self._reworded(topic, term, other)
        if main := self._subject.main_topic:
            on_it = [each for each in self._nearest if each.key in main.titled]
            for group in subtopics(on_it, self._subject.stems):
                constraints = (main.constraint, Constraint(group.name))
                yield from self._tried("reword", f"Use the library's own term “{group.name}”", constraints)

    def _reworded(self, topic: Topic, term: Term, other: str) -> Iterator[SearchRoute]:
        text = re.sub(rf"\b{re.escape(term.word)}\b", other, fold(self._subject.spell_out(topic.constraint.text)))
        constraints = [Constraint(text) if each == topic.constraint else each for each in self._constraints]
        return self._tried("reword", f"Try “{other}” for “{term.word}”", constraints)

    def _respellings(self, term: Term) -> Iterator[str]:
        """For a word that no paper has: the library's words that are a slip of the keys away."""
        if term.papers or not 5 <= len(term.word) <= 30:
            return
        word, frequencies = term.word, self._search.profile.frequencies
        cuts = [(word[:at], word[at:]) for at in range(len(word) + 1)]
        slips = [start + end[1::-1] + end[2:] for start, end in cuts]
        slips += [
            start + letter + end[lost:] for start, end in cuts for letter in ("", *ascii_lowercase) for lost in (0, 1)
        ]
        for stem in sorted(
            set(stems(slips).values()) & frequencies.keys(), key=lambda stem: (-frequencies[stem], stem)
        )[:2]:
            for paper in self._search.library.papers(sorted(self._search.library.papers_matching(stem))[:1]):
                used = stems_of(f"{paper.work.title} {paper.work.abstract}")
                yield from sorted((each for each in used if used[each] == stem), key=lambda each: each not in slips)[:1]

    def _without_a_restriction(self) -> Iterator[SearchRoute]:
        limiting = [
            each for each in self._constraints if each.kind not in (ConstraintKind.TOPIC, ConstraintKind.KEYWORD)
        ]
        if not any(map(self._search.labeller.is_on_topic, self._nearest)) and not self._search.retrieval.hidden:
            return
        for dropped in sorted(limiting, key=lambda each: each != self._failed):
            yield from self._tried(
                "widen", f"Drop “{dropped}”", [each for each in self._constraints if each != dropped]
            )

    def _with_fewer_topics(self) -> Iterator[SearchRoute]:
        """Keeps as much as some paper's title still has."""
        own = [topic for topic in self._subject.own_topics if topic in self._titled]
        background = [topic for topic in self._titled if topic not in own]
        subsets = [kept for count in range(len(own) - 1, 0, -1) for kept in combinations(own, count)]
        for kept in sorted(
            subsets, key=lambda kept: (any(topic.constraint == self._failed for topic in kept), -len(kept))
        ):
            if set.intersection(*(self._titled[topic] for topic in kept), *(topic.papers for topic in background)):
                constraints = [topic.constraint for topic in self._titled if topic in kept or topic in background]
                dropped = [each for each in self._constraints if each not in constraints]
                named = "”, “".join(str(each) for each in dropped if each.kind is not ConstraintKind.KEYWORD)
                yield from self._tried("widen", f"Drop “{named}”", constraints)

    def _neighbours(self) -> Iterator[SearchRoute]:
        near = [each for each in self._nearest if each.relevance >= _NEIGHBOURING or each.signals["title_topics"] > 0]
        papers = near or self._nearest or self._search.retrieval.load(self._search.library.keys()[:40])
        which = "the neighbouring topic" if near else "a topic that the library holds,"
        for group in subtopics([each for each in papers if each.has_text], self._subject.stems):
            yield from self._tried("widen", f"Go to {which} “{group.name}”", [Constraint(group.name)])

    def _tried(self, kind: str, text: str, constraints: Sequence[Constraint]) -> Iterator[SearchRoute]:
        """The route, if some paper has all its words and meets its other constraints."""
        library, query = self._search.library, as_question(constraints)
        question = replace(self._subject.question, query=query, constraints=tuple(constraints))
        found = [topic.papers for topic in Subject(question, library, self._search.profile).topics]
        keys = set.intersection(*found) if found else set()
        for each in constraints:
            if each.kind is ConstraintKind.REQUIRED:
                keys &= library.papers_matching(each.text)
            elif each.kind is ConstraintKind.EXCLUDED:
                keys -= library.papers_matching(each.text)
            elif each.kind not in (ConstraintKind.TOPIC, ConstraintKind.KEYWORD):
                keys = {paper.key for paper in library.papers(keys) if meets(paper.work, each)}
        if keys and set(constraints) != set(self._constraints):
            yield SearchRoute(kind, f"{text}: {plural(len(keys), 'paper')} with these words.", query, len(keys))

    def _cited(self) -> Iterator[SearchRoute]:
        """Works on the main topic that the library's papers cite, and the library lacks."""
        main, library, offered = self._subject.main_topic, self._search.library, set()
        if main is None:
            return
        rarest = max(main.terms, key=lambda term: term.rarity).word
        for key in library.citing(rarest[: max(4, len(rarest) - 3)])[:_MOST_CITING]:
            cited = [each.work for each in library.references(key) if each.work.title]
            for work, title in zip(cited, stemmed([work.title or "" for work in cited]), strict=True):
                if main.share(title) == 1 and title not in offered and not library.find(work):
                    offered.add(title)
                    text = f"{key} cites a work that the library lacks (? unchecked): {describe_work(work)}"
                    yield SearchRoute("add", text, search_address("Crossref", work.doi or work.title or ""))

    def _unsearchable(self, hits: Sequence[Candidate], gaps: Sequence[Gap]) -> Iterator[SearchRoute]:
        for paper in [each for each in hits if not each.has_text][:2]:
            text = f"Add the PDF of {paper.key}: the library has only its title, “{shorten(paper.title, 80)}”."
            yield SearchRoute("add", text)
        yield from (SearchRoute("add", f"Make more searchable: {gap}.") for gap in gaps if gap.files)

    def _elsewhere(self) -> Iterator[SearchRoute]:
        wanted = (ConstraintKind.TOPIC, ConstraintKind.PAPER_KIND, ConstraintKind.AUTHOR, ConstraintKind.REQUIRED)
        words = " ".join(
            distinct(self._subject.spell_out(each.text) for each in self._constraints if each.kind in wanted)
        )
        for name in _SERVICES[:1] if has_cjk(words) else _SERVICES:
            yield SearchRoute(
                "add", f"Search {name} for “{words}”, and add what you find.", search_address(name, words)
            )


def _some(routes: Iterator[SearchRoute]) -> list[SearchRoute]:
    by_query: dict[str | None, SearchRoute] = {}
    for route in routes:
        by_query.setdefault(route.query, route)
        if len(by_query) == _OF_A_KIND:
            break
    return list(by_query.values())
