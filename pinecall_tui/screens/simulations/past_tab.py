"""The Past tab: an agent's simulations as the gateway lists them, from the cache."""

from collections.abc import Callable

from pinecall_tui.models.cases import Case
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
from pinecall_tui.views.lines import Line, Span, line, paragraphs
from pinecall_tui.views.simulations.rows import case_link, past_caption, past_row
from pinecall_tui.widgets.rows import RowList

_UNLISTED = "The gateway leaves out of this list those that the team's process answered."


class PastTab:
    def __init__(
        self,
        context: AppContext,
        rows: RowList,
        page: TranscriptPane,
        key_of: Callable[[str], str],
        mark_of: Callable[[str], Span],
    ) -> None:
        self._context, self._rows, self._page, self._key_of = context, rows, page, key_of
        self._mark_of = mark_of
        self.simulations: list[PastSimulation] = []
        self.case: Case | None = None

    @property
    def simulation(self) -> PastSimulation | None:
        return self._rows.at_cursor(self.simulations)

    def show(self, agent: str | None) -> None:
        context, selected = self._context, self.simulation
        self.simulations = cached_simulations(context.store, agent or "", context.session.env)
        calls = [simulation.call for simulation in self.simulations]
        cursor = calls.index(selected.call) if selected and selected.call in calls else None
        empty = self._how_to_fill(agent) if agent else NO_AGENT
        self._rows.show(len(calls), self._row, cursor=cursor, empty=empty)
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

    def _row(self, index: int, width: int) -> list[Span]:
        past = self.simulations[index]
        mark = self._mark_of(past.call)
        return [mark, *past_row(past, self._outcome_of(past), width - len(mark[0]))]

    def _outcome_of(self, past: PastSimulation) -> Outcome:
        return by_log(self._context.store, past).outcome

    def preview(self) -> None:
        context, page, past = self._context, self._page, self.simulation
        self.case = case_of_call(context.store, past.call) if past else None
        page.set_title(f"{past.persona} · {past.call}" if past else "")
        page.set_caption(*(past_caption(past, self._outcome_of(past)) if past else ()))
        if past is None:
            page.show([])
            return
        link = case_link(self.case, self._key_of("simulations.case"))
        page.can_keep = self.case is None
        if past.outcome == Outcome.PLAYING:
            page.show([line(("It is still going. Enter follows it.", "muted"))])
        elif call := readable_call(context, past.call, context.session.env):
            page.set_caption(*past_caption(past, call.verdict.outcome))
            verdicts, said = verdict_lines(call), happening_lines(call, call.cited())
            reasons = verdicts[: bool(past.reason)]
            page.show_call(call, head=reasons + link, lines=said, tail=verdicts[len(reasons) :])
        else:
            reason = [line(past.reason)] if past.reason else []
            page.show(paragraphs(reason, link, [line((why_not_fetched(context), "muted"))]))
