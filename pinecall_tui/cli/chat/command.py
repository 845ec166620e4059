"""`chat`: type to the agent in the sandbox, or pipe the caller's lines in."""

import argparse
import sys
from contextlib import redirect_stdout, suppress
from importlib import import_module
from pathlib import Path

from pinecall_tui.actions.agents.pool import AgentPool, PoolOptions
from pinecall_tui.actions.chat import save
from pinecall_tui.actions.chat.chat_session import ChatSession
from pinecall_tui.actions.chat.conversation import Conversation, why_not_chat
from pinecall_tui.actions.chat.find_opening import agent_to_chat_with, opening_from
from pinecall_tui.actions.goldens.save import Saved
from pinecall_tui.actions.session import Session
from pinecall_tui.cli import output
from pinecall_tui.cli.chat.printer import Printer
from pinecall_tui.cli.chat.prompt import Prompt
from pinecall_tui.cli.connect import open_session
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.files import decoded
from pinecall_tui.core.text import Json, command, count, listed
from pinecall_tui.models.chat import Opening
from pinecall_tui.models.verdict import exit_code
from pinecall_tui.views.calls.result import result_json
from pinecall_tui.views.cases.golden import demands_of
from pinecall_tui.views.lines import BLANK, line

_MOST_LINES = 200
_MOST_BYTES = 1 << 20
_JUDGING_WAIT_S = 30.0


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--from",
        dest="source",
        metavar="CASE|CALL",
        help="open in its state, and say its caller's lines up to the cited turn",
    )
    add(
        "--turn",
        metavar="N",
        type=int,
        help="with --from: take over at the caller's line N, after the lines before it",
    )
    add(
        "--save",
        metavar="NAME",
        type=save.golden_name,
        help="keep the conversation as a golden in the project",
    )
    add("--force", action="store_true", help="with --save: replace a golden of that name")
    add("--attach", action="store_true", help="start nothing: talk to a running process")
    add("--team", action="store_true", help="talk to the team's process")


def run(args: argparse.Namespace) -> int:
    _check_flags(args)
    is_typed = sys.stdin.isatty()
    with open_session(args) as session:
        if why := why_not_chat(session.identify()):
            raise Problem(why)
        opening = _opening_of(args, session)
        if args.save is not None:
            save.check_name(session, opening.agent, args.save, overwrite=args.force)
        piped = [] if is_typed else _read_stdin(opening)
        with AgentPool(session, PoolOptions(attach=args.attach, team=args.team)) as pool:
            chat = ChatSession(pool, opening)
            # With --json, somebody who types still has to read the answers.
            stream = sys.stdout if not args.json else sys.stderr if is_typed else None
            printer = Printer(chat, stream)
            try:
                _type(chat, printer) if is_typed else _say_all(chat, printer, piped)
            except KeyboardInterrupt:
                printer.clear_prompt()
                if args.save is not None and chat.conversation.has_spoken:
                    output.warn(save.not_saved(chat.conversation, "The chat was interrupted."))
                raise
            finally:
                _close(chat)
            return _report(args, session, chat.conversation)


def _check_flags(args: argparse.Namespace) -> None:
    if args.prod:
        raise Problem(
            "A chat is always in the sandbox. Drop --prod: --from finds any call without it."
        )
    if args.turn is not None and args.source is None:
        raise Problem("--turn is a turn of a case or a call. Name one with --from.")
    if args.force and args.save is None:
        raise Problem("--force replaces the golden that --save names. Add --save NAME.")


def _opening_of(args: argparse.Namespace, session: Session) -> Opening:
    if args.source is not None:
        return opening_from(session, args.source, args.turn)
    agent = agent_to_chat_with(session, Path.cwd())
    others = [other for other in session.project.agents() if other != agent]
    if others and not session.agent:
        output.note(f"Talking to {agent}. For {listed(others, 'or')}, add --agent.")
    return Opening(agent)


