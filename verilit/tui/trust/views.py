"""How the page words an audit, its rounds and cases, and the user's judgements."""

from collections.abc import Iterator, Sequence

from rich.console import RenderableType
from rich.text import Text

from verilit.core.answer import Label
from verilit.core.audit import Audit, AuditCase, AuditRound, Layer
from verilit.core.calibration import CalibrationState, Mark, MarkKind, Recalibration
from verilit.core.text import plural, shorten
from verilit.reports import audit_text
from verilit.reports.answer_text import LABEL_STYLES, headline, sentence_text
from verilit.reports.answer_wording import LABELS
from verilit.reports.audit_calibration import describe_mark, describe_marks, recalibration_report, state_sentence
from verilit.reports.audit_text import percent, score_mark, score_text
from verilit.reports.rich_text import heading, plain, verdict_text
from verilit.tui.widgets.reading import key_hint

AUDIT, STRATEGIES, CALIBRATION = "Audit", "Strategies", "Calibration"
Row = str | AuditRound | AuditCase | Mark

_ENOUGH_QUESTIONS = 20
_HITS_SHOWN = 10
_LAYERS = {
    Layer.STORAGE: "the evidence is not held or indexed as it should be",
    Layer.RETRIEVAL: "the evidence is stored, but the search did not bring it",
    Layer.WORDING: "the search did its part, but a label, the tier or a sentence was wrong",
}


def row(item: Row) -> list[Text]:
    if isinstance(item, AuditRound):
        return [Text.assemble(" ", score_text(item.score), " ", plain(item.name, "bold"))]
    if isinstance(item, AuditCase):
        return [Text.assemble("   ", score_mark(item), " ", plain(item.question.text))]
    if isinstance(item, Mark):
        sign = ("≠", "yellow") if item.is_correction else ("=", "green")
        return [Text.assemble(" ", sign, " ", plain(f"{item.key} " if item.key else "", "dim"), plain(item.subject))]
    return [Text(f"≡ {item}", "bold blue")]


def title_line(audit: Audit | None, state: CalibrationState | None) -> tuple[Text, Text]:
    left = Text("Not audited yet", "bold")
    if audit:
        absence = "" if audit.false_absence is None else f"False absence {audit.false_absence:.1%} · "
        left = Text.assemble((f"{absence}score ", "bold"), score_text(audit.overall.score))
    if state is None:
        return left, Text()
    thresholds = "default thresholds" if state.is_default else "your thresholds"
    return left, Text(f"{thresholds} · {plural(len(state.marks), 'judgement')}", "dim")


def audit(result: Audit | None, *, has_papers: bool, narrow: bool) -> Iterator[RenderableType]:
    if result:
        yield from audit_text.audit_summary(result, narrow=narrow)
        return
    yield Text("How far can you trust verilit on your papers?\n", "bold")
    if has_papers:
        yield key_hint("a", "Audit it. That changes nothing")
        yield key_hint("o", "Use a file of your own questions")
    else:
        yield key_hint("^n", "First add some papers")
    yield Text(
        "\nThe audit builds questions whose answers it knows, and marks the results. Above all it counts how often "
        "verilit reports nothing, though the library holds the answer."
    )
    for name, meaning in audit_text.ROUND_MEANINGS.items():
        yield heading(name.capitalize())
        yield Text(meaning)


def audit_round(shown: AuditRound) -> Iterator[RenderableType]:
    yield plain(audit_text.ROUND_MEANINGS.get(shown.name, "Your own questions."), "bold")
    figures: dict[str, RenderableType] = {
        "Score": score_text(shown.score),
        "False absence": percent(shown.false_absence),
        "Evidence retrieved": percent(shown.retrieved),
        "Kept within the evidence": percent(shown.within_evidence),
        "Discipline, of 0.25": audit_text.figure(shown.discipline),
        "Words shared with the source": percent(shown.overlap),
    }
    yield audit_text.figures_table(("", ""), figures.items())
    yield Text.assemble("\n", audit_text.faults_text(shown))
    for each in (each for each in shown.cases if each.score < 1):
        yield Text.assemble("\n", score_mark(each), " ", plain(each.question.text))
        yield plain(each.remark, "dim")


