"""`calls`: list them, read or follow one, and judge one again."""

import argparse
from dataclasses import asdict, replace

from pinecall_tui import actions
from pinecall_tui.actions.calls import find
from pinecall_tui.actions.calls.follow import follow_call
from pinecall_tui.actions.filter_names import misspelt_name
from pinecall_tui.actions.session import Session
from pinecall_tui.cli import output, streams
from pinecall_tui.cli.connect import NOTHING_CACHED, run_sub_verb
from pinecall_tui.cli.markdown import answer_or_share
from pinecall_tui.cli.parsing import SubVerbs, add_markdown_flag
from pinecall_tui.cli.table import Cell
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import Json, age, ago, command, count
from pinecall_tui.models.calls.call import Call, CallRow
from pinecall_tui.models.calls.call_lists import CallFilter, CallList, Scan, parse_filter
from pinecall_tui.models.calls.live_call import is_stored
from pinecall_tui.models.identity import PRODUCTION
from pinecall_tui.models.verdict import exit_code
from pinecall_tui.models.wire.log import Entry
from pinecall_tui.store.call_lists import nearest_list
from pinecall_tui.store.calls import cached_call, outcome_by_log
from pinecall_tui.views.calls.columns import searched_back_to, unchecked_words
from pinecall_tui.views.calls.growing import GrowingTranscript
from pinecall_tui.views.calls.result import result_line, with_result
from pinecall_tui.views.calls.rows import cost_of, gist_of, heading_lines, verdict_of
from pinecall_tui.views.calls.transcript import (
    detailed_lines,
    overruling_lines,
    verdict_lines,
)
from pinecall_tui.views.lines import BLANK, Line, line, paragraphs

run = run_sub_verb


def configure(parser: argparse.ArgumentParser) -> None:
    verbs = SubVerbs(parser, default="list")
    add = verbs.add("list", "list calls, newest first", list_calls, works_offline=True).add_argument
    add(
        "filters",
        nargs="*",
        metavar="FILTER",
        help="as in the app's search, such as verdict:broken, judge:consent, since:7d or version:3",
    )
    add("--limit", type=_positive, default=20, metavar="N", help="how many to list (default: 20)")
    add("--before", metavar="CALL", help="only calls older than this call")
    add("--channel", metavar="NAME", help="only calls on this channel, such as web or phone")
    add(
        "--search",
        metavar="TEXT",
        help="only calls with this text in the id, number, caller's name or outcome",
    )
    add("--live", action="store_true", help="only calls in progress")
    add("--broke", action="store_true", help="only calls that broke a judge")
    shown = verbs.add("show", "show a call's transcript and verdicts", show, works_offline=True)
    either = shown.add_mutually_exclusive_group()
    add_markdown_flag(either.add_argument)
    either.add_argument(
        "--follow", action="store_true", help="keep printing a live call until it ends"
    )
    judged = verbs.add("judge", "judge a call again (costs evals)", judge)
    for sub_verb in (shown, judged):
        sub_verb.add_argument("call", metavar="CALL", help="a call's id, from either environment")


def _positive(word: str) -> int:
    if not word.isdecimal() or not int(word):
        raise argparse.ArgumentTypeError(f"{word!r} is not a whole number of 1 or more")
    return int(word)


def list_calls(args: argparse.Namespace, session: Session) -> int:
    typed = " ".join(args.filters)
    wanted = parse_filter(typed, session.env, session.agent)
    if args.search and wanted.words:
        raise Problem(f"{wanted.words!r} is not a filter, and --search has the text. Drop one.")
    wanted = replace(
        wanted, channel=args.channel or wanted.channel, words=args.search or wanted.words
    )
    only = {"live": args.live, "broke": args.broke}
    if args.offline:
        read = _cached_list(session, wanted, args.before)
    elif wanted.is_scan:
        read = find.scan_calls(session, wanted, args.before, args.limit, _report_scan, **only)
    else:
        read = find.search_calls(session, wanted, args.before, args.limit, **only)
    found = find.narrowed(read.rows, **only)
    rows = found[: args.limit]
    if not rows and (why := misspelt_name(session.store, typed, of_calls=True)):
        output.warn(why)
    if read.scan and read.scan.unchecked:
        output.warn(unchecked_words(read.scan) + " Drop --offline." * args.offline)
    if read.scan and read.has_more and len(rows) < args.limit:
        output.warn(f"Calls were searched only {searched_back_to(read.scan)}.")
    # With too few found, the next page starts after the last call that was looked at.
    following = rows[-1].id if len(found) > len(rows) else read.wire["next"]
    document = {"calls": [row.wire for row in rows], "total": read.total, "next": following}
    return output.answer(args, document, lambda: _table(session, rows, following))


