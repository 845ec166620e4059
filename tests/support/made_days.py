"""Made-up days of metrics, and an org whose judge falls today."""

import time

from pinecall_tui.core.days import day_of
from tests.support import lines
from tests.support.waiting import until

DAY = 86_400


def made_days(now=None, **counts):
    """For each judge, a (held, judged) a day. The last day is that of `now`."""
    now, length = now or time.time(), len(next(iter(counts.values())))
    days = []
    for at in range(length):
        judges = [
            {"name": name, "held": pairs[at][0], "judged": pairs[at][1]}
            for name, pairs in counts.items()
        ]
        calls = max(judge["judged"] for judge in judges)
        day = day_of(now - (length - 1 - at) * DAY)
        days.append({"day": day, "calls": calls, "finished": calls, "judges": judges})
    return days


def wait_until_counted(org, calls):
    def counted():
        days = org.api(env="production")("GET", "/v1/insights/series?days=7")["series"]
        return sum(j["judged"] for day in days for j in day["judges"] if j["name"] == "grounded")

    until(lambda: counted() == calls)


def make_grounded_fall(org):
    """It held in 60 calls of the month, and broke in 6 of 7 just now. The broken calls' ids."""
    held, broken = org.chat(lines.TOOL_FAILS), org.chats(6)
    wait_until_counted(org, 7)
    ages = [(8 + number / 3) * DAY for number in range(60)]
    org.gateway.control("copy_call", call=held, ages_s=ages)
    return broken
