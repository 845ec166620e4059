"""Reading the judges' cached calibration. An agent of None is the org."""

from pinecall_tui.models.judges.calibration import Agreement, agreements_of
from pinecall_tui.models.wire.judges import CalibrationReply
from pinecall_tui.store.documents import document
from pinecall_tui.store.files import Store

CALIBRATION = "calibration"


def calibration_key(agent: str | None, env: str) -> str:
    return f"{env}/{agent or ''}"


def cached_calibration(store: Store, agent: str | None, env: str) -> CalibrationReply | None:
    found: CalibrationReply | None = document(store, CALIBRATION, calibration_key(agent, env))
    return found


def cached_agreements(store: Store, agent: str | None, env: str) -> dict[str, Agreement]:
    """By judge. One that nobody labelled is absent."""
    return agreements_of(cached_calibration(store, agent, env))
