"""What a broken golden leaves in the project: all that is needed to see why."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from pinecall_tui.actions.calls.find import cached_or_pulled
from pinecall_tui.actions.runs.suite import Playable
from pinecall_tui.actions.session import Session
from pinecall_tui.core.files import OWN_FOLDER, hide_from_git, json_text
from pinecall_tui.core.text import Json
from pinecall_tui.models.runs.plays import Play
from pinecall_tui.models.runs.run import Cell, Run
from pinecall_tui.project.layout import safe_file_name
from pinecall_tui.store import documents, inbox, written_files
from pinecall_tui.store.runs import ASKED
from pinecall_tui.store.written_files import Quotes

_SPOKEN = "A spoken run builds its requests on the voice worker, so the gateway has none to list."
_NOT_SENT = "The gateway sent no requests for this play."
# The console splits a file's name here.
_BEFORE_MODEL = " · "


def write_reproductions(session: Session, run: Run, suite: Sequence[Playable]) -> list[Path]:
    """A file for each broken or flaky cell, in the project's `.pinecall/evals/<run>/`."""
    broken = [cell for cell in run.cells.values() if cell.outcome.is_fault]
    declared = {golden.name: golden.golden for golden in suite}
    hide_from_git(own := session.project.root / OWN_FOLDER)
    folder, paths = own / "evals" / safe_file_name(run.id), []
    for cell, stem in zip(broken, _stems(broken), strict=True):
        path = folder / f"{stem}.json"
        document = _reproduction(session, run, cell, declared.get(cell.golden))
        quotes = _quotes(session, run, document)
        if written_files.write(session.store, path, json_text(document), quotes):
            paths.append(path)
    return paths


def _quotes(session: Session, run: Run, document: Json) -> Quotes:
    """A golden that was pulled from a case stays when that is erased, but this copy goes."""
    source = (document["declared"] or {}).get("promoted_from")
    case = inbox.case_of_call(session.store, source) if source else None
    return Quotes(
        {document["call"]: run.env if document["log"] else None}, [case.id] if case else []
    )


def _stems(cells: Sequence[Cell]) -> list[str]:
    """Names that differ may be alike once they are safe, or on a disk that ignores case."""
    names_model = len({cell.model for cell in cells}) > 1
    stems, taken = [], Counter[str]()
    for cell in cells:
        stem = safe_file_name(cell.golden)
        if names_model:
            stem += _BEFORE_MODEL + safe_file_name(cell.model).encode()[:40].decode(errors="ignore")
        taken[stem.lower()] += 1
        stems.append(stem if taken[stem.lower()] == 1 else f"{stem}~{taken[stem.lower()]}")
    return stems


def _reproduction(session: Session, run: Run, cell: Cell, declared: Json | None) -> Json:
    play = cell.play_to_show
    assert play and play.call, "a fault was measured on a call"
    call = cached_or_pulled(session, play.call, run.env)
    return {
        "run": run.id,
        "agent": run.agent,
        "golden": cell.golden,
        "model": cell.model,
        "call": play.call,
        "declared": declared,
        "verdicts": [
            {"metric": s.metric, "passed": s.has_passed, "criteria": s.criteria, "reason": s.reason}
            for s in play.scores
        ],
        "asked": _asked(session, run, play),
        "log": call.entries,
    }


def _asked(session: Session, run: Run, play: Play) -> object:
    asked = play.wire.get("asked") or documents.document(session.store, ASKED, play.call or "")
    return asked or (_SPOKEN if run.setup and run.setup.is_spoken else _NOT_SENT)
