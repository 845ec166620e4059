"""A hidden seat in a live call's room, which may hear and not speak."""

from pinecall_tui.gateway.client import Gateway
from pinecall_tui.gateway.route import Route
from pinecall_tui.models.calls.seat import Seat
from pinecall_tui.models.wire.listening import Granted

LISTEN = Route("POST", "/v1/calls/{call}/listen", Granted)


def take_seat(gateway: Gateway, call: str) -> Seat:
    """Needs `supervise`; 409 once the call is over. Granted even before the room opens."""
    granted = gateway.ask(LISTEN, call=call)
    return Seat(granted["server_url"], granted["participant_token"])
