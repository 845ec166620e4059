"""From --file, --agent and the working folder to a project and its agent."""

import argparse
from pathlib import Path

from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import listed
from pinecall_tui.project.layout import Project


def of_class_file(file: Path, agent: str | None) -> tuple[Project, str]:
    if not file.is_file():
        raise Problem(f"{file} is not a file. --file names the agent's class file.")
    folder = file.resolve().parent
    if agent not in (None, folder.name):
        raise Problem(f"{file} is the class of {folder.name}, not of {agent}. Drop --agent.")
    return Project(folder.parent.parent), folder.name


def project_and_agent(args: argparse.Namespace) -> tuple[Project, str | None]:
    """No agent when nothing names one."""
    if args.file:
        return of_class_file(args.file, args.agent)
    project = Project.around(Path.cwd())
    agents = [args.agent] if args.agent else project.own_agents()
    if len(agents) > 1:
        raise Problem(f"This project has {listed(agents)}. Name one with --agent.")
    return project, agents[0] if agents else None
