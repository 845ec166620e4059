"""An action is declared once, here: the footer, the help, the palette and the docs all read it."""

from textual.binding import Binding
from textual.keys import format_key

DECLARED: dict[str, Binding] = {}


def bind(
    name: str, keys: str, purpose: str, *, footer: str | None = None, action: str | None = None
) -> Binding:
    """`name` is the id that the config rebinds, and `cases.approve` runs `action_approve`.

    With a `footer` label it is shown there whenever it applies.
    """
    action = action or name.partition(".")[2].replace("-", "_")
    binding = Binding(keys, action, footer or purpose, show=bool(footer), tooltip=purpose, id=name)
    DECLARED[name] = binding
    return binding


def spelled(keys: str) -> str:
    """The first of a binding's keys, as a sentence names it: `/` for `slash`."""
    key = keys.partition(",")[0].strip() or ","
    return key if key == "enter" or len(key) == 1 else format_key(key)
