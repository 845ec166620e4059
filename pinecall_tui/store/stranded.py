"""Decisions left in another store of this org, since the gateway's address or the key changed."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass

from pinecall_tui.core.errors import Problem, StoreProblem
from pinecall_tui.core.files import read_json
from pinecall_tui.core.text import count, listed, slug_of
from pinecall_tui.models.decisions import Decision
from pinecall_tui.models.identity import Identity
from pinecall_tui.store import inbox, outbox
from pinecall_tui.store.files import Store, identities_folder, store_id


@dataclass(frozen=True)
class Stranded:
    store: Store
    decisions: list[Decision]
    # Who may have made them: one when that is known, and none when nothing says.
    owners: list[Identity]
    # False while all that we know is that their org has the same name as ours.
    is_same_org: bool
    # Made by this very person, or by the server's token that this one has replaced.
    is_own: bool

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
    for path in sorted(ours.data_folder.parent.glob("*/state.db")):
        if path.parent == ours.data_folder:
            continue
        other = Store.named(path.parent.name)
        # A damaged store is reported to whoever opens it as their own.
        with contextlib.suppress(StoreProblem), contextlib.closing(other):
            if decisions := outbox.decisions(other):
                found.append(_examined(url, identity, ours, other, decisions))
    return [stranded for stranded in found if stranded]


def _examined(
    url: str, identity: Identity, ours: Store, other: Store, decisions: list[Decision]
) -> Stranded | None:
    """None for another org's. A case's id is random, so one that we have too shows the org."""
    slug, _, other_id = other.data_folder.name.rpartition("-")
    keys = list(_remembered_keys())
    # An earlier release did not note a key's store, so any key of an org of that name may own it.
    owners = [key for key, noted in keys if other_id in (noted, store_id(url, key))] or [
        key for key, noted in keys if noted is None and slug_of(key.slug) == slug
    ]
    in_org = [owner for owner in owners if owner.org == identity.org]
    is_same_org = bool(owners and in_org == owners) or bool(
        inbox.places_of(ours, [decision.case_id for decision in decisions])
    )
    if not (is_same_org or in_org or (not owners and slug == slug_of(identity.slug))):
        return None
    is_own = is_same_org and bool(in_org) and all(_is_same(owner, identity) for owner in in_org)
    return Stranded(other, decisions, in_org, is_same_org, is_own)


def _is_same(owner: Identity, identity: Identity) -> bool:
    """A token is nobody, so a new one for the same environment takes the old one's place."""
    return owner.subject == identity.subject and (not owner.is_token or owner.env == identity.env)


def _remembered_keys() -> Iterator[tuple[Identity, str | None]]:
    """Each with the id of its store."""
    for path in identities_folder().glob("*.json"):
        with contextlib.suppress(Problem, KeyError, TypeError):
            wire = read_json(path)
            yield Identity.from_wire(wire), wire.get("store")


def stores_of_earlier_tokens(url: str, identity: Identity) -> list[Store]:
    """Nothing syncs them any more, though they still have callers' words."""
    tokens = {
        store_id(url, key): key
        for key, _ in _remembered_keys()
        if key.org == identity.org and key.actor != identity.actor and _is_same(key, identity)
    }
    stores = (Store.of(url, token) for token in tokens.values())
    return [store for store in stores if store.state.path.exists()]
