"""How sure a rate is."""

import math

_Z_95 = 1.959964


def wilson_interval(held: int, total: int) -> tuple[float, float]:
    """The 95% interval of a rate. Unlike the textbook one, it is honest about small counts."""
    if total == 0:
        return 0.0, 1.0
    rate, spread = held / total, _Z_95**2 / total
    middle = (rate + spread / 2) / (1 + spread)
    half = math.sqrt(rate * (1 - rate) * spread + spread**2 / 4) / (1 + spread)
    return max(middle - half, 0.0), min(middle + half, 1.0)
