"""`play`: a call's recording through the speaker, with its transcript as it is heard."""

import argparse
import math
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from pinecall_tui.actions.calls.recordings import copy_recording, find_log, open_recording
from pinecall_tui.actions.calls.speaker import Speaker
from pinecall_tui.actions.session import Session
from pinecall_tui.cli import output
from pinecall_tui.cli.connect import open_session
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import Json
from pinecall_tui.models.calls.call import Call
from pinecall_tui.models.calls.timeline import spans_of
from pinecall_tui.views.calls.transcript import moment_line
from pinecall_tui.views.calls.waveform import clock
from pinecall_tui.views.lines import Line

if TYPE_CHECKING:
    from pinecall_tui.audio.recording import Recording

_TICK_S = 0.05


def configure(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(works_offline=True)
    parser.add_argument("call", metavar="CALL", help="a call's id, from either environment")
    parser.add_argument(
        "--from",
        dest="from_s",
        metavar="SECONDS",
        type=_seconds,
        help="start at this time, such as 95 or 1:35",
    )
    parser.add_argument(
        "--save",
        metavar="FILE",
        type=Path,
        help="save it as Ogg Opus, and play it only if --from is given",
    )


def _seconds(typed: str) -> float:
    try:
        parts = [float(part) for part in typed.split(":")]
    except ValueError:
        parts = []
    if not 1 <= len(parts) <= 3 or not all(0 <= part < math.inf for part in parts):
        raise argparse.ArgumentTypeError(f"{typed!r} is not a time such as 95 or 1:35")
    return float(sum(part * 60**place for place, part in enumerate(reversed(parts))))


def run(args: argparse.Namespace) -> int:

    with open_session(args, works_offline=args.works_offline) as session:
        output.progress("Fetching the recording")
        call = find_log(session, args.call, offline=args.offline)
        recording = open_recording(session, call, offline=args.offline)
        speaker = Speaker(session)
    if args.from_s and args.from_s >= recording.duration_s:
        raise Problem(f"The recording lasts {recording.duration_s:.1f} s. Give an earlier --from.")
    if args.save:
        _save(args, session, call, recording)
    is_played = not args.save or args.from_s is not None
    if is_played:
        _play(recording, speaker, args.from_s or 0.0, [] if args.json else _cues(call, args.from_s))
    if args.json:
        saved = str(args.save) if args.save else None
        output.print_json({**_described(call, recording), "played": is_played, "saved": saved})
    return 0


def _save(args: argparse.Namespace, session: Session, call: Call, recording: "Recording") -> None:
    if args.save.suffix.lower() not in ("", ".ogg", ".oga", ".opus"):
        raise Problem(f"A recording is Ogg Opus. Save it as {args.save.with_suffix('.ogg')}.")
    if args.save.is_file():
        output.confirm(args, f"{args.save} exists. Overwrite it?")
    copy_recording(session, call, recording.path, args.save)
    if not args.json:
        output.print_lines([output.done(f"Saved {clock(recording.duration_s)} to {args.save}")])


def _play(
    recording: "Recording", speaker: Speaker, from_s: float, cues: list[tuple[float, Line]]
) -> None:

    with closing(speaker):
        player = speaker.player_for(recording)
        player.play(from_s)
        while player.is_playing:
            while cues and cues[0][0] <= player.position_s:
                output.print_lines([cues.pop(0)[1]])
            time.sleep(_TICK_S)
    # Without sound the transcript is still worth having.
    output.print_lines(shown for _, shown in cues)
    if player.problem:
        raise Problem(f"{player.problem} `--save FILE` keeps the recording.")


def _cues(call: Call, from_s: float | None) -> list[tuple[float, Line]]:
    """Each line with the second at which it is due. What is not speech follows the turn before."""
    spans, cited = spans_of(call), call.cited()
    cues, stop_s = list[tuple[float, Line]](), 0.0
    for moment in call.moments:
        start_s, stop_s = spans.get(moment.seq, (stop_s, stop_s))
        if stop_s >= (from_s or 0.0):
            cues.append((start_s, _stamped(moment_line(moment, moment.seq in cited), start_s)))
    return sorted(cues, key=lambda cue: cue[0])


def _stamped(shown: Line, start_s: float) -> Line:
    return replace(shown, gutter=((f"{clock(start_s):>5} ", "muted"), *shown.gutter))


def _described(call: Call, recording: "Recording") -> Json:
    spans = spans_of(call)
    turns = [
        {"seq": moment.seq, "who": moment.kind, "text": moment.text}
        | {"start_s": round(spans[moment.seq][0], 3), "stop_s": round(spans[moment.seq][1], 3)}
        for moment in call.moments
        if moment.seq in spans
    ]
    duration_s = round(recording.duration_s, 3)
    return {"call": call.id, "env": call.env, "duration_s": duration_s, "turns": turns}
