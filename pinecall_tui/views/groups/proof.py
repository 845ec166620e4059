"""A proof as three answers, each over its evidence."""

from collections.abc import Sequence

from pinecall_tui.core.text import command, count
from pinecall_tui.models.proofs.plays import AFTER, BEFORE, ProofPlay, Rate
from pinecall_tui.models.proofs.proof import Proof
from pinecall_tui.models.proofs.rule import NO, UNKNOWN, YES, Blame, default_max_plays
from pinecall_tui.models.proofs.trial import Suspect, Trial
from pinecall_tui.models.proofs.words import Answer
from pinecall_tui.views.lines import Line, Role, Span, fit, labelled, line, paragraphs

_VERDICTS: dict[int, Span] = {
    0: ("✓ Proven", "good"),
    1: ("✗ Not proven", "bad"),
    2: ("? Could not be proven", "warn"),
}
BLAME_HEADINGS = {
    Blame.REGRESSION: "Broken by the fix",
    Blame.UNSETTLED: "Broke after, and not yet blamed on the fix or cleared",
    Blame.FLAKY: "Flaky: no worse with the fix, as far as these plays show",
    Blame.ALREADY_BROKEN: "Already broken without the fix",
}
_QUESTION_WIDTH = 25
_LABEL_WIDTH = 6
# So that a large group leaves all three answers in sight.
_MOST_HELD_SHOWN = 3
_MOST_REASON = 200


def verdict_span(proof: Proof) -> Span:
    if proof.out_of_date:
        return ("~ Out of date", "warn")
    if proof.is_running:
        return ("◌ Proving", "accent")
    words, role = _VERDICTS[proof.exit_code]
    proven, total = sum(map(proof.has_proven, proof.cases)), len(proof.cases)
    is_partial = proof.is_proven and proven < total
    return (f"{words} for {proven} of {total}" if is_partial else words, role)


def answers_of(proof: Proof) -> list[tuple[str, Answer, str]]:
    """Each question, its answer, and the answer that a proven fix has."""
    return [
        ("Was it reproduced?", proof.reproduced, YES),
        ("Is it fixed?", proof.fixed, YES),
        ("Did anything else break?", proof.broke_others, NO),
    ]


def proof_lines(proof: Proof) -> list[Line]:
    return paragraphs(
        [
            line(verdict_span(proof), (f" · {proof.subject} · {proof.agent}", "muted")),
            *answer_lines(proof),
        ],
        [line((proof.interruption, "warn"))] if proof.interruption else [],
        *(_headed(heading, lines) for heading, lines in evidence_sections(proof)),
        [line(sentence) for sentence in proof.limits],
        closing_lines(proof),
    )


def answer_lines(proof: Proof) -> list[Line]:
    answers = answers_of(proof)
    width = max(len(YES), *(len(answer.word) for _, answer, _ in answers))
    return [_answer(*answer, width) for answer in answers]


def evidence_sections(proof: Proof) -> list[tuple[str, list[Line]]]:
    """Headings with their lines, what matters most first. Empty ones are left out."""
    played = [trial for trial in proof.cases if trial.rate(AFTER).measured]
    broken = [trial for trial in played if trial.rate(AFTER).broken]
    held = [trial for trial in played if not trial.rate(AFTER).broken]
    shown = [trial for trial in held if trial.rate(BEFORE).broken]
    unshown = [trial for trial in held if not trial.rate(BEFORE).broken]
    unmeasured = [
        line(trial.name, (f"  {fit(why, _MOST_REASON).rstrip()}", "muted"), gutter=["  "])
        for trial in proof.trials.values()
        if trial.digest in proof.unchecked and (why := trial.why_unmeasured)
    ]
    regressions, *lesser = (
        (heading, _suspect_lines(proof.blamed(kind))) for kind, heading in BLAME_HEADINGS.items()
    )
    sections = [
        regressions,
        ("Broke after the fix", _case_lines(broken, AFTER)),
        ("Broke before, and held after", _some_case_lines(shown)),
        ("Held on both sides, so not proven", _some_case_lines(unshown)),
        ("Not measured", unmeasured),
        *lesser,
    ]
    return [(heading, lines) for heading, lines in sections if lines]


