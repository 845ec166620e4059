"""The knobs of an agent's settings, and the fields that people type to set them."""

import json
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import Json, as_words, listed, suggestion
from pinecall_tui.models.settings.model_names import SHORT_NAMES, expand_model

KNOWLEDGE = "knowledge"
KNOBS = (
    *(KNOWLEDGE, "greeting", "hangup", "language", "llm", "temperature", "memory", "turn"),
    *("end_of_turn", "voice", "tts", "tts_model", "stt", "realtime", "judge", "record"),
    *("max_duration_s", "llm_timeout_s", "bases", "llm_builds", "llm_options", "stt_builds"),
    *("stt_options", "tts_builds", "tts_options", "realtime_options", "judge_builds"),
    "judge_options",
)
_IMPROVISE = "improvise"
_ENDS_OF_TURN = ("stt", "livekit", "smart-turn")


def name_of(knob: str) -> str:
    """As it is typed: `max_duration_s` is `max-duration`."""
    return knob.removesuffix("_s").replace("_", "-")


def knob_named(typed: str) -> str:
    for knob in KNOBS:
        if typed in (knob, name_of(knob)):
            return knob
    hint = suggestion(typed, [name_of(knob) for knob in KNOBS])
    raise Problem(f"{typed} is not a knob.{hint} See `pinecall-tui agent clear --help`.")


def _words(text: str) -> str:
    if not text.strip():
        raise ValueError("some words (to unset a knob, clear it)")
    return text.strip()


def _model(text: str) -> str:
    """Any other lone name is a vendor's or a model's, which only the gateway can tell."""
    name = _words(text)
    return expand_model(name) if name in SHORT_NAMES or "/" in name else name


def _switch(text: str) -> bool:
    if text not in ("on", "off"):
        raise ValueError("on or off")
    return text == "on"


def _whole(text: str) -> int:
    if not (text.isdecimal() and len(text) < 10):
        raise ValueError("a whole number from 0")
    return int(text)


def _number(text: str) -> float:
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not 0 <= number < math.inf:
        raise ValueError("a number from 0, such as 0.7")
    return number


def _seconds_of_minutes(text: str) -> int:
    if text != "off" and text not in map(str, range(1, 61)):
        raise ValueError("minutes from 1 to 60, or off")
    return 0 if text == "off" else int(text) * 60


def _end_of_turn(text: str) -> str:
    if text not in _ENDS_OF_TURN:
        raise ValueError(listed(_ENDS_OF_TURN, "or"))
    return text


def _option(text: str) -> tuple[str, Any]:
    name, equals, value = text.partition("=")
    if not (name.strip() and equals):
        raise ValueError("KEY=VALUE")
    try:
        parsed = json.loads(value)
        json.dumps(parsed, allow_nan=False)
    except (ValueError, RecursionError):
        parsed = value
    return name.strip(), parsed


@dataclass(frozen=True)
class Field:
    """One flag of `agent set`, and one blank of the knob's form."""

    flag: str
    knob: str
    takes: str
    purpose: str
    parse: Callable[[str], Any] = _words
    # Its place inside a nested knob.
    inner: str | None = None
    repeats: bool = False

    @property
    def choices(self) -> tuple[str, ...]:
        """Empty unless it takes one of a few words."""
        return tuple(self.takes.split("|")) if self.parse in (_switch, _end_of_turn) else ()


def _plain(knob: str, takes: str, purpose: str, parse: Callable[[str], Any] = _words) -> Field:
    return Field(name_of(knob), knob, takes, purpose, parse)


def _of_turn(inner: str, takes: str, purpose: str, parse: Callable[[str], Any]) -> Field:
    return Field(name_of(inner), "turn", takes, purpose, parse, inner)


