"""`prove`: was it reproduced, is it fixed, and did anything else break?"""

import argparse

from pinecall_tui.actions.agents.pool import AgentPool
from pinecall_tui.actions.groups.prove import find_subject, prove
from pinecall_tui.cli import output
from pinecall_tui.cli.connect import open_session
from pinecall_tui.views.groups.proof import command_lines, proof_lines


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("subject", metavar="CASE|GROUP", help="a case's name, or a group's id")


def run(args: argparse.Namespace) -> int:
    with open_session(args) as session:
        agent = find_subject(session, args.subject).agent
        output.progress(f"Finding a process of yours for {agent}")
        with AgentPool(session) as pool:
            process = pool.process_for(agent)
            proof = prove(session, args.subject, process, output.progress)
    output.answer(args, proof.wire, lambda: proof_lines(proof) + command_lines(proof))
    return proof.exit_code
