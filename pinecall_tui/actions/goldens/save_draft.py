"""Saving a draft where it came from: its file, its case, or a new file."""

from typing import NamedTuple

from pinecall_tui import gateway
from pinecall_tui.actions.cases.decide_now import decide_now, whose_decision
from pinecall_tui.actions.goldens.draft import Draft
from pinecall_tui.actions.goldens.save import refuse_taken_name, save_golden, warnings_about
from pinecall_tui.actions.session import Session
from pinecall_tui.actions.write_through import cache_cases
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import Json
from pinecall_tui.models.cases.case import DISMISSED, Case
from pinecall_tui.models.cases.decisions import Verdict
from pinecall_tui.project.golden_edit import ChangedMeanwhile as ChangedMeanwhile
from pinecall_tui.project.golden_edit import FileEntry, read_entry, rewrite_entry
from pinecall_tui.project.goldens import checked_golden

_BY_HAND = "person"
_NEW_FORM = "The file now has turns in place of input and events, since only turns take steps."


class SavedDraft(NamedTuple):
    home: FileEntry | Case
    golden: Json
    warnings: list[str]
    # The case that was dismissed in favour of its copy.
    retired: Case | None = None


def needs_copy(case: Case, golden: Json) -> bool:
    """The gateway rewrites only a case that a person wrote, and renames none."""
    return case.source != _BY_HAND or golden["name"] != case.name


def name_of_copy(case: Case, golden: Json) -> str:
    is_renamed = golden["name"] != case.name
    return golden["name"] if is_renamed else f"{case.name.replace('/', '-')}-edited"


def retires_over(session: Session, case: Case) -> str | None:
    """The colleague whose decision dismissing the original would replace."""
    return whose_decision(session, case, Verdict(DISMISSED))


def save_draft(session: Session, draft: Draft, golden: Json) -> SavedDraft:
    """ChangedMeanwhile where that would undo another's change. A front asks where `needs_copy`."""
    if isinstance(draft.home, Case):
        return _save_case(session, draft, draft.home, golden)
    if draft.home is None:
        return save_as_new_file(session, draft, golden)
    warnings = warnings_about(golden, draft.parts)
    if golden["name"] != draft.home.name:
        refuse_taken_name(session.project, draft.agent, golden["name"], draft.home.path)
    warnings += [_NEW_FORM] * draft.home.changes_form(golden)
    return SavedDraft(rewrite_entry(draft.home, golden), golden, warnings)


def save_as_new_file(session: Session, draft: Draft, golden: Json) -> SavedDraft:
    path, warnings = save_golden(session, draft.agent, golden, parts=draft.parts)
    return SavedDraft(read_entry(path, golden["name"]), golden, warnings)


def _save_case(session: Session, draft: Draft, seen: Case, golden: Json) -> SavedDraft:
    warnings = warnings_about(golden, draft.parts)
    cases = gateway.cases.list_cases(session.gateway, agent=seen.agent).cases
    now = next((case for case in cases if case.id == seen.id), None)
    if now is None:
        raise ChangedMeanwhile(f"{seen.name} was forgotten or erased after you opened it.")
    is_copy = needs_copy(seen, golden)
    if now.golden != seen.golden:
        cache_cases(session, [now])
        raise ChangedMeanwhile(f"{seen.name} was changed on the gateway after you opened it.")
    if is_copy and now.status != seen.status:
        cache_cases(session, [now])
        raise Problem(
            f"{seen.name} was decided after you opened it, so nothing was saved. Look at it on "
            "Cases and open it again: your draft is kept."
        )
    if is_copy:
        golden = golden | {"name": name_of_copy(seen, golden)}
        _check_name(golden["name"], cases)
    sent = checked_golden(golden, "The draft").golden
    saved = gateway.cases.write_case(session.gateway, seen.agent, sent, held_out=now.held_out)
    cache_cases(session, [saved])
    if not is_copy or now.status == DISMISSED:
        return SavedDraft(saved, golden, warnings)
    try:
        return SavedDraft(saved, golden, warnings, decide_now(session, now, Verdict(DISMISSED)))
    except Problem as problem:
        left = f"The original, {seen.name}, was not dismissed: do that on Cases. {problem}"
        return SavedDraft(saved, golden, [left, *warnings])


def _check_name(name: str, cases: list[Case]) -> None:
    """The route has the name in its path, and replaces a written case of that name."""
    if "/" in name:
        raise Problem("A case's name cannot contain a slash. Change the name in the first row.")
    if any(case.name == name for case in cases):
        raise Problem(f"There is a case named {name} already. Change the name in the first row.")
