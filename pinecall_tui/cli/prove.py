"""`prove`: was it reproduced, is it fixed, and did anything else break?"""

import argparse
from pathlib import Path


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("subject", metavar="CASE|GROUP", help="a case's name, or a group's id")


def run(args: argparse.Namespace) -> int:
    from pinecall_tui.actions.agents.local_agent import process_for
    from pinecall_tui.actions.groups.prove import find_subject, prove
    from pinecall_tui.cli import output
    from pinecall_tui.cli.connect import open_session
    from pinecall_tui.project.layout import Project
    from pinecall_tui.views.groups.proof import command_lines, proof_lines

    project = Project.around(Path.cwd())
    with open_session(args) as session:
        agent = find_subject(session, args.subject).agent
        output.progress(f"Finding a process of yours for {agent}")
        with process_for(session, project, agent) as process:
            proof = prove(session, args.subject, process, project, output.progress)
    output.answer(args, proof.wire, lambda: proof_lines(proof) + command_lines(proof))
    return proof.exit_code
