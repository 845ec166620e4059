"""Keeping a chat as a golden, with the checks that it suggests."""

from contextlib import suppress
from os.path import lexists
from pathlib import Path

from pinecall_tui.actions.chat.conversation import Conversation
from pinecall_tui.actions.goldens.from_call import golden_from_call, parts_if_running
from pinecall_tui.actions.goldens.save import Saved, path_for, refuse_taken_name, save_golden
from pinecall_tui.actions.session import Session
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import Json, command, composed
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.project.goldens import read_golden_file

# After any other, the agent did not get to answer, and checks drawn from the call would be wrong.
_SHOWS_THE_AGENT = (Outcome.HELD, Outcome.BROKEN, Outcome.UNCHECKED, Outcome.NO_VERDICT)


def golden_name(typed: str) -> str:
    """People type the file's name too."""
    return typed.strip().removesuffix(".json")


def check_name(session: Session, agent: str, name: str, *, overwrite: bool) -> None:
    """Before the chat, so that nobody types a conversation that cannot be saved."""
    if not name.strip():
        raise Problem("A golden needs a name. Give one, as in --save books.")
    path = path_for(session.project, agent, name)
    refuse_taken_name(session.project, agent, name, path)
    if (other := _only_golden_in(path)) not in (None, composed(name)):
        raise Problem(f"{path} has the golden {other}, which would be lost. Choose another name.")
    if lexists(path) and not overwrite:
        raise Problem(f"{path} exists already. Choose another name, or add --force to replace it.")


def _only_golden_in(path: Path) -> str | None:
    """Two names can share a file's name, as a/b and a-b do."""
    with suppress(Problem):
        if len(filed := read_golden_file(path)) == 1:
            return filed[0].name
    return None


def save_chat(
    session: Session, conversation: Conversation, name: str, *, overwrite: bool
) -> tuple[Json, Saved]:
    """Once the call is over, and while its agent still runs."""
    call, verdict, agent = conversation.call, conversation.verdict, conversation.opening.agent
    if not conversation.has_spoken:
        raise Problem("Nothing was said, so no golden was saved.")
    try:
        if verdict.outcome not in _SHOWS_THE_AGENT:
            raise Problem(f"The call did not go through: {verdict.cause.rstrip('.')}.")
        golden = golden_from_call(session, call, name)
        parts = parts_if_running(session, agent)
        return golden, save_golden(session, agent, golden, overwrite=overwrite, parts=parts)
    except Problem as problem:
        raise Problem(not_saved(conversation, str(problem))) from None


def not_saved(conversation: Conversation, why: str) -> str:
    promote = command("pinecall-tui", "runs", "promote", conversation.call.id)
    return f"No golden was saved. {why} `{promote}` keeps its lines."
