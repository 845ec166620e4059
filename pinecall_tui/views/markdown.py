"""Quoting words that we did not write, so that they cannot close their own quotation."""

import re

from pinecall_tui.core.text import clean, one_line


def code(words: str) -> str:
    words = one_line(words)
    ticks = _ticks_around(words, least=1)
    return f"{ticks} {words} {ticks}" if "`" in words or not words else f"`{words}`"


def fenced(text: str, language: str = "text") -> str:
    text = clean(text)
    ticks = _ticks_around(text, least=3)
    return f"{ticks}{language}\n{text}\n{ticks}"


def _ticks_around(words: str, *, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", words))])
