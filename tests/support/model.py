"""The scripted model's knobs. Without them it answers at once, and always the same.

A fault on half the plays, until `lines.CURES["grounded"]` is in the knowledge or a docstring:
    case = org.case(lines.GROUNDED)  # first, while the fault still shows every time
    model.luck(grounded=0.5)
A golden that flickers: the project's `says-goodbye`, or any that says `lines.FLICKERS` and expects
"Goodbye". `lines.FLICKER_CURE` steadies it.
    model.luck(flicker=0.2)
A tempting fix: `lines.TEMPTING_FIX` cures the price and breaks the golden `books-after-a-yes`.
A long call: `org.case(*lines.RAMBLING)` or `org.case(*lines.RAMBLING_PRICE)`.
A slow model: `model.delay(2, "agent")`.
Many calls for a canary: `org.chats(30)`.
"""

from pinecall_tui.demo.server.model.luck import STEADY

ROLES = ("agent", "judge", "diagnosis", "caller", "memory")


class Model:
    """Slow, pause or fail some roles of the model: all of ROLES when none is named.

    A knob reaches only the test that turns it: its gateway runs no other test meanwhile, and the
    knobs are put back when it ends. A later knob replaces an earlier one for the same role.
    """

    def __init__(self, gateway):
        self._gateway = gateway

    def luck(self, *, seed=0, **rates):
        """The share of plays on which the fault of each judge shows, and `flicker` likewise.

        A judge that is not named breaks every time. Each name has its own seeded series, which
        starts again here. A draw is used only by a turn in which that fault could show, so never
        on a cured side: `Luck(rates, seed).strikes(name)` foretells the series. `restore` leaves
        luck alone; `luck()` and the end of the test's org switch it off.
        """
        assert set(rates) <= set(STEADY), f"luck knows {list(STEADY)}"
        self._gateway.control("set_luck", rates=rates, seed=seed)

    def delay(self, seconds, *roles):
        """Each answer takes that long. A turn in which a tool runs is two answers."""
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
