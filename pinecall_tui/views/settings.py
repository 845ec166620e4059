"""Settings as text: a knob in a few words, a row of the three corners, and what a change does."""

from collections.abc import Callable

from pinecall_tui.core.text import Json, ago, as_words, listed
from pinecall_tui.models.settings.knobs import FIELDS, KNOBS, name_of, texts_of
from pinecall_tui.models.settings.secrets import masked
from pinecall_tui.models.settings.versions import (
    CORNER_NAMES,
    CORNERS,
    TEAM,
    YOURS,
    Change,
    Settings,
    Version,
    differing_knobs,
)
from pinecall_tui.views.canaries import split_words, trial_of
from pinecall_tui.views.diff import diff_lines, near_changes
from pinecall_tui.views.lines import Line, Span, line, paragraphs

LEGEND = "≠ differs  ↳ from the team's  ◆ fixed in code"


def knob_text(knob: str, config: Json) -> str:
    """The whole value, with a line for each field of a nested knob."""
    config = masked(config)
    if (value := config.get(knob)) is None:
        return ""
    fields = [field for field in FIELDS if field.knob == knob]
    rows = [
        f"{field.flag} {text}" if field.inner else text
        for field in fields
        for text in texts_of(field, config)
    ]
    return "\n".join(rows) + " min" * (knob == "max_duration_s" and value > 0) or as_words(value)


def knob_summary(knob: str, config: Json) -> str:
    value = config[knob]
    if knob == "memory":
        kept, never = (", ".join(value.get(name) or ()) for name in ("remember", "forget"))
        return (kept or "nothing") + f" · never {never}" * bool(never)
    if knob == "bases":
        return ", ".join(str(base.get("base")) for base in value) or "none"
    return " · ".join(filter(str.strip, knob_text(knob, config).splitlines()))


def _canary_config(settings: Settings, corner: str) -> Json | None:
    canary = trial_of(settings, corner)
    return settings.effect_of(corner, canary.version.config) if canary else None


def _all_in_effect(settings: Settings) -> list[Json]:
    """Each corner's, and each canary's."""
    canaries = (_canary_config(settings, corner) for corner in CORNERS)
    return [*map(settings.in_effect, CORNERS), *(each for each in canaries if each is not None)]


def knobs_in_use(settings: Settings) -> list[str]:
    """Those that a corner or the code sets, a newer gateway's included."""
    used = {knob for config in _all_in_effect(settings) for knob in config}
    known = [knob for knob in KNOBS if knob in used or knob in settings.fixed]
    return known + sorted(used.difference(KNOBS))


def knob_label(settings: Settings, knob: str) -> Span:
    if settings.fixes(knob):
        return (f"◆ {name_of(knob)}", "accent")
    first, *others = (config.get(knob) for config in _all_in_effect(settings))
    if any(value != first for value in others):
        return (f"≠ {name_of(knob)}", "warn")
    return (f"· {name_of(knob)}", "muted" if first is None else "plain")


def knob_cell(settings: Settings, corner: str, knob: str) -> Span:
    if settings.fixes(knob):
        return ("in the code", "muted")
    config, trial = settings.in_effect(corner), _canary_config(settings, corner)
    if trial is not None and trial.get(knob) != config.get(knob):
        return (f"◐ {knob_summary(knob, config) if knob in config else '-'}", "warn")
    if knob not in config:
        return ("-", "muted")
    if knob not in settings.current(corner).config:
        return (f"↳ {knob_summary(knob, config)}", "muted")
    return (knob_summary(knob, config), "plain")


def legend(settings: Settings) -> str:
    has_trial = any(trial_of(settings, corner) for corner in CORNERS)
    return LEGEND + "  ◐ a canary differs" * has_trial


def corner_heading(settings: Settings, corner: str) -> str:
    """The version that its calls get, marked when it has a canary."""
    return corner_label(corner, settings.current(corner)) + " ◐" * bool(
        settings.canaries.get(corner)
    )


def canary_lines(settings: Settings, corner: str) -> list[Line]:
    """What the canary's calls get that the corner's other calls do not."""
    if (canary := trial_of(settings, corner)) is None:
        return []
    heading = f"The canary of {CORNER_NAMES[corner]}: {split_words(canary)}"
    differences = config_diff_lines(
        settings.in_effect(corner), settings.effect_of(corner, canary.version.config)
    )
    return [line((heading, "warn")), *(differences or [line("The two are the same.")])]


