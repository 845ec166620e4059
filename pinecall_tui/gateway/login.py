"""Getting a key: by pairing with a browser, or in exchange for the key of another org."""

from pinecall_tui.core.text import Json
from pinecall_tui.gateway.client import Gateway
from pinecall_tui.gateway.route import Route, Wire


class Opened(Wire):
    code: str


class Collected(Wire):
    key: str | None = None


class OrgRow(Wire):
    org: str
    slug: str | None = None
    here: bool = False


class Orgs(Wire):
    orgs: list[OrgRow]


class Exchanged(Wire):
    key: str


OPEN = Route("POST", "/v1/login/pairings", Opened, body=("device",))
COLLECT = Route("GET", "/v1/login/pairings/{code}/key", Collected, query=("wait_s",))
ORGS = Route("GET", "/v1/login/orgs", Orgs)
EXCHANGE = Route("POST", "/v1/login/org", Exchanged, body=("org",))


def open_pairing(gateway: Gateway, device: str) -> str:
    """The code that the person approves in a browser."""
    return str(gateway.ask(OPEN, device=device)["code"])


def collect_key(gateway: Gateway, code: str, wait_s: int) -> str | None:
    """None until the code is approved. The key is given once; after that, and on expiry, 404."""
    key: str | None = (gateway.ask(COLLECT, code=code, wait_s=wait_s) or {}).get("key")
    return key


def list_orgs(gateway: Gateway) -> list[Json]:
    orgs: list[Json] = gateway.ask(ORGS)["orgs"]
    return orgs


def exchange_key(gateway: Gateway, org: str) -> str:
    return str(gateway.ask(EXCHANGE, org=org)["key"])
