"""Sound: live from a call's room, or from its recording. Its libraries load on first use."""

from typing import TYPE_CHECKING

from pinecall_tui.core.lazy import lazy_modules

if TYPE_CHECKING:
    from pinecall_tui.audio import child_process, live, output, player, recording, webrtc
else:
    __getattr__ = lazy_modules(__name__)
