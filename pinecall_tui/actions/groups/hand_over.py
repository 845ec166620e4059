"""A push whose note names the groups that it fixes, which is how colleagues learn of them."""

from dataclasses import replace

from pinecall_tui.actions.groups.stage import history_of
from pinecall_tui.actions.session import Session
from pinecall_tui.models.groups.fix_notes import History, note_naming, without_naming
from pinecall_tui.models.settings.versions import YOURS, Change
from pinecall_tui.store import proofs


def naming_its_fixes(session: Session, push: Change) -> Change:
    """`push` is from `plan_push`. A fix that the target has already is not named again."""
    if push.source is None:
        return push
    agent, target = push.corner.agent, push.corner.version
    source = history_of(session, agent, push.corner.settings, push.source, offline=False)
    groups = [
        group_id for group_id, fix in source.named_fixes().items() if not fix.is_whole_in(target)
    ]
    if push.source == YOURS:
        groups += _proven_groups(session, agent, source)
    is_inherited = push.note == push.corner.settings.current(push.source).note
    words = without_naming(push.note) if is_inherited else push.note
    return replace(push, note=note_naming(dict.fromkeys(groups), words) or push.note)


def _proven_groups(session: Session, agent: str, yours: History) -> list[str]:
    """A fix that was made by hand has no note, and only its proof ties it to a group."""
    pushed = [version.config for version in yours.live]
    same = {version.number for version in yours.versions if version.config in pushed}
    return [
        proof.subject_id
        for proof in proofs.proofs_of_groups(session.store, agent, same)
        if proof.is_proven and not proof.has_same_settings
    ]
