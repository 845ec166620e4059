"""An agent's three corners side by side, with the versions of the one in view."""

from functools import partial

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from pinecall_tui import sync
from pinecall_tui.actions.settings import edit, write
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import ago
from pinecall_tui.models.identity import SANDBOX
from pinecall_tui.models.links import Link, links_of_production_version
from pinecall_tui.models.settings.knobs import KNOWLEDGE, name_of
from pinecall_tui.models.settings.versions import (
    CORNERS,
    PRODUCTION,
    TEAM,
    YOURS,
    Corner,
    Settings,
    Version,
)
from pinecall_tui.models.targets import ShipTarget, VersionTarget
from pinecall_tui.screens.agents import picker
from pinecall_tui.screens.frame.context import AppContext
from pinecall_tui.screens.frame.screen import Frame
from pinecall_tui.screens.settings import confirm_write
from pinecall_tui.screens.settings.knob_form import KnobEdit, fields_of
from pinecall_tui.screens.settings.knowledge import KnowledgeEdit
from pinecall_tui.screens.settings.refusals import PullRefusals
from pinecall_tui.screens.settings.versions import VersionList
from pinecall_tui.store.settings import MODELS, SETTINGS, cached_models, cached_settings
from pinecall_tui.sync import events
from pinecall_tui.sync.context import SyncContext
from pinecall_tui.views import canaries
from pinecall_tui.views import settings as views
from pinecall_tui.views.knobs import LEGEND, Knobs, history_lines, purpose_of
from pinecall_tui.views.lines import Line, Span, line, paragraphs
from pinecall_tui.widgets.dialogs import Picker
from pinecall_tui.widgets.keys import bind
from pinecall_tui.widgets.page import Page
from pinecall_tui.widgets.pane import Pane
from pinecall_tui.widgets.table import Table

_EVERY_S = 4
_MODELS_EVERY_S = 60
# The frame and the header.
_TRIM_ROWS = 3
_OF_KNOBS = ("edit", "add", "clear")
_OF_VERSIONS = ("mark", "go_back")


