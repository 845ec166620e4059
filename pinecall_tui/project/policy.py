"""The policy file of the code checks: words that the agent may not say, and its budgets."""

import sys
from pathlib import Path

from pinecall_tui.core.errors import Problem
from pinecall_tui.core.files import read_json
from pinecall_tui.core.text import Json, listed, suggestion
from pinecall_tui.project.spelling import with_plain_spellings

_FIELDS = ["banned", "budget"]
_EXAMPLE = '{"banned": ["cheap"], "budget": {"e2e_latency": 2}}'
# The gateway ignores a name that it does not measure, so a typo would check nothing.
MEASURES = [
    "e2e_latency",
    "llm_node_ttft",
    "tts_node_ttfb",
    "transcription_delay",
    "end_of_turn_delay",
    "interruption_delay",
    "talk_share",
]


def read_policy(path: Path) -> Json:
    policy = read_json(path)
    if not isinstance(policy, dict):
        raise Problem(f"{path} is not a policy. Write one object, such as {_EXAMPLE}.")
    _refuse_unknown(path, policy, _FIELDS)
    banned, budget = (policy.get(name) for name in _FIELDS)
    return {
        "banned": [] if banned is None else _words_of(path, banned),
        "budget": {} if budget is None else _limits_of(path, budget),
    }


def _refuse_unknown(path: Path, given: Json, known: list[str]) -> None:
    for name in given:
        if name not in known:
            hint = suggestion(name, known) or f" Use {listed(known, 'or')}."
            raise Problem(f'{path}: "{name}" is not known here.{hint}')


def _words_of(path: Path, banned: object) -> list[str]:
    if not isinstance(banned, list) or not all(
        isinstance(word, str) and word.strip() for word in banned
    ):
        raise Problem(f'{path}: "banned" takes a list of words. Write it as in {_EXAMPLE}.')
    return with_plain_spellings([" ".join(word.split()) for word in banned])


def _limits_of(path: Path, budget: object) -> Json:
    if not isinstance(budget, dict):
        raise Problem(f'{path}: "budget" takes names and numbers. Write it as in {_EXAMPLE}.')
    _refuse_unknown(path, budget, MEASURES)
    for name, limit in budget.items():
        is_share = name == "talk_share"
        if type(limit) not in (int, float) or not 0 <= limit <= (1 if is_share else sys.maxsize):
            wanted = "a share from 0 to 1" if is_share else "seconds, 0 or more"
            raise Problem(f'{path}: "{name}" takes {wanted}. Write a number, with no quotes.')
    return budget
