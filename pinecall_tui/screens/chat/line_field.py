"""Where the user types the caller's lines."""

from textual.geometry import Size
from textual.reactive import Reactive

from pinecall_tui.widgets.field import Field
from pinecall_tui.widgets.keys import bind


class LineField(Field):
    DEFAULT_CSS = """
    LineField, LineField:focus {
        height: 3; border: round $primary; background: $background; background-tint: transparent;
        border-title-color: $foreground; border-title-style: bold;
    }
    """
    BINDINGS = [
        bind("chat.earlier-line", "up", "The line typed before this one", action="recall(-1)"),
        bind("chat.later-line", "down", "The line typed after this one", action="recall(1)"),
    ]
    # Textual would lay the whole screen out again at each letter.
    virtual_size = Reactive(Size(0, 0), layout=False)

    def __init__(self, history: list[str]) -> None:
        super().__init__()
        self.border_title = "You, as the caller"
        self._history, self._at, self._draft = history, len(history), ""

    def put(self, text: str) -> None:
        self.value = text
        self.action_end()

    def take(self) -> str:
        if (text := self.value.strip()) and self._history[-1:] != [text]:
            self._history.append(text)
        self._at = len(self._history)
        self.put("")
        return text

    def action_recall(self, step: int) -> None:
        if self._at >= len(self._history):
            self._draft = self.value
        self._at = min(max(self._at + step, 0), len(self._history))
        self.put([*self._history, self._draft][self._at])

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Their keys are left to the screen and the app: to scroll the transcript, and to quit."""
        return action not in ("copy", "page_up", "page_down")
