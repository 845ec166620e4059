"""What each key of a spec means."""

import re
import unicodedata
from pathlib import Path

import yaml

from pinecall_tui.core.errors import Problem
from pinecall_tui.models.specs.spec import DEFAULT_MAX_TURNS, DEFAULT_TIMEOUT_S, JudgeChoice, Spec
from pinecall_tui.specs.choice import parse_judge
from pinecall_tui.specs.parsing.document import Document
from pinecall_tui.specs.parsing.keys import JUDGE_KEYS, KEYS, MODES

_JUDGE_KEYS = {key: key for key in JUDGE_KEYS}
_KEYS = {key: key for key in KEYS}
_MISPLACED = {key: f"judge.{key}" for key in _JUDGE_KEYS}
_SECONDS_IN = {
    **dict.fromkeys(("ms", "msec", "millisecond", "milliseconds"), 0.001),
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds"), 1),
    **dict.fromkeys(("m", "min", "mins", "minute", "minutes"), 60),
    **dict.fromkeys(("h", "hour", "hours"), 3600),
}
_NUMBER = r"[0-9]{1,12}(?:\.[0-9]{1,12})?"
_SPAN = rf"({_NUMBER})\s*([a-z]+)\s*"
_MAX_TIMEOUT_S = 24 * 3600


def build_spec(path: Path, agent: str | None) -> Spec:
    document = Document(path)
    root = document.compose()
    found = document.entries(root, _MISPLACED | _KEYS)
    for required in ("workflow",) if agent else ("agent", "workflow"):
        if required not in found:
            hints = "".join(
                f" {warning}" for warning in document.warnings if f"mean {required}?" in warning
            )
            raise document.problem(root, f"the spec has no {required}. Add `{required}:`.{hints}")
    judge, max_turns = _judge(document, found.get("judge"))
    description = found.get("description")
    return Spec(
        path=path,
        agent=agent or _name(document, found["agent"], "agent"),
        workflow=_workflow(document, found["workflow"]),
        description=document.text(description, "description") if description else "",
        timeout_s=_timeout_s(document, found.get("timeout")) or DEFAULT_TIMEOUT_S,
        judge=judge,
        max_turns=max_turns,
        is_voice=_is_voice(document, found.get("mode")),
        warnings=tuple(document.warnings),
    )


def _name(document: Document, node: yaml.Node, key: str) -> str:
    name = document.text(node, key)
    if not name or not name.isprintable() or re.search(r"""["“”‘’]|^'|'$""", name):
        raise document.problem(node, f"{name!r} cannot be the {key}. Write its name alone.")
    return name


def _workflow(document: Document, node: yaml.Node) -> str:
    if isinstance(node, yaml.SequenceNode):
        steps = filter(None, map(document.step, node.value))
        workflow = "\n".join(
            step if re.match(r"\d+[.)]\s", step) else f"{number}. {step}"
            for number, step in enumerate(steps, 1)
        )
    else:
        workflow = document.text(node, "workflow")
    if not workflow:
        raise document.problem(node, "the workflow is empty. Write its steps, indented, below it.")
    return workflow


def _timeout_s(document: Document, node: yaml.Node | None) -> float | None:
    if node is None:
        return None
    written = document.text(node, "timeout").lower()
    seconds = 0.0
    if re.fullmatch(_NUMBER, written):
        seconds = float(written) / 1000
        if seconds < 1:
            advice = f"For seconds, write {written}s."
            document.warn(node, f"a timeout of {written} is in milliseconds. {advice}")
    elif re.fullmatch(f"(?:{_SPAN})+", written):
        spans = re.findall(_SPAN, written)
        if all(unit in _SECONDS_IN for _, unit in spans):
            seconds = sum(float(number) * _SECONDS_IN[unit] for number, unit in spans)
    if not 0 < seconds <= _MAX_TIMEOUT_S:
        advice = "Write one such as 45s, 2m or 1500ms, above zero and up to 24h."
        raise document.problem(node, f"{written!r} is not a timeout. {advice}")
    return seconds


def _judge(document: Document, node: yaml.Node | None) -> tuple[JudgeChoice, int]:
    if node is None:
        return JudgeChoice(), DEFAULT_MAX_TURNS
    if isinstance(node, yaml.ScalarNode):
        written = _name(document, node, "judge")
        try:
            return parse_judge(written), DEFAULT_MAX_TURNS
        except Problem as problem:
            raise document.problem(node, str(problem)) from None
    found = document.entries(node, _JUDGE_KEYS)
    provider, model = (
        _name(document, found[key], key) if key in found else None for key in ("provider", "model")
    )
    timeout_s = _timeout_s(document, found.get("timeout"))
    choice = JudgeChoice(provider and provider.lower(), model, timeout_s)
    return choice, _max_turns(document, found.get("maxTurns"))


def _max_turns(document: Document, node: yaml.Node | None) -> int:
    if node is None:
        return DEFAULT_MAX_TURNS
    written = document.text(node, "maxTurns")
    whole = re.fullmatch(r"\+?([0-9]{1,6})(?:\.0)?", written)
    if not whole or not int(whole[1]):
        raise document.problem(node, f"maxTurns is {written!r}. Write a whole number, 1 or more.")
    return int(whole[1])


def _is_voice(document: Document, node: yaml.Node | None) -> bool:
    if node is None:
        return False
    mode = unicodedata.normalize("NFKC", document.text(node, "mode")).lower().rstrip(".")
    if mode not in MODES:
        raise document.problem(node, f"{mode!r} is not a mode. Write text or voice.")
    return mode == "voice"
