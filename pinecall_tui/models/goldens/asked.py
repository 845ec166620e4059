"""What a golden asks to be checked, under the names that the gateway gives its scores."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from pinecall_tui.core.text import Json
from pinecall_tui.models.goldens.phrases import Phrases

# By their keys in `expect`.
_EXPECT_METRICS = {
    "tools": "tools",
    "not_tools": "not_tools",
    "not": "silence",
    "says": "says",
    "says_any": "says_any",
    "grounded": "grounded",
    "register": "register",
}


@dataclass(frozen=True)
class Asked:
    caller_turns: int
    metrics: tuple[str, ...]
    # By metric, for the checks that compare words.
    phrases: dict[str, Phrases] = field(default_factory=dict)
    # The replies that must also come within a time.
    timed: tuple[str, ...] = ()
    # The fields of the opening state, which the agent must have.
    state: tuple[str, ...] = ()
    # A tool that fails after this turn leaves the golden nothing to prove, since from there on it
    # requires no words. None when a failure never does.
    last_required_reply: int | None = None
    # The call that it was made of. A tool that failed there is part of what it tests.
    source_call: str | None = None
    # Other tools whose failure is no cause for doubt. None for all of them.
    may_fail: tuple[str, ...] | None = ()

    @classmethod
    def of(cls, golden: Json, source_call: str | None = None) -> "Asked":
        """Of a golden as it is sent. One made of a call may set a field that has since gone."""
        state = {} if source_call else golden.get("state") or {}
        turns = golden.get("turns") or ()
        checks = dict(_expectations(golden.get("expect") or {}))
        steps = (_steps(number, turn) for number, turn in enumerate(turns, start=1))
        checks = {metric: words for turn in steps for metric, words in turn} | checks
        phrases = {metric: Phrases.of(words) for metric, words in checks.items()}
        return cls(
            sum(turn.get("say") is not None for turn in turns),
            tuple(checks),
            {metric: found for metric, found in phrases.items() if found != Phrases()},
            tuple(metric for metric, words in checks.items() if words.get("within_ms")),
            tuple(name for name, value in state.items() if value is not None),
            _last_required_reply(golden),
            source_call,
        )

    @classmethod
    def from_json(cls, kept: Json) -> "Asked":
        phrases = {metric: Phrases.of(words) for metric, words in kept["phrases"].items()}
        timed, state = tuple(kept["timed"]), tuple(kept.get("state", ()))
        may_fail = kept.get("may_fail", ())
        return cls(
            kept["caller_turns"],
            tuple(kept["metrics"]),
            phrases,
            timed,
            state,
            kept.get("last_required_reply"),
            kept.get("source_call"),
            None if may_fail is None else tuple(may_fail),
        )

    def to_json(self) -> Json:
        return {
            "caller_turns": self.caller_turns,
            "metrics": self.metrics,
            "phrases": {metric: phrases.to_json() for metric, phrases in self.phrases.items()},
            "timed": self.timed,
            "state": self.state,
            "last_required_reply": self.last_required_reply,
            "source_call": self.source_call,
            "may_fail": self.may_fail,
        }


def _last_required_reply(golden: Json) -> int | None:
    def requires_words(check: Json | None) -> bool:
        return any((check or {}).get(key) for key in ("says", "says_any", "intent"))

    if requires_words(golden.get("expect")):
        return None
    required = (
        number
        for number, turn in enumerate(golden.get("turns") or (), start=1)
        if any(requires_words(step.get("reply")) for step in turn.get("then") or ())
    )
    return max(required, default=0)


def _expectations(expect: Json) -> Iterator[tuple[str, Json]]:
    named = {
        metric: {key: expect[key]} for key, metric in _EXPECT_METRICS.items() if expect.get(key)
    }
    yield from named.items()
    yield from ((judge, {}) for judge in expect.get("judges") or () if judge not in named)


def _steps(number: int, turn: Json) -> Iterator[tuple[str, Json]]:
    """`t2.reply`, and `t2.reply#2` for the turn's second."""
    seen = Counter[str]()
    for step in turn.get("then") or ():
        for name, words in _checks_of_step(step):
            seen[name] += 1
            yield f"t{number}.{name}" + (f"#{seen[name]}" if seen[name] > 1 else ""), words


def _checks_of_step(step: Json) -> Iterator[tuple[str, Json]]:
    yield from ((f"{key}:{step[key]}", {}) for key in ("tool", "no_tool") if step.get(key))
    yield from ((key, {}) for key in ("end", "nothing_else") if step.get(key))
    if (reply := step.get("reply")) is not None:
        yield "reply", reply
        if reply.get("intent"):
            yield "intent", {}
