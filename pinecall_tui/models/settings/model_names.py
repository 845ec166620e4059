"""Models by the short names that people type."""

from pinecall_tui.core.errors import Problem

SHORT_NAMES = {"haiku": "claude-haiku-5-5", "sonnet": "claude-sonnet-5", "opus": "claude-opus-5"}


def expand_model(name: str) -> str:
    """`provider/model`. A name with no provider is Anthropic's; a model's own may have a slash."""
    name = name.strip()
    provider, slash, model = name.partition("/")
    if not provider or (slash and not model):
        raise Problem(f"{name!r} is not a model. Write haiku, sonnet, opus or provider/model.")
    return name if slash else f"anthropic/{SHORT_NAMES.get(name, name)}"
