"""A listener's seat in a live call's room."""

from typing_extensions import TypedDict


class Granted(TypedDict):
    server_url: str
    participant_token: str
