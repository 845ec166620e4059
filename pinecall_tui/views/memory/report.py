"""How memory's tests went, with the reason for each miss."""

import unicodedata

from pinecall_tui.core.text import Json, count
from pinecall_tui.models.verdict import Verdict
from pinecall_tui.models.wire.memory_tests import ExtractionRun, Miss, RecallScore
from pinecall_tui.views.calls.result import outcome_span, result_line
from pinecall_tui.views.lines import Line, labelled, line

_LABEL = 14


def recall_lines(score: RecallScore, questions: list[Json], verdict: Verdict) -> list[Line]:
    k, misses = score["k"], score["misses"]
    metrics = f"recall@{k} {score['recall_at_k']:.2f} · nDCG@10 {score['ndcg_at_10']:.2f}"
    lines = [
        line(
            (f"{score['model']} · {count(score['questions'], 'question')} · ", "muted"),
            (f"{metrics} · {len(misses)} missed", outcome_span(verdict.outcome)[1]),
        )
    ]
    for miss in misses:
        lines.append(line(miss["asks"], gutter=[("  ✗ ", "bad")]))
        for wanted in miss["missing"]:
            why = _why_missed(wanted, _asked(miss, questions)["holds"], k)
            lines.append(_detail("missing", f"{wanted}: {why}"))
        lines += [_detail("recalled", fact) for fact in miss["found"] or ["nothing"]]
    return lines if misses or not verdict.cause else [*lines, result_line(verdict)]


def _asked(miss: Miss, questions: list[Json]) -> Json:
    """Several questions may ask the same words of different facts."""
    alike = [question for question in questions if question["asks"] == miss["asks"]]
    return max(
        alike,
        key=lambda question: (
            set(miss["missing"]) <= set(question["expects"]),
            set(miss["found"]) <= set(question["holds"]),
        ),
        default={"holds": []},
    )


def _why_missed(wanted: str, facts: list[str], k: int) -> str:
    if any(_folded(wanted) in _folded(fact) for fact in facts):
        return f"it is stored, but not among the first {k} recalled"
    return "no fact in the golden's `holds` list has these words, so correct the golden"


def _folded(text: str) -> str:
    """The gateway compares with accents, case and spacing aside."""
    letters = unicodedata.normalize("NFKD", " ".join(text.casefold().split()))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def extraction_lines(run: ExtractionRun) -> list[Line]:
    is_held = run["held"] == run["cases"]
    lines = [
        line(
            (run["agent"], "strong"),
            (f" · {run['model']} · {count(run['cases'], 'case')} · ", "muted"),
            (f"{run['held']} held", "good" if is_held else "bad"),
            (f" · {run['took_ms']:.0f} ms", "muted"),
        )
    ]
    for result in run["results"]:
        if result["held"]:
            lines.append(line(result["name"], gutter=[("  ✓ ", "good")]))
            continue
        lines.append(line(result["name"], gutter=[("  ✗ ", "bad")]))
        lines += [
            _detail(failure["check"], failure["detail"]) for failure in result.get("broke", ())
        ]
        lines += [_detail("memory wrote", fact) for fact in result.get("wrote") or ["nothing"]]
        lines += [_detail("refused", fact) for fact in result.get("refused", ())]
    return lines


def _detail(label: str, words: str) -> Line:
    return labelled(f"    {label}", words, width=_LABEL + 4)
