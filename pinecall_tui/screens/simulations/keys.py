"""The Simulations screen's keys, and what its marks mean."""

from textual.binding import BindingType

from pinecall_tui.screens.share.key import MARKDOWN_KEY
from pinecall_tui.views.lines import Span, line
from pinecall_tui.widgets.keys import bind

BINDINGS: list[BindingType] = [
    bind("simulations.start", "r", "Start simulations: pick the personas", footer="start"),
    bind("simulations.stop", "x", "Stop this simulation", footer="stop"),
    bind("simulations.stop-all", "X", "Stop every simulation", footer="stop all"),
    bind("simulations.case", "c", "Open the case that it left", footer="case"),
    bind("simulations.mark", "space", "Mark it, to compare any two", footer="mark"),
    bind("simulations.diff", "D", "Open the marked simulations side by side", footer="diff"),
    MARKDOWN_KEY,
    bind("simulations.mute", "m", "Mute, or unmute", footer="mute"),
    bind("simulations.louder", "plus,equals_sign", "Louder", footer="louder"),
    bind("simulations.quieter", "minus", "Quieter", footer="quieter"),
    bind("simulations.device", "O", "Choose the output device", footer="device"),
    bind("personas.add", "n,a", "Write a persona", footer="new"),
    bind("personas.edit", "e", "Edit the persona, or a copy of the library's", footer="edit"),
    bind("personas.remove", "x,d", "Delete the persona", footer="delete"),
    bind("personas.switch", "space", "Switch a library persona on or off", footer="on/off"),
    bind("personas.generate", "N", "Have a model write new personas", footer="generate"),
    bind("simulations.agent", "A", "Another agent", footer="agent"),
    bind("simulations.copy", "y", "Copy the call's id, or the persona's name"),
]

_MEANINGS: dict[Span, str] = {
    ("✗ broke", "bad"): "A judge broke it, or the agent missed what the persona expects",
    ("· passed", "plain"): "Its judges passed it, and its log has not been read",
    ("✓ held", "good"): "Its judges passed it, and its log shows nothing wrong",
    ("?", "warn"): "Not measured, as after an outage or an error",
    ("●", "key"): "Before a result: marked, to be compared",
    ("▸", "strong"): "The transcript of the selected simulation",
    ("2/3 passed", "warn"): "Of the persona's 3 recent judged runs, 2 passed",
    ("own", "accent"): "A persona written for this agent",
    ("library", "muted"): "One of Pinecall's personas, which each agent switches on or off",
}
LEGEND = tuple(
    line(words, gutter=[(f"{mark:>10}  ", role)]) for (mark, role), words in _MEANINGS.items()
)
