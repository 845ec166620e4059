"""Buttons for some of a screen's actions, each under the key that it has now."""

from pinecall_tui.screens.frame.screen import Frame, declared_bindings
from pinecall_tui.widgets.buttons import Buttons, Choice


class ActionButtons(Buttons):
    def __init__(self, labels: dict[str, str], *, width: int) -> None:
        """`labels` is by action."""
        unlit = [Choice("", "", label, is_available=False) for label in labels.values()]
        super().__init__(unlit, width=width)
        self._labels = labels

    def follow(self, screen: Frame, next_step: str) -> None:
        """While a search is typed the actions have no keys, and the buttons stay as they were."""
        own = (active.binding for active in declared_bindings(screen) if active.node is screen)
        keys = {
            binding.action: (binding.key, screen.app.get_key_display(binding)) for binding in own
        }
        if keys.keys() & self._labels.keys():
            self.show(
                [
                    Choice(
                        *keys.get(name, ("", "")),
                        label,
                        name == next_step,
                        not screen.why_not(name),
                    )
                    for name, label in self._labels.items()
                ]
            )
