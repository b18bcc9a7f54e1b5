"""Asking the library."""

from collections.abc import Sequence
from pathlib import Path

from verilit.api.home import AnyPath
from verilit.api.library import Library
from verilit.core.answer import Action, Answer, Constraint, OnHits, Question, SearchRoute, Session, Strategy
from verilit.core.progress import OnProgress, ignore_progress


class Search(Library):
    def parse_question(self, question: str, *, session: str | None = None) -> Question:
        """How `ask` would read the question. Its constraints may be edited and passed to `ask`."""
        raise NotImplementedError

    def ask(
        self,
        question: str,
        *,
        strategy: Strategy | str | None = None,
        limit: int = 10,
        session: str | None = None,
        constraints: Sequence[Constraint | str] | None = None,
        on_hits: OnHits | None = None,
        on_progress: OnProgress = ignore_progress,
    ) -> Answer:
        """Searches the library. With `session`, as the next step of the saved session of that name."""
        raise NotImplementedError

    def refine(
        self,
        session: str,
        action: Action | str,
        keyword: str,
        *,
        strategy: Strategy | str | None = None,
        limit: int = 10,
        on_hits: OnHits | None = None,
        on_progress: OnProgress = ignore_progress,
    ) -> Answer:
        """The session's next step: its last question with a keyword added, dropped, required or excluded."""
        raise NotImplementedError

    def take_route(
        self,
        session: str,
        route: SearchRoute | int,
        *,
        strategy: Strategy | str | None = None,
        limit: int = 10,
        on_hits: OnHits | None = None,
        on_progress: OnProgress = ignore_progress,
    ) -> Answer:
        """The session's next step: a route that `can_be_asked`, or its number, from 1, in the last step."""
        raise NotImplementedError

    def step_back(self, session: str) -> Answer:
        """Forgets the session's last step, and returns the one before."""
        raise NotImplementedError

    def sessions(self) -> list[Session]:
        """The saved sessions, the latest first."""
        raise NotImplementedError

    def session(self, name: str) -> Session:
        raise NotImplementedError

    def remove_session(self, name: str) -> None:
        raise NotImplementedError

    def export_search(self, result: Answer | Session, path: AnyPath) -> Path:
        """Writes an answer, a miss report or a session, as Markdown or JSON by the file's ending."""
        raise NotImplementedError