FIELDS = (
    _plain("greeting", "TEXT", "the opening words, or improvise, or improvise:HOW"),
    Field(
        *("greeting-interruptible", "greeting", "on|off", "whether a caller may cut in on it"),
        parse=_switch,
        inner="allow_interruptions",
    ),
    _plain("hangup", "TEXT", "when the model may end the call, or any"),
    _plain("language", "TAG", "such as en, es or pt-BR"),
    _plain("llm", "MODEL", "haiku, sonnet, opus, or vendor/model", _model),
    _plain("temperature", "N", "the model's temperature", _number),
    _plain("llm_timeout_s", "SECONDS", "how long to wait for the model", _number),
    Field("remember", "memory", "TEXT", "what to keep about a caller", _words, "remember", True),
    Field("forget", "memory", "TEXT", "what never to keep", _words, "forget", True),
    _of_turn("endpointing_ms", "MS", "the silence that ends a caller's turn", _whole),
    _of_turn("min_interruption_words", "N", "the words that make an interruption", _whole),
    _of_turn("min_interruption_ms", "MS", "the speech that makes an interruption", _whole),
    _of_turn("eot_threshold", "0.5-0.9", "the confidence that ends a turn", _number),
    _of_turn("eager_eot_threshold", "0.3-0.9", "the confidence that starts a reply", _number),
    _plain("end_of_turn", "|".join(_ENDS_OF_TURN), "what decides that a turn ended", _end_of_turn),
    _plain("voice", "NAME", "the voice"),
    _plain("tts", "VENDOR", "the vendor that speaks"),
    _plain("tts_model", "MODEL", "that vendor's model"),
    _plain("stt", "VENDOR", "the vendor that transcribes"),
    _plain("realtime", "MODEL", "a vendor/model that both hears and speaks"),
    _plain("judge", "MODEL", "the model that judges the calls", _model),
    _plain("record", "on|off", "whether calls are recorded", _switch),
    _plain("max_duration_s", "1-60|off", "the longest voice call, in minutes", _seconds_of_minutes),
    *(
        _plain(f"{stage}_builds", "CLASS", f"the class of the {stage} plugin")
        for stage in ("llm", "stt", "tts", "judge")
    ),
    *(
        Field(
            *(f"{stage}-option", f"{stage}_options", "KEY=VALUE", "an argument of that plugin"),
            parse=_option,
            repeats=True,
        )
        for stage in ("llm", "stt", "tts", "judge", "realtime")
    ),
)


def knobs_of(typed: Mapping[str, Sequence[str]], in_effect: Json) -> Json:
    """The knobs that these flags set. A nested one keeps its other fields, as they are in effect.

    A flag with no texts is unset, and a knob that is left with nothing is None.
    """
    knobs: Json = {}
    for field in FIELDS:
        if field.flag in typed:
            values = [_parsed(field, text) for text in typed[field.flag]]
            knobs[field.knob] = _laid(field, values, (in_effect | knobs).get(field.knob))
    if (greeting := knobs.get("greeting")) and not greeting.keys() & {"say", "reply"}:
        raise Problem("There is no greeting to interrupt. Set the greeting too.")
    return knobs


def _parsed(field: Field, text: str) -> Any:
    try:
        return field.parse(text)
    except ValueError as wanted:
        raise Problem(f"--{field.flag} takes {wanted}, not {text!r}.") from None


def _laid(field: Field, values: list[Any], old: Any) -> Any:
    if field.inner:
        kept = {name: value for name, value in (old or {}).items() if name != field.inner}
        own = {field.inner: values if field.repeats else values[-1]} if values else {}
        return kept | own or None
    if not values:
        return None
    if field.repeats:
        return (old or {}) | dict(values)
    if field.knob == "greeting":
        kept = {key: value for key, value in (old or {}).items() if key not in ("say", "reply")}
        lead, _, how = values[-1].partition(":")
        return kept | ({"reply": how.strip()} if lead == _IMPROVISE else {"say": values[-1]})
    if field.knob == "hangup":
        return {"when": "" if values[-1] == "any" else values[-1]}
    return values[-1]


def texts_of(field: Field, config: Json) -> list[str]:
    """What one would type to get this field as the config has it."""
    value = config.get(field.knob)
    if field.inner:
        value = (value or {}).get(field.inner)
    if value is None:
        return []
    if field.repeats:
        return list(value) if field.inner else [_option_text(*pair) for pair in value.items()]
    if isinstance(value, bool):
        return ["on" if value else "off"]
    match field.flag:
        case "greeting":
            return [value.get("say") or f"{_IMPROVISE}:{value.get('reply', '')}".removesuffix(":")]
        case "hangup":
            return [value.get("when") or "any"]
        case "max-duration":
            return [f"{value / 60:g}" if value else "off"]
    return [as_words(value)]


def _option_text(name: str, value: object) -> str:
    bare = f"{name}={as_words(value)}"
    return bare if _option(bare) == (name, value) else f"{name}={json.dumps(value)}"