def closing_lines(proof: Proof) -> list[Line]:
    earlier = f", {proof.earlier_plays} of them from earlier" * bool(proof.earlier_plays)
    return [
        _labelled("before", proof.before.words),
        _labelled("after", proof.after.words),
        _labelled("played", proof.cost_words + earlier),
        *(_labelled("note", (note, "warn")) for note in proof.notes),
        _labelled("next", (proof.next_step, "accent")),
    ]


def command_lines(proof: Proof) -> list[Line]:
    """What follows a proof, for a shell."""
    if not proof.is_proven:
        return []
    commands = [_approving(proof)] * bool(proof.cases_to_approve)
    if not proof.has_same_settings:
        commands.append(command("agent", "push", "--team", agent=proof.agent))
    return [_labelled("", (f"pinecall-tui {words}", "key")) for words in commands]


def _approving(proof: Proof) -> str:
    """The same question, so that it plays nothing."""
    chosen = {
        "base": (proof.base, None),
        "before": (proof.before_version, None),
        "max_plays": (proof.max_plays, default_max_plays(len(proof.cases))),
        "min_held": (proof.min_held, 1),
        "repeat": (proof.repeat, 1),
    }
    options = {name: value for name, (value, default) in chosen.items() if value != default}
    return command("prove", "--approve", names=[proof.subject], agent=proof.agent, **options)


def _labelled(label: str, *parts: str | Span) -> Line:
    return labelled(label, *parts, width=_LABEL_WIDTH)


def _headed(heading: str, lines: list[Line]) -> list[Line]:
    return [line((heading, "strong")), *lines]


def _answer(question: str, answer: Answer, expected: str, width: int) -> Line:
    role: Role = "warn" if answer.word == UNKNOWN else "good" if answer.word == expected else "bad"
    gutter: list[Span] = [
        (f"  {question:<{_QUESTION_WIDTH}}", "strong"),
        (f"{answer.word:<{width}}  ", role),
    ]
    return line((answer.why, "muted"), gutter=gutter)


def _some_case_lines(trials: Sequence[Trial]) -> list[Line]:
    shown = trials if len(trials) <= _MOST_HELD_SHOWN + 1 else trials[:_MOST_HELD_SHOWN]
    lines = _case_lines(shown, BEFORE)
    if more := len(trials) - len(shown):
        lines.append(line((f"and {count(more, 'more case')}", "muted"), gutter=["  "]))
    return lines


def _case_lines(trials: Sequence[Trial], told_side: str) -> list[Line]:
    lines = []
    for trial in trials:
        lines.append(_rates_line(trial.name, trial.rate(BEFORE), trial.rate(AFTER)))
        lines += _reason_lines(trial.play_to_show(told_side), trial.judge_checks)
    return lines


def _suspect_lines(suspects: Sequence[Suspect]) -> list[Line]:
    lines = []
    for suspect in suspects:
        name, checks = f"{suspect.trial.name}, on {suspect.check}", [suspect.check]
        lines.append(_rates_line(name, suspect.rate(BEFORE), suspect.rate(AFTER)))
        lines += _reason_lines(suspect.trial.play_to_show(AFTER, checks), checks)
    return lines


def _rates_line(name: str, before: Rate, after: Rate) -> Line:
    return line(name, (f"  broke {before} before, {after} after", "muted"), gutter=["  "])


def _reason_lines(play: ProofPlay | None, checks: Sequence[str]) -> list[Line]:
    if play is None or play.held(checks) is not False:
        return []
    own = [reason for reason in play.reasons if reason.startswith(tuple(f"{c}: " for c in checks))]
    return [
        line((fit(reason, _MOST_REASON).rstrip(), "muted"), gutter=["    "])
        for reason in own or play.reasons
    ]
