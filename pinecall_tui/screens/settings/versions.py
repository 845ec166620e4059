"""One corner's versions, and how the one under the cursor differs from another."""

from collections.abc import Callable
from itertools import pairwise

from pinecall_tui.core.text import age, one_line
from pinecall_tui.models.settings.knobs import name_of
from pinecall_tui.models.settings.versions import (
    CORNERS,
    PRODUCTION,
    TEAM,
    YOURS,
    Corner,
    Version,
    differing_knobs,
)
from pinecall_tui.screens.frame.context import AppContext
from pinecall_tui.store.settings import cached_history
from pinecall_tui.views import canaries
from pinecall_tui.views import settings as views
from pinecall_tui.views.columns import Column, Sort
from pinecall_tui.views.lines import Line, Span, line, paragraphs
from pinecall_tui.widgets.table import Table


class VersionList:
    def __init__(
        self, context: AppContext, on_move: Callable[[], object], on_open: Callable[[], object]
    ) -> None:
        self._context = context
        self.rows: Table[Version] = Table(on_move, on_open, id="versions")
        # With its corner's name.
        self.marked: tuple[str, Version] | None = None
        # A version's number to put the cursor on, as soon as the cache has it.
        self.awaited: int | None = None
        # Each newest first.
        self.by_corner: dict[str, list[Version]] = {}
        self._older: dict[int, Version] = {}

    def show(self, name: str, corner: Corner | None) -> None:
        """`corner` is None until the settings have been read."""
        store = self._context.store
        self.by_corner = {
            at: cached_history(store, corner.agent, at) if corner else [] for at in CORNERS
        }
        versions = self.by_corner[name]
        self._older = {new.number: old for new, old in pairwise([*versions, Version()])}
        select = None
        if self.awaited in self._older:
            select, self.awaited = self.awaited, None
        self.rows.set_tabs(CORNERS, CORNERS.index(name))
        self.rows.show_rows(
            versions,
            self._columns(corner) if corner else [],
            lambda version: version.number,
            sort=Sort("Ver", is_descending=True),
            select=select,
            empty=self._empty_lines(corner) if corner else [],
            view=f"{corner.agent}/{name}" if corner else "",
        )
        is_barred = name == PRODUCTION and self._context.session.identity.barred_from(PRODUCTION)
        self.rows.set_caption(("no access to older versions" if is_barred else "versions", "muted"))

    def _empty_lines(self, corner: Corner) -> list[Line]:
        lines = [line(("No version yet. Editing a knob makes the first.", "muted"))]
        if corner.name != YOURS or not (number := corner.settings.current(TEAM).number):
            return lines
        key = self._context.key_of("settings.next-corner")
        return paragraphs(
            [line(f"Your calls run on the team's v{number}.")],
            [line((key, "key"), (" shows the team's versions.", "muted")), *lines],
        )

    def _columns(self, corner: Corner) -> list[Column[Version]]:
        def number(version: Version) -> list[Span]:
            mark = "● " * (self.marked == (corner.name, version))
            return [(mark, "key"), (f"v{version.number}", "accent")]

        def changed(version: Version) -> Span:
            knobs = differing_knobs(self._older[version.number].config, version.config)
            return (", ".join(map(name_of, knobs)), "muted")

        def note(version: Version) -> list[Span]:
            share = canaries.share_label(corner.canary, version)
            words: Span = (one_line(version.note), "plain") if version.note else changed(version)
            return [(share and f"{share} ", "warn"), words]

        def author(version: Version) -> Span:
            return (self._context.session.name_of(version.author), "muted")

        return [
            Column("Ver", number, lambda version: version.number),
            Column("Note", note, grows_from=20),
            Column("Changed", changed, max_width=22, drop_order=2),
            Column("By", author, author, 14, drop_order=1),
            Column(
                "Age",
                lambda version: (age(version.set_at), "muted"),
                lambda version: -version.set_at,
                is_number=True,
            ),
        ]

    def comparison(self, corner: Corner, version: Version) -> tuple[str, list[Line]]:
        """A title and a page: against the marked version, or else the one before."""
        new, older = (corner.name, version), (corner.name, self._older[version.number])
        old = self.marked if self.marked and self.marked != new else older
        before, after = (corner.settings.effect_of(at, shown.config) for at, shown in (old, new))
        title = views.corner_label(*new)
        return f"{views.corner_label(*old)} → {title}" if old[1].number else title, paragraphs(
            [line((views.version_words(version, self._context.session.name_of), "muted"))],
            views.config_diff_lines(before, after) or [line("The same is in effect in both.")],
        )
