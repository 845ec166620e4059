"""A proof as three answers, each over its evidence."""

from collections.abc import Sequence

from pinecall_tui.core.text import ago, command, count
from pinecall_tui.models.cases import PENDING
from pinecall_tui.models.proof import (
    IN_SETTINGS,
    NO,
    UNKNOWN,
    YES,
    Answer,
    GoldenResult,
    Proof,
    Trial,
)
from pinecall_tui.views.lines import Line, Role, Span, fit, labelled, line, paragraphs
from pinecall_tui.views.runs.marks import outcome_mark, played_on

_VERDICTS: dict[int, Span] = {
    0: ("✓ Proven", "good"),
    1: ("✗ Not proven", "bad"),
    2: ("? Could not be proven", "warn"),
}
_QUESTION_WIDTH = 25
_LABEL_WIDTH = 6
# So that a large group leaves all three answers in sight.
_MOST_PROVEN_SHOWN = 3
_MOST_REASON = 200


def verdict_span(proof: Proof) -> Span:
    words, role = _VERDICTS[proof.exit_code]
    proven, total = len(proof.proven_cases), len(proof.cases)
    is_partial = proof.exit_code == 0 and proven < total
    return (f"{words} for {proven} of {total}" if is_partial else words, role)


def proof_lines(proof: Proof) -> list[Line]:
    unproven = [trial for trial in proof.cases if not (trial.is_proven or trial.other_faults)]
    old = [trial for trial in proof.others or () if trial.was_broken and trial.is_broken]
    return paragraphs(
        [
            line(verdict_span(proof), (f" · {proof.subject} · {proof.agent}", "muted")),
            _answer("Was it reproduced?", proof.reproduced, YES),
            _answer("Is it fixed?", proof.fixed, YES),
            _answer("Did anything else break?", proof.broke_others, NO),
        ],
        _headed("Broken by the fix", proof.regressions),
        [
            *_trial_lines(unproven),
            *_proven_lines([trial for trial in proof.cases if trial.is_proven]),
        ],
        _headed(
            "Fixed for this judge, still broken for another",
            [trial for trial in proof.cases if trial.other_faults],
        ),
        _headed("Could not tell whether the fix broke these", proof.unsettled),
        _headed("Already broken without the fix", old),
        [
            *_sides(proof),
            *(_labelled("note", (note, "warn")) for note in proof.notes),
            _labelled("next", (proof.next_step, "accent")),
        ],
    )


def command_lines(proof: Proof) -> list[Line]:
    """What follows a proof, for a shell."""
    if proof.exit_code:
        return []
    waiting = [case.name for case in proof.proven_cases if case.status == PENDING]
    is_all = len(proof.proven_cases) == len(proof.cases)
    names = [proof.subject] if waiting and is_all else waiting
    commands = [command("cases", "approve", names=[name], agent=proof.agent) for name in names]
    commands += [command("agent", "push", "--team", agent=proof.agent)] * (proof.fix == IN_SETTINGS)
    return [_labelled("", (f"pinecall-tui {words}", "key")) for words in commands]


def _labelled(label: str, *parts: str | Span) -> Line:
    return labelled(label, *parts, width=_LABEL_WIDTH)


def _headed(heading: str, trials: Sequence[Trial]) -> list[Line]:
    return [line((heading, "strong")), *_trial_lines(trials)] if trials else []


def _answer(question: str, answer: Answer, expected: str) -> Line:
    role: Role = "warn" if answer.word == UNKNOWN else "good" if answer.word == expected else "bad"
    gutter: list[Span] = [
        (f"  {question:<{_QUESTION_WIDTH}}", "strong"),
        (f"{answer.word:<4} ", role),
    ]
    return line((answer.why, "muted"), gutter=gutter)


def _proven_lines(proven: Sequence[Trial]) -> list[Line]:
    shown = proven if len(proven) <= _MOST_PROVEN_SHOWN + 1 else proven[:_MOST_PROVEN_SHOWN]
    lines = _trial_lines(shown)
    if more := len(proven) - len(shown):
        lines.append(
            line((f"and {count(more, 'more case')} that broke before and held after", "muted"))
        )
    return lines


def _trial_lines(trials: Sequence[Trial]) -> list[Line]:
    lines = []
    for trial in trials:
        sides = [_outcome(result) for result in (trial.before, trial.after) if result]
        gutter = [sides[0], (" → ", "muted"), sides[1]] if len(sides) > 1 else sides
        lines.append(line(trial.name, gutter=[*gutter, "  "]))
        failing = trial.after if trial.after and not trial.has_held else trial.before
        lead: Span = ("  before, " if trial.has_held else "  ", "muted")
        for reason in failing.reasons if failing else ():
            lines.append(line((fit(reason, _MOST_REASON).rstrip(), "muted"), gutter=[lead]))
    return lines


def _outcome(result: GoldenResult) -> Span:
    mark, role = outcome_mark(result.outcome)
    return (f"{mark} {result.outcome:<6}", role)


def _sides(proof: Proof) -> list[Line]:
    after = f"your settings v{proof.version}" if proof.version else "the team's settings"
    runs = {
        trial.before.run.id: trial.before.run
        for trial in proof.cases
        if trial.before and trial.before.run
    }
    if proof.fix == IN_SETTINGS:
        before = f"your settings v{proof.version - 1}"
    elif runs:
        run = max(runs.values(), key=lambda run: run.started_at)
        earlier = f", and {count(len(runs) - 1, 'earlier run')}" * (len(runs) > 1)
        before = f"the recorded {run.id}, {ago(run.started_at)}, {played_on(run)}{earlier}"
    else:
        before = "the last recorded red run, and there is none"
    return [
        _labelled("fix", f"in the {proof.fix}", (f": {proof.grounds}", "muted")),
        _labelled("before", before),
        _labelled("after", f"{after}, on {proof.process.words}"),
    ]
