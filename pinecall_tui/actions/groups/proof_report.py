"""Saving a proof as Markdown, so that an erasure can find the file."""

from pathlib import Path

from pinecall_tui.actions.session import Session
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.files import OWN_FOLDER
from pinecall_tui.models.proofs.proof import Proof
from pinecall_tui.store import written_files
from pinecall_tui.store.written_files import Quotes
from pinecall_tui.views.groups.proof_markdown import proof_markdown


def quotes_of(proof: Proof) -> Quotes:
    cases = [trial.case_id for trial in (*proof.cases, *proof.others) if trial.case_id]
    return Quotes({play.call: None for play in proof.plays if play.call and play.reasons}, cases)


def save_report(session: Session, proof: Proof) -> Path:
    path = session.project.root / OWN_FOLDER / "proofs" / f"{proof.id}.md"
    if not written_files.write(session.store, path, proof_markdown(proof), quotes_of(proof)):
        raise Problem("One of the proof's calls was erased, so it was not saved. Prove it again.")
    return path
