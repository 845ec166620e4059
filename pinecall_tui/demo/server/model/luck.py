"""Seeded chance, so that the scripted agents are as inconsistent as a real model."""

import random
from collections.abc import Mapping

# How often each slip happens with no luck: a fault always, and a golden's flicker never.
STEADY = {"grounded": 1.0, "consent": 1.0, "promises": 1.0, "disclosed": 1.0, "flicker": 0.0}


class Luck:
    """Each slip has its own series of draws, so calls about other things do not disturb it."""

    def __init__(self, rates: Mapping[str, float] = STEADY, seed: int = 0) -> None:
        self._rates = {**STEADY, **rates}
        self._draws = {slip: random.Random(f"{slip} {seed}") for slip in STEADY}

    def strikes(self, slip: str) -> bool:
        return self._draws[slip].random() < self._rates[slip]
