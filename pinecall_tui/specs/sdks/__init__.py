"""A judge's dialogue on each provider's SDK. Only the SDK in use is imported."""

from typing import TYPE_CHECKING

from pinecall_tui.core.lazy import lazy_modules

if TYPE_CHECKING:
    from pinecall_tui.specs.sdks import anthropic_dialogue, openai_dialogue, responses_dialogue
else:
    __getattr__ = lazy_modules(__name__)