class SettingsScreen(Frame):
    DEFAULT_CSS = """
    SettingsScreen #knobs { max-height: 55%; }
    SettingsScreen #versions { width: 2fr; min-width: 34; }
    SettingsScreen #setting { width: 3fr; }
    """
    BINDINGS = [
        bind("settings.edit", "e", "Edit the knob in this corner", footer="edit"),
        bind("settings.add", "n", "Set a knob that is not listed", footer="new"),
        bind("settings.clear", "x", "Take the knob out of this corner", footer="clear"),
        bind("settings.mark", "space", "Mark a version, to compare others with", footer="compare"),
        bind("settings.go-back", "b", "Go back to this version", footer="go back"),
        bind("settings.push", "P", "Push your corner to the team", footer="to team"),
        bind(
            "settings.ship", "S", "Ship this corner as a canary, or see the canary", footer="ship"
        ),
        bind("settings.release", "R", "Push this corner to production", footer="to production"),
        bind("settings.versions", "v", "Move to the corner's versions", footer="versions"),
        bind("settings.agent", "A", "Choose the agent", footer="agent"),
        bind("settings.next-corner", "l,right", "Next corner", footer="corner", action="tab(1)"),
        bind("settings.previous-corner", "h,left", "Previous corner", action="tab(-1)"),
        bind("settings.copy", "y", "Copy the knob's value"),
    ]
    SEARCH_HINT = "a knob's name"
    LEGEND = LEGEND

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self.table: Table[str] = Table(self._preview, self._open_knob, id="knobs")
        self.versions = VersionList(context, self._preview, lambda: self.set_focus(self.page))
        self.history = self.versions.rows
        self.page = Page(id="setting")
        self.agent: str | None = None
        self.settings: Settings | None = None
        self._knobs: Knobs | None = None
        self._is_page_on_versions = False
        self._refusals = PullRefusals(self.session)
        self.tab = CORNERS.index(edit.corner_meant(self.session))

    def compose_panes(self) -> ComposeResult:
        yield Vertical(self.table, Horizontal(self.history, self.page))

    @property
    def tab_count(self) -> int:
        return len(CORNERS)

    @property
    def env_in_view(self) -> str:
        return PRODUCTION if CORNERS[self.tab] == PRODUCTION else SANDBOX

    @property
    def corner(self) -> Corner:
        if self.agent is None or self.settings is None:
            raise Problem("No settings have been read yet.")
        return Corner(self.agent, CORNERS[self.tab], self.settings)

    @property
    def knob(self) -> str | None:
        return self.table.selected

    @property
    def version(self) -> Version | None:
        return self.history.selected

    def on_screen_resume(self) -> None:
        self._follow()

    def on_screen_suspend(self) -> None:
        self.context.with_sync(lambda live: live.drop(SETTINGS))
        self.context.with_sync(lambda live: live.drop(MODELS))

    def _follow(self) -> None:
        if self.agent and not edit.why_not_read(self.session):
            self.context.keep_fresh(SETTINGS, self._pull, _EVERY_S)
            self.context.keep_fresh(MODELS, self._pull_models, _MODELS_EVERY_S)

    def _pull(self, sync_context: SyncContext) -> bool:
        """Called on sync's thread."""
        if (agent := self.agent) is None:
            return False
        return self._refusals.pull(agent, lambda: sync.settings.pull_settings(sync_context, agent))

    def _pull_models(self, sync_context: SyncContext) -> bool:
        """A refusal leaves the models unnamed. The settings' own refusal says why."""
        if (agent := self.agent) is None:
            return False
        step = partial(sync.settings.pull_models, sync_context, agent)
        return PullRefusals(self.session).pull(agent, step)

    def scope_changed(self) -> None:
        self.tab = CORNERS.index(edit.corner_meant(self.session))

    def show_tab(self, index: int) -> None:
        self.versions.awaited = None
        super().show_tab(index)

    def links(self) -> list[Link]:
        if self.version is None or self.corner.name != PRODUCTION:
            return []
        return links_of_production_version(self.corner.agent, self.version.number)

    def show_target(self, target: VersionTarget) -> None:
        self.show_tab(CORNERS.index(target.corner))
        self.versions.awaited = target.number
        self.set_focus(self.history)

    def on_pane_tab_chosen(self, chosen: Pane.TabChosen) -> None:
        self.show_tab(chosen.index)

    def on_resize(self) -> None:
        self.call_after_refresh(self.reload)

    def reload(self) -> None:
        if (agent := picker.chosen_agent(self.context)) != self.agent:
            self.agent, self.versions.marked = agent, None
            self._follow()
        before = self.settings
        is_readable = not edit.why_not_read(self.session)
        self.settings = (
            cached_settings(self.context.store, agent) if agent and is_readable else None
        )
        if before and self.settings and before.fixed != self.settings.fixed:
            self.context.with_sync(lambda live: live.nudge(MODELS))
        self._list_knobs()
        self.versions.show(CORNERS[self.tab], self.corner if self.settings else None)
        self._preview()

    def _why_empty(self) -> list[Line]:
        if reason := edit.why_not_read(self.session) or self._refusals.of(self.agent):
            return [line(("The settings cannot be read.", "strong")), line(reason)]
        if self.agent is None:
            return picker.NO_AGENT
        if self.settings:
            return [line(("No knob has that name.", "strong"))]
        if self.context.status.state in (events.LIVE, events.SYNCING):
            return [line((f"Reading the settings of {self.agent}…", "muted"))]
        return [
            line(
                f"The settings of {self.agent} are not cached. They load once the gateway answers."
            )
        ]

    def _list_knobs(self) -> None:
        table, typed = self.table, self.search_text.strip().lower()
        table.set_title(self.agent or "")
        if self.settings is None:
            self._knobs, table.styles.height = None, None
            table.show_rows([], [], str, empty=self._why_empty())
            table.set_caption()
            return
        store, agent = self.context.store, self.corner.agent
        models = {env: cached_models(store, agent, env) for env in (SANDBOX, PRODUCTION)}
        self._knobs = knobs = Knobs(self.settings, models)
        found = [
            knob for knob in knobs.listed + knobs.unset * bool(typed) if typed in name_of(knob)
        ]
        table.styles.height = len(knobs.listed) + _TRIM_ROWS
        columns = knobs.columns(CORNERS[self.tab], self.app.size.width - 4)
        table.show_rows(found, columns, str, empty=self._why_empty())
        table.set_caption((self._age_note(), "warn"), (views.legend(self.settings), "muted"))

    def on_descendant_focus(self) -> None:
        self._preview()

    @property
    def _is_on_versions(self) -> bool:
        """The page keeps its subject while it has the focus."""
        if self.focused is not self.page:
            self._is_page_on_versions = self.focused is self.history
        return self._is_page_on_versions

    def _preview(self) -> None:
        title, lines, name = "", list[Line](), CORNERS[self.tab]
        if self._is_on_versions and self.version:
            title, lines = self.versions.comparison(self.corner, self.version)
        elif self._knobs and self.knob:
            title = f"{name_of(self.knob)} · {name}"
            lines = paragraphs(
                views.knob_page(self._knobs.settings, name, self.knob),
                self._knobs.about_lines(name, self.knob),
                history_lines(self.knob, self.versions.by_corner),
            )
        self.page.set_title(title)
        self.page.show(lines, title)
        self.paint_bars()

    def _age_note(self) -> str:
        """Empty while the settings are being kept fresh."""
        read_at = self.context.store.fetched_at(SETTINGS, self.agent or "")
        is_fresh = self.context.status.state == events.LIVE and not self._refusals.of(self.agent)
        return "" if is_fresh or read_at is None else f"as read {ago(read_at)}  "

    def default_message(self) -> Span | None:
        refusal = self._refusals.of(self.agent)
        if self.settings is None:
            return None
        if not refusal and (words := canaries.state_words(self.settings, CORNERS[self.tab])):
            return (f"{self.corner.title.capitalize()} {words}.", "warn")
        return (refusal, "warn") if refusal else None

    def applies(self, action: str) -> bool:
        if action in (*_OF_KNOBS, *_OF_VERSIONS):
            return self._is_on_versions == (action in _OF_VERSIONS)
        if action == "versions":
            return not self._is_on_versions
        return action != "agent" or picker.can_choose_agent(self.context)

    def why_not(self, action: str) -> str | None:
        if action not in (*_OF_KNOBS, *_OF_VERSIONS, "push", "release", "copy", "ship"):
            return None
        if self.settings is None:
            return edit.why_not_read(self.session) or "No settings have been read yet."
        if action in _OF_VERSIONS and self.version is None:
            return "This corner has no version yet."
        if action in ("mark", "copy", "ship"):
            return None
        target = {"push": TEAM, "release": PRODUCTION}.get(action, CORNERS[self.tab])
        return edit.why_not_write(self.session, target) or (
            self._why_not_knob(action, self.knob) if action in ("edit", "clear") else None
        )

    def _why_not_knob(self, action: str, knob: str | None) -> str | None:
        if knob is None:
            return "There is no knob here."
        if self.corner.settings.fixes(knob):
            return f"The agent's code sets {name_of(knob)}. Change it there."
        if action == "clear":
            is_set = knob in self.corner.version.config
            return None if is_set else f"{name_of(knob)} is not set in {self.corner.title}."
        if knob != KNOWLEDGE and not fields_of(knob):
            return f"Edit {name_of(knob)} as a file, with `agent pull` and `agent push`."
        return None

    def _open_knob(self) -> None:
        if reason := self.why_not("edit"):
            raise Problem(reason)
        self.action_edit()

    def action_edit(self) -> None:
        if self.knob:
            self._edit(self.knob)

    def action_add(self) -> None:
        unset = self._knobs.unset if self._knobs else []
        options: list[tuple[str, list[Span]]] = [
            (knob, [(f"{name_of(knob):<18}", "plain"), (purpose_of(knob), "muted")])
            for knob in unset
            if not self._why_not_knob("edit", knob)
        ]
        if not options:
            raise Problem("Every knob is listed already.")
        title = f"Set which knob, in {self.corner.title}?"
        self.app.push_screen(Picker(title, options, self._edit))

    def _edit(self, knob: str) -> None:
        if reason := write.why_not_change(self.session, self.corner):
            raise Problem(reason)
        if knob == KNOWLEDGE:
            KnowledgeEdit(self.context, self.corner).begin()
        else:
            KnobEdit(self.context, self.corner, knob).ask([])

    def action_clear(self) -> None:
        if self.knob:
            change = self.corner.changed({self.knob: None})
            confirm_write.ask_to_write(
                self.context, f"Clear {name_of(self.knob)}?", change, verb="Clear"
            )

    def action_versions(self) -> None:
        self.set_focus(self.history)

    def action_mark(self) -> None:
        if self.version:
            here = (CORNERS[self.tab], self.version)
            self.versions.marked = None if self.versions.marked == here else here
            if self.versions.marked:
                self.context.say("Marked. Move to a version of any corner to compare it with this.")
            self.reload()

    def action_go_back(self) -> None:
        if version := self.version:
            change = edit.plan_rollback(self.corner, version)
            confirm_write.ask_to_write(
                self.context, f"Go back to v{version.number}?", change, verb="Go back"
            )

    def action_push(self) -> None:
        confirm_write.ask_to_push(self.context, self.corner.agent)

    def action_release(self) -> None:
        source = YOURS if self.corner.name == YOURS else TEAM
        confirm_write.ask_to_push(self.context, self.corner.agent, PRODUCTION, source=source)

    def action_ship(self) -> None:
        source = None if self.corner.name == PRODUCTION else self.corner.name
        self.context.open(ShipTarget(self.corner.agent, source=source, takes_step=bool(source)))

    def action_agent(self) -> None:
        picker.ask_for_agent(self.context, self.reload)

    def action_copy(self) -> None:
        if self.knob:
            self.context.copy(views.knob_text(self.knob, self.corner.in_effect), name_of(self.knob))
