"""A finished call as a candidate golden: a file for a person to read before any run plays it."""

from dataclasses import dataclass
from pathlib import Path

from pinecall_tui.actions.goldens.from_call import agent_of, golden_from_call
from pinecall_tui.actions.session import Session
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import Json
from pinecall_tui.models.calls.call import Call
from pinecall_tui.models.cases.case import checks_nothing
from pinecall_tui.models.cases.long_calls import MAX_TURNS, cut_of
from pinecall_tui.project.goldens import write_golden
from pinecall_tui.project.layout import safe_file_name
from pinecall_tui.views.cases.golden import demands


@dataclass(frozen=True)
class Candidate:
    golden: Json
    call: Call

    @property
    def notes(self) -> list[str]:
        empty = "It checks nothing yet: give it an expect."
        checks = empty if checks_nothing(self.golden) else demands(self.golden)
        return [checks, "Move it into goldens/ to have it played."]


def candidate_of(session: Session, call: Call, name: str | None, from_seq: int | None) -> Candidate:
    if (cut := cut_of(call)) and (from_seq or 0) < cut.last_lost_seq:
        raise Problem(
            f"The call has {cut.turns} turns, and a golden can have {MAX_TURNS}. "
            f"Add --from-seq {cut.after_seq} to take its last {MAX_TURNS}."
        )
    return Candidate(golden_from_call(session, call, name or call.id, from_seq=from_seq), call)


def write_candidate(
    session: Session, candidate: Candidate, folder: Path | None, *, overwrite: bool
) -> Path:
    if folder is None:
        agent = agent_of(session, candidate.call)
        folder = session.project.goldens_folder(agent).with_name("candidates")
    path = folder / f"{safe_file_name(candidate.golden['name'])}.json"
    write_golden(path, candidate.golden, overwrite=overwrite)
    return path
