"""The words above a proof's marks: what it will cost, how far it is, and what it found."""

import math

from pinecall_tui.core.text import ago, count
from pinecall_tui.models.chance import BEYOND_CHANCE
from pinecall_tui.models.proofs.evidence import Stage
from pinecall_tui.models.proofs.proof import Proof
from pinecall_tui.models.proofs.rule import default_max_plays
from pinecall_tui.views.groups.proof import answer_lines, verdict_span
from pinecall_tui.views.lines import Line, Span, labelled, line, paragraphs, warning_line

_HEADLINE_WIDTH = 32
_METER_WIDTH = 20


def cost_words(cases: int, usd_a_play: float | None, max_plays: int | None) -> str:
    """Of one asking."""
    cap = max_plays or default_max_plays(cases)
    price = f" (about ${2 * cap * usd_a_play:.2g} for the agent's model)" if usd_a_play else ""
    return (
        f"At most {count(cap, 'play')} of the {count(cases, 'case')} on each side{price}, then the "
        "other goldens, and both sides of any check that breaks. It stops once it knows. Each "
        "play costs model calls, and runs the agent's tools for real."
    )


def ready_lines(cost: str, start_key: str) -> list[Line]:
    return paragraphs(
        [line(("Ready to prove. ", "strong"), (start_key, "key"), " starts it.")],
        [
            _labelled("before", "What everybody else has: the team's settings, on the git base"),
            _labelled("after", "What you would hand over: your settings, on your working tree"),
            _labelled("cost", cost),
        ],
    )


def refusal_lines(problem: str, cost: str) -> list[Line]:
    headline = line(("? Could not be proven", "warn"), ("  Nothing was played.", "muted"))
    return paragraphs([headline, line(problem)], [_labelled("cost", cost)])


def summary_lines(proof: Proof, cost: str, joined: int = 0) -> list[Line]:
    """What a short pane cuts off matters least. `cost` is that of asking again.

    `joined` counts the group's cases that the proof does not have.
    """
    sides = [
        _labelled(name, side.words)
        for name, side in (("before", proof.before), ("after", proof.after))
        if side.words
    ]
    notes = [warning_line(note) for note in (proof.interruption, *proof.notes) if note]
    if proof.is_running:
        return paragraphs([_headline(proof), *answer_lines(proof)], sides + notes)
    step = [_labelled("next", (proof.next_step, "accent"))]
    again = [_labelled("cost", cost)] * (proof.exit_code == 2 or joined > 0)
    if joined:
        late = f"{count(joined, 'case')} joined the group since. Prove it again to play every case."
        step.append(warning_line(late))
    asked = _labelled("asked", ago(proof.asked_at))
    if proof.out_of_date:
        found = [line(("What it had found:", "muted")), *answer_lines(proof)]
        return paragraphs([line(verdict_span(proof)), *step, *again], found, [*sides, asked])
    return paragraphs(
        [_headline(proof), *answer_lines(proof)],
        step + again + notes,
        *([line(limit)] for limit in proof.limits),
        [*sides, asked],
    )


def spent_spans(proof: Proof) -> list[Span]:
    cap = f" · cap {count(proof.max_plays, 'case play')} a side" * proof.is_running
    return [(proof.cost_words, "plain"), (cap, "muted")]


def _headline(proof: Proof) -> Line:
    words, role = verdict_span(proof)
    if proof.is_running:
        words = f"◌ {proof.stage}"
    if proof.stage == Stage.STARTING:
        return line((f"{words}…", role))
    if proof.exit_code == 1 and not proof.is_running:
        # A full meter beside a failure would read as good news.
        return line((words, role))
    return line((f"{words:<{_HEADLINE_WIDTH - 1}} ", role), *_meter(proof.pairs.evidence))


def _meter(evidence: float) -> list[Span]:
    """Each pair multiplies the evidence, so it fills evenly on a logarithmic scale."""
    if evidence >= BEYOND_CHANCE:
        return [("━" * _METER_WIDTH, "good"), (" beyond chance", "muted")]
    filled = int(_METER_WIDTH * math.log(max(evidence, 1), BEYOND_CHANCE))
    # Rounded down, so that it never reads as enough before it is.
    words = f" evidence {math.floor(evidence * 10) / 10:g} of {BEYOND_CHANCE:g}"
    return [("━" * filled, "accent"), ("─" * (_METER_WIDTH - filled) + words, "muted")]


def _labelled(label: str, *parts: str | Span) -> Line:
    return labelled(label, *parts, width=6)
