"""The Settings screen's knobs: what is in effect in each corner, and where it comes from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from pinecall_tui.core.text import age
from pinecall_tui.models.settings.knobs import FIELDS, KNOBS, KNOWLEDGE, name_of
from pinecall_tui.models.settings.pipeline import STAGES, Models
from pinecall_tui.models.settings.versions import (
    CORNER_NAMES,
    CORNERS,
    TEAM,
    Settings,
    Version,
    environment_of,
)
from pinecall_tui.views.columns import GAP, Column
from pinecall_tui.views.lines import Line, Span, cut, labelled, line
from pinecall_tui.views.settings import (
    corner_heading,
    corner_label,
    knob_cell,
    knob_label,
    knob_summary,
    knobs_in_use,
)

CODE, DEFAULT = "code", "default"
_MOST_CHANGES = 8
_ALWAYS_LISTED = ("llm", KNOWLEDGE, "greeting")
# For the knobs that are not one field.
_PURPOSES = {
    KNOWLEDGE: "what the agent knows by heart",
    "llm": "the language model that answers",
    "memory": "what is kept about a caller, and what never is",
    "turn": "when a caller's turn ends, and what interrupts the agent",
    "tts_model": "the model of the vendor that speaks",
    **{
        knob: f"arguments of the {knob.partition('_')[0]} plugin"
        for knob in KNOBS
        if "_options" in knob
    },
    "bases": "the knowledge bases that the agent searches",
    "language": "the language of its calls, such as en, es or pt-BR",
}
_MEANINGS: dict[Span, str] = {
    ("≠", "warn"): "The corners do not all have the same value",
    ("↳", "muted"): "Your corner does not set it, so the team's value applies",
    ("◆", "accent"): "The agent's code sets it, and overrides every corner",
    ("◐", "warn"): "A canary gives some of that corner's calls another value",
    ("[ ]", "strong"): "The corner in view, which SET BY, the versions and edits are about",
    ("default", "muted"): "Nothing sets it, so the gateway chooses",
    ("●", "key"): "A version that is marked, to be compared",
}
LEGEND = tuple(
    line(words, gutter=[(f"{mark:>7}  ", role)]) for (mark, role), words in _MEANINGS.items()
)


def purpose_of(knob: str) -> str:
    own = (field.purpose for field in FIELDS if field.knob == knob)
    return _PURPOSES.get(knob) or next(own, "")


def history_lines(knob: str, histories: Mapping[str, Sequence[Version]]) -> list[Line]:
    """The versions that changed it, in any corner. Each history is newest first."""
    changes = [
        (corner, new)
        for corner, versions in histories.items()
        for new, old in pairwise([*versions, Version()])
        if new.config.get(knob) != old.config.get(knob)
    ]
    changes.sort(key=lambda change: -change[1].set_at)
    rows = [
        line(
            cut(knob_summary(knob, version.config), 80)
            if knob in version.config
            else ("cleared", "muted"),
            gutter=[(f"{age(version.set_at):>3}  {corner_label(corner, version):<15} ", "muted")],
        )
        for corner, version in changes[:_MOST_CHANGES]
    ]
    return [line(("Latest changes", "accent")), *rows] if rows else []


@dataclass(frozen=True)
class Knobs:
    settings: Settings
    # By environment.
    models: Mapping[str, Models]

    @property
    def listed(self) -> list[str]:
        """Those that something sets, the models in use, and those that every agent needs."""
        known = [stage for stage in STAGES if any(self._model(at, stage) for at in CORNERS)]
        return list(dict.fromkeys(["llm", *knobs_in_use(self.settings), *_ALWAYS_LISTED, *known]))

    @property
    def unset(self) -> list[str]:
        listed = self.listed
        return [knob for knob in KNOBS if knob not in listed]

    def source(self, corner: str, knob: str) -> str:
        if self.settings.fixes(knob):
            return CODE
        if knob in self.settings.current(corner).config:
            return corner
        return TEAM if knob in self.settings.in_effect(corner) else DEFAULT

    def _model(self, corner: str, knob: str) -> str:
        """Empty for a knob that names no model, or when the model is not known."""
        if knob not in STAGES:
            return ""
        models, config = self.models[environment_of(corner)], self.settings.in_effect(corner)
        if self.settings.fixes(knob):
            running = models.running.get(knob)
            return models.in_full(knob, running) if running else ""
        named = config.get(knob)
        if knob == "tts" and ("tts_model" in config or "voice" in config):
            # Either may choose another model than the vendor's own.
            return str(named or "")
        return models.in_full(knob, named)

    def cell(self, corner: str, knob: str) -> Span:
        text, role = knob_cell(self.settings, corner, knob)
        source, model = self.source(corner, knob), self._model(corner, knob)
        if source == CODE:
            return (model or text, role)
        if source == DEFAULT:
            return (text.removesuffix("-") + (model or "not set"), role)
        named = str(self.settings.in_effect(corner)[knob])
        return (text.removesuffix(named) + model if model else text, role)

    def columns(self, in_view: str, width: int) -> list[Column[str]]:
        """The three corners share the width evenly, so that their values line up."""
        label_cells = max(len(name_of(knob)) for knob in self.listed) + 2
        source_cells = max(len(in_view), len(DEFAULT))
        cells = max((width - 1 - label_cells - source_cells - 4 * GAP) // len(CORNERS), 4)

        def source(knob: str) -> Span:
            name = self.source(in_view, knob)
            return (name, "muted" if name == DEFAULT else "accent")

        def of_corner(corner: str) -> Column[str]:
            title = corner_heading(self.settings, corner)
            return Column(
                f"[{title}]" if corner == in_view else title,
                lambda knob: self.cell(corner, knob),
                min_width=cells,
                is_measured=False,
            )

        def label(knob: str) -> list[Span]:
            text, role = knob_label(self.settings, knob)
            return [(text[:2].replace("·", " "), role), (name_of(knob), "plain")]

        return [
            Column("Knob", label, name_of, min_width=label_cells),
            Column("Set by", source, source, min_width=source_cells),
            *map(of_corner, CORNERS),
        ]

    def about_lines(self, corner: str, knob: str) -> list[Line]:
        source, model = self.source(corner, knob), self._model(corner, knob)
        places = {CODE: "the agent's code", DEFAULT: "nobody: the gateway chooses"}
        facts = {
            "runs on": model,
            "set by": places.get(source)
            or f"{CORNER_NAMES[source]}, v{self.settings.current(source).number}",
            "on offer": ", ".join(self.models[environment_of(corner)].offered.get(knob, ())),
            "purpose": purpose_of(knob),
        }
        return [labelled(name, words, width=9) for name, words in facts.items() if words]
