"""Shrinking a case: what it will cost, how far it is, and which lines went."""

from pinecall_tui.core.text import compact, count, dollars, listed
from pinecall_tui.models.cases.case import Case
from pinecall_tui.models.cases.shrinking import Ending, Shrinking
from pinecall_tui.views.cases.golden import demands_of, moments_of_golden
from pinecall_tui.views.lines import Line, line, paragraphs, warning_line

_MORE_PLAYS = "`cases shrink --max-plays N` allows more."
_COMES_AND_GOES = "The fault comes and goes, so one play that holds does not show a fix."


def cost_words(case: Case, max_plays: int) -> str:
    turns = count(len(case.golden.get("turns") or ()), "turn")
    return (
        f"This plays at most {count(max_plays, 'call')} of up to {turns}, in the sandbox. Each "
        "costs model calls, and runs the agent's tools for real."
    )


def progress_words(now: Shrinking) -> str:
    best = f" · shortest so far: {count(len(now.kept), 'turn')}" if now.kept else ""
    spent = f"{now.plays} of at most {count(now.max_plays, 'play')}{_price(now)}"
    return f"{now.stage or 'Starting'}{best} · {spent}"


def _price(now: Shrinking) -> str:
    return f", {dollars(now.cost_usd)} for the agent's model" if now.cost_usd else ""


def turn_lines(now: Shrinking) -> list[Line]:
    """Every turn of the case, with a minus before those that went."""
    lines = []
    for at, moment in enumerate(moments_of_golden(now.whole)):
        if now.kept and at not in now.kept:
            lines.append(line((moment.text, "muted"), gutter=[(f"- {at + 1:>2}  ", "muted")]))
        else:
            lines.append(line((moment.text, "strong"), gutter=[(f"  {at + 1:>2}  ", "plain")]))
    return lines


def headline(result: Shrinking) -> str:
    name, turns = result.case.name, count(len(result.turns), "turn")
    if result.golden is None:
        return f"{name} was not shrunk. {result.cause or _why_nothing_went(result)}"
    if len(result.kept) == len(result.turns):
        return f"{name} keeps its {turns}: nothing shorter broke {result.judge}."
    return f"Shrunk {name} from {turns} to {len(result.kept)}."


def _why_nothing_went(result: Shrinking) -> str:
    if result.ending == Ending.CAP:
        return f"The plays ran out before a shorter cut had broken twice. {_MORE_PLAYS}"
    return "It was stopped before a shorter cut had broken twice."


def result_lines(result: Shrinking, shown_path: str) -> list[Line]:
    """What went comes last, since a long call would push the rest off a small screen."""
    warnings = map(warning_line, result.warnings)
    if result.golden is None:
        return [line((headline(result), "warn")), *warnings]
    broke = f"{result.tally.broke} of its {count(result.tally.measured, 'play')}"
    facts = [
        line(f"That broke {result.judge} in {broke}: {result.reason}"),
        *[line(_COMES_AND_GOES)] * bool(result.tally.held),
        _ending_line(result),
        *map(line, _changes(result)),
        line((f"It took {count(result.plays, 'play')}{_price(result)}.", "muted")),
    ]
    saved = line("Saved as ", (shown_path, "accent"), ". The case is unchanged.")
    turns = turn_lines(result)
    went = [turn for at, turn in enumerate(turns) if at not in result.kept]
    return paragraphs(
        [line((headline(result), "strong")), *(turns[at] for at in result.kept)],
        facts,
        [*[saved] * bool(result.path), *warnings],
        [line(("What went", "strong")), *went] if went else [],
    )


def _ending_line(result: Shrinking) -> Line:
    if result.ending == Ending.MINIMAL:
        return line("Every turn that is left is needed.")
    if result.ending == Ending.CAP:
        return warning_line(f"The plays ran out, so more turns may be able to go. {_MORE_PLAYS}")
    return warning_line(result.cause or "It was stopped, so more turns may be able to go.")


def _changes(result: Shrinking) -> list[str]:
    """What differs from the case, beyond its turns."""
    golden, changes = result.golden or {}, []
    if (state := golden.get("state") or {}) != (result.whole.get("state") or {}):
        changes.append(f"It opens in the state that the call had reached: {compact(state)}")
    if lost := len(demands_of(result.whole)) - len(demands_of(golden)):
        changes.append(f"It drops {count(lost, 'check')} that relied on the turns that went.")
    others = [judge for judge in result.case.judges if judge != result.judge]
    if others and len(result.kept) < len(result.turns):
        changes.append(f"The case also broke {listed(others)}, which these turns may not.")
    return changes
