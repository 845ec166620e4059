"""Getting a key: by pairing with a browser, or in exchange for the key of another org."""

from pinecall_tui.gateway.client import Gateway
from pinecall_tui.gateway.route import Route
from pinecall_tui.models.wire.login import Collected, Exchanged, Opened, OrgRow, Orgs

OPEN = Route("POST", "/v1/login/pairings", Opened, body=("device",))
COLLECT = Route("GET", "/v1/login/pairings/{code}/key", Collected, query=("wait_s",))
ORGS = Route("GET", "/v1/login/orgs", Orgs)
EXCHANGE = Route("POST", "/v1/login/org", Exchanged, body=("org",))


def open_pairing(gateway: Gateway, device: str) -> str:
    """The code that the person approves in a browser."""
    return gateway.ask(OPEN, device=device)["code"]


def collect_key(gateway: Gateway, code: str, wait_s: int) -> str | None:
    """None until the code is approved. The key is given once; after that, and on expiry, 404."""
    return (gateway.ask_or_none(COLLECT, code=code, wait_s=wait_s) or {}).get("key")


def list_orgs(gateway: Gateway) -> list[OrgRow]:
    return gateway.ask(ORGS)["orgs"]


def exchange_key(gateway: Gateway, org: str) -> str:
    return gateway.ask(EXCHANGE, org=org)["key"]
