"""Why a search found nothing, when it names a judge or an agent that nobody has."""

from pinecall_tui.models.calls import call_lists
from pinecall_tui.models.filters import terms_of, unknown_name, values_of
from pinecall_tui.models.query import FILTERS, starts_a_word
from pinecall_tui.store import documents, inbox
from pinecall_tui.store.files import Store
from pinecall_tui.store.judges import JUDGES

_NAMES = (*FILTERS, *call_lists.FILTERS)


def misspelt_name(store: Store, typed: str, *, of_calls: bool = False) -> str | None:
    """Of a search that parses. The gateway lists calls only by an agent's whole name."""
    for name, values in terms_of(typed, _NAMES):
        if name in ("judge", "agent"):
            known = _known_judges(store) if name == "judge" else inbox.known_agents(store)
            for value in values_of(values):
                is_known = any(starts_a_word(value, other) for other in known)
                if of_calls and name == "agent":
                    is_known = value.lower() in known
                if known and not is_known:
                    return unknown_name(name, value, known)
    return None


def _known_judges(store: Store) -> list[str]:
    panels = documents.documents(store, JUDGES).values()
    return [*inbox.first_judges(store).union(judge["name"] for panel in panels for judge in panel)]
