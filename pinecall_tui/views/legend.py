"""What marks mean, for the help. A screen's own come first, and then those that all share."""

from collections.abc import Mapping

from pinecall_tui.views.lines import Line, Span, line


def legend(meanings: Mapping[Span, str]) -> tuple[Line, ...]:
    return tuple(
        line(words, gutter=[(f"{mark:>9}  ", role)]) for (mark, role), words in meanings.items()
    )


SHARED_LEGEND = legend(
    {
        ("✓ ✗ ?", "plain"): "Held, broke, and not measured",
        ("◌", "accent"): "Under way",
        ("▲ ▼", "strong"): "In a header, the column that the list is sorted by",
        ("▶", "bad"): "In a transcript, a line that a judge or a check cites",
        ("→", "muted"): "After a tool, what it returned. Between two values, before and after",
        ("♪", "key"): "A spoken call. Its recording shows ▶ while it plays, and ‖ when paused",
        ("● ○", "good"): "In the top bar, the gateway is live, or out of reach",
        ("▶ ✗", "good"): "In the top bar, an agent that the app started runs, or has failed",
        ("🔔", "warn"): "Monitor alerts that you have not seen",
    }
)
