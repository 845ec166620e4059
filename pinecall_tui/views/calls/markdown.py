"""A call as Markdown. Words that we did not write appear only as code."""

from collections.abc import Container, Iterable

from pinecall_tui.models.calls.call import Call, Judgment, Moment
from pinecall_tui.views.calls.result import outcome_span
from pinecall_tui.views.calls.transcript import moment_line, verdict_line
from pinecall_tui.views.calls.turn_time import time_spans
from pinecall_tui.views.lines import Span
from pinecall_tui.views.markdown import code, document, facts, moment_in_utc, table


def call_markdown(call: Call) -> str:
    started, ended = call.last("call.started") or {}, call.last("call.ended")
    first = call.entries[0] if call.entries else None
    began, seconds = first and first.get("ts"), (ended or {}).get("duration_s")
    # The caller's number is left out: the reader needs the call, not the person.
    about = facts(
        ("Result", result_words(call) if ended is not None else "the call had not ended"),
        ("Agent", first and code(first.get("agent") or "")),
        ("Environment", code(call.env)),
        ("Medium", "spoken" if call.is_spoken else "written"),
        ("Simulated by", (persona := started.get("persona")) and code(persona)),
        ("Started", began and moment_in_utc(began)),
        ("Lasted", seconds and f"{seconds:.1f} s"),
    )
    judgments = sorted(call.judgments, key=lambda judgment: judgment not in call.broken)
    verdicts = ["## Verdicts", verdict_items(judgments)] if judgments else []
    said = transcript_table(call.moments, call.cited())
    return document(f"# Call {code(call.id)}", about, *verdicts, "## Transcript", said)


def result_words(call: Call) -> str:
    verdict = call.verdict
    return outcome_span(verdict.outcome)[0] + (f": {code(verdict.cause)}" if verdict.cause else "")


def verdict_items(judgments: Iterable[Judgment]) -> str:
    rows = map(verdict_line, judgments)
    return "\n".join(
        f"- {_words(row.gutter)}{code(row.spans[0][0])}: {code(_words(row.spans[1:]))}"
        for row in rows
    )


def transcript_table(moments: Iterable[Moment], cited: Container[int] = ()) -> str:
    moments = list(moments)
    if not moments:
        return "Nothing was said."
    rows = [
        (f"**▶ {moment.kind}**" if moment.seq in cited else moment.kind, moment_words(moment))
        for moment in moments
    ]
    has_cited = any(moment.seq in cited for moment in moments)
    return table(("Who", "What"), rows) + "\n\n▶ marks what a judge points at." * has_cited


def moment_words(moment: Moment) -> str:
    words = code(_words(moment_line(moment).spans))
    return f"{words} ({_words(time_spans(moment.time))})" if moment.time else words


def _words(spans: Iterable[Span]) -> str:
    return "".join(text for text, _ in spans)
