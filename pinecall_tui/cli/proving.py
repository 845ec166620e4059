"""Playing the proof that `prove` asks for, and printing it."""

import argparse
from dataclasses import replace

from pinecall_tui.actions.agents.pool import AgentPool
from pinecall_tui.actions.groups.proof_report import quotes_of
from pinecall_tui.actions.groups.prove import STOPPED, ProofRequest, approve_proven, prove
from pinecall_tui.actions.session import Session
from pinecall_tui.cli import output
from pinecall_tui.cli.connect import open_session
from pinecall_tui.cli.report_file import write_report
from pinecall_tui.core.text import count
from pinecall_tui.models.cases.case import Case
from pinecall_tui.models.proofs.evidence import Stage
from pinecall_tui.models.proofs.proof import Proof
from pinecall_tui.views.groups.proof import command_lines, proof_lines
from pinecall_tui.views.groups.proof_markdown import UNFINISHED_MARKDOWN, proof_markdown
from pinecall_tui.views.lines import Line, paragraphs


def run(args: argparse.Namespace) -> int:
    if args.markdown:
        # An earlier report must not stand for this proof, and a bad path is found at no cost.
        write_report(args.markdown, UNFINISHED_MARKDOWN)
    with open_session(args) as session:
        proof, approved = _prove(args, session), list[Case]()
        try:
            approved = approve_proven(session, proof) if args.approve else []
            if args.markdown:
                write_report(args.markdown, proof_markdown(proof), session.store, quotes_of(proof))
        finally:
            # The result is paid for, so nothing after it may hide it.
            _print(args, proof, approved)
    return proof.exit_code


def _prove(args: argparse.Namespace, session: Session) -> Proof:
    request = ProofRequest(
        args.subject,
        args.base,
        args.before,
        args.max_plays,
        args.min_held,
        args.repeat,
        skips_newcomers=args.approve,
    )
    newest: Proof | None = None

    def show(proof: Proof) -> None:
        nonlocal newest
        if proof.stage != Stage.STARTING:
            if newest is None:
                output.note(f"{proof.plan_words} Ctrl+C stops it, and keeps the plays so far.")
            newest = proof
        output.progress(proof.progress_words)

    try:
        with AgentPool(session) as pool:
            return prove(pool, request, show)
    except KeyboardInterrupt:
        if newest:
            _print(args, replace(newest, stage=Stage.DONE, interruption=STOPPED), [])
        raise


def _print(args: argparse.Namespace, proof: Proof, approved: list[Case]) -> None:
    proof = proof.with_decided(approved)

    def lines() -> list[Line]:
        done = [output.done(f"{count(len(approved), 'case')} approved")] * bool(approved)
        return paragraphs(proof_lines(proof) + command_lines(proof), done)

    output.answer(args, proof.wire | {"approved": [case.name for case in approved]}, lines)
    if args.approve and not proof.is_proven:
        output.warn("Nothing was approved, since the fix is not proven.")
    elif args.approve and (left := proof.cases_to_approve):
        output.warn(f"{count(len(left), 'proven case')} could not be approved. Look at the group.")
