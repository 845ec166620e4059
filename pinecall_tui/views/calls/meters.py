"""How loud each side of a live call is, in one row."""

from pinecall_tui.views.lines import Role, Span

_LONGEST_BAR = 16
_SHORTEST_NAMED_BAR = 4
_NAMES = ("caller ", "agent ")
_ROLES: tuple[Role, Role] = ("caller", "agent")


def meter_spans(levels: tuple[float, float], percent: int, width: int) -> list[Span]:
    """At most `width` cells, and as many whatever the levels. A volume of 0 is muted."""
    volume: Span = (f"{percent:>4}%", "muted") if percent else ("muted", "warn")
    room = width - len(volume[0]) - 2
    is_named = room - len("".join(_NAMES)) >= 2 * _SHORTEST_NAMED_BAR
    names = _NAMES if is_named else ("", "")
    bar = min((room - len("".join(names))) // 2, _LONGEST_BAR)
    if bar < 1:
        return []
    spans: list[Span] = []
    for name, role, level in zip(names, _ROLES, levels, strict=True):
        lit = round(level * bar)
        spans += [(name + "━" * lit, role), ("┄" * (bar - lit) + " ", "muted")]
    return [*spans, volume]
