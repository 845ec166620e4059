"""Watching a canary to promote or stop it. It outlives the Ship screen, and ends with the app."""

import threading

from pinecall_tui.actions.ship.watch import watch
from pinecall_tui.core.errors import Problem, Unreachable
from pinecall_tui.core.text import clean
from pinecall_tui.models.ship.status import ShipStatus
from pinecall_tui.screens.frame.context import AppContext, catching, in_thread
from pinecall_tui.views.ship.report import finding_span, state_words

_NOTICE_S = 30


class AutoShip:
    def __init__(self, context: AppContext) -> None:
        self._context = context
        # By agent.
        self._stops: dict[str, threading.Event] = {}
        context.at_stop(self._switch_all_off)

    def is_on(self, agent: str) -> bool:
        return agent in self._stops

    def switch_on(self, seen: ShipStatus) -> None:
        context, agent = self._context, seen.agent
        self.switch_off(agent)
        stopped = self._stops[agent] = threading.Event()
        context.tasks.append(_doing(agent))
        context.reload()

        def give_up(reason: object) -> None:
            if self._stops.get(agent) is stopped:
                self.switch_off(agent)
                words = clean(f"Auto is off: the canary of {agent} needs you. {reason}")
                context.app.notify(words, severity="warning", timeout=_NOTICE_S, markup=False)
            context.reload()

        def end(found: ShipStatus) -> None:
            if found.has_canary:
                give_up(found.reason)
                return
            if self._stops.get(agent) is stopped:
                self.switch_off(agent)
            mark, role = finding_span(found.verdict)
            context.say(f"{agent}: {mark}. {state_words(found)}.", role)
            context.reload()

        in_thread(
            context.app,
            lambda: watch(context.session, seen, self._report, auto=True, stopped=stopped),
            end,
            catching(Problem, lambda problem: give_up(problem.in_app or str(problem))),
        )

    def switch_off(self, agent: str) -> None:
        if stopped := self._stops.pop(agent, None):
            stopped.set()
            self._context.tasks.remove(_doing(agent))

    def _switch_all_off(self) -> None:
        for agent in list(self._stops):
            self.switch_off(agent)

    def _report(self, _look: ShipStatus | Unreachable) -> None:
        """Each look has filled the store, and the status bar tells of an outage."""
        self._context.reload_soon()


def _doing(agent: str) -> str:
    return f"Watching the canary of {agent}, to promote or stop it"