def corner_label(corner: str, version: Version) -> str:
    return f"{corner} v{version.number}" if version.number else corner


def version_words(version: Version, name_of_member: Callable[[str], str]) -> str:
    if not version.number:
        return "nothing is set"
    words = [f"v{version.number}", name_of_member(version.author), ago(version.set_at)]
    return " · ".join(filter(None, [*words, version.note]))


def text_diff_lines(before: str, after: str) -> list[Line]:
    return near_changes(diff_lines(before, after), lambda _: line(("…", "muted"), gutter=["  "]))


def config_diff_lines(before: Json, after: Json) -> list[Line]:
    before, after = masked(before), masked(after)
    return paragraphs(*(_knob_diff(knob, before, after) for knob in differing_knobs(before, after)))


def _knob_diff(knob: str, before: Json, after: Json) -> list[Line]:
    state = " is no longer set" if knob not in after else " was not set" * (knob not in before)
    try:
        old, new = knob_text(knob, before), knob_text(knob, after)
    except (AttributeError, TypeError):  # a pushed file's value, which the gateway is yet to judge
        old = new = ""
    if old.splitlines() == new.splitlines():
        old, new = (
            as_words([config[knob]])[1:-1] if knob in config else "" for config in (before, after)
        )
    return [line((name_of(knob), "strong"), (state, "muted")), *text_diff_lines(old, new)]


def change_lines(change: Change) -> list[Line]:
    """What a call in that corner would run on, against what it runs on now."""
    return config_diff_lines(change.corner.in_effect, change.in_effect) or [
        line(("What is in effect stays the same: the team's corner has the same values.", "muted"))
    ]


def change_heading(change: Change, name_of_member: Callable[[str], str]) -> list[Line]:
    corner = change.corner
    now = version_words(corner.version, name_of_member)
    return [
        line((corner.agent, "strong"), f": what changes in {corner.title}"),
        line(
            (
                f"Current version: {now}"
                if corner.version.number
                else "This is its first version.",
                "muted",
            )
        ),
        *(line((words, "warn")) for words in _canaries_behind(change)),
    ]


def _canaries_behind(change: Change) -> list[str]:
    """Other corners' canaries that decide what this change comes to."""
    settings, words = change.corner.settings, []
    if change.source and (canary := settings.canaries.get(change.source)):
        words.append(
            f"{CORNER_NAMES[change.source].capitalize()} has a canary: {split_words(canary)}. "
            f"This pushes v{settings.current(change.source).number}."
        )
    if change.corner.name == YOURS and (canary := settings.canaries.get(TEAM)):
        words.append(
            f"The knobs that you do not set follow the team's canary: {split_words(canary)}."
        )
    return words


def knob_page(settings: Settings, corner: str, knob: str) -> list[Line]:
    """One corner's whole value, then how each other corner differs from it."""
    if settings.fixes(knob):
        return [line("The agent's code sets this, and overrides every corner. Change it there.")]
    config = settings.in_effect(corner)
    corners_by_value: dict[str, list[str]] = {}
    for other_corner in CORNERS:
        if (theirs := settings.in_effect(other_corner)).get(knob) != config.get(knob):
            corners_by_value.setdefault(knob_text(knob, theirs), []).append(other_corner)
    blocks = [
        [
            line((f"From {listed(others)} to {corner}", "accent")),
            *text_diff_lines(text, knob_text(knob, config)),
        ]
        for text, others in corners_by_value.items()
    ]
    canary, trial = settings.canaries.get(corner), _canary_config(settings, corner)
    if canary and trial is not None and trial.get(knob) != config.get(knob):
        heading = f"The canary, v{canary.version.number}, on {canary.share}% of calls"
        changed = text_diff_lines(knob_text(knob, config), knob_text(knob, trial))
        blocks.insert(0, [line((heading, "warn")), *changed])
    if knob not in config:
        return paragraphs(*blocks)
    rows = knob_text(knob, config).splitlines()
    return paragraphs(*blocks, [line(("In effect", "accent")), *map(line, rows)])
