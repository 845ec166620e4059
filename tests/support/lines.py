"""What a caller says to make the scripted agents break each judge, and what cures it."""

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
