"""What a project's files were like when they were last read, so that a screen need not."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pinecall_tui.store.documents import document
from pinecall_tui.store.files import Store

WORKING_TREE = "working tree"


@dataclass(frozen=True)
class WorkingTree:
    # The agent's code differs from the git base.
    has_changed_code: bool = False
    # By a proof's id: the fingerprints that its before and its after would have now.
    sides: Mapping[str, Sequence[str]] = field(default_factory=dict)


def tree_key(agent: str, root: Path) -> str:
    return f"{agent} {root.as_uri()}"


def last_seen(store: Store, agent: str, root: Path) -> WorkingTree:
    return WorkingTree(**document(store, WORKING_TREE, tree_key(agent, root)) or {})
