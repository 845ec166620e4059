"""Moving between the main screens: by a digit, or to a target, from which `esc` comes back."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from textual.app import App

from pinecall_tui.actions.session import Session
from pinecall_tui.core.errors import Problem
from pinecall_tui.models import targets
from pinecall_tui.models.targets import Target

_SCREEN_OF: dict[type[Target], str] = {
    targets.CallsTarget: "calls",
    targets.CaseTarget: "cases",
    targets.CasesTarget: "cases",
    targets.GroupTarget: "groups",
    targets.RunTarget: "goldens",
    targets.JudgeTarget: "judges",
    targets.MonitorTarget: "monitors",
    targets.VersionTarget: "settings",
}


@dataclass
class Visit:
    """A main screen lent to a target. Its scope and its search are put back when the visit ends."""

    screen: Any
    came_from: str
    # The screen that `esc` returns to, which may be one that was pushed over `came_from`.
    back_to: str
    agent_before: str | None
    # The target's environment, where it has one. It never becomes the session's.
    env: str | None
    # Puts the screen back as it was.
    restore: Callable[[], object]
    # How the target was shown: `esc` first undoes what the user has changed since.
    search: str = ""
    pane: Any = None


def _title_of(screen: object) -> str:
    words = re.findall("[A-Z][a-z]*", type(screen).__name__.removesuffix("Screen"))
    return " ".join(words).capitalize()


class Navigator:
    def __init__(self, app: App[Any], session: Session, screen_named: Callable[[str], Any]) -> None:
        self._app, self._session, self._screen_named = app, session, screen_named
        self._visits: list[Visit] = []

    def visit_of(self, screen: object) -> Visit | None:
        return next((visit for visit in reversed(self._visits) if visit.screen is screen), None)

    def go(self, name: str) -> Any:
        while self._visits:
            self._end_visit()
        self._pop_screens()
        return self._switch_to(name, keeps_pushed=False)

    def open(self, target: Target) -> None:
        """A screen that was pushed where the user is stays there, for `back` to return to."""
        app, name = self._app, _SCREEN_OF[type(target)]
        env, agent = getattr(target, "env", None), getattr(target, "agent", None)
        if env and (barred := self._session.identity.barred_from(env)):
            raise Problem(barred)
        screen = self._screen_named(name)
        screen.check_target(target)
        while app.screen.is_modal:
            app.pop_screen()
        mode = app.current_mode
        back_to = _title_of(screen if name == mode else app.screen)
        visit = Visit(screen, mode, back_to, self._session.agent, env, screen.bookmark())
        self._visits.append(visit)
        self._session.agent = agent or self._session.agent
        self._switch_to(name, keeps_pushed=False)
        screen.arrive(target, visit)

    def back(self) -> None:
        self._switch_to(self._end_visit().came_from, keeps_pushed=True)

    def keep_scope(self) -> None:
        """The user has just chosen a scope, which wins over that of any visit."""
        for visit in self._visits:
            visit.agent_before, visit.env = self._session.agent, None

    def _end_visit(self) -> Visit:
        visit = self._visits.pop()
        self._session.agent = visit.agent_before
        visit.screen.restore_when_shown = visit.restore
        return visit

    def _switch_to(self, name: str, *, keeps_pushed: bool) -> Any:
        self._app.switch_mode(name)
        if not keeps_pushed:
            self._pop_screens()
        screen = self._screen_named(name)
        if screen.is_mounted:
            screen.catch_up()
        return screen

    def _pop_screens(self) -> None:
        while len(self._app.screen_stack) > 1:
            self._app.pop_screen()
