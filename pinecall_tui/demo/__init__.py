"""The demo: the real gateway on loopback, with a scripted model, two agents and their calls."""

from typing import TYPE_CHECKING

from pinecall_tui.core.lazy import lazy_modules

if TYPE_CHECKING:
    from pinecall_tui.demo import (
        folders,
        install,
        judge_script,
        judge_server,
        project,
        repository,
        server,
        services,
    )
else:
    __getattr__ = lazy_modules(__name__)
