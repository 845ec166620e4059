"""One whole pass: the outbox goes out, then everything is read."""

from dataclasses import dataclass
from functools import partial

from pinecall_tui.core.call_lists import CallFilter
from pinecall_tui.core.cases import PENDING
from pinecall_tui.core.errors import StoreProblem
from pinecall_tui.store import inbox, outbox
from pinecall_tui.sync import pull
from pinecall_tui.sync.calls import pull_newest, recheck_calls
from pinecall_tui.sync.flush import Flusher, seconds_until_due
from pinecall_tui.sync.judges import pull_judges
from pinecall_tui.sync.link import Link
from pinecall_tui.sync.monitors import pull_monitors_and_figures
from pinecall_tui.sync.news import Flushed
from pinecall_tui.sync.personas import pull_personas
from pinecall_tui.sync.runs import pull_runs
from pinecall_tui.sync.series import pull_series
from pinecall_tui.sync.settings import pull_settings

_LOCK_WAIT_S = 20


@dataclass(frozen=True)
class Report:
    cases: int
    waiting: int
    calls_read: int
    has_changed: bool
    flushed: Flushed
    # Decisions that are still inside an open app's undo delay.
    unsent: int


def sync_once(link: Link) -> Report:
    flusher = Flusher(link)
    # Damage deep in the cache shows only when that part is touched: then it is built again.
    try:
        report = _pass(link, flusher)
    except StoreProblem:
        if not link.store.cache.is_damaged:
            raise
        return _pass(link, flusher)
    return _pass(link, flusher) if link.store.cache.is_damaged else report


def _pass(link: Link, flusher: Flusher) -> Report:
    link.store.prepare()
    flushed = flusher.flush(lambda one: not seconds_until_due(one), wait_s=_LOCK_WAIT_S)
    has_changed = pull.pull_whole_list(link)
    has_changed |= pull.pull_groups(link)
    has_changed |= pull.unless_refused(lambda: pull.pull_directory(link))
    has_changed |= pull.unless_refused(lambda: pull.pull_not_kept(link))
    has_changed |= pull.unless_refused(partial(recheck_calls, link))
    for env in link.identity.environments:
        has_changed |= pull.unless_refused(partial(pull_runs, link, env))
        has_changed |= pull.unless_refused(partial(pull_judges, link, None, env))
        has_changed |= pull.unless_refused(partial(pull_monitors_and_figures, link, env))
        has_changed |= pull.unless_refused(partial(pull_newest, link, CallFilter(env)))
    for agent in inbox.known_agents(link.store):
        has_changed |= pull.unless_refused(partial(pull_settings, link, agent))
        for env in link.identity.environments:
            has_changed |= pull.unless_refused(partial(pull_personas, link, agent, env))
            has_changed |= pull.unless_refused(partial(pull_judges, link, agent, env))
            has_changed |= pull.unless_refused(partial(pull_series, link, env, agent))
    read = [pull.pull_call(link, call, env) for call, env in pull.unread_calls(link)]
    tallies = inbox.tallies(link.store)
    return Report(
        cases=sum(tallies.values()),
        waiting=sum(number for (status, _), number in tallies.items() if status == PENDING),
        calls_read=sum(call.unreadable is None for call in read),
        has_changed=has_changed or bool(read),
        flushed=flushed,
        unsent=sum(one.is_unsent for one in outbox.decisions(link.store)),
    )
