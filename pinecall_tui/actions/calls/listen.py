"""Listening to a live call."""

from pinecall_tui import gateway
from pinecall_tui.actions.session import Session
from pinecall_tui.models.seat import Seat


def take_seat(session: Session, call_id: str, env: str) -> Seat:

    return gateway.listening.take_seat(session.home_gateway.in_env(env), call_id)
