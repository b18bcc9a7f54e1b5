"""Asks the user what a result should have been, and keeps that for calibration. Ask and Review use it too."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from verilit.core.answer import Answer, Hit, Label
from verilit.core.calibration import Mark
from verilit.core.claims import CheckedClaim, ClaimVerdict
from verilit.core.text import shorten
from verilit.reports.audit_calibration import describe_mark
from verilit.tui.dialogs.choice import Choice
from verilit.tui.dialogs.prompt import Prompt

if TYPE_CHECKING:
    from verilit.tui.app import VerilitApp

_ANSWERABLE = (
    (True, "Answerable", "My library holds enough to answer this."),
    (False, "Not answerable", "It holds nothing on this, or too little."),
)
_LABELS = {
    Label.CORE: "The paper is about the question.",
    Label.NOT_CORE: "It only mentions the topic, or is about something else.",
}
_VERDICTS = {
    ClaimVerdict.SUPPORTED: "The paper states it.",
    ClaimVerdict.OVERSTATED: "The paper states something weaker or narrower.",
    ClaimVerdict.CONTRADICTED: "The paper states otherwise.",
    ClaimVerdict.NOT_CORE: "The paper only mentions it, or cites another for it.",
    ClaimVerdict.NO_EVIDENCE: "The paper says nothing on it.",
}
_TITLE = 70


def judge_result(desk: "VerilitApp", answer: Answer, hit: Hit | None) -> None:
    """The hit's label or, without one, whether the question is answerable."""
    workspace = desk.workspace
    if hit is None:
        choice = Choice(shorten(answer.question.text, _TITLE), _ANSWERABLE)
        desk.consult(choice, lambda yes: _keep(desk, lambda: workspace.mark_question(answer, answerable=yes)))
        return
    labels = sorted(_LABELS, key=lambda label: label is hit.label)
    options = [(label, _named(label, hit.label), _LABELS[label]) for label in labels]
    dialog = Choice(shorten(hit.work.title or hit.key, _TITLE), options)
    desk.consult(dialog, lambda label: _keep(desk, lambda: workspace.mark_label(answer, hit.key, label)))


def judge_claim(desk: "VerilitApp", claims: Sequence[CheckedClaim], in_draft: Sequence[CheckedClaim]) -> None:
    """One of the claims that cite a work."""
    workspace = desk.workspace

    def ask(claim: CheckedClaim) -> None:
        options = [(verdict, _named(verdict, claim.verdict), about) for verdict, about in _VERDICTS.items()]
        desk.consult(
            Choice(shorten(claim.clause, _TITLE), options),
            lambda verdict: _keep(desk, lambda: workspace.mark_verdict(claim, verdict, beside=in_draft)),
        )

    if len(claims) == 1:
        ask(claims[0])
    else:
        listed = [(claim, shorten(claim.clause, 160), claim.verdict.replace("_", " ")) for claim in claims]
        desk.consult(Choice("Which claim?", listed), ask)


def judge_questions(desk: "VerilitApp", waiting: Sequence[str]) -> None:
    """One after another, until the user backs out: those that are `waiting`, then typed ones."""
    workspace = desk.workspace

    def ask(question: str) -> None:
        def marked(choice: bool | str) -> None:
            if isinstance(choice, bool):
                _keep(desk, lambda: workspace.mark_question(question, answerable=choice), quietly=True)
            judge_questions(desk, waiting[1:])

        options: list[tuple[bool | str, str, str]] = [*_ANSWERABLE, ("skip", "Skip", "I am not sure.")]
        desk.consult(Choice(shorten(question, _TITLE), options), marked)

    if waiting:
        ask(waiting[0])
    else:
        about = "A question that you know your library does, or does not, answer. Escape ends the marking."
        desk.consult(Prompt("Mark a question", about), lambda typed: ask(typed) if typed else None)


def _named(value: str, present: str) -> str:
    return value.replace("_", " ").capitalize() + (" (as verilit says)" if value == present else "")


def _keep(desk: "VerilitApp", work: Callable[[], Mark], *, quietly: bool = False) -> None:
    def kept(mark: Mark) -> None:
        if not quietly:
            desk.tell(f"Kept for calibration, on F6: {describe_mark(mark)}.")
        for page in desk.pages:
            if page.TAB == "trust":
                page.holdings_changed()

    desk.jobs.start("Keeping your judgement", lambda _: work(), kept)
