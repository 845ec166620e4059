"""`cases shrink`."""

import argparse

from pinecall_tui.actions.agents.pool import AgentPool
from pinecall_tui.actions.cases.find import find_case
from pinecall_tui.actions.cases.shrink import shrink_case
from pinecall_tui.actions.session import Session
from pinecall_tui.cli import output
from pinecall_tui.core.errors import Problem
from pinecall_tui.models.cases.shrinking import Ending
from pinecall_tui.views.cases.shrinking import cost_words, headline, progress_words, result_lines

_INTERRUPTED = 130


def shrink(args: argparse.Namespace, session: Session) -> int:
    if args.prod:
        raise Problem("A case is shrunk in the sandbox, wherever its call was. Drop --prod.")
    case = find_case(session, args.name)
    output.note(f"{cost_words(case, args.max_plays)} Ctrl+C stops, and keeps the shortest so far.")
    with AgentPool(session, on_start=output.say_starting) as pool:
        result = shrink_case(
            pool,
            case,
            max_plays=args.max_plays,
            on_progress=lambda now: output.progress(progress_words(now)),
        )
    shown = output.shown_path(result.path) if result.path else ""
    output.answer(args, result.wire, lambda: result_lines(result, shown))
    if args.json and result.exit_code:
        output.print_problem(result.cause or headline(result))
    return _INTERRUPTED if result.ending == Ending.STOPPED else result.exit_code