def _report_scan(scan: Scan) -> None:
    output.progress(f"Searching, after {count(scan.looked_at, 'call')}")


def _cached_list(session: Session, wanted: CallFilter, before: str | None) -> CallList:
    if (cached := nearest_list(session.store, wanted)) is None:
        raise Problem(NOTHING_CACHED)
    listing, read_at = cached
    ids = [row.id for row in listing.rows]
    if before and before not in ids:
        raise Problem(f"{before} is not among the cached calls. Drop --offline.")
    output.note(f"Offline: as synced {ago(read_at)}." if read_at else "Offline.")
    return replace(listing, rows=listing.rows[ids.index(before) + 1 if before else 0 :])


def _table(session: Session, rows: list[CallRow], following: str | None) -> list[Line]:
    cells: list[list[Cell]] = [
        [
            row.id,
            verdict_of(row, outcome_by_log(session.store, row.id)),
            row.agent,
            row.wire.get("channel") or "",
            age(row.started_at) if row.started_at else "",
            cost_of(row.wire),
            gist_of(row),
        ]
        for row in rows
    ]
    headings = ["call", "verdict", "agent", "channel", "age", "cost", "outcome"]
    foot = [line((f"{count(len(rows), 'call')} of {find.whose_calls(session)}.", "muted"))]
    if following:
        foot.append(output.next_step("For older ones, add", command(before=following)))
    return paragraphs(output.table(headings, cells) if rows else [], foot)


def show(args: argparse.Namespace, session: Session) -> int:
    call = _cached_call(args, session) if args.offline else find.read_and_cache(session, args.call)
    is_over = call.last("call.score") is not None
    if args.follow and not is_over:
        return _follow(args, session, call)
    if not find.has_ended(call):
        output.note("The call had not ended when it was read. Add --follow to see the rest.")
    return answer_or_share(
        args,
        session,
        _document_of(call),
        lambda: paragraphs(heading_lines(call), detailed_lines(call)),
        lambda: actions.share.call_report(call),
    )


def _cached_call(args: argparse.Namespace, session: Session) -> Call:
    if args.follow:
        raise Problem("--follow needs the gateway. Drop --offline.")
    call = cached_call(session.store, args.call)
    if call is None or call.unreadable:
        raise Problem(f"{args.call} is not in the cache. Drop --offline.")
    output.note("Offline: as it was last read.")
    return call


def _document_of(call: Call) -> Json:
    return {
        "call": call.id,
        "env": call.env,
        "live": not find.has_ended(call),
        "score": call.last("call.score"),
        "turn_times": [{"seq": seq, **asdict(time)} for seq, time in call.turn_times.items()],
        "entries": call.entries,
    }


def _follow(args: argparse.Namespace, session: Session, call: Call) -> int:
    transcript, entries = GrowingTranscript(), list[Entry]()

    def print_entry(entry: Entry) -> None:
        if not args.json and is_stored(entry):
            entries.append(entry)
            output.print_lines(transcript.new_lines(entries))

    if not args.json:
        output.print_lines([*heading_lines(call), BLANK])
    ended = follow_call(session, call.id, call.env, print_entry, streams.reader_gone())
    output.print_lines(transcript.new_lines(entries, is_finished=True))
    return output.answer(
        args, _document_of(ended), lambda: [BLANK, *verdict_lines(ended), *overruling_lines(ended)]
    )


def judge(args: argparse.Namespace, session: Session) -> int:
    call = find.find_ended_call(session, args.call)
    if call.env == PRODUCTION:
        output.confirm(args, f"Judge production's {call.id} again? {find.JUDGING_COSTS}")
    output.progress("Judging")
    judged = find.judge_again(session, call)
    verdict = judged.verdict
    document = with_result(judged.last("call.score") or {}, verdict)
    output.answer(args, document, lambda: paragraphs(verdict_lines(judged), [result_line(verdict)]))
    return exit_code([verdict.outcome])
