"""The one place where verbs print. Results go to stdout, and all the rest to stderr."""

import argparse
import json
import os
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TextIO

from pinecall_tui.cli.streams import why_output_was_lost
from pinecall_tui.cli.table import Cell, Drawn, draw_table
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import clean, one_line
from pinecall_tui.views.lines import Line, Role, Span, fit, line, width_of, wrap_words

_COLOURS: dict[Role, str] = {
    "strong": "1",
    "muted": "2",
    "good": "32",
    "bad": "31",
    "warn": "33",
    "accent": "36",
    "caller": "34",
    "agent": "32",
    "tool": "35",
    "key": "1;36",
}
# JSON escapes the C0 controls itself. These would also command a terminal, or not encode.
_UNSAFE_IN_JSON = "[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
_ERASE_LINE = "\r\x1b[K"
_NARROWEST = 12
_is_progress_shown = False


def answer(args: argparse.Namespace, document: object, lines: Callable[[], Iterable[Line]]) -> int:
    """A verb's result in the form that was asked for, and exit code 0."""
    if args.json:
        print_json(document)
    else:
        print_lines(lines())
    return 0


def answer_text(args: argparse.Namespace, document: object, text: str) -> int:
    """As `answer`, for text to be piped or pasted: cleaned, but neither wrapped nor coloured."""
    if args.json:
        print_json(document)
    else:
        _write(sys.stdout, clean(text))
    return 0


def print_json(document: object) -> None:
    _write(sys.stdout, _json_text(document) + "\n")


def print_json_list(items: Iterable[object]) -> None:
    """As `print_json`, for a list that is too large to have in memory at once."""
    opening = "["
    for item in items:
        _write(sys.stdout, opening + f"\n{_json_text(item)}".replace("\n", "\n  "))
        opening = ","
    _write(sys.stdout, "[]\n" if opening == "[" else "\n]\n")


def _json_text(document: object) -> str:
    is_unicode = (sys.stdout.encoding or "").lower().startswith("utf")
    text = json.dumps(document, indent=2, ensure_ascii=not is_unicode)
    return re.sub(_UNSAFE_IN_JSON, lambda found: f"\\u{ord(found[0]):04x}", text)


def print_lines(lines: Iterable[Line], stream: TextIO | None = None) -> None:
    stream = stream or sys.stdout
    width, is_coloured = _width_of(stream), _supports_colour(stream)
    rows = (row for source in lines for row in _rows_of(source, width))
    _write(stream, "".join(_painted(row, is_coloured) + "\n" for row in rows))


def screen_width() -> int | None:
    """None when stdout is not a terminal."""
    return _width_of(sys.stdout)


def note(words: str) -> None:
    print_lines([line((words, "muted"))], sys.stderr)


def warn(words: str) -> None:
    print_lines([line(words, gutter=[("! ", "warn")])], sys.stderr)


def print_problem(sentence: str) -> None:
    spans: list[Span] = [("error: ", "bad"), (one_line(sentence), "plain")]
    _write(sys.stderr, _painted(spans, _supports_colour(sys.stderr)) + "\n")


def done(*parts: Cell) -> Line:
    return line(*parts, gutter=[("✓ ", "good")])


def next_step(words: str, command: str) -> Line:
    return line((f"{words}: ", "muted"), (command, "accent"))


def shown_path(path: Path) -> str:
    here = Path.cwd()
    return str(path.relative_to(here) if path.is_relative_to(here) else path)


def progress(words: str) -> None:
    """One line on a terminal's stderr, which whatever is printed next replaces."""
    global _is_progress_shown  # noqa: PLW0603
    if width := _width_of(sys.stderr):
        _write(sys.stderr, fit(f"{words}…", width - 1).rstrip())
        _is_progress_shown = True


def say_starting(agent: str) -> None:
    progress(f"Starting {agent}")


def end_progress() -> None:
    global _is_progress_shown  # noqa: PLW0603
    if _is_progress_shown:
        _is_progress_shown = False
        _write(sys.stderr, _ERASE_LINE)


def columns() -> int:
    return _width_of(sys.stderr) or _width_of(sys.stdout) or 80


def erase_rows(stream: TextIO | None, above: int) -> None:
    """On a terminal: the cursor's row, and that many above it."""
    if stream and _is_terminal(stream):
        _write(stream, "\r" + "\x1b[A" * above + "\x1b[J")


def can_ask() -> bool:
    return bool(sys.stdin) and sys.stdin.isatty() and sys.stderr.isatty()


def confirm(args: argparse.Namespace, question: str) -> None:
    """Return only on a yes. The question names what will be done."""
    if args.yes:
        return
    if not can_ask():
        raise Problem(f"{question} There is no terminal to ask on: add --yes to go ahead.")
    if why := why_output_was_lost():
        raise Problem(f"The preview could not be written ({why}), so nothing was changed.")
    if not is_answered_yes(question):
        raise Problem("Nothing was changed.")


def is_answered_yes(question: str) -> bool:
    """For an offer. With no terminal to ask on, the answer is no."""
    if not can_ask():
        return False
    _write(sys.stderr, f"{clean(question)} [y/N] ")
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def table(headings: Sequence[str], rows: Iterable[Sequence[Cell] | Line]) -> list[Line]:
    """Straight columns, with any Line set between them. Only the last column is ever cut."""
    colour = _coloured if _supports_colour(sys.stdout) else lambda text, _: text
    return draw_table(headings, rows, _width_of(sys.stdout) or sys.maxsize, colour)


def _rows_of(source: Line, screen: int | None) -> list[list[Span]]:
    """A long word stays whole, since it may be a link or a path that the user will copy."""
    if isinstance(source, Drawn):
        return [list(source.spans)]
    gutter = tuple((clean(text).replace("\n", " "), role) for text, role in source.gutter)
    indent = sum(width_of(text) for text, _ in gutter)
    room = max(screen - indent, _NARROWEST) if screen else sys.maxsize
    return wrap_words(Line(source.spans, gutter), indent, room, split_long_words=False)


def _painted(row: list[Span], is_coloured: bool) -> str:
    while row and not row[-1][0].strip():
        row = row[:-1]
    row = [*row[:-1], *((text.rstrip(), role) for text, role in row[-1:])]
    return "".join(_coloured(text, role) if is_coloured else text for text, role in row)


def _coloured(text: str, role: Role) -> str:
    return f"\x1b[{_COLOURS[role]}m{text}\x1b[0m" if text and role in _COLOURS else text


def _is_terminal(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def _supports_colour(stream: TextIO) -> bool:
    return _is_terminal(stream) and "NO_COLOR" not in os.environ


def _width_of(stream: TextIO) -> int | None:
    """None for a pipe or a file, where nothing is wrapped or cut."""
    if not _is_terminal(stream):
        return None
    try:
        return os.get_terminal_size(stream.fileno()).columns or 80
    except OSError:
        return 80


def _write(stream: TextIO, text: str) -> None:
    end_progress()
    encoding = stream.encoding or "utf-8"
    stream.write(text.encode(encoding, "replace").decode(encoding))
    stream.flush()
