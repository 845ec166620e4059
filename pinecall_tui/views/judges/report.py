"""A judge, its agreement with people, and a try of it, as lines."""

import re
from collections import Counter
from dataclasses import replace

from pinecall_tui.core.text import count, dollars, listed, whole_percent
from pinecall_tui.models.calls.call import Judgment
from pinecall_tui.models.judges.calibration import Agreement
from pinecall_tui.models.judges.judge import Draft, Judge, Trial
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.views.calls.transcript import verdict_line
from pinecall_tui.views.lines import Line, Span, labelled, line, paragraphs

_SOFT_BREAK = re.compile(r"(?<!\n)\n(?![\n-])")
_NO_CALLS = "There is no finished call to try it on here. Make one, or try it in production."


def unwrapped(question: str) -> str:
    """The library's questions come wrapped to a width of their own."""
    return _SOFT_BREAK.sub(" ", question)


def question_lines(judge: Judge) -> list[Line]:
    whole = [] if judge.summary == judge.question else [line(unwrapped(judge.question))]
    return paragraphs([line((judge.summary, "strong"))], whole)


def judge_lines(judge: Judge) -> list[Line]:
    draft = Draft.of(judge)
    runs = {"always": "on every call", "simulations": "on simulations"}.get(draft.when, draft.when)
    return [
        labelled("asks", judge.question),
        labelled("answers", listed(draft.choices, "or") or f"with a {judge.answer}"),
        labelled("runs", f"on a trigger: {draft.trigger}" if draft.trigger else runs),
        labelled("reads", listed(("the call", *draft.reads))),
    ]


def held_span(tally: tuple[int, int] | None) -> Span:
    if not tally:
        return "no verdicts", "muted"
    held, judged = tally
    return f"{whole_percent(held / judged)}% of {judged:,}", "plain"


def agreement_span(agreement: Agreement | None) -> Span:
    if not agreement:
        return "no labels", "muted"
    share = f"agrees with {agreement.agreed} of {count(agreement.compared, 'label')}"
    if agreement.is_trusted is None:
        return f"{share}: too few to say", "muted"
    return (
        (f"{share}: trusted", "good") if agreement.is_trusted else (f"{share}: often wrong", "warn")
    )


def trial_lines(trial: Trial) -> list[Line]:
    if not trial.rows:
        return [line(_NO_CALLS)]
    return paragraphs([_row_line(*row) for row in trial.rows], trial_summary(trial))


def trial_summary(trial: Trial) -> list[Line]:
    if not trial.rows:
        return [line(_NO_CALLS)]
    outcomes = Counter(_outcome_of(judgment) for _, judgment, _ in trial.rows)
    summary = ", ".join(f"{number} {outcome}" for outcome, number in outcomes.most_common())
    return [line((f"{count(len(trial.rows), 'call')}: {summary}", "strong")), cost_line(trial)]


def cost_line(trial: Trial) -> Line:
    cost = f"It cost {count(trial.evals, 'eval')}, {dollars(trial.cost_usd)}. Nothing was saved."
    return line((cost, "muted"))


def _outcome_of(judgment: Judgment | None) -> str:
    if judgment and judgment.answer:
        return f"answered {judgment.answer}"
    words = {Outcome.HELD: "held", Outcome.BROKEN: "broke", "na": "did not apply"}
    return words.get(judgment.verdict if judgment else "", "not judged")


def _row_line(call: str, judgment: Judgment | None, not_judged: str | None) -> Line:
    if judgment:
        return verdict_line(replace(judgment, judge=call))
    words = f"{call}  not judged: {not_judged or 'the judge gave no answer'}"
    return line((words, "muted"), gutter=[("· ", "muted")])
