"""Placing a simulated call, following any call's log, and hanging one up."""

from pinecall_tui.core.text import Json
from pinecall_tui.gateway.client import Gateway
from pinecall_tui.gateway.route import Route
from pinecall_tui.gateway.stream import SILENCE_S, Stream
from pinecall_tui.models.wire.simulations import Placed

_DEGRADATIONS = ("interferer_db", "ambience", "packet_loss")
# The gateway may try the caller's model before it answers.
PLACE = Route(
    "POST",
    "/v1/simulations",
    Placed,
    body=("agent", "persona", "voice", "turns", "played_by", *_DEGRADATIONS),
    timeout_s=60.0,
)
VERB = Route("POST", "/v1/calls/{call}/verbs", body=("verb",))
FOLLOW = Route("GET", "/v1/calls/{call}/events", query=("after",), timeout_s=SILENCE_S)


def place_simulation(gateway: Gateway, request: Json) -> str:
    """The call's id, at once. Paid for each time; a later failure is written nowhere."""
    return gateway.ask(PLACE, **request)["call"]


def end_call(gateway: Gateway, call: str) -> None:
    """409 once it is over. The call is judged all the same."""
    gateway.ask(VERB, call=call, verb="end")


def open_log(gateway: Gateway, call: str, after: int) -> Stream:
    """It waits for a call that has no entry yet, and is empty past the end of a sealed log."""
    return Stream(gateway, FOLLOW, call=call, after=after)
