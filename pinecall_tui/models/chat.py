"""How a chat opens: from nothing, or at a turn of a call or a case, with what that loses."""

import json
import time
from dataclasses import dataclass, field, replace
from urllib.parse import quote_plus

from pinecall_tui.core.days import day_of
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import Json, count, listed
from pinecall_tui.models.calls.call import CALLER, EVENT, KEYPAD, NOTE, Call, Moment
from pinecall_tui.models.cases.case import Case
from pinecall_tui.models.cases.long_calls import recalled_facts
from pinecall_tui.models.identity import PRODUCTION, SANDBOX

# What a log has in place of a field that the agent declares personal.
_MASKED = "***"
# The state travels in the socket's address, and the gateway's server takes 8 KiB for all of that.
MOST_STATE_BYTES = 7500
_EMPTY: tuple[object, ...] = (None, "", [], {})


@dataclass(frozen=True)
class Opening:
    agent: str
    # The case's name or the call's id. None for a chat from nothing.
    source: str | None = None
    state: Json = field(default_factory=dict)
    # Said for the user, who then takes over.
    lines: tuple[str, ...] = ()
    # What the caller said after those.
    next_line: str = ""
    # A sentence for each thing that a chat cannot be given.
    not_carried: tuple[str, ...] = ()
    # The ids of the call and the case whose caller it quotes.
    quotes: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Restart:
    """Of the agent, after its code was saved."""

    is_done: bool = False
    # Why the saved code did not start.
    problem: str | None = None

    @property
    def is_ready(self) -> bool:
        return self.is_done and not self.problem


@dataclass(frozen=True)
class Script:
    """The caller's side of a call or a case. A turn is a line of the caller's, counted from 1."""

    agent: str
    source: str
    env: str
    state: Json
    # Of a case whose call was not read, the seqs are only positions.
    moments: list[Moment]
    cited: frozenset[int] = frozenset()
    facts: int = 0
    today: str | None = None
    is_spoken: bool = False
    quotes: tuple[str, ...] = ()

    @property
    def said(self) -> list[Moment]:
        return [moment for moment in self.moments if moment.kind == CALLER and moment.text.strip()]

    def turn_at(self, seq: int) -> int:
        """On a line of the caller's, that turn. On the agent's answer to it, the next one."""
        return 1 + sum(moment.seq < seq for moment in self.said)

    @property
    def usual_turn(self) -> int:
        """Just after the line that the first cited moment answered, else after the last line."""
        return self.turn_at(min(self.cited) + 1) if self.cited else len(self.said) + 1

    def opening(self, turn: int | None = None) -> Opening:
        said, turn = self.said, self.usual_turn if turn is None else turn
        if not 1 <= turn <= len(said) + 1:
            raise Problem(
                f"The caller of {self.source} says {count(len(said), 'line')}. "
                f"Choose a turn from 1 to {len(said) + 1}."
            )
        following = said[turn - 1] if turn <= len(said) else None
        earlier = [m for m in self.moments if following is None or m.seq < following.seq]
        state, lost_state = _sendable(self.state)
        return Opening(
            self.agent,
            self.source,
            state,
            tuple(moment.text for moment in said[: turn - 1]),
            following.text if following else "",
            (*lost_state, *self._lost(earlier)),
            self.quotes,
        )

    def _lost(self, earlier: list[Moment]) -> list[str]:
        events = list(dict.fromkeys(m.text.partition("(")[0] for m in earlier if m.kind == EVENT))
        facts = count(self.facts, "fact")
        lost = {
            f"The caller's memory ({facts}): a chat has no contact.": self.facts,
            f"The backend's {listed(events)}: a chat can send no event.": events,
            "The keys that the caller pressed.": any(m.kind == KEYPAD for m in earlier),
            "What a supervisor said or whispered.": any(_is_supervisor(m) for m in earlier),
            "The voice: the lines are typed as they were heard.": self.is_spoken,
            f"The date, {self.today}: a chat happens today.": self.today,
            "Production's code and settings: a chat is in the sandbox.": self.env == PRODUCTION,
        }
        return [sentence for sentence, is_lost in lost.items() if is_lost]


def script_of_call(call: Call, agent: str) -> Script:
    began_at = call.entries[0].get("ts") if call.entries else None
    return Script(
        agent,
        call.id,
        call.env,
        _opening_state(call),
        call.moments,
        call.cited(),
        len(recalled_facts(call)),
        _unless_today(day_of(began_at)) if began_at else None,
        call.is_spoken,
        (call.id,),
    )


def script_of_case(case: Case, call: Call | None) -> Script:
    """From its call where that was read, since only the call has the cited turn."""
    quotes = (case.id, case.source_call) if case.source_call else ()
    if call and call.entries:
        script = script_of_call(call, case.agent)
        return replace(script, source=case.name, cited=call.cited(case.judges), quotes=quotes)
    golden = case.golden
    moments = [
        Moment(seq, EVENT, str(turn["event"].get("name")))
        if turn.get("event")
        else Moment(seq, CALLER, turn.get("say") or "")
        for seq, turn in enumerate(golden.get("turns") or (), start=1)
    ]
    return Script(
        case.agent,
        case.name,
        case.source_env if case.source_call else SANDBOX,
        golden.get("state") or {},
        moments,
        facts=len(golden.get("memory") or ()),
        today=_unless_today(golden.get("today")),
        quotes=quotes,
    )


def dropped_fields(opening: Opening, call: Call) -> list[str]:
    """The gateway says nothing when the agent no longer has a field of the opening state."""
    taken = (call.last("state.changed") or {}).get("state")
    if not isinstance(taken, dict):
        return []
    gone = [name for name, value in opening.state.items() if value not in _EMPTY]
    gone = [name for name in gone if name not in taken]
    return [f"The state's {listed(gone)}: the agent has no such field now."] if gone else []


def _opening_state(call: Call) -> Json:
    for entry in call.entries:
        state = (entry.get("data") or {}).get("state")
        if entry["type"] == "turn.user":
            break
        if entry["type"] == "state.changed" and isinstance(state, dict) and state:
            return state
    return {}


def _sendable(state: Json) -> tuple[Json, list[str]]:
    masked = [name for name, value in state.items() if value == _MASKED]
    kept = {name: value for name, value in state.items() if name not in masked}
    large = []
    while len(quote_plus(json.dumps(kept))) > MOST_STATE_BYTES:
        large.append(max(kept, key=lambda name: len(json.dumps(kept[name]))))
        del kept[large[-1]]
    reasons = ((masked, "the log hides personal fields"), (large, "too large for a chat"))
    return kept, [f"The state's {listed(names)}: {why}." for names, why in reasons if names]


def _is_supervisor(moment: Moment) -> bool:
    return moment.kind == NOTE and moment.text.startswith("a supervisor")


def _unless_today(date: str | None) -> str | None:
    return None if date == day_of(time.time()) else date
