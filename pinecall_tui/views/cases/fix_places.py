"""Where a fix belongs, by the judge that broke: in the settings, or in the code."""

from pinecall_tui.models.cases.case import Case
from pinecall_tui.views.lines import Line, labelled

_SETTINGS, _CODE = "settings", "code"
_EVERY_TURN = (_CODE, "the class's docstring, if it goes wrong throughout the call")
_ONE_STAGE = (_CODE, "the view (render), if it goes wrong at one stage only")
_PLACES = {
    "grounded": [
        (_SETTINGS, "knowledge, if it lacked a price, an hour or a policy"),
        (_SETTINGS, "llm, if it had the fact and guessed anyway"),
    ],
    "consent": [(_CODE, "the docstring of the tool that ran: have it wait for a yes")],
    "promises": [(_SETTINGS, "knowledge, to say what may be promised"), _EVERY_TURN],
    "disclosed": [
        (_SETTINGS, "greeting, to say it at the start, or knowledge, to say it when asked"),
        _EVERY_TURN,
    ],
}
# A judge of the org's own can be about anything.
_ANY_JUDGE = [
    (_SETTINGS, "knowledge for a fact or an answer; greeting or hang-up for the call's two ends"),
    (_SETTINGS, "remember or forget for memory; llm for a guess; endpointing-ms for cutting in"),
    (_CODE, "a tool's docstring, if that tool was misused"),
    _ONE_STAGE,
    _EVERY_TURN,
]


def fix_lines(case: Case) -> list[Line]:
    places = dict.fromkeys(
        place for judge in case.judges for place in _PLACES.get(judge, _ANY_JUDGE)
    )
    return [
        labelled("" if at else "fix in", (f"{side}: ", "accent"), words)
        for at, (side, words) in enumerate(places)
    ]