def case(shown: AuditCase) -> Iterator[RenderableType]:
    question, answer = shown.question, shown.answer
    yield plain(question.text, "bold")
    overlap = "" if question.overlap is None else f"{percent(question.overlap)} of its words are the source's"
    yield plain(" · ".join(filter(None, (question.round, question.form, overlap))), "dim")
    yield Text.assemble("\n", score_mark(shown), f" {shown.score:g}  ", plain(shown.remark))
    if shown.fault:
        yield Text(f"A fault in {shown.fault}: {_LAYERS[shown.fault]}.", "yellow")
    yield heading("Expected")
    yield Text(audit_text.EXPECTATIONS[question.expectation])
    if question.expected_answer:
        yield plain(f"“{question.expected_answer}”")
    for name, keys in (("From", question.expected), ("Hidden", question.hidden), ("Look-alikes", question.look_alikes)):
        if keys:
            yield plain(shorten(f"{name}: {', '.join(keys)}", 300), "dim")
    yield heading("Its result")
    yield headline(answer)
    yield from map(sentence_text, (*answer.corrections, *answer.sentences))
    yield from (plain(limit, "dim") for limit in answer.limits)


def passages(shown: AuditCase) -> Iterator[RenderableType]:
    for hit in shown.answer.hits[:_HITS_SHOWN]:
        expected = (" ◂ expected", "bold magenta") if hit.key in shown.question.expected else ""
        label = (LABELS[hit.label], LABEL_STYLES[hit.label])
        yield Text.assemble(label, " ", verdict_text(hit.verdict), " ", plain(hit.key, "dim"), expected)
        yield plain(hit.work.title or "", "bold" * (hit.label is Label.CORE))
        yield Text.assemble(plain(f"“{shorten(hit.passage.quote, 300)}”", "dim"), "\n") if hit.passage else Text()


def calibration(state: CalibrationState, result: Recalibration | None) -> Iterator[RenderableType]:
    if result:
        yield from recalibration_report(result)
        yield heading("Now")
    yield Text(state_sentence(state), "bold")
    yield Text(f"You have judged {describe_marks(state.marks)}.\n")
    yield _meter(state.marks)
    yield Text()
    yield key_hint("m", "Mark questions as answerable or not")
    yield key_hint("c", "Calibrate to your judgements")
    if state.changed:
        yield key_hint("u", "Undo the last change")
    yield Text(
        "\nOn Ask and Review, v corrects a label or a verdict. Calibrating refits the thresholds, pulled toward the "
        "defaults, and keeps them only if they do better on judgements that the fit has not seen.",
        "dim",
    )


def mark(shown: Mark) -> Iterator[RenderableType]:
    yield plain(shown.subject, "bold")
    yield plain(" · ".join(filter(None, (shown.kind, shown.key, str(shown.made)))), "dim")
    yield Text(f"\nYou say: {describe_mark(shown)}.")
    if shown.kind is MarkKind.QUESTION:
        yield Text(f"verilit {'answered' if shown.said == 'answerable' else 'declined'}.")
    yield Text()
    yield key_hint("d", "Forget this judgement")


def _meter(marks: Sequence[Mark]) -> Text:
    count = sum(each.kind is MarkKind.QUESTION for each in marks)
    filled = min(count, _ENOUGH_QUESTIONS)
    bar = "■" * filled + "□" * (_ENOUGH_QUESTIONS - filled)
    return Text.assemble((bar, "green" if count >= _ENOUGH_QUESTIONS else "yellow"), f" {count} of {_ENOUGH_QUESTIONS}")
