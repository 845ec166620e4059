"""The line above Cases. The first frame draws it, so it imports little."""

import time

from pinecall_tui.core.days import DAY_S
from pinecall_tui.core.text import age, count, whole_percent
from pinecall_tui.models.identity import PRODUCTION
from pinecall_tui.models.today.headline import Headline, Phrase, share_held
from pinecall_tui.views.lines import Span

# Live sync reads it again well within this.
STALE_AFTER_S = 1800
_COUNTED = {"monitor": "fired", "tool": "failed"}


def moment_words(moment: float) -> str:
    """`14:05`, `Friday` or `3 Dec`, on the user's clock."""
    then, now = time.localtime(moment), time.time()
    if then[:3] == time.localtime(now)[:3]:
        return time.strftime("%H:%M", then)
    if now - moment < 6 * DAY_S:
        return time.strftime("%A", then)
    return f"{then.tm_mday} {time.strftime('%b', then)}"


def new_cases_words(number: int, since: float | None) -> str:
    return count(number, "new case") + (f" since {moment_words(since)}" if since else "")


def headline_parts(
    headline: Headline | None, agent: str | None, read_at: float | None, new_cases: str
) -> list[Span]:
    """Its label, then what it says, the worst first."""
    unseen: list[Span] = [(new_cases, "accent")] if new_cases else []
    if headline is None:
        return [("Today:", "strong"), ("not read yet", "muted"), *unseen]
    label = "Production" if headline.env == PRODUCTION else "Today"
    if read_at and time.time() - read_at > STALE_AFTER_S:
        label += f", {age(read_at)} ago"
    by_kind: dict[str, list[Phrase]] = {}
    for phrase in headline.phrases:
        if agent is None or phrase.agent in (None, agent):
            by_kind.setdefault(phrase.kind, []).append(phrase)
    said = list(map(_summed_up, by_kind.values()))
    if headline.env != PRODUCTION:
        said.append(("no production access", "muted"))
    elif not said:
        held = share_held(pair for name, pair in headline.verdicts.items() if agent in (None, name))
        said = [("no call was judged this week", "muted")]
        if held is not None:
            said = [("quiet", "good"), (f"{whole_percent(held)}% held this week", "plain")]
    return [(f"{label}:", "strong"), *said, *unseen]


def _summed_up(phrases: list[Phrase]) -> Span:
    worst, number = phrases[0], len(phrases)
    words = worst.words + (f" (+{number - 1} more)" if number > 1 else "")
    if worst.kind in _COUNTED and (number > 1 or worst.kind == "monitor"):
        words = f"{count(number, worst.kind)} {_COUNTED[worst.kind]}"
    return (words, "bad" if worst.is_urgent else "warn")
