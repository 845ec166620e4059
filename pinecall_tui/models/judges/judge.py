"""Judges, how far people agree with them, and one that is tried before it is saved."""

import re
from dataclasses import dataclass, field

from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import listed, slug_of
from pinecall_tui.models.calls.call import Judgment
from pinecall_tui.models.wire.judges import JudgeRow, TriedReply

LIBRARY = "library"
ORG = "org"
AGENT = "agent"

ANSWERS = ("verdict", "choice", "score")
WHENS = ("always", "simulations", "trigger")
READS = ("prompt", "evidence", "facts")
MOST_TRIED = 50

_NAME = re.compile("[a-z0-9]+(-[a-z0-9]+)*")
_OWNERS = {"pinecall": LIBRARY, "org": ORG}


@dataclass(frozen=True)
class Judge:
    name: str
    owner: str
    is_on: bool
    question: str
    answer: str
    wire: JudgeRow = field(repr=False)

    @classmethod
    def from_wire(cls, wire: JudgeRow) -> "Judge":
        return cls(
            name=wire["name"],
            owner=_OWNERS.get(wire["owner"], AGENT),
            is_on=bool(wire["on"]),
            question=wire["question"],
            answer=wire.get("answer") or "verdict",
            wire=wire,
        )

    @property
    def summary(self) -> str:
        """The library's questions run to paragraphs, and each has a one-line summary."""
        return self.wire.get("summary") or self.question


@dataclass(frozen=True)
class Draft:
    name: str
    question: str
    answer: str = "verdict"
    choices: tuple[str, ...] = ()
    when: str = "always"
    trigger: str | None = None
    reads: tuple[str, ...] = ()

    @classmethod
    def of(cls, judge: Judge) -> "Draft":
        """A saved judge, to be edited."""
        return cls(
            name=judge.name,
            question=judge.question,
            answer=judge.answer,
            choices=tuple(judge.wire.get("choices") or ()),
            when=judge.wire.get("when") or "always",
            trigger=judge.wire.get("trigger") or None,
            reads=tuple(judge.wire.get("reads") or ()),
        )


def check_draft(draft: Draft) -> Draft:
    if not _NAME.fullmatch(draft.name):
        raise Problem(
            f"{draft.name!r} cannot name a judge. Use lower-case letters and digits joined by "
            f"hyphens, such as {slug_of(draft.name) or 'says-goodbye'}."
        )
    if not draft.question.strip():
        raise Problem("A judge needs a question: say what it should ask of each call.")
    _check_among("answers with", (draft.answer,), ANSWERS)
    _check_among("runs on", (draft.when,), WHENS)
    _check_among("reads", draft.reads, READS)
    if draft.answer == "choice" and len(set(draft.choices)) <= 1:
        raise Problem("A choice needs two answers or more, such as choice:happy,unhappy.")
    if draft.answer != "choice" and draft.choices:
        raise Problem(f"A {draft.answer} takes no choices. Drop them, or answer with a choice.")
    if (draft.when == "trigger") != bool((draft.trigger or "").strip()):
        raise Problem("A trigger goes with its words, such as trigger:the caller asks for a price.")
    return draft


def _check_among(verb: str, given: tuple[str, ...], known: tuple[str, ...]) -> None:
    if unknown := [word for word in given if word not in known]:
        raise Problem(f"A judge {verb} {listed(known, 'or')}, not {unknown[0]!r}.")


@dataclass(frozen=True)
class Trial:
    # A call, what the judge said of it, and why it said nothing.
    rows: list[tuple[str, Judgment | None, str | None]]
    evals: int
    cost_usd: float
    wire: TriedReply = field(repr=False)

    @classmethod
    def from_wire(cls, wire: TriedReply) -> "Trial":
        rows = [
            (
                row["call"],
                Judgment.from_wire(judgment) if (judgment := row.get("judgment")) else None,
                row.get("not_judged"),
            )
            for row in wire["rows"]
        ]
        return cls(rows, wire["evals"], wire["cost_usd"], wire)
