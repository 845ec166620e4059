"""The words and the JSON for whether a difference is beyond chance."""

from pinecall_tui.core.text import Json
from pinecall_tui.models.runs.differences import Difference, Rate, model_differences
from pinecall_tui.models.runs.run import RUNNING, Run
from pinecall_tui.views.lines import Line, Span, line
from pinecall_tui.views.runs.marks import model_titles

ALL_GOLDENS = "All goldens"


def luck_span(difference: Difference) -> Span:
    return ("beyond chance", "strong") if difference.is_beyond_chance else ("may be luck", "warn")


def change_in_rate(difference: Difference) -> list[Span]:
    """`held 10 of 10, then 2 of 10: beyond chance`."""
    if difference.is_of_single_plays:
        return [("one play each time, so it ", "muted"), luck_span(difference)]
    rates = f"held {_rate(difference.first)}, then {_rate(difference.second)}: "
    return [(rates, "plain"), luck_span(difference)]


def model_lines(run: Run, only_golden: str | None = None) -> list[Line]:
    """Each difference between the models, those beyond chance first. None until the run ends."""
    if run.status == RUNNING:
        return []
    titles = dict(zip(run.models, model_titles(run.models), strict=True))
    found = sorted(
        model_differences(run).items(),
        key=lambda item: (not item[1].is_beyond_chance, item[0][1] is not None),
    )
    return [
        line(
            (golden or ALL_GOLDENS, "strong"),
            f"  {titles[first]} held {_rate(difference.first)}, ",
            f"{titles[second]} {_rate(difference.second)}: ",
            luck_span(difference),
            gutter=[("≠ ", "accent" if difference.is_beyond_chance else "muted")],
        )
        for ((first, second), golden), difference in found
        if only_golden in (None, golden)
    ]


def difference_document(difference: Difference, sides: tuple[str, str]) -> Json:
    rates = zip(sides, (difference.first, difference.second), strict=True)
    return {
        **{side: {"held": held, "of": measured} for side, (held, measured) in rates},
        "p": float(f"{difference.p:.4g}"),
        "beyond_chance": difference.is_beyond_chance,
    }


def models_document(run: Run) -> list[Json]:
    found = {} if run.status == RUNNING else model_differences(run)
    return [
        {"models": models, "golden": golden} | difference_document(difference, ("first", "second"))
        for (models, golden), difference in found.items()
    ]


def _rate(rate: Rate) -> str:
    return f"{rate[0]} of {rate[1]}"
