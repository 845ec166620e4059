"""The form that writes a persona. After a refusal it opens again, as it was typed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from pinecall_tui.actions.simulations import personas
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import Json
from pinecall_tui.models.personas import Persona, check_name, merged, parse_fact
from pinecall_tui.screens.frame.context import AppContext, catching
from pinecall_tui.views.lines import line
from pinecall_tui.views.simulations.personas import SHARED
from pinecall_tui.widgets.form import Blank, Form, Values, list_items, list_text

_TEXTS = {
    "about": ("About", "who they are"),
    "goal": ("Goal", "what they want"),
    "style": ("Style", "how they talk"),
}


def _facts_of(persona: Persona) -> list[str]:
    return [f"{name}={value}" for name, value in persona.facts.items()]


def blanks_of(persona: Persona) -> list[Blank]:
    def listing(name: str, items: Sequence[str], hint: str, what: str) -> Blank:
        words = f"One {what} on each line."
        return Blank(name, name.capitalize(), list_text(items), hint, words, is_long=True)

    return [
        Blank("name", "Name", persona.name, "price-checker"),
        *(
            Blank(name, label, getattr(persona, name), hint, is_long=True)
            for name, (label, hint) in _TEXTS.items()
        ),
        Blank(
            "hangs_up_when",
            "Hangs up when",
            persona.hangs_up_when,
            "you hear a price",
            "Optional. Write it as you would say it to the caller.",
        ),
        listing("facts", _facts_of(persona), "phone=555 0100", "NAME=VALUE"),
        listing("expects", persona.expects, "The agent should…", "expectation"),
        listing("tags", persona.tags, "booking", "tag"),
    ]


def changes_of(persona: Persona, typed: Values) -> Json:
    """What was not touched is left out, and so keeps its exact value."""
    changes: Json = {
        blank.name: typed[blank.name]
        for blank in blanks_of(persona)
        if blank.name != "name" and typed[blank.name] != blank.value
    }
    for name in changes.keys() & {"expects", "tags"}:
        changes[name] = list_items(changes[name], getattr(persona, name))
    if "facts" in changes:
        before = _facts_of(persona)
        facts = list_items(changes["facts"], before)
        gone = [name for name, fact in zip(persona.facts, before, strict=True) if fact not in facts]
        new = [fact for fact in facts if fact not in before]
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

    def ask(self, refusal: str = "") -> None:
        form: Form = Form(
            f"A new persona of {self.agent}" if self.is_new else f"Edit {self.persona.name}",
            blanks_of(self.persona),
            lambda _: self._save(form),
            lines=[line((f"Not saved. {refusal}", "bad") if refusal else (SHARED, "muted"))],
            check=self._check,
            subject=("persona", self.agent, self.persona.name),
        )
        self.context.app.push_screen(form)

    def _check(self, typed: Values) -> None:
        if not typed["name"]:
            raise Problem("A persona needs a name, such as price-checker.")
        check_name(typed["name"])
        personas.check_whole(merged(self.persona.wire, changes_of(self.persona, typed)))
        if f"Saving {typed['name']}" in self.context.tasks:
            raise Problem("The last change is still being saved. Try again in a moment.")

    def _save(self, form: Form) -> None:
        typed = form.values
        name, changes = typed["name"], changes_of(self.persona, typed)
        if not (self.is_new or changes or name != self.persona.name):
            self.context.say("Nothing was changed.")
            return

        def done(_: None) -> None:
            form.drop_draft()
            self.saved(name)
            self.context.say(f"Saved {name}, for the sandbox and production.", "good")

        refused = catching(Problem, lambda problem: self.ask(str(problem)))
        self.context.work(f"Saving {name}", lambda: self._write(name, changes), done, refused)

    def _write(self, name: str, changes: Json) -> None:
        session, persona = self.context.session, self.persona
        if self.is_new:
            personas.add_persona(session, self.agent, name, merged(persona.wire, changes))
        else:
            personas.edit_persona(session, self.agent, persona.name, changes, rename=name)
