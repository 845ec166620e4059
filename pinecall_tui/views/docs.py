"""How a retrieval golden went, with what was found for each miss."""

from collections.abc import Sequence

from pinecall_tui.core.text import composed, count, suggestion
from pinecall_tui.models.retrieval import SEPARATOR
from pinecall_tui.models.verdict import Verdict
from pinecall_tui.models.wire.knowledge import RetrievalScore
from pinecall_tui.views.calls.result import outcome_span, result_line
from pinecall_tui.views.lines import Line, labelled, line

_LABEL = 12


def retrieval_lines(score: RetrievalScore, verdict: Verdict, files: Sequence[str]) -> list[Line]:
    misses = score["misses"]
    metrics = f"recall@{score['k']} {score['recall_at_k']:.2f} · nDCG@10 {score['ndcg_at_10']:.2f}"
    lines = [
        line(
            (score["base"], "strong"),
            (f" · {score['model']} · {count(score['questions'], 'question')} · ", "muted"),
            (f"{metrics} · {len(misses)} missed", outcome_span(verdict.outcome)[1]),
        )
    ]
    for miss in misses:
        lines.append(line(miss["asks"], gutter=[("  ✗ ", "bad")]))
        lines += [
            labelled("    expected", place, (_unknown_file(place, files), "warn"), width=_LABEL)
            for place in miss["expects"]
        ]
        found = miss["found"] or ["nothing"]
        lines += [labelled("    found", place, width=_LABEL) for place in found]
    return lines if misses else [*lines, result_line(verdict)]


def _unknown_file(place: str, files: Sequence[str]) -> str:
    file, known = place.partition(SEPARATOR)[0], [*map(composed, files)]
    if not known or file in known:
        return ""
    return f"  The base has no such file.{suggestion(file, known)}"
