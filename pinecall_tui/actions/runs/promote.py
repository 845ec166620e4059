"""A finished call as a candidate golden: a file for a person to read before any run plays it."""

from dataclasses import dataclass
from pathlib import Path

from pinecall_tui import gateway
from pinecall_tui.actions.agents.choose import choose_agent
from pinecall_tui.actions.session import Session
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import Json
from pinecall_tui.models.calls import Call
from pinecall_tui.models.cases import checks_nothing
from pinecall_tui.models.long_calls import MAX_TURNS, cut_of
from pinecall_tui.project.goldens import write_golden
from pinecall_tui.project.layout import safe_file_name


@dataclass(frozen=True)
class Candidate:
    golden: Json
    call: Call

    @property
    def notes(self) -> list[str]:
        empty = "It checks nothing yet: give it an expect."
        return [*[empty] * checks_nothing(self.golden), "Move it into goldens/ to have it played."]


def candidate_of(session: Session, call: Call, name: str | None, from_seq: int | None) -> Candidate:
    if (cut := cut_of(call)) and (from_seq or 0) < cut.last_lost_seq:
        raise Problem(
            f"The call has {cut.turns} turns, and a golden can have {MAX_TURNS}. "
            f"Add --from-seq {cut.after_seq} to take its last {MAX_TURNS}."
        )
    return Candidate(
        gateway.calls.golden_of_call(session.gateway.in_env(call.env), call.id, name, from_seq),
        call,
    )


def write_candidate(
    session: Session, candidate: Candidate, folder: Path | None, *, overwrite: bool
) -> Path:
    if folder is None:
        agent = candidate.call.entries[0].get("agent") or choose_agent(session)
        folder = session.project.goldens_folder(agent).with_name("candidates")
    path = folder / f"{safe_file_name(candidate.golden['name'])}.json"
    write_golden(path, candidate.golden, overwrite=overwrite)
    return path
