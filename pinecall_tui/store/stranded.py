"""Decisions left in another store of this org, since the gateway's address or the key changed."""

import contextlib
from dataclasses import dataclass

from pinecall_tui.core.errors import StoreProblem
from pinecall_tui.core.text import count, listed
from pinecall_tui.models.cases.decisions import Decision
from pinecall_tui.models.identity import Identity
from pinecall_tui.store import inbox, outbox
from pinecall_tui.store.files import Store
from pinecall_tui.store.other_stores import Ownership, other_stores, ownership_of


@dataclass(frozen=True)
class Stranded(Ownership):
    store: Store
    decisions: list[Decision]

    @property
    def words(self) -> str:
        names = listed(sorted({owner.name for owner in self.owners}), "or") or "somebody"
        how = "under an earlier address or token" if self.is_own else f"by {names}"
        where = "" if self.is_same_org else ", perhaps in another org of the same name"
        return f"{count(len(self.decisions), 'unsent decision')} made on this computer {how}{where}"

    @property
    def next_step(self) -> str:
        if self.is_own:
            return "The app and `pinecall-tui sync` send them, once their undo delay is over."
        if self.is_same_org:
            return "Sync with their key, or send them as yours: `pinecall-tui sync --yes`."
        return "If `pinecall-tui sync` does not find their cases here, sync with that org's key."


def find_stranded(url: str, identity: Identity, ours: Store) -> list[Stranded]:
    """It reads only this computer's files."""
    found = []
    for other in other_stores(ours):
        # A damaged store is reported to whoever opens it as their own.
        with contextlib.suppress(StoreProblem), contextlib.closing(other):
            if not (decisions := outbox.decisions(other)):
                continue
            shared = inbox.places_of(ours, [decision.case_id for decision in decisions])
            if whose := ownership_of(other, url, identity, shares_a_case=bool(shared)):
                found.append(
                    Stranded(whose.owners, whose.is_same_org, whose.is_own, other, decisions)
                )
    return found
