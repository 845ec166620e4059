"""An agent's three corners side by side, with the versions of the one in view."""

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from pinecall_tui import sync
from pinecall_tui.actions.settings import edit, write
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import age, ago
from pinecall_tui.models.identity import SANDBOX
from pinecall_tui.models.knobs import KNOBS, KNOWLEDGE, name_of
from pinecall_tui.models.links import Link, links_of_production_version
from pinecall_tui.models.settings import (
    CORNERS,
    PRODUCTION,
    TEAM,
    YOURS,
    Corner,
    Settings,
    Version,
    differing_knobs,
)
from pinecall_tui.models.targets import ShipTarget, VersionTarget
from pinecall_tui.screens.agents import picker
from pinecall_tui.screens.frame.context import AppContext
from pinecall_tui.screens.frame.screen import Frame
from pinecall_tui.screens.settings import confirm_write
from pinecall_tui.screens.settings.knob_form import KnobEdit, fields_of
from pinecall_tui.screens.settings.knowledge import KnowledgeEdit
from pinecall_tui.screens.settings.refusals import PullRefusals
from pinecall_tui.store.settings import SETTINGS, cached_history, cached_settings
from pinecall_tui.sync import events
from pinecall_tui.sync.context import SyncContext
from pinecall_tui.views import canaries
from pinecall_tui.views import settings as views
from pinecall_tui.views.lines import Line, Span, fit, line, paragraphs
from pinecall_tui.widgets.keys import bind
from pinecall_tui.widgets.page import Page
from pinecall_tui.widgets.pane import Pane
from pinecall_tui.widgets.rows import RowList

_EVERY_S = 4
_LABEL_CELLS = 19
_OF_KNOBS = ("edit", "clear")
_OF_VERSIONS = ("mark", "go_back")


