"""Each of an agent's judges in a row, those that have not moved too."""

from collections.abc import Sequence

from pinecall_tui.core.text import whole_percent
from pinecall_tui.models.judges.drift import BASELINE_DAYS, WINDOW_DAYS, compare_days
from pinecall_tui.models.today.moves import Move, daily_counts
from pinecall_tui.models.today.trends import AgentTrends
from pinecall_tui.views.lines import Line, Role, Span, fit, line, width_of
from pinecall_tui.views.today.bars import Bars

_WIDEST_NAME = 20
_NUMBERS = "  HELD, 7 DAYS  BEFORE    "


def judge_rows(agent: AgentTrends, moves: Sequence[Move], width: int) -> list[Line]:
    """Under a header. Only a judge that moved beyond chance has a mark."""
    judges = compare_days(agent.days)
    if not judges:
        return [line(("No verdict in a month.", "muted"))]
    moved = {move.judge: move for move in moves if move.agent == agent.agent}
    name_width = min(max(width_of(judge.judge) for judge in judges), _WIDEST_NAME)
    days = agent.days[-min(max(width - name_width - len(_NUMBERS) - 2, 1), BASELINE_DAYS) :]
    header = f"  {fit('JUDGE', name_width)}{_NUMBERS}BROKE, {len(days)} DAYS"
    rows = [Line(gutter=((header, "muted"),))]
    for judge in judges:
        move = moved.get(judge.judge)
        role: Role = "accent" if move is None else "bad" if move.has_fallen else "good"
        mark: Span = ("  " if move is None else "▼ " if move.has_fallen else "▲ ", role)
        rates = [1 - held / n if n else None for held, n in daily_counts(days, judge.judge)]
        bars = Bars(rates, len(days) - WINDOW_DAYS, role, most=1).rows(1, 1)[0]
        now = (
            f"{whole_percent(judge.now.share):>3}% of {judge.now.settled:,}"
            if judge.now
            else "   -"
        )
        before = f"{whole_percent(judge.before.share):>3}%" if judge.before else "   -"
        numbers: list[Span] = [(f"  {now:<14}", "plain"), (f"{before:<10}", "muted")]
        rows.append(Line(gutter=(mark, (fit(judge.judge, name_width), "plain"), *numbers, *bars)))
    return rows
