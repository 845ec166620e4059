"""The Personas tab, alone on a screen."""

from textual.screen import Screen

from pinecall_tui.models.personas import Persona, merged
from pinecall_tui.screens.simulations.persona_form import blanks_of, changes_of
from pinecall_tui.screens.simulations.personas_tab import PersonasTab
from pinecall_tui.sync.personas import pull_personas
from pinecall_tui.widgets.page import Page
from pinecall_tui.widgets.table import Table
from tests.cli.personas.test_personas import PERSONAS, stored
from tests.support.pilot import open_app


class Host(Screen):
    CSS = "Table { height: 8; }"

    def __init__(self, context):
        super().__init__()
        self.panes = (Table(self.reload), Page())
        self.tab = PersonasTab(context, *self.panes)
        context.keep_fresh(
            "personas", lambda sync_context: pull_personas(sync_context, "front-desk", "sandbox")
        )

    def compose(self):
        yield from self.panes

    def reload(self):
        self.tab.show("front-desk")

    def paint_bars(self):
        pass


async def test_a_persona_is_switched_written_edited_and_removed(org, proxy):
    async with open_app(org, url=proxy.url, size=(80, 24), agent="front-desk") as user:
        await user.app.push_screen(host := Host(user.context))
        tab = host.tab
        await user.until(lambda: tab.persona)
        assert "cannot be removed" in tab.why_not("remove")
        tab.switch()
        await user.until(lambda: tab.persona.is_on and not user.context.tasks)

        tab.add()
        await user.sees("A new persona", "shared by the sandbox and production", "Tags", "Cancel")
        user.burst(*"sam", "down", "down", *"Book", "ctrl+s")
        await user.sees("needs a style")
        proxy.answer(409, {"detail": "the list is locked"}, method="PUT", times=1)
        user.burst("down", *"Calm", "down", *"bored", "enter")
        await user.sees("Not saved", "the list is locked", "Book", "Calm", "Cancel")
        await user.press("ctrl+s")
        await user.sees("sam · own", "when bored", "no runs")

        tab.edit()
        await user.sees("Edit sam")
        org.api()("PUT", f"{PERSONAS}/sam", {"goal": "Theirs", "style": "Calm"})
        user.burst("down", *"Kind", "ctrl+s")
        await user.sees("sam · own", "Theirs", "Kind")

        tab.remove()
        await user.sees("Delete sam?")
        await user.press("y")
        await user.until(lambda: "sam" not in [persona.name for persona in tab.personas])
    assert "sam" not in stored(org)


async def test_generated_personas_are_offered_again_after_a_refusal(org, proxy):
    async with open_app(org, url=proxy.url, size=(80, 24), agent="front-desk") as user:
        await user.app.push_screen(host := Host(user.context))
        tab = host.tab
        await user.until(lambda: tab.persona)
        tab.generate()
        await user.sees("one eval for each")
        await user.press("ctrl+s")
        await user.sees("Keep which", "3 of 3")
        proxy.answer(409, {"detail": "the list is locked"}, method="PUT", times=1)
        await user.press("space", "enter")
        await user.sees("Not saved", "2 of 2")
        await user.press("enter")
        await user.sees("brisk-caller-3")
    own = [name for name, persona in stored(org).items() if persona["owner"] == "front-desk"]
    assert own == ["brisk-caller-2", "brisk-caller-3"]


def test_the_form_changes_only_what_was_touched():
    facts = {"a=b": "x | y", "address": "one\ntwo", "old": "1"}
    expects = [f"this | that {number}" for number in range(7)]
    wire = {"name": "sam", "goal": "one\ntwo", "style": "Calm", "facts": facts, "expects": expects}
    persona = Persona.from_wire(wire)
    typed = {blank.name: blank.value for blank in blanks_of(persona)}
    assert changes_of(persona, typed) == {}
    typed["facts"] = typed["facts"].replace("old=1", "new=2")
    typed["expects"] = typed["expects"].partition("\n")[2]
    assert merged(wire, changes_of(persona, typed)) == wire | {
        "facts": {"a=b": "x | y", "address": "one\ntwo", "new": "2"},
        "expects": expects[1:],
    }