def _read_stdin(opening: Opening) -> list[str]:
    """All of it first, so that nothing is paid for when it is wrong."""
    raw = sys.stdin.buffer.read(_MOST_BYTES + 1)
    if len(raw) > _MOST_BYTES:
        raise Problem(f"stdin is over {_MOST_BYTES >> 20} MiB. Give the caller's lines only.")
    lines = [text.strip() for text in decoded(raw, "stdin").split("\n") if text.strip()]
    if len(lines) > _MOST_LINES:
        raise Problem(f"stdin has {len(lines)} lines. A chat takes up to {_MOST_LINES}.")
    if not (lines or opening.lines):
        raise Problem("stdin has no lines. Pipe in the caller's, one a line, or use a terminal.")
    return lines


def _say_all(chat: ChatSession, printer: Printer, lines: list[str]) -> None:
    for text in lines:
        chat.say(text)
    chat.conversation.finish()
    chat.start()
    printer.wait_for_turn()


def _type(chat: ChatSession, printer: Printer) -> None:
    """Until Ctrl+D. A call that ends, by a save or by the agent, leaves the prompt open."""
    prompt = Prompt()
    with suppress(ImportError):
        readline = import_module("readline")  # With it, `input` has arrow keys and a history.
        if chat.opening.next_line:
            readline.add_history(chat.opening.next_line)
    chat.start()
    printer.wait_for_turn()
    if chat.conversation.problem and not chat.conversation.has_spoken:
        return
    chat.watch_saves()
    printer.print_help()
    while True:
        try:
            with printer.prompting() as words, redirect_stdout(printer.stream):
                text = prompt.read_line(words).strip()
        except EOFError:
            printer.clear_prompt()
            break
        printer.erase_typed(text)
        if text:
            chat.say(text)
        elif chat.conversation.lines and not chat.conversation.is_open:
            chat.say_again()
        printer.wait_for_turn()
    printer.is_last = True
    chat.conversation.finish()
    printer.wait_for_turn()


def _close(chat: ChatSession) -> None:
    chat.on_change = lambda: None
    output.progress("Hanging up, and removing the call's case if it leaves one")
    try:
        chat.close(_JUDGING_WAIT_S)
    finally:
        for sentence in chat.close(0):
            output.warn(sentence)


def _report(args: argparse.Namespace, session: Session, conversation: Conversation) -> int:
    if conversation.problem and not conversation.has_spoken:
        raise Problem(conversation.problem)
    if args.json and conversation.warning:
        output.warn(conversation.warning)
    if not conversation.lines and args.save is None:
        output.note("Nothing was said, so nothing was judged.")
    if conversation.unsaid:
        unsaid = count(len(conversation.unsaid), "line")
        output.warn(f"The call ended with {unsaid} still to say.")
    code, golden, saved = exit_code([conversation.verdict.outcome]), None, None
    if args.save is not None:
        try:
            golden, saved = save.save_chat(session, conversation, args.save, overwrite=args.force)
        except Problem as problem:
            output.print_problem(str(problem))
            code = 2
    for warning in saved.warnings if saved else ():
        output.warn(warning)
    if args.json:
        output.print_json(_document_of(conversation, golden, saved))
    elif golden and saved:
        play = command("pinecall-tui", "test", output.shown_path(saved.path))
        output.print_lines(
            [
                BLANK,
                output.done(f"Saved {output.shown_path(saved.path)}"),
                *(line(demand, gutter=[("  · ", "muted")]) for demand in demands_of(golden)),
                output.next_step("To play it", play),
            ]
        )
    elif conversation.call.broken:
        keep = command("pinecall-tui", "cases", "keep", conversation.call.id)
        output.print_lines([output.next_step("To keep it as a case", keep)])
    return code


def _document_of(conversation: Conversation, golden: Json | None, saved: Saved | None) -> Json:
    call, opening = conversation.call, conversation.opening
    return {
        "agent": opening.agent,
        "call": call.id or None,
        "from": opening.source and {"source": opening.source, "turn": len(opening.lines) + 1},
        "not_carried": conversation.not_carried,
        "turns": [
            {"seq": moment.seq, "who": moment.kind, "text": moment.text, "result": moment.result}
            for moment in call.moments
        ],
        "unsaid": list(conversation.unsaid),
        "score": call.last("call.score"),
        **result_json(conversation.verdict),
        "saved": saved and {"path": str(saved.path), "golden": golden, "warnings": saved.warnings},
        "entries": call.entries,
    }
