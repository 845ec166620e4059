"""The one cleaning step for words that we did not write, and small ways to word things."""

import difflib
import json
import re
import shlex
import time
import unicodedata
from collections.abc import Sequence
from typing import Any

Json = dict[str, Any]

# Ends each Markdown report, so that one saved in a project is not taken for the agent's code.
REPORT_MARK = "<!-- Written by pinecall-tui -->"
# Spaces that come with pasted text.
ODD_SPACE = re.compile("[\xa0\u2000-\u200a\u202f\u205f\u3000]")
_LONGEST_TYPO = 200
_KEY = re.compile(r"\bpc_(live|test|ops)_[\w-]{8,}")
_LINE_BREAK = re.compile("\r\n|[\r\x0b\x0c\x85\u2028\u2029]")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
# Direction marks reorder the screen. Joiners, selectors, skin tones and tags have a width
# that each terminal counts its own way, which misaligns the columns.
_INVISIBLE = re.compile(
    "[\xad\u061c\u200b\u200d-\u200f\u202a-\u202e\u2060-\u2069\u20e3\ufe00-\ufe0f\ufeff"
    "\U0001f3fb-\U0001f3ff\U000e0000-\U000e01ef]"
)


def clean(text: str) -> str:
    """Text that can only be read: control characters become visible, and keys are masked."""
    if "pc_" in text:
        text = _KEY.sub(r"pc_\1_…", text)
    if text.isascii() and text.isprintable():
        return text
    text = _LINE_BREAK.sub("\n", text).replace("\t", "    ")
    return composed(_CONTROL.sub(_visible_symbol, _INVISIBLE.sub("", text)))


def _visible_symbol(control: re.Match[str]) -> str:
    code = ord(control[0])
    return chr(0x2400 + code) if code < 0x20 else "\ufffd"


def one_line(text: str) -> str:
    return " ".join(clean(text).split())


def composed(text: str) -> str:
    """Accents joined to their letters (NFC), as keyboards and models write them.

    A word with nothing to join stays as written: NFC would split some Bengali and Hindi letters,
    and the gateway matches letter for letter.
    """
    if unicodedata.is_normalized("NFC", text):
        return text
    return re.sub(r"\S+", lambda word: min(word[0], _nfc(word[0]), key=len), text)


def _nfc(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def has_words(text: str, wanted: str) -> bool:
    """In any case, and however the accents and spaces of each were saved."""
    whole, part = (ODD_SPACE.sub(" ", _nfc(words)).casefold() for words in (text, wanted))
    return part in whole


def compact(value: object) -> str:
    """A JSON value on one line."""
    return json.dumps(value, ensure_ascii=False, default=str)


def as_words(value: object) -> str:
    """A string as it is, and anything else as JSON."""
    return value if isinstance(value, str) else compact(value)


def count(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def whole_percent(rate: float) -> int:
    """One broken verdict in many must not be rounded away."""
    return min(round(100 * rate), 100 - (rate < 1))


def dollars(usd: float) -> str:
    """To a hundredth of a cent, since a call can cost less than one."""
    return f"${usd:.4f}"


def listed(words: list[str] | tuple[str, ...], joiner: str = "and") -> str:
    """`a`, `a and b`, `a, b and c`."""
    *first, last = words or [""]
    return f"{', '.join(first)} {joiner} {last}" if first else last


def age(since: float, now: float | None = None) -> str:
    """How long ago, in a few cells: `now`, `5m`, `3h`, `12d`, `2y`."""
    seconds = (time.time() if now is None else now) - since
    for unit, length in (("y", 365 * 86400), ("d", 86400), ("h", 3600), ("m", 60)):
        if seconds >= length:
            return f"{int(seconds // length)}{unit}"
    return "now"


def ago(since: float) -> str:
    short = age(since)
    return "just now" if short == "now" else f"{short} ago"


def slug_of(text: str, words: int = 6) -> str:
    """Lower-case ASCII words joined by hyphens; empty when the text has none."""
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower()
    return "-".join(re.findall(r"[a-z0-9]+", plain)[:words])


def suggestion(typed: str, known: list[str]) -> str:
    """` Did you mean x?`, or nothing when no known name is close."""
    # Comparing two names takes time by the product of their lengths.
    close = len(typed) <= _LONGEST_TYPO and difflib.get_close_matches(typed, known, n=1)
    return f" Did you mean {close[0]}?" if close else ""


def command(*argv: object, names: Sequence[str] = (), **options: object) -> str:
    """A command line to print or copy. A shell reads each argument back as it is.

    What others named goes in `names` and `options`, where a leading `-` cannot pass for a flag:
    `command("pinecall-tui", "cases", "approve", names=[case.name], agent=case.agent)`.
    """
    flags: list[str] = []
    for option, value in options.items():
        flag = f"--{option.replace('_', '-')}"
        flags += [f"{flag}={value}"] if str(value).startswith("-") else [flag, str(value)]
    has_dash = any(name.startswith("-") for name in names)
    return shlex.join(
        [*map(str, argv), *([*flags, "--", *names] if has_dash else [*names, *flags])]
    )
