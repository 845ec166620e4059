"""The other stores on this computer: of an earlier address or token, or of another person's key."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass

from pinecall_tui.core.errors import Problem
from pinecall_tui.core.files import read_json
from pinecall_tui.core.text import slug_of
from pinecall_tui.models.identity import Identity
from pinecall_tui.store.files import Store, identities_folder, store_id

# Every self-hosted gateway has an org with this id. Other ids are random.
_DEFAULT_ORG = "default"


@dataclass(frozen=True)
class Ownership:
    # Whose it may be: one when that is known, and none when nothing says.
    owners: list[Identity]
    # False while all that we know is that its org has the same name as ours.
    is_same_org: bool
    # This very person's, or of the server's token that this one has replaced.
    is_own: bool


def other_stores(ours: Store) -> list[Store]:
    """The caller closes each."""
    folders = (path.parent for path in sorted(ours.data_folder.parent.glob("*/state.db")))
    return [Store.named(folder.name) for folder in folders if folder != ours.data_folder]


def ownership_of(
    other: Store, url: str, identity: Identity, *, shares_a_case: bool
) -> Ownership | None:
    """None for another org's. A case's id is random, so one that we have too shows the org."""
    slug, _, other_id = other.data_folder.name.rpartition("-")
    keys = list(_remembered_keys())
    # An earlier release did not note a key's store, so any key of an org of that name may own it.
    owners = [key for key, noted in keys if other_id in (noted, store_id(url, key))] or [
        key for key, noted in keys if noted is None and slug_of(key.slug) == slug
    ]
    in_org = [owner for owner in owners if owner.org == identity.org]
    is_same_org = shares_a_case or (
        bool(owners and in_org == owners)
        and all(_is_same_gateway(owner, other_id, url, identity) for owner in owners)
    )
    if not (is_same_org or in_org or (not owners and slug == slug_of(identity.slug))):
        return None
    is_own = is_same_org and bool(in_org) and all(_is_same(owner, identity) for owner in in_org)
    return Ownership(in_org, is_same_org, is_own)


def _is_same_gateway(owner: Identity, its_store_id: str, url: str, identity: Identity) -> bool:
    has_random_id = identity.org != _DEFAULT_ORG or owner.actor == identity.actor
    return has_random_id or store_id(url, owner) == its_store_id


def _is_same(owner: Identity, identity: Identity) -> bool:
    """A token is nobody, so a new one for the same environment takes the old one's place."""
    return owner.subject == identity.subject and (not owner.is_token or owner.env == identity.env)


def _remembered_keys() -> Iterator[tuple[Identity, str | None]]:
    """Each with the id of its store."""
    for path in identities_folder().glob("*.json"):
        with contextlib.suppress(Problem, KeyError, TypeError):
            wire = read_json(path)
            yield Identity.from_wire(wire), wire.get("store")
