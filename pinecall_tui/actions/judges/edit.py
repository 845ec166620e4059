"""Reading, writing and trying judges. An agent of None is the org. Nothing here is queued."""

from collections.abc import Sequence

from pinecall_tui import gateway, sync
from pinecall_tui.actions.session import Session
from pinecall_tui.actions.write_through import best_effort
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import count, suggestion
from pinecall_tui.models.judges.judge import (
    LIBRARY,
    MOST_TRIED,
    ORG,
    Draft,
    Judge,
    Trial,
    check_draft,
)
from pinecall_tui.models.wire.judges import JudgeRow

SHARED = "Judges are shared with production: a change applies to real calls at once."


class NameTaken(Problem):
    """Saving would overwrite a judge, which `replace` allows."""


def whose(agent: str | None) -> str:
    return agent or "the org"


def read_judges(session: Session, agent: str | None) -> list[Judge]:

    return _recorded(session, agent, gateway.judges.list_judges(session.gateway, agent))


def _recorded(session: Session, agent: str | None, wires: list[JudgeRow]) -> list[Judge]:
    _cache_judges(session, agent, wires)
    return [Judge.from_wire(wire) for wire in wires]


def _written(session: Session, agent: str | None, wires: list[JudgeRow]) -> list[Judge]:
    if agent is None:
        _refresh_agents_lists(session)
    return _recorded(session, agent, wires)


@best_effort
def _cache_judges(session: Session, agent: str | None, wires: list[JudgeRow]) -> None:

    sync.judges.record_judges(session.sync_context, agent, wires)


@best_effort
def _refresh_agents_lists(session: Session) -> None:

    sync.judges.pull_agents_lists(session.sync_context, session.env)


def find_judge(judges: Sequence[Judge], agent: str | None, name: str) -> Judge:
    if found := next((judge for judge in judges if judge.name == name), None):
        return found
    hint = suggestion(name, [judge.name for judge in judges])
    raise Problem(
        f"There is no judge {name} for {whose(agent)}.{hint} `pinecall-tui judges` lists them."
    )


def why_not_switch(judge: Judge) -> str | None:
    if judge.owner == LIBRARY:
        return None
    return f"Only the library's judges are switched. {judge.name} is on until it is removed."


def why_not_change(judge: Judge, agent: str | None) -> str | None:
    """Why it cannot be rewritten or removed from this agent's list, or from the org's."""
    if judge.owner == LIBRARY:
        return f"{judge.name} is the library's: it can only be switched on or off."
    if judge.owner == ORG and agent:
        return f"{judge.name} is the org's, and judges every agent. Change it with --org."
    return None


def switch(session: Session, agent: str | None, name: str, *, on: bool) -> list[Judge]:

    if reason := why_not_switch(find_judge(read_judges(session, agent), agent, name)):
        raise Problem(reason)
    return _written(
        session, agent, gateway.judges.switch_judge(session.gateway, agent, name, on=on)
    )


def save(
    session: Session, agent: str | None, draft: Draft, *, replace: bool = False
) -> list[Judge]:
    """The gateway overwrites without a word, so the name is looked for first."""

    check_draft(draft)
    taken = next((judge for judge in read_judges(session, agent) if judge.name == draft.name), None)
    if taken and (reason := why_not_change(taken, agent)):
        raise Problem(f"That name is taken. {reason}")
    if taken and not replace:
        raise NameTaken(
            f"There is already a judge {draft.name} for {whose(agent)}. "
            "Edit it, or choose another name."
        )
    return _written(session, agent, gateway.judges.write_judge(session.gateway, agent, draft))


def find_removable(session: Session, agent: str | None, name: str) -> Judge:
    judge = find_judge(read_judges(session, agent), agent, name)
    if reason := why_not_change(judge, agent):
        raise Problem(reason)
    return judge


def remove(session: Session, agent: str | None, name: str) -> list[Judge]:

    find_removable(session, agent, name)
    return _written(session, agent, gateway.judges.delete_judge(session.gateway, agent, name))


def cost_words(calls: int) -> str:
    return f"Trying it on {count(calls, 'call')} costs up to {count(calls, 'eval')}."


def try_judge(
    session: Session,
    agent: str,
    draft_or_name: Draft | str,
    *,
    last: int = 10,
    calls: Sequence[str] = (),
) -> Trial:
    """Paid for, so never retried. It saves nothing, and opens no case."""

    if not 1 <= (len(calls) or last) <= MOST_TRIED:
        raise Problem(f"A try takes 1 to {MOST_TRIED} calls, not {len(calls) or last}.")
    if isinstance(draft_or_name, Draft):
        check_draft(draft_or_name)
    return gateway.judges.try_judge(session.gateway, agent, draft_or_name, last, calls)