class SettingsScreen(Frame):
    DEFAULT_CSS = """
    SettingsScreen #knobs { max-height: 28; }
    SettingsScreen #versions { width: 2fr; min-width: 34; }
    SettingsScreen #setting { width: 3fr; }
    """
    BINDINGS = [
        bind("settings.edit", "e", "Edit the knob in this corner", footer="edit"),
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

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self.table = RowList(self._preview, self._open_knob, id="knobs")
        self.history = RowList(self._preview, lambda: self.set_focus(self.page), id="versions")
        self.page = Page(id="setting")
        self.agent: str | None = None
        self.settings: Settings | None = None
        self.knobs: list[str] = []
        self.versions: list[Version] = []
        self._marked: tuple[str, Version] | None = None
        # The list that the page describes, which stays the same while the page has the focus.
        self._subject = self.table
        # A version's number to put the cursor on, as soon as the cache has it.
        self._awaited: int | None = None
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
        return self.table.at_cursor(self.knobs)

    @property
    def version(self) -> Version | None:
        return self.history.at_cursor(self.versions)

    def on_screen_resume(self) -> None:
        self._follow()

    def on_screen_suspend(self) -> None:
        self.context.with_sync(lambda live: live.drop(SETTINGS))

    def _follow(self) -> None:
        if self.agent and not edit.why_not_read(self.session):
            self.context.keep_fresh(SETTINGS, self._pull, _EVERY_S)

    def _pull(self, sync_context: SyncContext) -> bool:
        """Called on sync's thread."""
        if (agent := self.agent) is None:
            return False
        return self._refusals.pull(agent, lambda: sync.settings.pull_settings(sync_context, agent))

    def scope_changed(self) -> None:
        self.tab = CORNERS.index(edit.corner_meant(self.session))

    def show_tab(self, index: int) -> None:
        self.versions, self.history.cursor, self._awaited = [], 0, None
        super().show_tab(index)

    def links(self) -> list[Link]:
        if self.version is None or self.corner.name != PRODUCTION:
            return []
        return links_of_production_version(self.corner.agent, self.version.number)

    def show_target(self, target: VersionTarget) -> None:
        self.show_tab(CORNERS.index(target.corner))
        self._awaited = target.number
        self.set_focus(self.history)

    def on_pane_tab_chosen(self, chosen: Pane.TabChosen) -> None:
        self.show_tab(chosen.index)

    def on_resize(self) -> None:
        self.call_after_refresh(self.reload)

    def reload(self) -> None:
        if (agent := picker.chosen_agent(self.context)) != self.agent:
            self.agent, self._marked, self.versions, self.history.cursor = agent, None, [], 0
            self._follow()
        is_readable = not edit.why_not_read(self.session)
        self.settings = (
            cached_settings(self.context.store, agent) if agent and is_readable else None
        )
        self._list_knobs()
        self._list_versions()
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
        selected, read = self.knob, self.settings
        every = dict.fromkeys([*views.knobs_in_use(read), *KNOBS] if read else ())
        self.knobs = [knob for knob in every if self.search_text.strip().lower() in name_of(knob)]
        cursor = self.knobs.index(selected) if selected and selected in self.knobs else 0
        self.table.show(len(self.knobs), self._knob_row, cursor=cursor, empty=self._why_empty())
        width = self._column_cells(self.table.inner_width - 2)
        labels = [views.corner_heading(read, name) for name in CORNERS] if read else []
        heads = [f"[{label}]" if at == self.tab else label for at, label in enumerate(labels)]
        title = fit(self.agent or "", _LABEL_CELLS) + "".join(f" {fit(h, width)}" for h in heads)
        self.table.set_title(title.rstrip())
        caption: list[Span] = (
            [(self._age_note(), "warn"), (views.legend(read), "muted")] if read else []
        )
        self.table.set_caption(*caption)

    @staticmethod
    def _column_cells(width: int) -> int:
        return max((width - _LABEL_CELLS) // len(CORNERS) - 1, 4)

    def _knob_row(self, index: int, width: int) -> list[Span]:
        knob, read = self.knobs[index], self.corner.settings
        label, role = views.knob_label(read, knob)
        spans: list[Span] = [(fit(label, _LABEL_CELLS), role)]
        for at, name in enumerate(CORNERS):
            text, role = views.knob_cell(read, name, knob)
            is_chosen = at == self.tab and role == "plain"
            spans.append((f" {fit(text, self._column_cells(width))}", "key" if is_chosen else role))
        return spans

    def _list_versions(self) -> None:
        selected, name = self.version, CORNERS[self.tab]
        self.versions = (
            cached_history(self.context.store, self.corner.agent, name) if self.settings else []
        )
        for version in self.versions:
            if version.number == self._awaited:
                selected, self._awaited = version, None
        cursor = self.versions.index(selected) if selected and selected in self.versions else 0
        empty = [line(("No version yet. Editing a knob makes the first.", "muted"))]
        self.history.set_tabs(CORNERS, self.tab)
        self.history.show(
            len(self.versions), self._version_row, cursor=cursor, empty=empty * bool(self.settings)
        )
        is_barred = name == PRODUCTION and self.session.identity.barred_from(PRODUCTION)
        caption = "no access to older versions" if is_barred else "versions"
        self.history.set_caption((caption, "muted"))

    def _older(self, index: int) -> Version:
        return self.versions[index + 1] if index + 1 < len(self.versions) else Version()

    def _version_row(self, index: int, _width: int) -> list[Span]:
        version = self.versions[index]
        changed = ", ".join(
            map(name_of, differing_knobs(self._older(index).config, version.config))
        )
        share = canaries.share_label(self.corner.canary, version)
        mark = "● " if self._marked == (CORNERS[self.tab], version) else ""
        return [
            (f"{mark}v{version.number:<2} ", "accent"),
            (f"{age(version.set_at):>3} ", "muted"),
            (share and f"{share} ", "warn"),
            (version.note, "plain") if version.note else (changed, "muted"),
        ]

    def on_descendant_focus(self) -> None:
        self._preview()

    @property
    def _is_on_versions(self) -> bool:
        if self.focused is not self.page:
            self._subject = self.history if self.focused is self.history else self.table
        return self._subject is self.history

    def _preview(self) -> None:
        title, lines, name = "", list[Line](), CORNERS[self.tab]
        if self._is_on_versions and self.version:
            title, lines = self._comparison(self.version)
        elif self.settings and self.knob:
            title = f"{name_of(self.knob)} · {name}"
            lines = views.knob_page(self.settings, name, self.knob)
        self.page.set_title(title)
        self.page.show(lines, title)
        self.paint_bars()

    def _comparison(self, version: Version) -> tuple[str, list[Line]]:
        new = (CORNERS[self.tab], version)
        older = (CORNERS[self.tab], self._older(self.history.cursor))
        old = self._marked if self._marked and self._marked != new else older
        before, after = (
            self.corner.settings.effect_of(at, shown.config) for at, shown in (old, new)
        )
        title = views.corner_label(*new)
        return f"{views.corner_label(*old)} → {title}" if old[1].number else title, paragraphs(
            [line((views.version_words(version, self.session.name_of), "muted"))],
            views.config_diff_lines(before, after) or [line("The same is in effect in both.")],
        )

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
            self._why_not_knob(action) if action in _OF_KNOBS else None
        )

    def _why_not_knob(self, action: str) -> str | None:
        if (knob := self.knob) is None:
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
        if reason := write.why_not_change(self.session, self.corner):
            raise Problem(reason)
        if self.knob == KNOWLEDGE:
            KnowledgeEdit(self.context, self.corner).begin()
        elif self.knob:
            KnobEdit(self.context, self.corner, self.knob).ask([])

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
            self._marked = None if self._marked == here else here
            if self._marked:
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
