"""Which values and phrases of a call would be the same if it were played another day."""

import re
from collections.abc import Sequence

from pinecall_tui.models.goldens.phrases import plain_spelling

# A longer value is the model's own wording, which it changes each time.
_MOST_WORDS, _MOST_PHRASE_WORDS, _FEWEST_PHRASE_WORDS = 3, 5, 2
_MONTHS = (
    "jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?"
    "|nov(ember)?|dec(ember)?|enero|febrero|marzo|abril|mayo|junio|julio|agosto|septiembre"
    "|octubre|noviembre|diciembre"
)
_DATE = re.compile(
    rf"\d+[-/]\d+|\d+\.\d+\.\d+|\b({_MONTHS})\.? (the )?\d|\d(st|nd|rd|th)? (of |de )?({_MONTHS})\b"
)
_DAY = re.compile(
    r"\b((mon|tues|wednes|thurs|fri|satur|sun|to|yester)day|tomorrow|tonight|morning|afternoon"
    r"|evening|lunes|martes|miercoles|jueves|viernes|sabado|domingo|hoy|ayer|manana)\b"
)
# Letters beside digits, a long number, or what the log shows in place of a private value.
_ID = re.compile(r"[a-z][-_#]?\d|\d[-_]?(?!am\b|pm\b)[a-z]|\d{4}|#\d|\*\*\*|://|@")
_ID_NAME = re.compile(
    r"(?i:(^|_)(u?u?id|ids|key|token|ref|reference|nonce|seed|timestamp)$)|[a-z]I[dD]s?$"
)
_CLAUSE_END = re.compile(r"[.,;:!?](?:\s+|$)|[\n¿¡()*。，！？]|\s[-–—]\s")
_QUOTED = re.compile(r'"([^"\\]+)"(?!:)')


def is_lasting(name: str, value: object, heard: str) -> bool:
    """Of a tool's argument. `heard` is what the caller had said by then."""
    if _ID_NAME.search(name) or not isinstance(value, str | int | float):
        return False
    words = str(value).split()
    return 0 < len(words) <= _MOST_WORDS and not _may_change(str(value), heard)


def is_said(value: object, heard: str) -> bool:
    """The caller gave this value, so it does not depend on what a backend has today."""
    sought = re.escape(plain_spelling(str(value)))
    return bool(re.search(rf"(?<!\w){sought}(?!\w)", plain_spelling(heard)))


def _may_change(text: str, heard: str) -> bool:
    plain = plain_spelling(text)
    days = (day[0] for day in _DAY.finditer(plain))
    is_another_day = not all(is_said(day, heard) for day in days)
    return bool(_DATE.search(plain) or _ID.search(plain) or is_another_day)


def lasting_phrase(replies: Sequence[str], results: Sequence[str], heard: str) -> str | None:
    """A fact that the caller named and a tool confirmed, else the longest run of plain words."""
    facts = [
        fact
        for fact in _QUOTED.findall(" ".join(results))
        if is_lasting("", fact, heard) and is_said(fact, heard)
    ]
    if fact := next((fact for fact in facts if any(fact in reply for reply in replies)), None):
        return str(fact)
    phrases = [
        " ".join(run[:_MOST_PHRASE_WORDS])
        for reply in replies
        for clause in _CLAUSE_END.split(reply)
        for run in _plain_runs(clause, heard, " ".join(results))
        if len(run) >= _FEWEST_PHRASE_WORDS
    ]
    said = (phrase for phrase in phrases if any(phrase in reply for reply in replies))
    return max(said, key=lambda phrase: len(phrase.split()), default=None)


def _plain_runs(clause: str, heard: str, results: str) -> list[list[str]]:
    """Split at each number and day, and at each name that came from a tool."""
    if _DATE.search(plain_spelling(clause)):
        return []
    runs: list[list[str]] = [[]]
    for word in clause.split():
        is_looked_up = len(word) > 1 and not word.islower() and is_said(word, results)
        if is_looked_up or _may_change(word, heard) or any(map(str.isdigit, word)):
            runs.append([])
        else:
            runs[-1].append(word)
    return runs
