"""What each caller gets, by the gateway's own word, and a colleague who changes it."""

from hashlib import sha256
from itertools import count

AGENT = "front-desk"
SETTINGS = f"/v1/agents/{AGENT}/settings"
# The gateway builds a call's config from these unchanged, and tries no vendor when they are saved.
KNOBS = ("knowledge", "max_duration_s", "llm_timeout_s")


def call_at(place):
    ids = (f"call_{number}" for number in count())
    return next(
        call for call in ids if int(sha256(call.encode()).hexdigest()[:8], 16) % 100 == place
    )


# The first call that a canary takes, and the last.
CALLS = (call_at(0), call_at(99))


class Corners:
    """Ana's own corner, the team's and production. Dana is the one who writes to the last two."""

    def __init__(self, org):
        self._org = org
        self._writers = {
            "yours": org.api(),
            "team": org.api(org.lead),
            "production": org.api(org.lead, "production"),
        }

    def newest(self, corner):
        return self._writers[corner]("GET", SETTINGS)[corner] or {"version": 0, "config": {}}

    def save(self, corner, **knobs):
        body = {"config": self.newest(corner)["config"] | knobs, "team": corner != "yours"}
        return self._writers[corner]("PUT", SETTINGS, body)[corner]["version"]

    def start_canary(self, corner, version, share):
        body = {"version": version, "share": share, "team": corner != "yours"}
        self._writers[corner]("PUT", f"{SETTINGS}/canary", body)

    def canary(self, corner, method="GET"):
        return self._writers[corner](method, f"{SETTINGS}/canary?team={corner != 'yours'}")[
            "canary"
        ]

    def end_canary(self, corner):
        self.canary(corner, "DELETE")

    def callers_get(self, corner):
        """For each of CALLS, the KNOBS that a call's worker is given."""
        env = "production" if corner == "production" else "sandbox"
        self._org.hold(env=env)
        key = self._org.admin if corner == "yours" else getattr(self._org, f"{env}_token")
        api = self._org.api(key, env)
        configs = (api("GET", f"/v1/agents/{AGENT}/config?for_call={call}") for call in CALLS)
        return [{knob: config[knob] for knob in KNOBS} for config in configs]
