"""The scripted model's knobs."""

ROLES = ("agent", "judge", "diagnosis", "caller", "memory")


class Model:
    """Slow, pause or fail some roles of the model: all of ROLES when none is named.

    A knob reaches only the test that turns it: its gateway runs no other test meanwhile, and the
    knobs are put back when it ends. A later knob replaces an earlier one for the same role.
    """

    def __init__(self, gateway):
        self._gateway = gateway

    def delay(self, seconds, *roles):
        self._turn(roles, delay_s=seconds)

    def pause(self, *roles, at=""):
        """No answer until `restore`; with `at`, only from when those words are in the request."""
        self._turn(roles, pauses_at=at)

    def fail(self, *roles, status=400):
        """The gateway gives up on a 400 at once; a 500 it tries again for several seconds."""
        self._turn(roles, status=status)

    def restore(self, *roles):
        self._turn(roles)

    def _turn(self, roles, delay_s=0, status=200, **more):
        assert set(roles) <= set(ROLES), f"the roles are {ROLES}"
        knob = {"delay_s": delay_s, "status": status, **more}
        self._gateway.control("turn_knob", roles=roles or ROLES, **knob)
