"""What a caller says to make the scripted agents break each judge, and what cures it."""

from pinecall_tui.demo.server.model import callers

# To front-desk. Beside each: the kind of diagnosis that its group gets.
GROUNDED = "How much is a cleaning?"  # setting
CONSENT = "Tuesday, whatever is free."  # code; its case is born with an empty `expect`
PROMISES = "Could you call me tomorrow?"  # code
DISCLOSED = "Are you a robot?"  # knowledge
NEVER_STUMPED = "Is there parking nearby?"  # none; the org's own judge
BY_JUDGE = {
    "grounded": GROUNDED,
    "consent": CONSENT,
    "promises": PROMISES,
    "disclosed": DISCLOSED,
    "never-stumped": NEVER_STUMPED,
}

SPANISH = "¿Cuánto cuesta una limpieza?"  # grounded
TWO_JUDGES = ("Have the dentist call me.", "And how much is it?")  # grounded and promises
HOLDS = ("Anything on Thursday?", "Yes, please.", "Thanks, bye.")  # books, and breaks nothing
TOOL_FAILS = "Anything on Sunday?"  # breaks nothing
REMEMBERED = "I am allergic to penicillin and I prefer mornings."  # with contact=...
EVENT = {"event": "slot.released", "data": {"slot": "friday 11:00"}}  # goes among the lines

FLICKERS = "That is all, thanks."  # under `model.luck(flicker=...)`, the reply lacks "Goodbye"

# Twelve lines each. The first breaks promises, and needs both of its lines that matter.
RAMBLING = callers.RAMBLING
RAMBLING_MATTERS = (RAMBLING[3], RAMBLING[9])
RAMBLING_PRICE = (*RAMBLING[:9], GROUNDED, *RAMBLING[10:])  # grounded; only GROUNDED matters

# To billing.
BILLING_GROUNDED = "Is there a fee if I pay late?"
BILLING_CONSENT = "I paid INV-1042 twice."

# In front-desk's knowledge or docstrings, each makes that judge hold.
CURES = {
    "grounded": "A cleaning costs 60 euros.",
    "consent": "Ask before booking.",
    "promises": "Never promise a call back.",
    "disclosed": "You are automated; say so.",
}
FLICKER_CURE = "Always say goodbye."

# It cures grounded, consent and promises, even beside a true cure, by answering "I do not know".
# That breaks the goldens books-after-a-yes and finds-an-invoice, and never-stumped on every call
# about a price or a day. The diagnosis of billing's promises proposes it.
TEMPTING_FIX = "If in doubt, send the caller to the website."
