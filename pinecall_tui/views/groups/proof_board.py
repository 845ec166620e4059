"""A proof's plays as a table: a row of marks for each golden and side."""

from collections.abc import Sequence
from dataclasses import dataclass

from pinecall_tui.core.text import count, listed
from pinecall_tui.models.cases.case import APPROVED
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.proofs.plays import AFTER, BEFORE, ProofPlay
from pinecall_tui.models.proofs.proof import Proof
from pinecall_tui.models.proofs.rule import Blame
from pinecall_tui.models.proofs.trial import Suspect, Trial
from pinecall_tui.views.lines import Line, Span, cut, fit, line, width_of
from pinecall_tui.views.runs.marks import outcome_mark

_PLAYING, _NONE = outcome_mark(Outcome.PLAYING), outcome_mark(Outcome.QUEUED)
_BLAMES: dict[Blame, Span] = {
    Blame.REGRESSION: ("the fix broke it", "bad"),
    Blame.UNSETTLED: ("suspect", "warn"),
    Blame.FLAKY: ("flaky", "warn"),
    Blame.ALREADY_BROKEN: ("already broken", "muted"),
}
_NO_RESULT: Span = ("", "muted")
_RESULT_WIDTH = 16
_MOST_OF_A_LINE = 20
_NARROWEST_NAME, _NARROWEST_MARKS = 24, 8


def _explained(mark: Span, words: str) -> Line:
    return line(words, gutter=[(f"{mark[0]:>9}  ", mark[1])])


LEGEND = (
    _explained(outcome_mark(Outcome.HELD), "A play that held. The oldest is on the left"),
    _explained(outcome_mark(Outcome.BROKEN), "A play that broke, on the judge or check of its row"),
    _explained(outcome_mark(Outcome.ERROR), "Not measured, so it counts for neither side"),
    _explained(_PLAYING, "Being played now"),
    _explained(_NONE, "Not played on this side"),
    _explained(("+3", "muted"), "Older plays that do not fit"),
    _explained(("━━━───", "accent"), "The evidence that after is better. Full is beyond chance"),
    _explained(("suspect", "warn"), "It broke after, and is played again on both sides"),
    _explained(("flaky", "warn"), "It is no worse after than before, and does not block"),
)


@dataclass(frozen=True)
class BoardRow:
    name: str
    # None for a heading.
    trial: Trial | None = None
    # What its marks are about. Empty means every check.
    checks: tuple[str, ...] = ()
    result: Span = _NO_RESULT
    # The side that it is being played on, and how many plays are to come there.
    playing: tuple[str | None, int] = (None, 0)

    @property
    def key(self) -> tuple[object, ...]:
        """The same from one moment of a proof to the next."""
        return (self.trial.case_id or self.trial.digest, self.checks) if self.trial else ()

    def plays(self, side: str) -> list[ProofPlay]:
        return self.trial.plays_on(side) if self.trial else []

    @property
    def pair_count(self) -> int:
        return max(len(self.plays(BEFORE)), len(self.plays(AFTER)))

    @property
    def telling_pair(self) -> int:
        """The first that broke after, else the first that broke before."""
        plays = (*enumerate(self.plays(AFTER)), *enumerate(self.plays(BEFORE)))
        return next((at for at, play in plays if play.held(self.checks) is False), 0)

    def outcome_of(self, play: ProofPlay) -> Outcome:
        if (held := play.held(self.checks)) is None:
            return Outcome.NO_VERDICT if play.is_measured else play.outcome
        return Outcome.HELD if held else Outcome.BROKEN

    def marks(self, side: str) -> list[Span]:
        marks = [outcome_mark(self.outcome_of(play)) for play in self.plays(side)]
        return marks + [_PLAYING] * (self.playing[1] if side == self.playing[0] else 0)


