"""Where a live call can be heard."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Seat:
    server_url: str
    token: str = field(repr=False)
