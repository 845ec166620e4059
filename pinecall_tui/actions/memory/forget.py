"""Forgetting a contact: on the gateway, then on this machine, and saying what is left."""

from pinecall_tui import gateway, store, sync
from pinecall_tui.actions.memory.facts import check_contact, read_history
from pinecall_tui.actions.session import Session
from pinecall_tui.core.errors import GatewayProblem, Refused, StoreProblem
from pinecall_tui.models.calls.call import Call, CallRow
from pinecall_tui.models.calls.call_lists import CallFilter
from pinecall_tui.models.cases.case import Case
from pinecall_tui.models.identity import SANDBOX
from pinecall_tui.models.memory.facts import Forgetting
from pinecall_tui.models.memory.forgotten import FactFilter, LoggedFact, facts_in, fingerprints_of

_TEAMS = (
    "Whatever the team's process learned remains in the team's corner, whose memory a person's key "
    "cannot reach. Such a fact goes when an admin erases the call that taught it."
)
_MEMBERS = (
    "What a member's own process learned is in their corner, which this key cannot reach. "
    "They can run this with their own key."
)


def forget_contact(session: Session, contact: str) -> Forgetting:
    """Our own copies go first: once the gateway has erased the facts, nothing names them."""
    history = read_history(session, check_contact(contact))
    search = _Search(session, contact)
    search.facts |= {
        LoggedFact(row.get("id"), row["text"], contact, row.get("source")) for row in history
    }
    search.read_cache()
    problem = None
    try:
        search.read_gateway()
    except GatewayProblem as failure:
        problem = f"Other calls and cases may contain them too: the search stopped. {failure}"
    try:
        search.forget_here()
    except StoreProblem as failure:
        problem = f"They may still be on this machine. {failure} Then forget the contact again."
    count = gateway.memory.forget_contact(session.gateway, contact)
    unreached = _MEMBERS if session.identity.is_token else _TEAMS
    return Forgetting(
        count,
        tuple(sorted(search.calls)),
        tuple(sorted(search.cases)),
        unreached if session.env == SANDBOX else None,
        problem,
    )


class _Search:
    """The contact's facts, in whichever corner's calls we can read, and what contains them."""

    def __init__(self, session: Session, contact: str) -> None:
        self._session, self._contact = session, contact
        self._asked: set[str] = set()
        self.facts: set[LoggedFact] = set()
        self.calls: set[str] = set()
        self.cases: set[str] = set()

    def read_gateway(self) -> None:
        session = self._session
        for call_id in set(self.calls):
            self._read(call_id)
        for row in self._listed_calls():
            self._read(row.id)
        can_have_any = self.facts or session.env == SANDBOX
        is_read = can_have_any and not session.identity.lacks("evals")
        cases = gateway.cases.list_cases(session.gateway).cases if is_read else []
        with_words = self._with_known_words(cases)
        # A case names no contact: its call says whose facts it has. In the sandbox, it may be the
        # only sign of a fact in the team's corner.
        for case in cases if session.env == SANDBOX else with_words:
            if case.source_env == session.env and case.golden.get("memory"):
                self._read(case.source_call)
        for teacher in {fact.taught_by for fact in self.facts}:
            self._read(teacher)
        self.cases = {case.name for case in cases if case.source_call in self.calls}
        self.cases |= {case.name for case in self._with_known_words(cases) if not case.source_call}

    def forget_here(self) -> None:
        kept, folder = self._session.store, self._session.project.root
        if self.facts:
            kept.prepare_state()
            store.untracked_files.take_in(kept, folder)
            store.forgetting.forget_facts(kept, self.facts, self.calls)

    def read_cache(self) -> None:
        for call in store.calls.calls_with_memory(self._session.store):
            if call.env == self._session.env:
                self._take(call)

    def _listed_calls(self) -> list[CallRow]:
        """The gateway searches numbers but not contacts' ids, so the newest calls are read too."""
        rows: list[CallRow] = []
        for words in (self._contact, None):
            wanted = CallFilter(self._session.env, words=words)
            pages = sync.calls.read_pages(
                self._session.gateway, wanted, size=gateway.calls.MOST_A_PAGE
            )
            rows += next(
                page.rows
                for page in pages
                if not page.has_more or len(page.rows) >= sync.calls.MOST_CACHED
            )
        return [row for row in rows if self._contact in _parties_of(row)]

    def _with_known_words(self, cases: list[Case]) -> list[Case]:
        known = FactFilter(fingerprints_of(fact.text for fact in self.facts))
        return [
            case for case in cases if any(text in known for text in case.golden.get("memory") or ())
        ]

    def _read(self, call_id: str | None) -> None:
        if call_id is None or call_id in self._asked:
            return
        self._asked.add(call_id)
        try:
            self._take(gateway.calls.read_call(self._session.gateway, call_id))
        except Refused as refusal:
            if refusal.status not in (403, 404):
                raise

    def _take(self, call: Call) -> bool:
        if own := {fact for fact in facts_in(call) if fact.contact == self._contact}:
            self.facts |= own
            self.calls.add(call.id)
        return bool(own)


def _parties_of(row: CallRow) -> tuple[object, ...]:
    return (row.wire.get("caller") or {}).get("id"), row.wire.get("from"), row.wire.get("to")
