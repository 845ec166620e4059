"""Help and the palette. Both are made from the keys that apply where the user is."""

import functools
from typing import Any

from textual.binding import ActiveBinding
from textual.command import DiscoveryHit, Hit, Hits, Provider
from textual.content import Content
from textual.screen import Screen

from pinecall_tui.screens.dialogs import Dialog
from pinecall_tui.screens.frame import Frame, declared_bindings
from pinecall_tui.views.lines import Line, line, paragraphs

_SECTIONS = {"list": "Moving", "move": "Moving", "app": "Everywhere", "go": "Everywhere"}
_PRIVACY = (
    "To let you decide offline, the call of each waiting case is fetched, and the gateway records "
    "each as read by you. prefetch_calls = false in the config file turns that off."
)


def _keys_of(screen: Screen[Any], active: ActiveBinding) -> str:
    same = (
        one.binding
        for one in screen.active_bindings.values()
        if one.binding.id == active.binding.id
    )
    return " ".join(map(screen.app.get_key_display, same))


def help_dialog(screen: Frame) -> Dialog:
    sections: dict[str, list[Line]] = {}
    for active in declared_bindings(screen):
        title = _SECTIONS.get(str(active.binding.id).partition(".")[0], "Here")
        why_not = screen.why_not(active.binding.action) if active.node is screen else None
        sections.setdefault(title, [line((title, "strong"))]).append(
            line(
                (active.binding.tooltip, "muted" if why_not else "plain"),
                (f"  ({why_not})" if why_not else "", "muted"),
                gutter=[(f"{_keys_of(screen, active):>9}  ", "key")],
            )
        )
    notes = [
        line((words, "muted"))
        for words in (
            screen.SEARCH_HINT and f"Search: {screen.SEARCH_HINT}",
            screen.session.config.prefetch_calls and _PRIVACY,
        )
        if words
    ]
    return Dialog("Keys", paragraphs(*sections.values(), *([note] for note in notes)))


class KeyCommands(Provider):
    def _commands(self) -> list[tuple[str, str, Any]]:
        return [
            (
                active.binding.tooltip,
                self.app.get_key_display(active.binding),
                functools.partial(self.app.run_action, active.binding.action, active.node),
            )
            for active in declared_bindings(self.screen)
            if active.binding.action != "command_palette"
        ]

    async def discover(self) -> Hits:
        for purpose, key, run in self._commands():
            yield DiscoveryHit(Content(f"{purpose}  ·  {key}"), run, text=purpose)

    async def search(self, query: str) -> Hits:
        matcher = self.matcher(query)
        for purpose, key, run in self._commands():
            if score := matcher.match(purpose):
                yield Hit(
                    score, matcher.highlight(purpose).append(f"  ·  {key}"), run, text=purpose
                )
