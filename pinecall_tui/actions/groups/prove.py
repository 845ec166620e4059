"""Proving a fix: its cases on both sides of it, and everything else after it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from pinecall_tui.actions.cases.find import find_case, find_group, is_group_id
from pinecall_tui.actions.groups.baseline import Record
from pinecall_tui.actions.runs import suite
from pinecall_tui.actions.runs.play import Plan, play
from pinecall_tui.actions.runs.select import Selection, choose_suite
from pinecall_tui.actions.runs.suite import Playable
from pinecall_tui.actions.session import Session
from pinecall_tui.actions.settings.edit import read_corner, why_not_read
from pinecall_tui.actions.settings.for_runs import baseline_version
from pinecall_tui.actions.settings.write import why_not_change
from pinecall_tui.core.errors import Problem
from pinecall_tui.models.cases import CODE, DISMISSED, SETTING, Case, Group
from pinecall_tui.models.identity import PRODUCTION
from pinecall_tui.models.proof import IN_CODE, IN_SETTINGS, GoldenResult, Proof, Trial
from pinecall_tui.models.runs import PROOF_AFTER, PROOF_BEFORE, AgentProcess, Run
from pinecall_tui.models.settings import BASELINE_NOTE, YOURS, Version
from pinecall_tui.store.settings import cached_settings
from pinecall_tui.views.runs.marks import run_span

Progress = Callable[[str], object]


@dataclass(frozen=True)
class Subject:
    """What is to be proven: one case, or a group's cases less the dismissed."""

    name: str
    agent: str
    cases: list[Case]
    group: Group | None

    @property
    def diagnosis(self) -> str | None:
        return self.group.proposal.kind if self.group and self.group.proposal else None

    @property
    def judge(self) -> str | None:
        """A group is proven for its one judge; a single case for every judge that it broke."""
        return self.group.judge if self.group and self.name in self.group.ids else None

    def is_named_by(self, version: Version) -> bool:
        return self.group is not None and self.group.is_named_in(version.note)


def why_not_prove(session: Session) -> str | None:
    if session.env == PRODUCTION:
        return "A fix is proven in the sandbox. Leave production: drop --prod, or press @."
    if session.identity.is_token:
        return "A server's token has no corner of its own. Prove the fix with a person's key."
    return why_not_read(session)


def is_applied(session: Session, group: Group) -> bool:
    """By the cache: the user's newest version came from this group."""
    settings = cached_settings(session.store, group.agent)
    return settings is not None and group.is_named_in(settings.current(YOURS).note)


def find_subject(session: Session, name: str) -> Subject:
    if reason := why_not_prove(session):
        raise Problem(reason)
    if not is_group_id(name):
        case = find_case(session, name)
        group = find_group(session, case.group)[0] if case.group else None
        return Subject(name, case.agent, [case], group)
    group, members = find_group(session, name)
    if not (cases := [case for case in members if case.status != DISMISSED]):
        raise Problem(f"{name} has no case that is waiting or approved. Reopen one to prove it.")
    return Subject(name, group.agent, cases, group)


def prove(
    session: Session,
    subject: str,
    process: AgentProcess,
    progress: Progress = lambda words: None,
) -> Proof:
    """`subject` is a case's name or a group's id. It waits behind a run that is going."""
    found = find_subject(session, subject)
    if process.corner != YOURS:
        raise Problem(
            f"{found.agent} runs in {process.words}, which has neither your code nor your "
            "settings. Prove it from the agent's project, or start the agent with your own key."
        )
    session.store.prepare()
    # The app may turn to the other environment meanwhile.
    return _Prover(session.pinned_to(session.env), found, process, progress).prove()


