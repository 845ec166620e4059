"""A call's room and the mix of its tracks. LiveKit and NumPy are imported on first use."""

from typing import TYPE_CHECKING

from pinecall_tui.core.lazy import lazy_modules

if TYPE_CHECKING:
    from pinecall_tui.audio.webrtc import mixer, room
else:
    __getattr__ = lazy_modules(__name__)
