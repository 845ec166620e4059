"""An action is declared once, here: the footer, the help, the palette and the docs all read it."""

from textual.binding import Binding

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
