"""What the app was asked to open on."""

from typing import NamedTuple

from pinecall_tui.actions.session import Session
from pinecall_tui.models.identity import SANDBOX

OPEN_THE_DEMO = "demo"


class LaunchOptions(NamedTuple):
    # None when no key was found.
    session: Session | None
    env: str = SANDBOX
    agent: str | None = None
    case: str | None = None
    is_demo: bool = False
