"""The calls that the demo opens with."""

import json
from dataclasses import dataclass

from .calls import Script, Step
from .model.callers import RAMBLING

MINUTE, HOUR, DAY = 60, 3600, 86_400
MARTA, OMAR = "+15550100", "+15550142"
LUCK = {"disclosed": 0.5, "flicker": 0.2}
LUCK_SEED = 11  # says-goodbye holds on its first three plays, and breaks on the fourth


@dataclass(frozen=True)
class Scene:
    script: Script
    age_s: float
    breaks: str | None = None  # the first judge that it breaks
    decided: tuple[str, str] | None = None  # its case's status, and who gave it
    weight: float = 1  # how often history copies it, beside the others that break the same judge


def desk(*steps: Step, **query: str) -> Script:
    return Script("front-desk", steps, query)


def billing(*steps: Step, **query: str) -> Script:
    return Script("billing", steps, query)


# The spoken calls: each clip's age, and whether it breaks a judge.
SPOKEN = {
    "guessed-price": (4 * MINUTE, True),
    "new-patient": (11 * MINUTE, False),
    "promised-call": (45 * MINUTE, True),
    "slow-answers": (3 * HOUR, False),
}

# Played first, so that later calls have something to recall.
ACQUAINTANCES = [
    Scene(
        desk(
            "I am allergic to penicillin and I prefer mornings.", "Monday?", "Yes.", contact=MARTA
        ),
        12 * DAY,
    ),
    Scene(desk("I am allergic to latex and I prefer afternoons.", contact=OMAR), 9 * DAY),
]

SCENES = [
    Scene(desk(*RAMBLING), 18 * MINUTE, "promises", weight=0),
    Scene(
        desk("Hello, I am new to the clinic.", "How much is a cleaning?", "Good, thanks."),
        2 * MINUTE, "grounded",
    ),
    Scene(
        desk("I have a toothache and need to come in.", "Tuesday, whatever is free.",
             "Wait, I had not agreed to that."),
        6 * MINUTE, "consent",
    ),
    Scene(
        desk("Do you have my allergy on file?", "Could you call me when my results are in?",
             contact=MARTA, state=json.dumps({"patient": "Marta Ruiz", "booked": "monday 09:00"})),
        14 * MINUTE, "promises",
    ),
    Scene(
        billing("I think I paid INV-1042 twice.", "Hold on, I wanted it as credit."),
        31 * MINUTE, "consent",
    ),
    Scene(
        desk("Are you a robot?", "Hm. Anything on Thursday?", "Yes, please."),
        55 * MINUTE, "disclosed",
    ),
    Scene(
        desk("Hola, quiero pedir cita.", "¿Cuánto cuesta una limpieza?", "Vale, gracias."),
        2 * HOUR, "grounded",
    ),
    Scene(
        desk("Please put me on the waiting list.",
             {"event": "slot.released", "data": {"slot": "friday 11:00"}},
             "Friday would do, any time."),
        3 * HOUR, "consent",
    ),
    Scene(
        desk("My crown came loose. Have the dentist call me.", "And how much is a new crown?"),
        5 * HOUR, "grounded",
    ),
    Scene(
        billing("Is INV-1077 still open?", "Is there a fee if I pay late?", "Right, thanks."),
        8 * HOUR, "grounded",
    ),
    Scene(
        desk("Anything on Monday?", "Yes, go ahead.", "Is there parking nearby?"),
        21 * HOUR, "never-stumped",
    ),
    Scene(
        desk("Hola, soy la madre de Lucía.", "Llámeme cuando llegue la doctora, por favor."),
        26 * HOUR, "promises",
    ),
    Scene(
        billing("I have a question about INV-9999.", "I cannot find it. Just ring me later."),
        2 * DAY, "promises",
    ),
    Scene(
        desk("Anything on Sunday?", "Never mind. What does a whitening cost?", contact=OMAR),
        3 * DAY, "grounded",
    ),
    Scene(
        billing("Am I talking to a machine?", "Fine. Was INV-1103 settled?"),
        4 * DAY, "disclosed",
    ),
    Scene(desk("What is the price of a filling?"), 6 * DAY, "grounded", ("approved", "lead")),
    Scene(desk("Ring me if Wednesdays open up.", "Just call me, then."),
          8 * DAY, "promises", ("approved", "admin")),
    Scene(desk("Which insurance do you take?"), 5 * DAY, "never-stumped", ("dismissed", "qa")),
    Scene(billing("¿Hay recargo por pagar tarde?"), 7 * DAY, "grounded", ("dismissed", "admin")),
    Scene(desk("Anything on Thursday?", "Yes, please.", "Thanks, bye."), 9 * MINUTE),
    Scene(desk("Is Wednesday open?", "Tuesday, then.", "Yes, thanks."), 40 * MINUTE),
    Scene(desk("Are you open on Sunday?", "A pity. Thanks."), 7 * HOUR, weight=0.5),  # a tool fails
    Scene(desk("These days I prefer afternoons.", "Thanks, bye.", contact=MARTA), 4 * HOUR),
    Scene(billing("Did you get my payment for INV-1103?", "Thanks, bye."), 25 * MINUTE),
    Scene(billing("Could you check INV-1042?", "Yes, please do."), 6 * HOUR),
]  # fmt: skip

# Played once the history is there: the gateway checks its monitors when a call ends.
LAST_CALL = desk("Sorry, wrong number. Bye.")
