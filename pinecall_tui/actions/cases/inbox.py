"""The inbox as its user sees it: the gateway's cases, with unsent decisions laid over them."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from pinecall_tui.actions.session import Session
from pinecall_tui.models.calls.call import CallRow
from pinecall_tui.models.cases.case import PENDING, STATUSES, Case, Group
from pinecall_tui.models.cases.decisions import Decision
from pinecall_tui.models.cases.listing import CaseList, Order, Seqs, SortField
from pinecall_tui.models.groups.group import merged_groups
from pinecall_tui.models.query import Query
from pinecall_tui.store import documents, inbox, outbox

MOST_HITS = 1000
_MOST_REMEMBERED = 600


class InboxView:
    """Reads are remembered until `refresh` finds that the store has changed. One thread uses it."""

    def __init__(self, session: Session) -> None:
        self.session, self.store = session, session.store
        self.decisions: list[Decision] = []
        self.cap = 0
        self.stamp: tuple[object, ...] = ()
        self._counted: tuple[object, ...] = ()
        self._unsent: dict[str, Decision] = {}
        self._places: dict[str, tuple[int, str, str]] = {}
        self._tallies: dict[tuple[str, str], int] = {}
        self._lists: dict[tuple[object, ...], dict[str, Seqs]] = {}
        self._cases: dict[int, Case] = {}
        self.refresh()

    def refresh(self) -> None:
        self.catch_up()
        self._count()

    def catch_up(self) -> None:
        """For a key press: it leaves counting a large cache to the `refresh` that sync asks for."""
        # The outbox first: a decision that is sent reaches the cache before it leaves there.
        self.decisions, before = outbox.decisions(self.store), self._unsent
        self._unsent = {
            decision.case_id: decision for decision in self.decisions if decision.is_unsent
        }
        if (stamp := self.store.cache.stamp()) != self.stamp:
            self.stamp, self._lists, self._cases = stamp, {}, {}
            self.cap = documents.waiting_cap(self.store)
        self._places = inbox.places_of(self.store, self._unsent) if self._unsent else {}
        if before.keys() - self._unsent.keys():
            self._count()  # or a case that was just sent would count as it did before

    def _count(self) -> None:
        if self._counted != self.stamp:
            self._counted, self._tallies = self.stamp, inbox.tallies(self.store)

    def laid_over(self, case: Case) -> Case:
        if (decision := self._unsent.get(case.id)) is None:
            return case
        return replace(case, status=decision.verdict.status, decided_by=self.session.identity.actor)

    def decision_on(self, case_id: str) -> Decision | None:
        return next(
            (decision for decision in reversed(self.decisions) if decision.case_id == case_id), None
        )

    def _moves(self) -> Iterable[tuple[int, str, str, str]]:
        """Each unsent decision as seq, agent, from and to."""
        for case_id, (seq, status, agent) in self._places.items():
            yield seq, agent, status, self._unsent[case_id].verdict.status

    def tallies(self) -> Counter[tuple[str, str]]:
        tallies = Counter(self._tallies)
        for _, agent, before, after in self._moves():
            tallies[before, agent] -= 1
            tallies[after, agent] += 1
        return tallies

    def waiting_by_agent(self) -> dict[str, int]:
        """Of the agents in view, the fullest first."""
        return {
            agent: number
            for (status, agent), number in self.tallies().most_common()
            if status == PENDING and number and self.session.agent in (None, agent)
        }

    def count(self, status: str, query: Query) -> int:
        if query:
            return len(self.seqs(status, query))
        in_view = self.session.agent
        return sum(
            number
            for (case_status, agent), number in self.tallies().items()
            if case_status == status and in_view in (None, agent)
        )

    def seqs(self, status: str, query: Query) -> Seqs:
        """Newest first."""
        return self.listed(status, query, Order()).seqs()

    def listed(self, status: str, query: Query, order: Order) -> CaseList:
        """A search stops at the newest MOST_HITS."""
        if query.statuses is not None and status not in query.statuses:
            return CaseList(order, {})
        cases = CaseList(order, self._stored_runs(status, query, order.field))
        moves = list(self._moves())
        keys = self._sort_keys(order.field, [seq for seq, *_ in moves])
        for seq, agent, _, after in moves:
            if after != status:
                cases.remove(keys.get(seq, ""), seq)
            elif self.session.agent in (None, agent) and inbox.is_match(self.store, query, seq):
                cases.add(keys.get(seq, ""), seq)
        return cases

    def _sort_keys(self, field: SortField | None, seqs: Seqs) -> dict[int, str]:
        return inbox.sort_keys(self.store, field, seqs) if field and seqs else {}

    def _stored_runs(self, status: str, query: Query, field: SortField | None) -> dict[str, Seqs]:
        if (key := (status, query, field, self.session.agent)) not in self._lists:
            if len(self._lists) > 2 * len(STATUSES):
                self._lists.clear()
            self._lists[key] = self._read_runs(status, query, field)
        return self._lists[key]

    def _read_runs(self, status: str, query: Query, field: SortField | None) -> dict[str, Seqs]:
        store, agent = self.store, self.session.agent
        if not query:
            if field:
                return inbox.seqs_by(store, field, status, agent)
            return {"": inbox.seqs_with_status(store, status, agent)}
        hits = inbox.matching_seqs(store, query, status=status, agent=agent, limit=MOST_HITS)
        if field is None:
            return {"": hits}
        keys, runs = self._sort_keys(field, hits), dict[str, list[int]]()
        for seq in hits:
            runs.setdefault(keys.get(seq, ""), []).append(seq)
        return dict(runs)

    def case_in(self, seqs: Seqs, index: int) -> Case | None:
        """One row of a list, read together with the rows around it."""
        if seqs[index] not in self._cases:
            if len(self._cases) > _MOST_REMEMBERED:
                self._cases.clear()
            self._cases |= inbox.cases_at(self.store, seqs[max(index - 8, 0) : index + 48])
        case = self._cases.get(seqs[index])
        return case and self.laid_over(case)

    def case_by_id(self, case_id: str) -> Case | None:
        case = inbox.case_by_id(self.store, case_id)
        return case and self.laid_over(case)

    def seq_of(self, case_id: str) -> int | None:
        place = inbox.places_of(self.store, [case_id]).get(case_id)
        return place[0] if place else None

    def waiting_by_group(self) -> dict[str, set[str]]:
        waiting = inbox.waiting_by_group(self.store)
        for decision in self._unsent.values():
            if decision.group and decision.verdict.status == PENDING:
                waiting.setdefault(decision.group, set()).add(decision.case_id)
            elif decision.group in waiting:
                waiting[decision.group].discard(decision.case_id)
        return {group: ids for group, ids in waiting.items() if ids}

    def groups(self) -> list[Group]:
        stored = inbox.all_groups(self.store, self.session.agent)
        return merged_groups(stored, self.waiting_by_group())

    def count_waiting(self, groups: Iterable[Group]) -> dict[str, int]:
        """By the id of each group that has a case waiting."""
        waiting = self.waiting_by_group()
        counts = {
            group.id: sum(len(waiting.get(part, ())) for part in group.ids) for group in groups
        }
        return {group_id: number for group_id, number in counts.items() if number}

    def not_kept(self) -> list[CallRow]:
        """Broken calls of which the gateway made no case, newest first."""
        rows = {
            wire["call"]: CallRow.from_wire(wire, env)
            for env, wires in documents.documents(self.store, documents.NOT_KEPT).items()
            for wire in wires
            if self.session.agent in (None, wire["agent"])
        }
        unkept = (rows[call] for call in inbox.without_case(self.store, rows))
        return sorted(unkept, key=lambda row: -row.started_at)
