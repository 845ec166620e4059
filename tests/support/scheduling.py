"""Which tests `make quick` leaves out, and the order in which the workers get them."""

from itertools import chain

MARKERS = {
    "gateway": "needs a gateway; set automatically, from the fixtures that a test uses",
    "slow": "needs no gateway, but takes seconds; set automatically from `timeout` and `alone`",
}


def add_markers(item):
    if "gateway" in item.fixturenames:
        item.add_marker("gateway")
    elif _is_long(item):
        item.add_marker("slow")


def order_for_workers(items, workers):
    """One stretch of tests for each worker, longest kind first, as xdist's `worksteal` cuts them.

    So the long tests start at once and side by side, the run ends on short ones, and only the
    first worker fills a `shared_org`.
    """
    long = [item for item in items if _is_long(item)]
    not_long = [item for item in items if not _is_long(item)]
    on_gateway = [item for item in not_long if item.get_closest_marker("gateway")]
    on_gateway.sort(key=lambda item: "shared_org" not in item.fixturenames)
    short = [item for item in not_long if not item.get_closest_marker("gateway")]
    stretches, left = [], len(items)
    for number in range(workers):
        waiting = workers - number
        size, stretch = left // waiting, []
        for kind in (long, on_gateway):
            stretch += _take(kind, min(len(kind) // waiting, size - len(stretch)))
        for kind in (short, on_gateway, long):
            stretch += _take(kind, size - len(stretch))
        stretches.append(stretch)
        left -= size
    return list(chain(*stretches))


def _is_long(item):
    return bool(item.get_closest_marker("timeout") or item.get_closest_marker("alone"))


def _take(items, count):
    taken = items[:count]
    del items[:count]
    return taken
