"""A judge named in one word, by a flag or by a spec."""

import re

from pinecall_tui.core.errors import Problem
from pinecall_tui.models.specs.spec import JudgeChoice


def parse_judge(text: str) -> JudgeChoice:
    """`provider/model`, `provider:model` or a provider alone; the model may contain `/` and `:`."""
    found = re.fullmatch(r"([\w.-]+)(?:[/:](\S*))?", text.strip())
    if not found:
        raise Problem(f"{text!r} names no judge. Write provider/model, as in openai/gpt-6-luna.")
    return JudgeChoice(found[1].lower(), found[2] or None)
