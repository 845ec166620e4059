"""What every screen of ours is built on."""

from textual import events
from textual.message import Message
from textual.screen import Screen


class ResizeSafeScreen(Screen[None], inherit_bindings=False):
    def check_message_enabled(self, message: Message) -> bool:
        """A screen tells itself of each size that it takes, so two would take turns for ever."""
        is_stale = isinstance(message, events.Resize) and message.size != self.app.size
        return not is_stale and super().check_message_enabled(message)
