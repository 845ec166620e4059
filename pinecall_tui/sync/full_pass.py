"""One whole pass: the outbox goes out, then everything is read."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import product

from pinecall_tui.core.errors import AtLimit, GatewayProblem, StoreProblem, retry_after_of
from pinecall_tui.gateway.accounts import whoami
from pinecall_tui.models.calls.call_lists import CallFilter
from pinecall_tui.models.cases.case import PENDING
from pinecall_tui.models.cases.decisions import Decision
from pinecall_tui.models.judges.labels import Label
from pinecall_tui.store import inbox, outbox
from pinecall_tui.store.stranded import Stranded
from pinecall_tui.sync import pull, whole_list
from pinecall_tui.sync.calls import pull_newest
from pinecall_tui.sync.context import SyncContext
from pinecall_tui.sync.erasures import check_files_removed, pull_erasures
from pinecall_tui.sync.events import Flushed
from pinecall_tui.sync.flush import Flusher, seconds_until_due
from pinecall_tui.sync.judges import pull_judges
from pinecall_tui.sync.labels import send_labels
from pinecall_tui.sync.monitors import pull_monitors_and_metrics
from pinecall_tui.sync.not_kept import pull_not_kept
from pinecall_tui.sync.personas import pull_personas
from pinecall_tui.sync.run_details import pull_newest_logs
from pinecall_tui.sync.runs import pull_runs
from pinecall_tui.sync.series import pull_series
from pinecall_tui.sync.ship import pull_ship
from pinecall_tui.sync.stranded import Agrees, take_stranded, take_stranded_labels
from pinecall_tui.sync.today import pull_metrics, pull_nightlies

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
    # Decisions that stay in another store on this computer.
    stranded: list[Stranded] = field(default_factory=list)
    # Those that this pass tried to send, each in its new state.
    labels: list[Label] = field(default_factory=list)


def run_full_pass(context: SyncContext, agrees: Agrees = lambda stranded: False) -> Report:
    flusher = Flusher(context)
    # First, since a cache that cannot be built is no reason to keep a decision back.
    stranded = take_stranded(context).left
    flusher.flush(_is_due, wait_s=_LOCK_WAIT_S)
    take_stranded_labels(context)
    labels = send_labels(context, _is_label_due, wait_s=_LOCK_WAIT_S)
    report = replace(_pass_on_sound_cache(context, flusher.result), labels=labels)
    if stranded:
        # The cases that were just read may show that they are this org's.
        number, stranded = take_stranded(context, agrees)
        if number:
            flusher.flush(_is_due, wait_s=_LOCK_WAIT_S)
            tallies = inbox.tallies(context.store)
            report = replace(report, waiting=_count_waiting(tallies), unsent=_count_unsent(context))
    return replace(report, stranded=stranded)


def _is_due(decision: Decision) -> bool:
    return decision.has_failed or not seconds_until_due(decision)


def _is_label_due(label: Label) -> bool:
    return bool(label.problem) or not seconds_until_due(label)


def _pass_on_sound_cache(context: SyncContext, flushed: Flushed) -> Report:
    cache = context.store.cache
    # Damage deep in the cache shows only when that part is touched, by us or by another process.
    # It is then built again, without what this pass has read so far.
    for _ in range(_MAX_REBUILDS):
        context.store.prepare()
        edition = cache.edition()
        try:
            report = _pass(context, flushed)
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
    check_files_removed(context)
    tallies = inbox.tallies(context.store)
    return Report(
        cases=sum(tallies.values()),
        waiting=_count_waiting(tallies),
        calls_read=extras.calls_read,
        has_changed=has_changed or extras.has_changed,
        flushed=flushed,
        unsent=_count_unsent(context),
        left=extras.left,
    )


def _count_waiting(tallies: dict[tuple[str, str], int]) -> int:
    return sum(number for (status, _), number in tallies.items() if status == PENDING)


def _count_unsent(context: SyncContext) -> int:
    return sum(decision.is_unsent for decision in outbox.decisions(context.store))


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
        self._read("the broken calls that have no case", pull_not_kept)
        for env in envs:
            self._read(f"the runs in {env}", partial(pull_runs, env=env))
            self._read(f"the runs' logs in {env}", partial(pull_newest_logs, env=env))
            self._read(f"the org's judges in {env}", partial(pull_judges, agent=None, env=env))
            self._read(f"the monitors in {env}", partial(pull_monitors_and_metrics, env=env))
            self._read(f"the list of calls in {env}", partial(pull_newest, wanted=CallFilter(env)))
        for agent in inbox.known_agents(context.store):
            self._read(f"{agent}'s settings", partial(pull_ship, agent=agent))
            for env, what in product(envs, _PER_AGENT):
                step = partial(_PER_AGENT[what], agent=agent, env=env)
                self._read(f"{agent}'s {what} in {env}", step)
        self._read("Today's metrics", pull_metrics)
        self._read("the last nightly", pull_nightlies)
        for call, env in pull.unread_calls(context):
            self._read(call, partial(self._pull_call, call=call, env=env))
        self._read("which calls were erased", partial(pull_erasures, most_asked=None))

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
