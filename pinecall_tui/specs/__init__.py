"""YAML specs: reading them, and the judge model that plays each against the agent."""

from typing import TYPE_CHECKING

from pinecall_tui.core.lazy import lazy_modules

if TYPE_CHECKING:
    from pinecall_tui.specs import (
        briefing,
        choice,
        dialogue,
        free_line,
        hearing,
        judges,
        parsing,
        playing,
        provider_errors,
        providers,
        reading,
        sdks,
    )
else:
    __getattr__ = lazy_modules(__name__)
