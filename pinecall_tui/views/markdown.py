"""Quoting words that we did not write, so that they cannot close their own quotation."""

import re
import time
from collections.abc import Iterable, Sequence

from pinecall_tui.core.text import REPORT_MARK, clean, one_line

# By exit code.
EXIT_MARKS = ("✅", "❌", "⚠️")


def code(words: str) -> str:
    words = one_line(words)
    ticks = _ticks_around(words, least=1)
    return f"{ticks} {words} {ticks}" if "`" in words or not words else f"`{words}`"


def fenced(text: str, language: str = "text") -> str:
    text = clean(text)
    ticks = _ticks_around(text, least=3)
    return f"{ticks}{language}\n{text}\n{ticks}"


def document(*blocks: str) -> str:
    return "\n\n".join([*filter(None, blocks), REPORT_MARK]) + "\n"


def facts(*labelled: tuple[str, object]) -> str:
    """A list of those that have a value, which is Markdown already."""
    return "\n".join(f"- **{label}:** {value}" for label, value in labelled if value)


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Of cells that are Markdown already. A `|` would end its cell, even inside code."""
    escaped = (
        [cell.replace("|", "\\|") for cell in row]
        for row in (headings, ["---"] * len(headings), *rows)
    )
    return "\n".join(f"| {' | '.join(row)} |" for row in escaped)


def moment_in_utc(seconds: float) -> str:
    """The reader is somewhere else, and reads it later."""
    return time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime(seconds))


def _ticks_around(words: str, *, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", words))])