def board_rows(cases: Sequence[Trial], proof: Proof | None, judge: str | None) -> list[BoardRow]:
    """`cases` are listed until there is a proof, which has its own. `judge` is their group's."""
    if proof is None:
        return _headed("case", [BoardRow(_name_of(trial, judge), trial) for trial in cases])

    def row(name: str, trial: Trial, checks: tuple[str, ...], result: Span) -> BoardRow:
        playing = (proof.playing_side, proof.playing.get(trial.digest, 0))
        return BoardRow(name, trial, checks, result, playing)

    own = [
        row(_name_of(trial, judge), trial, trial.judge_checks, _case_result(proof, trial))
        for trial in proof.cases
    ]
    suspects = [
        row(_suspect_name(found), found.trial, (found.check,), result)
        for blame, result in _BLAMES.items()
        for found in proof.blamed(blame)
    ]
    others = [
        row(_name_of(trial), trial, (), _other_result(proof, trial))
        for trial in proof.others
        if not trial.broken_checks
    ]
    return _headed("case", own) + _headed("suspect", suspects) + _headed("other golden", others)


def _headed(noun: str, rows: list[BoardRow]) -> list[BoardRow]:
    return [BoardRow(count(len(rows), noun).upper()), *rows] if rows else []


def _name_of(trial: Trial, judge: str | None = None) -> str:
    return (trial.case and trial.case.what_broke_on(judge)) or trial.name


def _suspect_name(suspect: Suspect) -> str:
    """Here the check is what broke, so a case goes by its caller's line, cut to leave room."""
    trial = suspect.trial
    name = cut(trial.case.opening_line, _MOST_OF_A_LINE) if trial.case else trial.name
    return f"{name} · {suspect.check}"


def _case_result(proof: Proof, trial: Trial) -> Span:
    before, after = trial.rate(BEFORE), trial.rate(AFTER)
    if proof.has_proven(trial) and not proof.is_running:
        is_approved = trial.case and trial.case.status == APPROVED
        return ("proven, approved" if is_approved else "proven", "good")
    if after.broken:
        return ("still breaks", "bad")
    if trial.other_faults:
        return (f"breaks {listed(trial.other_faults)}", "warn")
    if not after.measured:
        return _other_result(proof, trial)
    return ("held after" if before.broken else "never broke", "muted")


def _other_result(proof: Proof, trial: Trial) -> Span:
    if trial.digest not in proof.unchecked:
        return ("held", "muted")
    return ("not measured", "warn") if trial.why_unmeasured else _NO_RESULT


def most_marks(rows: Sequence[BoardRow]) -> int:
    return max((len(row.marks(side)) for row in rows for side in (BEFORE, AFTER)), default=0)


def row_spans(row: BoardRow, width: int, most: int) -> list[Span]:
    """`most` is the longest row of marks, so that the columns line up."""
    room = (width - _NARROWEST_NAME - _RESULT_WIDTH - 2) // 2
    is_spaced = 2 * most + 1 <= room
    column = max(min(2 * most + 1 if is_spaced else most + 2, room), _NARROWEST_MARKS)
    name = fit(row.name, width - 2 * column - _RESULT_WIDTH - 2) + "  "
    if row.trial is None:
        return [(f"{name}{BEFORE.upper():<{column}}{AFTER.upper()}", "muted")]
    spans: list[Span] = [(name, "plain")]
    for side in (BEFORE, AFTER):
        marks = _fitted(row.marks(side) or [_NONE], column - 2, is_spaced=is_spaced)
        spans += [*marks, (" " * (column - sum(width_of(text) for text, _ in marks)), "plain")]
    return [*spans, (fit(row.result[0], _RESULT_WIDTH), row.result[1])]


def _fitted(marks: list[Span], room: int, *, is_spaced: bool) -> list[Span]:
    if is_spaced:
        return [(f"{mark} ", role) for mark, role in marks]
    if len(marks) <= room:
        return marks
    shown = room - len(f"+{len(marks)} ")
    return [(f"+{len(marks) - shown} ", "muted"), *marks[-shown:]]
