"""Checks of everything between the user and their cases. One that fails names its fix."""

import os
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from pinecall_tui import audio, core, gateway
from pinecall_tui.actions.login import key_for_org
from pinecall_tui.actions.session import Session
from pinecall_tui.core import paths
from pinecall_tui.core.config import Config, load_config
from pinecall_tui.core.credentials import find_credentials
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import ago, count, listed
from pinecall_tui.models import gateway_version
from pinecall_tui.store import documents, inbox, outbox
from pinecall_tui.store.stranded import find_stranded

OK = "ok"
WARNING = "warning"
# Checked, and found wrong.
BROKEN = "broken"
# Nothing can be done until it is fixed: no key, no network, a refusal or a bad file.
BLOCKED = "blocked"
SKIPPED = "skipped"

Result = tuple[str, str]


@dataclass(frozen=True)
class Finding:
    check: str
    state: str
    detail: str


@dataclass
class CheckState:
    """What the checks so far have learnt, for those after them."""

    env: str
    is_offline: bool
    config: Config = field(default_factory=Config)
    is_reachable: bool = False
    # Set once the key is known, from the gateway or from an earlier day.
    session: Session | None = None


def _check_config(state: CheckState) -> Result:
    state.config, path = load_config(), paths.config_file()
    if state.config.warnings:
        return WARNING, " ".join(state.config.warnings)
    return OK, str(path) if path.exists() else f"the defaults; there is no {path}"


def _check_address(state: CheckState) -> Result:
    if state.is_offline:
        return SKIPPED, "not checked, because of --offline"

    try:
        url = find_credentials().url
    except Problem:
        return SKIPPED, "the key says which gateway to use"
    with closing(gateway.client.Gateway(url)) as client:
        version = gateway.about.read_version(client)
    state.is_reachable = True
    detail = f"{core.network.address_of(url)} runs Pinecall {version}"
    if gateway_version.is_too_old(version):
        return BROKEN, f"{detail}, but {gateway_version.UPGRADE}"
    return _with_proxy_and_certificates(detail, url)


def _with_proxy_and_certificates(detail: str, url: str) -> Result:
    if proxy := core.network.proxy_for(url):
        detail += f", through the proxy {proxy}"
    if core.network.context_for(url) is None:
        return OK, detail
    trust = core.network.find_trust()
    if trust.read:
        detail += f", trusting {listed(trust.read)}"
    if trust.unread:
        return WARNING, f"{detail}. No certificate is in {listed(trust.unread)}: correct or unset."
    return OK, detail


def _check_key(state: CheckState) -> Result:
    credentials = find_credentials()
    if state.is_reachable:
        credentials = key_for_org(credentials)
    session = Session(credentials, state.config, state.env, None)
    if session.known_identity and not credentials.wanted_org:
        state.session = session
    if not state.is_reachable:
        return SKIPPED, f"found in {credentials.source}, and not tried"
    try:
        identity = session.identify()
    except Problem as problem:
        session.close()
        state.session = None
        return BLOCKED, f"{problem} This key is from {credentials.source}."
    state.session = session
    return OK, f"{identity.name} in {identity.slug}, from {credentials.source}"


def _check_role(session: Session) -> Result:
    identity = session.identity
    if missing := identity.lacks("evals"):
        return BROKEN, f"Cases cannot be read. {missing}"
    if missing := identity.lacks("calls"):
        return WARNING, f"Calls cannot be read. {missing}"
    if missing := identity.lacks("pipeline", "words"):
        return WARNING, f"Cases can be decided, but no setting applied. {missing}"
    return OK, "may decide cases, read calls and apply settings"


def _check_environment(session: Session) -> Result:
    identity = session.identity
    if barred := identity.barred_from(session.env):
        return BROKEN, f"{barred} Add or drop --prod, or use another key."
    return OK, f"{session.env}; this key reaches {listed(identity.environments)}"


def _check_cache(session: Session) -> Result:
    store = session.store
    for folder in (store.cache_folder, store.data_folder):
        if not _can_write_in(folder):
            return BROKEN, f"{folder} cannot be written. Set PINECALL_TUI_HOME to another folder."
    cases = sum(inbox.tallies(store).values())
    if store.cache.is_damaged:
        return BROKEN, f"{store.cache.path} is damaged. `pinecall-tui sync` builds it again."
    synced_at = store.fetched_at(documents.WAITING_LIST)
    if synced_at is None or not store.cache.is_ready:
        return OK, "empty so far; the app fills it, and so does `pinecall-tui sync`"
    return OK, f"{count(cases, 'case')}, synced {ago(synced_at)}, in {store.cache_folder}"


def _can_write_in(folder: Path) -> bool:
    nearest = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
    return nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)


def _check_decisions(session: Session) -> Result:
    if session.store.state.found_version():
        session.store.prepare_state()
    decisions = outbox.decisions(session.store)
    stranded = find_stranded(session.credentials.url, session.identity, session.store)
    notes = [f"{found.words}. {found.next_step}" for found in stranded]
    if stopped := sum(not decision.is_unsent for decision in decisions):
        words = f"{count(stopped, 'decision')} met a conflict or a refusal."
        return BROKEN, " ".join([words, "Retry or discard each in the app.", *notes])
    if decisions:
        notes.insert(0, f"{count(len(decisions), 'decision')} unsent. Run `pinecall-tui sync`.")
    return (WARNING, " ".join(notes)) if notes else (OK, "none is unsent")


def _check_audio(state: CheckState) -> Result:
    try:
        device = audio.output.device_in_use(state.config.audio_device)
    except audio.output.NoSound as problem:
        return WARNING, str(problem)
    if missing := state.session and state.session.identity.lacks("supervise"):
        return WARNING, f'Recordings play on "{device}", but no live call is heard. {missing}'
    return OK, f'sound goes to "{device}"'


def _needing_key(check: Callable[[Session], Result]) -> Callable[[CheckState], Result]:
    return lambda state: check(state.session) if state.session else (SKIPPED, "needs a working key")


CHECKS: tuple[tuple[str, Callable[[CheckState], Result]], ...] = (
    ("config", _check_config),
    ("address", _check_address),
    ("key", _check_key),
    ("role", _needing_key(_check_role)),
    ("environment", _needing_key(_check_environment)),
    ("cache", _needing_key(_check_cache)),
    ("decisions", _needing_key(_check_decisions)),
    ("audio", _check_audio),
)


def examine(env: str, *, offline: bool = False) -> Iterator[Finding]:
    """Each finding as it is made. A check that fails does not stop the others."""
    state = CheckState(env, offline)
    for name, check in CHECKS:
        try:
            result = check(state)
        except Problem as problem:
            result = BLOCKED, str(problem)
        yield Finding(name, *result)
    if state.session:
        state.session.close()
