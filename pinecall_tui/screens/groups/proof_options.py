"""`o` on a proof: what `prove` takes as flags."""

from collections.abc import Callable
from dataclasses import replace

from pinecall_tui.actions.groups.prove import ProofRequest
from pinecall_tui.core.errors import Problem
from pinecall_tui.models.runs.repeats import MOST_PROOF_PLAYS, parse_min_held, parse_repeat
from pinecall_tui.views.lines import line
from pinecall_tui.widgets.form import Blank, Form, Values


def options_form(request: ProofRequest, then: Callable[[ProofRequest], object]) -> Form:
    blanks = [
        Blank(
            "max_plays",
            "Cap",
            str(request.max_plays or ""),
            "30, or two rounds of a larger group",
            "The most plays of the cases on each side, each time you prove it.",
        ),
        Blank(
            "min_held",
            "Must hold",
            f"{request.min_held:g}",
            "1",
            "The share of the plays after that must hold, such as 0.8 for a noisy judge.",
        ),
        Blank(
            "repeat",
            "Repeat",
            str(request.repeat),
            "1",
            "How many times each other golden is played.",
        ),
        Blank(
            "base", "Code before", request.base or "", "the git base", "A commit, branch or tag."
        ),
        Blank(
            "before",
            "Settings before",
            str(request.before_version or ""),
            "the team's",
            "The number of a version of your settings.",
        ),
    ]

    def chosen(values: Values) -> ProofRequest:
        cap = _number(values["max_plays"], "Cap")
        if cap and cap > MOST_PROOF_PLAYS:
            raise Problem(f"Cap takes at most {MOST_PROOF_PLAYS}, not {cap}.")
        return replace(
            request,
            max_plays=cap,
            min_held=parse_min_held(values["min_held"] or "1"),
            repeat=parse_repeat(values["repeat"] or "1"),
            base=values["base"] or None,
            before_version=_number(values["before"].removeprefix("v"), "Settings before"),
        )

    def submit(values: Values) -> None:
        form.drop_draft()
        then(chosen(values))

    lead = [line("It continues from the plays so far. Each play costs model calls.")]
    form = Form(
        "Prove with options",
        blanks,
        submit,
        lines=lead,
        verb="Prove",
        check=chosen,
        subject=request.subject,
    )
    return form


def _number(typed: str, label: str) -> int | None:
    if typed and not (typed.isdecimal() and int(typed)):
        raise Problem(f'{label} takes a whole number from 1 up, not "{typed}".')
    return int(typed) if typed else None
