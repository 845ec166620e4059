"""The Past tab: an agent's simulations as the gateway lists them, from the cache."""

from collections.abc import Callable
from typing import Any

from pinecall_tui.core.keys import key_name
from pinecall_tui.models.cases.case import Case
from pinecall_tui.models.identity import SANDBOX
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.personas import PastSimulation
from pinecall_tui.screens.agents.picker import NO_AGENT
from pinecall_tui.screens.calls.transcript import TranscriptPane
from pinecall_tui.screens.cases.preview import readable_call, why_not_fetched
from pinecall_tui.screens.frame.context import AppContext
from pinecall_tui.store.inbox import case_of_call
from pinecall_tui.store.personas import by_log, cached_simulations
from pinecall_tui.views.calls.transcript import happening_lines, verdict_lines
from pinecall_tui.views.columns import Sort
from pinecall_tui.views.lines import Line, Span, line, paragraphs
from pinecall_tui.views.simulations.rows import case_link, past_caption, past_columns
from pinecall_tui.widgets.table import Table

_UNLISTED = "The gateway leaves out of this list those that the team's process answered."


class PastTab:
    def __init__(
        self,
        context: AppContext,
        rows: Table[Any],
        page: TranscriptPane,
        key_of: Callable[[str], str],
        mark_of: Callable[[str], Span],
    ) -> None:
        self._context, self._rows, self._page, self._key_of = context, rows, page, key_of
        self._columns = past_columns(mark_of)
        self.case: Case | None = None

    @property
    def simulation(self) -> PastSimulation | None:
        return row if isinstance(row := self._rows.selected, PastSimulation) else None

    def show(self, agent: str | None) -> None:
        store, env = self._context.store, self._context.session.env
        self._rows.show_rows(
            [by_log(store, past) for past in cached_simulations(store, agent or "", env)],
            self._columns,
            lambda past: past.call,
            sort=Sort("Age"),
            empty=self._how_to_fill(agent) if agent else NO_AGENT,
            view="past",
        )
        self.preview()

    def _how_to_fill(self, agent: str) -> list[Line]:
        env = self._context.session.env
        if lack := self._context.session.identity.lacks("evals"):
            return [line((lack, "muted"))]
        return [
            line((f"No simulation of {agent} in {env} is known.", "strong")),
            line((self._key_of("simulations.start"), "key"), (" starts one.", "muted")),
            line((_UNLISTED * (env == SANDBOX), "muted")),
        ]

    def preview(self) -> None:
        context, page, past = self._context, self._page, self.simulation
        self.case = case_of_call(context.store, past.call) if past else None
        page.set_title(f"{past.persona} · {past.call}" if past else "")
        page.set_caption(*(past_caption(past, past.outcome) if past else ()))
        if past is None:
            page.show([])
            return
        link = case_link(self.case, self._key_of("simulations.case"))
        page.can_keep = self.case is None
        if past.outcome == Outcome.PLAYING:
            key = key_name("list.open", "enter")
            page.show([line((f"It is still going. Press {key} to follow it.", "muted"))])
        elif call := readable_call(context, past.call, context.session.env):
            page.set_caption(*past_caption(past, call.verdict.outcome))
            verdicts, said = verdict_lines(call), happening_lines(call, call.cited())
            reasons = verdicts[: bool(past.reason)]
            page.show_call(call, head=reasons + link, lines=said, tail=verdicts[len(reasons) :])
        else:
            reason = [line(past.reason)] if past.reason else []
            page.show(paragraphs(reason, link, [line((why_not_fetched(context), "muted"))]))
