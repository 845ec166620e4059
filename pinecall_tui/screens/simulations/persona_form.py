"""The form that writes a persona. After a refusal it opens again, as it was typed."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import Static

from pinecall_tui.actions.simulations import personas
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import Json, one_line
from pinecall_tui.models.personas import Persona, check_name, merged, parse_fact
from pinecall_tui.screens.frame.context import AppContext, catching
from pinecall_tui.views.lines import line
from pinecall_tui.views.simulations.personas import SHARED
from pinecall_tui.widgets.dialogs import Blank, Form

_TEXTS = {
    "name": ("Name", "price-checker"),
    "about": ("About", "who they are, in a line"),
    "goal": ("Goal", "what they want"),
    "style": ("Style", "how they talk"),
    "hangs_up_when": ("Hangs up when", "optional, said to the caller: you hear a price"),
}
_EXPECT_ROWS = 5
_SEPARATOR = re.compile(r"(?<!\\)\|")

Typed = dict[str, str]
# What esc left unsaved, by agent and by the persona that the form started from.
Unsaved = dict[tuple[str, str], Typed]


class PersonaForm(Form):
    """Each label is beside its field, or they would not fit in 24 rows."""

    DEFAULT_CSS = """
    PersonaForm .blank { height: 1; }
    PersonaForm .blank Static { width: 16; padding-left: 2; color: $text-muted; }
    PersonaForm .blank Field { width: 1fr; margin: 0 2 0 0; }
    PersonaForm .blank:focus-within Static { color: $primary; text-style: bold; }
    """

    def compose_fields(self) -> ComposeResult:
        for blank in self._blanks:
            yield Horizontal(Static(blank.label), self._fields[blank.name], classes="blank")


def _joined(items: Iterable[str]) -> str:
    return " | ".join(one_line(item).replace("|", r"\|") for item in items)


def _split(text: str) -> list[str]:
    return [part.strip().replace(r"\|", "|") for part in _SEPARATOR.split(text) if part.strip()]


def blanks_of(persona: Persona) -> list[Blank]:
    facts = _joined(f"{name}={value}" for name, value in persona.facts.items())
    last = _EXPECT_ROWS - 1
    expects = [*(persona.expects[at : at + 1] for at in range(last)), persona.expects[last:]]
    hints = {0: "The agent should… (one on each line)", last: "any more, separated by |"}
    return [
        *(
            Blank(name, label, one_line(getattr(persona, name)), hint)
            for name, (label, hint) in _TEXTS.items()
        ),
        Blank("facts", "Facts", facts, "such as name=Sam | phone=555 0100"),
        *(
            Blank(f"expects {at}", "" if at else "Expects", _joined(some), hints.get(at, ""))
            for at, some in enumerate(expects)
        ),
        Blank("tags", "Tags", _joined(persona.tags), "such as booking | impatient"),
    ]


def _fields_of(typed: Typed) -> Json:
    expects = [expect for at in range(_EXPECT_ROWS) for expect in _split(typed[f"expects {at}"])]
    lists = {name: _split(typed[name]) for name in ("facts", "tags")}
    return {name: typed[name] for name in _TEXTS if name != "name"} | lists | {"expects": expects}


def changes_of(persona: Persona, typed: Typed) -> Json:
    """What was not touched is left out, and so keeps its exact value."""
    before = _fields_of({blank.name: blank.value for blank in blanks_of(persona)})
    changes = {name: now for name, now in _fields_of(typed).items() if now != before[name]}
    if "facts" in changes:
        gone = [
            name
            for name, value in persona.facts.items()
            if one_line(f"{name}={value}") not in changes["facts"]
        ]
        new = [fact for fact in changes["facts"] if fact not in before["facts"]]
        changes["facts"] = dict.fromkeys(gone) | dict(map(parse_fact, new))
    return changes


@dataclass(frozen=True)
class PersonaDraft:
    context: AppContext
    agent: str
    # What the form starts from.
    persona: Persona
    is_new: bool
    # Told the name that it was saved under.
    saved: Callable[[str], object]
    unsaved: Unsaved

    def ask(self, typed: Typed | None = None, refusal: str = "") -> None:
        title = f"A new persona of {self.agent}" if self.is_new else f"Edit {self.persona.name}"
        blanks = blanks_of(self.persona)
        if typed := typed or self.unsaved.pop((self.agent, self.persona.name), None):
            blanks = [replace(blank, value=typed[blank.name]) for blank in blanks]
        lead = line((f"Not saved. {refusal}", "bad") if refusal else (SHARED, "muted"))
        form = PersonaForm(title, blanks, self._save, lines=[lead], check=self._check)
        form.left = self._keep
        self.context.app.push_screen(form)

    def _keep(self, typed: Typed) -> None:
        if any(typed[blank.name] != blank.value for blank in blanks_of(self.persona)):
            self.unsaved[self.agent, self.persona.name] = typed

    def _check(self, typed: Typed) -> None:
        check_name(typed["name"])
        personas.check_whole(merged(self.persona.wire, changes_of(self.persona, typed)))
        if f"Saving {typed['name']}" in self.context.tasks:
            raise Problem("The last change is still being saved. Try again in a moment.")

    def _save(self, typed: Typed) -> None:
        name, changes = typed["name"], changes_of(self.persona, typed)
        if not (self.is_new or changes or name != self.persona.name):
            self.context.say("Nothing was changed.")
            return

        def done(_: None) -> None:
            self.saved(name)
            self.context.say(f"Saved {name}, for the sandbox and production.", "good")

        refused = catching(Problem, lambda problem: self.ask(typed, str(problem)))
        self.context.work(f"Saving {name}", lambda: self._write(name, changes), done, refused)

    def _write(self, name: str, changes: Json) -> None:
        session, persona = self.context.session, self.persona
        if self.is_new:
            personas.add_persona(session, self.agent, name, merged(persona.wire, changes))
        else:
            personas.edit_persona(session, self.agent, persona.name, changes, rename=name)
