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
from pinecall_tui.store import documents, inbox, outbox

OK = "ok"
WARNING = "warning"
# Checked, and found wrong.
BROKEN = "broken"
# Nothing can be done until it is put right: no key, no network, a refusal or a bad file.
BLOCKED = "blocked"
SKIPPED = "skipped"

Result = tuple[str, str]


@dataclass(frozen=True)
class Finding:
    check: str
    state: str
    detail: str


@dataclass
class Examination:
    """What the checks so far have learnt, for those after them."""

    env: str
    is_offline: bool
    config: Config = field(default_factory=Config)
    is_reachable: bool = False
    # Set once the key is known, from the gateway or from an earlier day.
    session: Session | None = None


def _check_config(exam: Examination) -> Result:
    exam.config, path = load_config(), paths.config_file()
    if exam.config.warnings:
        return WARNING, " ".join(exam.config.warnings)
    return OK, str(path) if path.exists() else f"the defaults; there is no {path}"


def _check_address(exam: Examination) -> Result:
    if exam.is_offline:
        return SKIPPED, "not asked, with --offline"

    try:
        url = find_credentials().url
    except Problem:
        return SKIPPED, "the key says which gateway to use"
    with closing(gateway.client.Gateway(url)) as client:
        version = gateway.about.read_version(client)
    exam.is_reachable = True
    return _with_way_out(f"{core.network.address_of(url)} runs Pinecall {version}", url)


def _with_way_out(detail: str, url: str) -> Result:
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


def _check_key(exam: Examination) -> Result:
    credentials = find_credentials()
    if exam.is_reachable:
        credentials = key_for_org(credentials)
    session = Session(credentials, exam.config, exam.env, None)
    if session.known_identity and not credentials.wanted_org:
        exam.session = session
    if not exam.is_reachable:
        return SKIPPED, f"found in {credentials.source}, and not tried"
    try:
        who = session.identify()
    except Problem as problem:
        session.close()
        exam.session = None
        return BLOCKED, f"{problem} This key is from {credentials.source}."
    exam.session = session
    return OK, f"{who.name} in {who.slug}, from {credentials.source}"


def _check_role(session: Session) -> Result:
    who = session.identity
    if lacking := who.lacks("evals"):
        return BROKEN, f"Cases cannot be read. {lacking}"
    if lacking := who.lacks("calls"):
        return WARNING, f"Calls cannot be read. {lacking}"
    if lacking := who.lacks("pipeline", "words"):
        return WARNING, f"Cases can be decided, but no setting applied. {lacking}"
    return OK, "may decide cases, read calls and apply settings"


def _check_environment(session: Session) -> Result:
    who = session.identity
    if barred := who.barred_from(session.env):
        return BROKEN, f"{barred} Add or drop --prod, or use another key."
    return OK, f"{session.env}; this key reaches {listed(who.environments)}"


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
    nearest = next(one for one in (folder, *folder.parents) if os.path.lexists(one))
    return nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)


def _check_decisions(session: Session) -> Result:
    if session.store.state.found_version():
        session.store.prepare_state()
    decisions = outbox.decisions(session.store)
    if stopped := sum(not one.is_unsent for one in decisions):
        words = count(stopped, "decision")
        return BROKEN, f"{words} met a conflict or a refusal. Retry or discard each in the app."
    if decisions:
        return WARNING, f"{count(len(decisions), 'decision')} unsent. Run `pinecall-tui sync`."
    return OK, "none is unsent"


def _check_audio(exam: Examination) -> Result:
    try:
        device = audio.output.device_in_use(exam.config.audio_device)
    except audio.output.NoSound as problem:
        return WARNING, str(problem)
    if lacking := exam.session and exam.session.identity.lacks("supervise"):
        return WARNING, f'Recordings play on "{device}", but no live call is heard. {lacking}'
    return OK, f'sound goes to "{device}"'


def needing_key(check: Callable[[Session], Result]) -> Callable[[Examination], Result]:
    return lambda exam: check(exam.session) if exam.session else (SKIPPED, "needs a working key")


CHECKS: tuple[tuple[str, Callable[[Examination], Result]], ...] = (
    ("config", _check_config),
    ("address", _check_address),
    ("key", _check_key),
    ("role", needing_key(_check_role)),
    ("environment", needing_key(_check_environment)),
    ("cache", needing_key(_check_cache)),
    ("decisions", needing_key(_check_decisions)),
    ("audio", _check_audio),
)


def examine(env: str, *, offline: bool = False) -> Iterator[Finding]:
    """Each finding as it is made. A check that fails does not stop the others."""
    exam = Examination(env, offline)
    for name, check in CHECKS:
        try:
            result = check(exam)
        except Problem as problem:
            result = BLOCKED, str(problem)
        yield Finding(name, *result)
    if exam.session:
        exam.session.close()
