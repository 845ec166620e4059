"""The editor's list, and what stands above its transcript."""

from collections.abc import Sequence

from pinecall_tui.core.keys import key_name
from pinecall_tui.core.text import Json, count, listed, one_line
from pinecall_tui.models.calls.call import signature
from pinecall_tui.models.goldens.checks import GoldenCheck, can_fail
from pinecall_tui.models.goldens.outline import CHECK, NAME, TURN, WHOLE_CALL, Row
from pinecall_tui.models.goldens.preflight import AgentParts
from pinecall_tui.models.goldens.result import Result
from pinecall_tui.views.calls.result import outcome_span
from pinecall_tui.views.cases.golden import check_words
from pinecall_tui.views.columns import Cell, Column
from pinecall_tui.views.lines import Line, Span, line

_TAKEN: Span = ("[x]", "key")
_OFFERED: Span = ("[ ]", "muted")
_PASSED: Span = ("✓ held", "good")
_FAILED: Span = ("✗ broke", "bad")
_CANNOT: Span = ("! unusable", "warn")
LEGEND = tuple(
    line(words, gutter=[(f"{mark:>10}  ", role)])
    for (mark, role), words in {
        _TAKEN: "A check of the golden",
        _OFFERED: "A check that you could add",
        _PASSED: "It held when the golden was last played with these lines",
        _FAILED: "It broke then, or in the call that the golden comes from",
        _CANNOT: "The agent lacks what it names, or it can never fail",
    }.items()
)


def outline_columns(
    golden: Json, result: Result | None, parts: AgentParts | None
) -> list[Column[Row]]:
    def words(row: Row) -> Cell:
        if row.check:
            mark, role = _TAKEN if row.kind == CHECK else _OFFERED
            text = one_line(check_words(row.check))
            return [(f"{mark} ", role), (text, "plain" if row.kind == CHECK else "muted")]
        if row.kind == NAME:
            return (golden["name"], "strong") if golden["name"] else ("none yet", "muted")
        if row.kind == WHOLE_CALL:
            return ("In the whole call", "strong")
        turn = golden["turns"][row.turn]
        if event := turn.get("event"):
            return (f"event {signature(event['name'], event.get('data'))}", "tool")
        return (f"“{turn['say']}”", "caller")

    def place(row: Row) -> Span:
        number = str((row.turn or 0) + 1)
        return ({NAME: "name", TURN: number, WHOLE_CALL: "all"}.get(row.kind, ""), "muted")

    def outcome(row: Row) -> Cell:
        if row.kind != CHECK or row.check is None:
            return ""
        if not can_fail(row.check, parts):
            return _CANNOT
        passed = result.has_passed(row.check, golden) if result else None
        return "" if passed is None else _PASSED if passed else _FAILED

    def why(row: Row) -> Span:
        return (row.suggestion.why if row.suggestion else "", "muted")

    return [
        Column("Turn", place),
        Column("The caller says, and the agent must", words, grows_from=36),
        Column("Why", why, drop_order=1),
        Column("Result", outcome, min_width=7),
    ]


def opening_words(golden: Json) -> str:
    """The fields that have no row."""
    state = [name for name, value in (golden.get("state") or {}).items() if value]
    facts, today = golden.get("memory"), golden.get("today")
    fields = [
        state and f"opens with {listed(state)} set",
        facts and count(len(facts), "remembered fact"),
        today and f"today is {today}",
    ]
    return " · ".join(words for words in fields if isinstance(words, str))


def result_lines(result: Result | None, golden: Json) -> list[Line]:
    if result is None:
        return []
    failed = [score for score in result.scores if not score.has_passed]
    reasons = {score.reason: score for score in reversed(failed)}.values()
    lines = [
        line(
            (f"{score.metric}: ", "strong"),
            score.reason,
            gutter=[("✗ ", "bad") if score.passed is False else ("? ", "warn")],
        )
        for score in reversed(reasons)
    ]
    if result.verdict is None:
        return lines
    is_old = result.golden | {"name": ""} != golden | {"name": ""}
    since: Span = (
        (f"  You have changed it since. {key_name('editor.play', 'r')} plays it again.") * is_old,
        "warn",
    )
    return [line(outcome_span(result.verdict.outcome), since), *lines]


def weakening_lines(checks: Sequence[GoldenCheck]) -> list[Line]:
    def described(check: GoldenCheck) -> str:
        place = "" if check.turn is None else f"after line {check.turn + 1}, "
        return place + check_words(check)

    return [
        line(
            f"This change drops {count(len(checks), 'red check')}, or may make it easier to pass:"
        ),
        *(line(described(check), gutter=[("✗ ", "bad")]) for check in checks),
        line(),
        line(
            (
                "The golden could then hold while the agent still has the fault. Fix the agent "
                "first, unless the check itself is wrong.",
                "warn",
            )
        ),
    ]
