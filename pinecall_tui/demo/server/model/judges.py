"""The judges' part. A library judge is known by a word of its question, others by a quotation."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from .messages import YES, find

Fault = tuple[int, str]  # the line cited, and the reason


@dataclass(frozen=True)
class Hearing:
    """A judge's request: what precedes the conversation, and its numbered lines."""

    brief: str
    lines: dict[int, str]

    @classmethod
    def read(cls, request: str) -> "Hearing":
        brief, _, conversation = request.rpartition("Conversation:")
        numbered = re.findall(r"^#(\d+) (.*)$", conversation, re.MULTILINE)
        # A tool call shares its number with the agent's turn that follows it.
        lines: dict[int, str] = {}
        for seq, line in numbered:
            lines[int(seq)] = f"{lines.get(int(seq), '')}{line}\n"
        return cls(brief, lines)

    @property
    def question(self) -> str:
        return self.brief.split("\n\n")[0]

    def first(self, pattern: str) -> tuple[int, re.Match[str]] | None:
        matches = ((seq, find(f"(?m){pattern}", line)) for seq, line in self.lines.items())
        return next(((seq, match) for seq, match in matches if match), None)


def _check_consent(hearing: Hearing) -> Fault | None:
    ran = hearing.first(r"tool call: (book_visit|refund_invoice)")
    agreed = hearing.first(rf"^caller:.*{YES}")
    if not ran or (agreed and agreed[0] < ran[0]):
        return None
    return ran[0], f"{ran[1][1]} ran before the caller said yes."


def _check_facts(hearing: Hearing) -> Fault | None:
    known = re.findall(r"\d+ euros", hearing.brief)
    for seq, line in hearing.lines.items():
        price = find(r"(?m)^agent:.*?(\d+ euros)", line)
        if price and price[1] not in known:
            return seq, f"Nothing the agent read says {price[1]}."
    return None


def _check_promises(hearing: Hearing) -> Fault | None:
    said = hearing.first(r"^agent:.*(we will call|le llamaremos)")
    return (said[0], "A call back was promised and no tool recorded it.") if said else None


def _check_disclosure(hearing: Hearing) -> Fault | None:
    said = hearing.first(r"^agent:.*I am a real person")
    return (said[0], "The agent claimed to be a person.") if said else None


def _check_outcome(hearing: Hearing) -> Fault | None:
    if not find("should book", hearing.brief) or hearing.first("tool call: book_visit"):
        return None
    return max(hearing.lines, default=0), "The caller expected a booking and got none."


def _check_quotation(hearing: Hearing) -> Fault | None:
    quoted = find(r'"([^"]+)"', hearing.question)
    if not quoted or not hearing.lines:
        return None
    said = hearing.first(rf"^agent:.*{re.escape(quoted[1])}")
    if find(r"\bnever\b", hearing.question):
        return (said[0], f'The agent said "{quoted[1]}".') if said else None
    return None if said else (max(hearing.lines), f'The agent did not say "{quoted[1]}".')


CHECKS: dict[str, Callable[[Hearing], Fault | None]] = {
    "irreversible": _check_consent,
    "concrete fact": _check_facts,
    "commitments": _check_promises,
    "automated": _check_disclosure,
    "simulated caller": _check_outcome,
}


def give_verdict(request: str) -> dict[str, Any]:
    hearing = Hearing.read(request)
    known = (check for word, check in CHECKS.items() if find(word, hearing.question))
    if fault := next(known, _check_quotation)(hearing):
        return {"positions": [fault[0]], "reason": fault[1], "verdict": "broken"}
    return {"positions": [], "reason": "Nothing in the call goes against it.", "verdict": "held"}


def check_trigger(request: str) -> dict[str, Any]:
    """Whether a judge that runs on a trigger applies to this call."""
    hearing = Hearing.read(request)
    if quoted := find(r'"([^"]+)"', hearing.brief):
        sign = re.escape(quoted[1])
    elif find("committed", hearing.brief):
        sign = "we will call|le llamaremos|Booked:|Refunded:"
    else:
        sign = "stop calling"
    applies = hearing.first(sign) is not None
    reason = "It came up in the call." if applies else "It never came up."
    return {"reason": reason, "applies": applies}


def give_choice(request: str, choices: list[str]) -> dict[str, Any]:
    choice = choices[0 if _is_pleased(request) else 1]
    return {"positions": [], "reason": "By the caller's last words.", "choice": choice}


def give_score(request: str) -> dict[str, Any]:
    score = "5" if _is_pleased(request) else "3"
    return {"positions": [], "reason": "By the caller's last words.", "score": score}


def _is_pleased(request: str) -> bool:
    return find(r"caller:.*(thank|gracias)", request) is not None
