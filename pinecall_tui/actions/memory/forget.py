"""Forgetting a contact: on the gateway, then on this machine, and saying what is left."""

from pinecall_tui import gateway, store, sync
from pinecall_tui.actions.memory.facts import check_contact, read_history
from pinecall_tui.actions.session import Session
from pinecall_tui.core.errors import GatewayProblem, Refused, StoreProblem
from pinecall_tui.models.call_lists import CallFilter
from pinecall_tui.models.calls import Call, CallRow
from pinecall_tui.models.cases import Case
from pinecall_tui.models.forgotten import FactFilter, LoggedFact, facts_in, fingerprints_of
from pinecall_tui.models.identity import SANDBOX
from pinecall_tui.models.memory import Forgetting

_TEAMS = (
    "What the team's process learned is in the team's corner, which a person's key cannot reach. "
    "To erase it, run this again with a sandbox server's token as PINECALL_KEY."
)
_MEMBERS = (
    "What a member's own process learned is in their corner, which a server's token cannot reach. "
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
        for call_id in {fact.taught_by for fact in self.facts} | self.calls:
            self._read(call_id)
        for row in self._listed_calls():
            self._read(row.id)
        if self.facts and not session.identity.lacks("evals"):
            for case in gateway.cases.list_cases(session.gateway).cases:
                self._look_at(case)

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

    def _look_at(self, case: Case) -> None:
        """A case names no contact: its call says whose facts it has."""
        known = FactFilter(fingerprints_of(fact.text for fact in self.facts))
        has_words = any(text in known for text in case.golden.get("memory") or ())
        if has_words and case.source_env == self._session.env:
            self._read(case.source_call)
        if case.source_call in self.calls or (has_words and not case.source_call):
            self.cases.add(case.name)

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
