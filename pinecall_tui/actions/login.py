"""Signing in. The key is kept where the official CLI keeps it, so one sign-in serves both."""

import os
import platform
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import quote

from pinecall_tui import gateway
from pinecall_tui.core import credentials as saved
from pinecall_tui.core.credentials import DEFAULT_URL, Credentials, checked_url
from pinecall_tui.core.errors import Problem, Refused, Unreachable
from pinecall_tui.core.text import listed
from pinecall_tui.store.files import remember_identity

# The gateway's code lasts ten minutes.
_GIVE_UP_S = 11 * 60
# A short poll, so that cancelling is noticed soon.
_POLL_S = 2
_EXPIRED = "The sign-in link has expired or was used. Sign in again for a new one."


@dataclass(frozen=True)
class Pairing:
    url: str
    code: str

    @property
    def link(self) -> str:
        """What the person opens in a browser."""
        return f"{self.url}/cli?c={quote(self.code, safe='')}"


def default_login_url() -> str:
    """The gateway that the verbs would use from here, else the public one."""
    if url := os.environ.get("PINECALL_URL", "").strip():
        return checked_url(url)
    if project := saved.read_project_link(Path.cwd()):
        return project[1]
    try:
        return saved.find_credentials().url
    except Problem:
        return next(
            (saved.masked_url(url) for _, url in saved.named_gateways(Path.cwd()) if url),
            DEFAULT_URL,
        )


def start_pairing(url: str) -> Pairing:

    url = checked_url(url)
    with closing(gateway.client.Gateway(url)) as client:
        return Pairing(url, gateway.login.open_pairing(client, platform.node() or "pinecall-tui"))


def await_key(pairing: Pairing, is_cancelled: Callable[[], bool]) -> Credentials:
    """Block until the link is approved, check the key, and save it."""

    key = _poll_for_key(pairing, is_cancelled)
    credentials = Credentials(pairing.url, key, str(saved.session_file()))
    with closing(gateway.client.Gateway(pairing.url, key)) as client:
        identity = remember_identity(credentials, gateway.accounts.whoami(client))
    saved.save_sign_in(pairing.url, key, identity.slug)
    return credentials


def _poll_for_key(pairing: Pairing, is_cancelled: Callable[[], bool]) -> str:

    give_up_at, ending = time.monotonic() + _GIVE_UP_S, Problem(_EXPIRED)
    with closing(gateway.client.Gateway(pairing.url)) as client:
        while time.monotonic() < give_up_at:
            if is_cancelled():
                raise Problem("The sign-in was cancelled, and nothing was saved.")
            next_at = time.monotonic() + _POLL_S
            try:
                if key := gateway.login.collect_key(client, pairing.code, _POLL_S):
                    return key
                ending = Problem(_EXPIRED)
            except Unreachable as outage:
                ending = outage
            except Refused as refusal:
                raise (Problem(_EXPIRED) if refusal.status == 404 else refusal) from None
            time.sleep(max(next_at - time.monotonic(), 0))
    raise ending


def key_for_org(credentials: Credentials) -> Credentials:
    """The same person's key in the org that the project names. It is saved for the next time."""

    if (wanted := credentials.wanted_org) is None:
        return credentials
    with closing(gateway.client.Gateway(credentials.url, credentials.key)) as client:
        orgs = gateway.login.list_orgs(client)
        org = next((org for org in orgs if wanted in (org.get("slug"), org["org"])), None)
        if org is None:
            yours = listed([org.get("slug") or org["org"] for org in orgs]) or "none"
            raise Problem(
                f"pinecall.json names the org {wanted}, which is not among yours ({yours}). "
                "Correct the file, or ask its admin for an invitation."
            )
        key = credentials.key if org.get("here") else gateway.login.exchange_key(client, org["org"])
    saved.save_org_key(credentials.url, wanted, key)
    return replace(credentials, key=key, wanted_org=None)
