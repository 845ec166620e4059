"""A case, a group, a call or a diff as Markdown for a colleague, with what it quotes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from pinecall_tui import sync
from pinecall_tui.actions.runs import compare
from pinecall_tui.actions.session import Session
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.files import OWN_FOLDER
from pinecall_tui.core.text import slug_of
from pinecall_tui.models.calls.call import Call
from pinecall_tui.models.cases.case import Case, Group
from pinecall_tui.models.groups.group import with_diagnosis
from pinecall_tui.models.groups.stages import Stage
from pinecall_tui.models.runs.diffs import FLIPS, RunDiff, Side
from pinecall_tui.store import inbox, tombstones, written_files
from pinecall_tui.store.calls import cached_call
from pinecall_tui.store.written_files import Quotes
from pinecall_tui.views.calls.markdown import call_markdown
from pinecall_tui.views.cases.markdown import case_markdown
from pinecall_tui.views.groups.markdown import group_markdown
from pinecall_tui.views.runs.diff_markdown import diff_markdown, pairs_markdown

JUST_ERASED = "One of its calls was just erased, so nothing was saved. Try again."
# Enough to show the pattern. Each is a read, which the gateway audits.
_MOST_QUOTED = 5
_MOST_LISTED = 50


@dataclass(frozen=True)
class Report:
    # For its file. It is made of ids, since a case's name is what the caller said.
    name: str
    text: str
    quotes: Quotes


def save(session: Session, report: Report) -> Path:
    path = session.project.root / OWN_FOLDER / "shared" / f"{slug_of(report.name, 8)}.md"
    if not written_files.write(session.store, path, report.text, report.quotes):
        raise Problem(JUST_ERASED)
    return path


def call_to_quote(session: Session, call_id: str, env: str, offline: bool) -> Call:
    """From the cache, if that has all of it. `unreadable` says why it has no entries."""
    session.store.prepare()
    cached = cached_call(session.store, call_id)
    if offline or (cached and cached.last("call.score") is not None):
        return cached or Call(call_id, env, unreadable="The call is not in the cache.")
    return sync.pull.pull_call(session.sync_context, call_id, env)


def call_report(call: Call) -> Report:
    if call.unreadable:
        raise Problem(f"There is nothing to share. {call.unreadable}")
    return Report(call.id, call_markdown(call), Quotes({call.id: call.env}))


def case_report(session: Session, case: Case, *, offline: bool) -> Report:
    call = _source_call(session, case, offline)
    quotes = Quotes(_quoted_calls(session, [case.source_call], [call]), [case.id])
    return Report(case.id, case_markdown(case, call), quotes)


def stored_case_report(session: Session, case_id: str, *, offline: bool) -> Report:
    if (case := inbox.case_by_id(session.store, case_id)) is None:
        raise Problem("This case was forgotten, or erased with its call.")
    return case_report(session, case, offline=offline)


def group_report(
    session: Session, group: Group, stage: Stage, cases: Sequence[Case], *, offline: bool
) -> Report:
    cases = cases[:_MOST_LISTED]
    quoted = [(case, _source_call(session, case, offline)) for case in cases[:_MOST_QUOTED]]
    text = group_markdown(group, stage, quoted, cases[_MOST_QUOTED:])
    calls = _quoted_calls(session, (case.source_call for case in cases), (c for _, c in quoted))
    return Report(group.id, text, Quotes(calls, [case.id for case in cases], list(group.ids)))


def stored_group_report(session: Session, group: Group, stage: Stage, *, offline: bool) -> Report:
    """An erasure changes a group's cause, so that is read again too."""
    if (stored := inbox.group_by_id(session.store, group.id)) is None:
        raise Problem("The group has gone from the gateway, so there is nothing to share.")
    cases = inbox.cases_of_group(session.store, *group.ids, limit=_MOST_LISTED)
    return group_report(session, with_diagnosis(group, stored), stage, cases, offline=offline)


def diff_report(session: Session, diff: RunDiff, *, offline: bool) -> Report:
    flipped = diff.of_kind(*FLIPS)[:_MOST_QUOTED]
    shown = [
        (change, _read_sides(session, compare.sides_of(diff, change), offline))
        for change in flipped
    ]
    sides = [side for change in diff.changes for side in compare.sides_of(diff, change)]
    read = [side.call for _, pair in shown for side in pair]
    calls = _quoted_calls(session, (side.call_id for side in sides), read)
    quotes = Quotes(calls, _played_cases(sides))
    return Report(f"diff {diff.before.id} {diff.after.id}", diff_markdown(diff, shown), quotes)


def pairs_report(session: Session, pairs: Sequence[Sequence[Side]], *, offline: bool) -> Report:
    read = [_read_sides(session, pair, offline) for pair in pairs]
    if not (sides := [side for pair in read for side in pair if side.call_id]):
        raise Problem("Neither side has a call, so there is nothing to share.")
    calls = _quoted_calls(session, (side.call_id for side in sides), (s.call for s in sides))
    name = " ".join(["calls", *(str(side.call_id)[-8:] for side in sides)])
    quotes = Quotes(calls, _played_cases(side for pair in read for side in pair))
    return Report(name, pairs_markdown(read), quotes)


def _source_call(session: Session, case: Case, offline: bool) -> Call | None:
    call_id = case.source_call
    return call_to_quote(session, call_id, case.source_env, offline) if call_id else None


def _read_sides(session: Session, sides: Sequence[Side], offline: bool) -> tuple[Side, Side]:
    if not offline:
        compare.fetch_sides(session.sync_context, sides)
    left, right = (compare.from_cache(session.store, side) for side in sides)
    return left, right


def _played_cases(sides: Iterable[Side]) -> list[str]:
    return sorted({side.case_id for side in sides if side.case_id})


def _quoted_calls(
    session: Session, call_ids: Iterable[str | None], read: Iterable[Call | None]
) -> dict[str, str | None]:
    """One that was erased before now has no words left to quote, and must not stop the file."""
    named = set(filter(None, call_ids))
    named -= tombstones.among(session.store, tombstones.CALL, named)
    return dict.fromkeys(sorted(named)) | {c.id: c.env for c in read if c and not c.unreadable}