class _Prover:
    def __init__(
        self, session: Session, subject: Subject, process: AgentProcess, progress: Progress
    ) -> None:
        self._session, self._subject = session, subject
        self._process, self._progress = process, progress
        self._cases = [suite.of_case(session, case) for case in subject.cases]
        self._corner = read_corner(session, subject.agent, YOURS)
        self._record = Record.of(session, subject.agent)
        self._reds = {case.name: self._record.last_red(case.name) for case in self._cases}
        self._notes = [
            f"{case.name} is {suite.REPAIR_NOTICE}" for case in self._cases if case.is_repaired
        ]

    @property
    def _newest(self) -> Version:
        return self._corner.version

    def prove(self) -> Proof:
        # Read first, so that a bad file is named before anything is spent.
        others = self._others()
        fix, grounds, before = self._before()
        after: dict[str, GoldenResult] = {}
        tried = None
        if any(result.run for result in before.values()):
            after = self._play("after the fix", self._cases, self._newest.number)
            tried = self._try_others(others, fix)
        return Proof(
            subject=self._subject.name,
            agent=self._subject.agent,
            process=self._process,
            fix=fix,
            grounds=grounds,
            version=self._newest.number,
            cases=_trials(self._cases, before, after, self._subject.judge),
            others=tried,
            notes=tuple(self._notes),
        )

    def _others(self) -> list[Playable]:
        everything = choose_suite(self._session, self._subject.agent, Selection()).goldens
        return [golden for golden in everything if golden.name not in self._reds]

    def _before(self) -> tuple[str, str, dict[str, GoldenResult]]:
        """Where the fix is, on what grounds, and the cases' results without it."""
        if grounds := self._why_not_settings():
            return IN_CODE, grounds, self._reds
        self._ensure_preceding_version()
        subject, number = self._subject, self._newest.number
        before = self._play("before the fix", self._cases, number - 1)
        if subject.is_named_by(self._newest):
            return IN_SETTINGS, f"v{number} was applied for this group", before
        is_recorded = any(red.run for red in self._reds.values())
        may_be_code = subject.diagnosis == CODE or (is_recorded and subject.diagnosis != SETTING)
        if may_be_code and all(result.has_held for result in before.values()):
            return IN_CODE, f"it held without your v{number} too", self._reds
        return IN_SETTINGS, f"v{number} is your newest version", before

    def _why_not_settings(self) -> str | None:
        newest, subject = self._newest, self._subject
        if not newest.config and (newest.number <= 1 or newest.note == BASELINE_NOTE):
            return "your corner sets nothing"
        asks = (red.run.setup for red in self._reds.values() if red.run and red.run.setup)
        if any((setup.process.corner, setup.version) == (YOURS, newest.number) for setup in asks):
            return f"it last broke on v{newest.number}, which is still your newest version"
        is_older = newest.set_at < min(case.created_at for case in subject.cases)
        if subject.diagnosis == CODE and is_older:
            return f"the diagnosis says so, and your v{newest.number} is older than the fault"
        return None

    def _ensure_preceding_version(self) -> None:
        if self._newest.number == 1:
            if reason := why_not_change(self._session, self._corner):
                raise Problem(reason)
            baseline_version(self._session, self._subject.agent)
            self._corner = read_corner(self._session, self._subject.agent, YOURS)
            self._notes.append(
                "Your corner had only v1, so two versions were saved: v2 sets nothing, and v3 is "
                "v1 again. Your settings in effect are the same."
            )

    def _try_others(self, others: Sequence[Playable], fix: str) -> tuple[Trial, ...]:
        after = self._play("everything else", others, self._newest.number)
        broken = [golden for golden in others if after[golden.name].has_broken]
        if fix == IN_SETTINGS:
            before = self._play("what broke, before the fix", broken, self._newest.number - 1)
        else:
            cases = list(self._reds)
            before = {
                golden.name: self._record.before_fixing(golden.name, cases) for golden in broken
            }
        return _trials(others, before, after)

    def _play(
        self, stage: str, goldens: Sequence[Playable], version: int
    ) -> dict[str, GoldenResult]:
        if not goldens:
            return {}

        def report(run: Run) -> None:
            self._progress(f"Playing {stage}: {run_span(run)[0][2:]}")

        self._progress(f"Playing {stage}")
        purpose = PROOF_BEFORE if version < self._newest.number else PROOF_AFTER
        plan = Plan(
            self._subject.agent,
            goldens,
            self._process,
            version=version or None,
            waits=True,
            purpose=purpose,
        )
        run = play(self._session, plan, report)
        return {golden.name: GoldenResult.of(run, golden.name) for golden in goldens}


def _trials(
    goldens: Sequence[Playable],
    before: dict[str, GoldenResult],
    after: dict[str, GoldenResult],
    judge: str | None = None,
) -> tuple[Trial, ...]:
    return tuple(
        Trial(golden.name, before.get(golden.name), after.get(golden.name), golden.case, judge)
        for golden in goldens
    )
