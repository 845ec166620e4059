"""A case, laid out so that a decision takes one look."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from pinecall_tui.core.text import ago, compact
from pinecall_tui.models.calls.call import RECALLED, Call
from pinecall_tui.models.cases.case import PENDING, Broke, Case
from pinecall_tui.models.cases.decisions import PAST_TENSE
from pinecall_tui.views.calls.transcript import excerpt, transcript_lines
from pinecall_tui.views.cases.fix_places import fix_lines
from pinecall_tui.views.cases.golden import demands_of, moments_of_golden
from pinecall_tui.views.lines import Line, labelled, line, paragraphs, warning_line


class CaseView(NamedTuple):
    case: Case
    # The source call, when it has been read.
    call: Call | None = None
    # Why only the caller's lines are shown, when the call is missing.
    why_no_call: str | None = None
    # Turns a member's id into a name.
    name_of: Callable[[str], str] = str
    # What the reader must know before anything else, such as an unsent decision.
    notices: Sequence[Line] = ()
    # What became of it when it was last played.
    replay: Sequence[Line] = ()


def case_lines(view: CaseView, *, with_excerpts: bool = False) -> list[Line]:
    """With excerpts, each reason is followed by the turns that it cites: for a short pane."""
    case, call = view.case, view.call
    reasons = list(view.notices)
    for broke in case.broke:
        reasons.append(reason_line(broke))
        if with_excerpts and call:
            reasons += excerpt(call, [broke.judge])
    reasons += _demands(case)
    if case.persona:
        reasons.append(line((f"simulated by {case.persona}", "muted"), gutter=["  "]))
    return paragraphs(view.replay, reasons, _conversation(view), fix_lines(case), _facts(view))


def reason_line(broke: Broke) -> Line:
    return line((broke.judge, "bad"), "  ", (broke.reason, "strong"), gutter=[("✗ ", "bad")])


def _conversation(view: CaseView) -> list[Line]:
    if view.call:
        return transcript_lines(view.call.moments, view.call.cited(view.case.judges))
    lines = transcript_lines(moments_of_golden(view.case.golden))
    if view.why_no_call:
        lines.append(line((f"Only the caller's lines are shown. {view.why_no_call}", "muted")))
    return lines


def _demands(case: Case) -> list[Line]:
    if case.checks_nothing:
        words = "This case forbids nothing: as stored, it holds whatever the agent does."
        if "consent" in case.judges:
            words += " It is repaired when it is played or pulled here."
        return [warning_line(words)]
    return [line("; ".join(demands_of(case.golden)), gutter=[("  From now on: ", "accent")])]


def _facts(view: CaseView) -> list[Line]:
    case, golden = view.case, view.case.golden
    lines = []
    # An agent's defaults are mostly empty, and say nothing of this call.
    state = {k: v for k, v in (golden.get("state") or {}).items() if v not in (None, "", [], {})}
    if state:
        lines.append(labelled("opens in", ", ".join(f"{k}={compact(v)}" for k, v in state.items())))
    told = (
        {moment.text for moment in view.call.moments if moment.kind == RECALLED}
        if view.call
        else ()
    )
    lines += [labelled("recalled", fact) for fact in golden.get("memory") or () if fact not in told]
    origin = [case.agent, case.source_env, ago(case.created_at)]
    if version := case.wire.get("source_version"):
        origin.append(f"settings v{version}")
    lines.append(labelled("from", " · ".join(origin)))
    if case.source_call:
        lines.append(labelled("call", (case.source_call, "muted")))
    elif author := case.wire.get("author"):
        lines.append(labelled("written by", view.name_of(author)))
    if status := _status_words(view):
        lines.append(labelled("status", status))
    return lines


def _status_words(view: CaseView) -> str:
    case, words = view.case, []
    if case.decided_by:
        words.append(
            f"{PAST_TENSE.get(case.status, case.status)} by {view.name_of(case.decided_by)}"
        )
    elif case.status != PENDING:
        words.append(case.status)
    if case.held_out:
        words.append("held out of the nightly")
    if case.kept_in_repo:
        words.append("kept in the repository, which plays it in the nightly's place")
    return " · ".join(words)
