"""A persona and its past simulations, as lines."""

from collections.abc import Callable, Sequence

from pinecall_tui.core.text import age, as_words, compact, count, dollars, whole_percent
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.personas import PastSimulation, Persona, passed_of_judged
from pinecall_tui.models.wire.personas import GeneratedReply
from pinecall_tui.views.columns import Column
from pinecall_tui.views.lines import Line, Span, labelled, line, paragraphs

SHARED = "Personas are shared by the sandbox and production."
_USUAL_RULE = "when it has what it came for, or clearly will not get it"
_USUAL_BEHAVIOUR = {"speed": 1, "ambience": "television"}
_MARKS: dict[str, Span] = {
    Outcome.HELD: ("✓ ", "good"),
    Outcome.BROKEN: ("✗ ", "bad"),
    Outcome.PLAYING: ("● ", "accent"),
}
_MOST_RUNS = 20


def pass_rate(runs: Sequence[PastSimulation]) -> Span:
    """Over the judged runs alone. Not "held": most of their logs have not been read."""
    passed, judged = passed_of_judged(runs)
    if not judged:
        return ("not judged" if runs else "no runs", "muted")
    words = f"{passed}/{judged} passed"
    if passed < judged:
        return (words, "warn" if passed else "bad")
    return (words, "plain" if any(run.outcome == Outcome.UNREAD for run in runs) else "good")


def persona_columns(
    runs_of: Callable[[Persona], Sequence[PastSimulation]],
) -> list[Column[Persona]]:
    def share_passed(persona: Persona) -> float | None:
        passed, judged = passed_of_judged(runs_of(persona))
        return passed / judged if judged else None

    return [
        Column(
            "Persona",
            lambda persona: (persona.name, "plain" if persona.is_on else "muted"),
            lambda persona: persona.name,
        ),
        Column(
            "From",
            lambda persona: (whose(persona), "muted" if persona.is_library else "accent"),
            lambda persona: (persona.is_library, not persona.is_on),
        ),
        Column("About", lambda persona: (persona.summary, "muted"), grows_from=16, drop_order=1),
        Column("Runs", lambda persona: pass_rate(runs_of(persona)), share_passed),
    ]


def cost_words(made: GeneratedReply) -> str:
    return f"{count(made['evals'], 'eval')}, {dollars(made['cost_usd'])}"


def persona_lines(persona: Persona) -> list[Line]:
    rule: Span = (_USUAL_RULE, "muted")
    if persona.hangs_up_when:
        rule = (f"when {persona.hangs_up_when}", "plain")
    about = dict.fromkeys(filter(None, [persona.wire.get("summary"), persona.about]))
    facts = [f"{name}: {value}" for name, value in persona.facts.items()]
    expects = _under("Expects", [f"• {expectation}" for expectation in persona.expects])
    return paragraphs(
        [line(words) for words in about],
        [
            labelled("Goal", (persona.goal, "strong")),
            labelled("Style", persona.style),
            labelled("Hangs up", rule),
            *(_under("Facts", facts) or [labelled("Facts", ("none", "muted"))]),
            *(expects or [labelled("Expects", ("nothing of its own", "muted"))]),
            *_detail_lines(persona),
        ],
    )


def _under(label: str, rows: Sequence[str]) -> list[Line]:
    return [labelled("" if at else label, row) for at, row in enumerate(rows)]


def _detail_lines(persona: Persona) -> list[Line]:
    wire = persona.wire
    behaviour = [
        f"{name.replace('_', ' ')} {as_words(value)}"
        for name, value in (wire.get("behavior") or {}).items()
        if value is not None and value != _USUAL_BEHAVIOUR.get(name, None if "_db" in name else 0)
    ]
    details = {
        "State": compact(wire["state"]) if wire.get("state") else "",
        "Spoken": ", ".join(behaviour),
        "Played by": ", ".join(filter(None, [wire.get("llm"), wire.get("tts"), wire.get("voice")])),
        "Tags": ", ".join(persona.tags),
    }
    return [labelled(label, words) for label, words in details.items() if words]


def whose(persona: Persona) -> str:
    if not persona.is_library:
        return "own"
    return "library" if persona.is_on else "library, off"


def past_lines(runs: Sequence[PastSimulation], env: str) -> list[Line]:
    if not runs:
        return [line((f"No recent simulation in {env}.", "muted"))]
    passed, judged = passed_of_judged(runs)
    rate = f" ({whole_percent(passed / judged)}%)" if judged else ""
    heading = line(
        (f"{count(len(runs), 'recent run')} in {env}", "accent"), " · ", pass_rate(runs), rate
    )
    return [heading, *map(_run_line, runs[:_MOST_RUNS])]


def _run_line(run: PastSimulation) -> Line:
    facts = f"{age(run.when):>3}  {count(run.turns, 'turn'):<8} "
    gutter: list[Span] = [_MARKS.get(run.outcome, ("· ", "muted")), (facts, "muted")]
    outcome = "passed" if run.outcome == Outcome.UNREAD else run.outcome
    return line(run.reason or outcome, (f"  {run.call}", "muted"), gutter=gutter)
