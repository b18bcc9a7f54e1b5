"""Answers and search sessions as the JSON that scripts rely on."""

from dataclasses import asdict

from verilit.core.answer import Answer, Hit, Quote, Sentence, Session
from verilit.reports.as_json import SCHEMA, Json, receipt_json, work_json


def answer_json(answer: Answer) -> Json:
    return {
        "schema": SCHEMA,
        "question": answer.question.text,
        "query": answer.question.query,
        "kind": answer.question.kind.value,
        "strategy": answer.strategy.value,
        "tier": answer.tier.value,
        "confidence": round(answer.confidence, 3),
        "holding": answer.holding.value,
        "summary": answer.summary,
        "notes": list(answer.question.notes),
        "ask_back": answer.question.ask_back,
        "constraints": [
            asdict(each.constraint) | {"core_hits": each.core_hits, "mentions": each.mentions, "failed": each.failed}
            for each in answer.constraints
        ],
        "hits": list(map(_hit, answer.hits)),
        "answer": list(map(_sentence, answer.sentences)),
        "corrections": list(map(_sentence, answer.corrections)),
        "limits": list(answer.limits),
        "strength": asdict(answer.strength),
        "writer": answer.writer and asdict(answer.writer),
        "routes": list(map(asdict, answer.routes)),
        "rounds": list(map(asdict, answer.rounds)),
        "step": answer.step and asdict(answer.step),
        "receipts": list(map(receipt_json, answer.receipts)),
    }


def session_json(session: Session) -> Json:
    steps = list(map(answer_json, session.steps))
    return {"schema": SCHEMA, "name": session.name, "updated": session.updated.isoformat(), "steps": steps}


def sessions_json(sessions: list[Session]) -> Json:
    listed = [
        {
            "name": each.name,
            "updated": each.updated.isoformat(),
            "steps": len(each.steps),
            "question": each.steps[-1].question.text,
        }
        for each in sessions
    ]
    return {"schema": SCHEMA, "sessions": listed}


def _hit(hit: Hit) -> Json:
    return {
        "key": hit.key,
        **work_json(hit.work),
        "label": hit.label.value,
        "reason": hit.reason,
        "verdict": hit.verdict.value,
        "relevance": round(hit.relevance, 3),
        "missing": list(hit.missing),
        "passage": hit.passage and _quote(hit.passage),
        "file": hit.file,
    }


def _sentence(sentence: Sentence) -> Json:
    return {"text": sentence.text, "note": sentence.note, "evidence": list(map(_quote, sentence.evidence))}


def _quote(quote: Quote) -> Json:
    return {"key": quote.key, "quote": quote.quote, "page": quote.page, "verdict": quote.verdict.value}
