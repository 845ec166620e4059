"""The Simulations screen's Personas tab: the agent's own callers, then the library's."""

from collections import defaultdict
from typing import Any

from pinecall_tui.actions.simulations import personas
from pinecall_tui.core.text import ago
from pinecall_tui.models.personas import PastSimulation, Persona
from pinecall_tui.screens import simulations
from pinecall_tui.screens.agents.picker import NO_AGENT, WHY_NO_AGENT
from pinecall_tui.screens.frame.context import AppContext
from pinecall_tui.store.personas import PERSONAS, by_log, cached_personas, cached_simulations
from pinecall_tui.views.lines import line, paragraphs
from pinecall_tui.views.simulations import personas as views
from pinecall_tui.widgets.dialogs import Answer, Dialog
from pinecall_tui.widgets.page import Page
from pinecall_tui.widgets.table import Table

_UNREAD = [
    line(("The personas are not read yet. They appear once the gateway sends them.", "muted"))
]
PERSONA_ACTIONS = ("add", "edit", "remove", "switch", "generate")


class PersonasTab:
    """Its host calls `show` on every reload and move, and keeps `pull_personas` fresh."""

    def __init__(self, context: AppContext, rows: Table[Any], page: Page) -> None:
        self._context, self._rows, self._page = context, rows, page
        self._agent = ""
        self._runs: dict[str, list[PastSimulation]] = defaultdict(list)
        self.personas: list[Persona] = []

    @property
    def persona(self) -> Persona | None:
        return row if isinstance(row := self._rows.selected, Persona) else None

    def show(self, agent: str | None) -> None:
        context = self._context
        self._agent = agent or ""
        self.personas = cached_personas(context.store, self._agent)
        self._runs = defaultdict(list)
        for run in cached_simulations(context.store, self._agent, context.session.env):
            self._runs[run.persona].append(by_log(context.store, run))
        self._show_at(None)

    def _show_at(self, name: str | None) -> None:
        lack = self._context.session.identity.lacks("evals")
        empty = [line((lack, "muted"))] if lack else _UNREAD if self._agent else NO_AGENT
        self._rows.show_rows(
            self.personas,
            views.persona_columns(lambda persona: self._runs[persona.name]),
            lambda persona: persona.name,
            select=name,
            empty=empty,
            view="personas",
        )
        self.preview()

    def _saved(self, name: str) -> None:
        # Another tab may have the list by now.
        if self.persona:
            self._show_at(name)

    def preview(self) -> None:
        persona, context = self.persona, self._context
        self._page.set_title(f"{persona.name} · {views.whose(persona)}" if persona else "")
        if persona is None:
            self._page.show([])
            return
        notes = []
        if set_at := persona.wire.get("set_at"):
            notes.append(
                f"Written by {context.session.name_of(persona.wire.get('author'))}, {ago(set_at)}."
            )
        if read_at := context.store.fetched_at(PERSONAS, self._agent):
            notes.append(f"Read {ago(read_at)}.")
        past = views.past_lines(self._runs[persona.name], context.session.env)
        lines = paragraphs(views.persona_lines(persona), past, [line((" ".join(notes), "muted"))])
        self._page.show(lines, persona.name)

    def why_not(self, action: str) -> str | None:
        if action not in PERSONA_ACTIONS:
            return None
        if not self._agent:
            return WHY_NO_AGENT
        if (lack := self._context.session.identity.lacks("evals")) or action in ("add", "generate"):
            return lack
        if self.persona is None:
            return "There is no persona here yet."
        checks = {"remove": personas.why_not_remove, "switch": personas.why_not_switch}
        return checks[action](self.persona) if action in checks else None

    @property
    def _chosen(self) -> Persona:
        persona: Persona = self._rows.rows[self._rows.cursor]
        return persona

    def add(self) -> None:
        blank = Persona.from_wire({"name": "", "goal": "", "style": ""})
        simulations.persona_form.PersonaDraft(
            self._context, self._agent, blank, True, self._saved
        ).ask()

    def edit(self) -> None:
        """The library's cannot be rewritten, so the form starts a copy of one."""
        persona = self._chosen
        if is_copy := persona.is_library:
            persona = Persona.from_wire(persona.wire | {"name": f"our-{persona.name}"})
        simulations.persona_form.PersonaDraft(
            self._context, self._agent, persona, is_copy, self._saved
        ).ask()

    def remove(self) -> None:
        context, agent, persona = self._context, self._agent, self._chosen

        def delete() -> None:
            context.work(
                f"Deleting {persona.name}",
                lambda: personas.remove_persona(context.session, agent, persona),
                lambda _: context.say(f"Deleted {persona.name}.", "good"),
            )

        words = f"It cannot be brought back; its past calls stay. {views.SHARED}"
        context.app.push_screen(
            Dialog(f"Delete {persona.name}?", [line(words)], [Answer("y", "Delete it", delete)])
        )

    def switch(self) -> None:
        context, agent, persona = self._context, self._agent, self._chosen
        word = "off" if persona.is_on else "on"
        context.work(
            f"Switching {persona.name}",
            lambda: personas.switch_persona(context.session, agent, persona, on=not persona.is_on),
            lambda _: context.say(
                f"{persona.name} is {word}, in the sandbox and production.", "good"
            ),
        )

    def generate(self) -> None:
        simulations.generate_dialog.ask_to_generate(self._context, self._agent)
