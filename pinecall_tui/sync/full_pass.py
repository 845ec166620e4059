"""One whole pass: the outbox goes out, then everything is read."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import product

from pinecall_tui.core.errors import AtLimit, GatewayProblem, StoreProblem, retry_after_of
from pinecall_tui.gateway.accounts import whoami
from pinecall_tui.models.call_lists import CallFilter
from pinecall_tui.models.cases import PENDING
from pinecall_tui.store import inbox, outbox
from pinecall_tui.sync import pull, whole_list
from pinecall_tui.sync.calls import pull_newest, recheck_calls
from pinecall_tui.sync.context import SyncContext
from pinecall_tui.sync.events import Flushed
from pinecall_tui.sync.flush import Flusher, seconds_until_due
from pinecall_tui.sync.judges import pull_judges
from pinecall_tui.sync.monitors import pull_monitors_and_metrics
from pinecall_tui.sync.personas import pull_personas
from pinecall_tui.sync.runs import pull_runs
from pinecall_tui.sync.series import pull_series
from pinecall_tui.sync.settings import pull_settings

_LOCK_WAIT_S = 20
_PER_AGENT: dict[str, Callable[..., bool]] = {
    "personas": pull_personas,
    "judges": pull_judges,
    "metrics": pull_series,
}
_MAX_REBUILDS = 3


@dataclass(frozen=True)
class Report:
    cases: int
    waiting: int
    calls_read: int
    has_changed: bool
    flushed: Flushed
    # Decisions that are still inside an open app's undo delay, or that the gateway failed on.
    unsent: int
    # What could not be read while the rest could, each with the reason.
    left: dict[str, str]


def run_full_pass(context: SyncContext) -> Report:
    flusher, cache = Flusher(context), context.store.cache
    # First, since a cache that cannot be built is no reason to keep a decision back.
    flusher.flush(
        lambda decision: decision.has_failed or not seconds_until_due(decision), wait_s=_LOCK_WAIT_S
    )
    # Damage deep in the cache shows only when that part is touched, by us or by another process.
    # It is then built again, without what this pass has read so far.
    for _ in range(_MAX_REBUILDS):
        context.store.prepare()
        edition = cache.edition()
        try:
            report = _pass(context, flusher.result)
        except StoreProblem:
            if cache.edition() == edition:
                raise
        else:
            if cache.edition() == edition:
                return report
    raise StoreProblem(f"{cache.path} keeps getting damaged. Check the disk that it is on.")


def _pass(context: SyncContext, flushed: Flushed) -> Report:
    has_changed = whole_list.pull_whole_list(context)
    extras = _Extras(context)
    extras.read_all()
    tallies = inbox.tallies(context.store)
    return Report(
        cases=sum(tallies.values()),
        waiting=sum(number for (status, _), number in tallies.items() if status == PENDING),
        calls_read=extras.calls_read,
        has_changed=has_changed or extras.has_changed,
        flushed=flushed,
        unsent=sum(decision.is_unsent for decision in outbox.decisions(context.store)),
        left=extras.left,
    )


class _Extras:
    """Everything but the cases. One that fails does not keep the others from being read."""

    def __init__(self, context: SyncContext) -> None:
        self._context = context
        self.has_changed = False
        self.calls_read = 0
        self.left: dict[str, str] = {}

    def read_all(self) -> None:
        context, envs = self._context, self._context.identity.environments
        self._read("the groups", pull.pull_groups)
        self._read("the agents and members", pull.pull_directory)
        self._read("the calls dropped at the cap", pull.pull_not_kept)
        self._read("which cached calls were erased", recheck_calls)
        for env in envs:
            self._read(f"the runs in {env}", partial(pull_runs, env=env))
            self._read(f"the org's judges in {env}", partial(pull_judges, agent=None, env=env))
            self._read(f"the monitors in {env}", partial(pull_monitors_and_metrics, env=env))
            self._read(f"the list of calls in {env}", partial(pull_newest, wanted=CallFilter(env)))
        for agent in inbox.known_agents(context.store):
            self._read(f"{agent}'s settings", partial(pull_settings, agent=agent))
            for env, what in product(envs, _PER_AGENT):
                step = partial(_PER_AGENT[what], agent=agent, env=env)
                self._read(f"{agent}'s {what} in {env}", step)
        for call, env in pull.unread_calls(context):
            self._read(call, partial(self._pull_call, call=call, env=env))

    def _pull_call(self, context: SyncContext, call: str, env: str) -> bool:
        self.calls_read += pull.pull_call(context, call, env).unreadable is None
        return True

    def _read(self, what: str, step: Callable[[SyncContext], bool]) -> None:
        try:
            self.has_changed |= pull.unless_refused(lambda: step(self._context))
        except GatewayProblem as problem:
            if isinstance(problem, AtLimit) or retry_after_of(problem):
                raise
            # This raises if the gateway or the key is gone, when the rest would only fail too.
            whoami(self._context.gateway)
            self.left[what] = str(problem)
