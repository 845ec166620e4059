import pytest

from pinecall_tui.core.errors import Problem
from pinecall_tui.models.settings.knobs import FIELDS, knobs_of, texts_of
from pinecall_tui.models.settings.versions import Settings
from pinecall_tui.views.settings import config_diff_lines

IN_EFFECT = {
    "greeting": {"say": "Hi", "allow_interruptions": True},
    "turn": {"eot_threshold": 0.7},
    "llm_options": {"a": "1"},
}


@pytest.mark.parametrize(
    ("flag", "text", "knob", "value"),
    [
        ("greeting", "improvise", "greeting", {"reply": "", "allow_interruptions": True}),
        ("greeting", "improvise:Wave", "greeting", {"reply": "Wave", "allow_interruptions": True}),
        ("greeting-interruptible", "off", "greeting", {"say": "Hi", "allow_interruptions": False}),
        ("hangup", "any", "hangup", {"when": ""}),
        ("endpointing-ms", "0", "turn", {"eot_threshold": 0.7, "endpointing_ms": 0}),
        ("max-duration", "off", "max_duration_s", 0),
        ("llm", "haiku", "llm", "anthropic/claude-haiku-5-5"),
        ("llm", "openai", "llm", "openai"),
        ("llm-option", "b=[1]", "llm_options", {"a": "1", "b": [1]}),
        ("llm-option", "b=NaN", "llm_options", {"a": "1", "b": "NaN"}),
    ],
)
def test_a_flag_sets_its_field_keeps_the_others_and_reads_back(flag, text, knob, value):
    knobs = knobs_of({flag: [text]}, IN_EFFECT)
    assert knobs == {knob: value}
    shown = {field.flag: texts_of(field, knobs) for field in FIELDS if field.knob == knob}
    assert knobs_of(shown, {}) == knobs


@pytest.mark.parametrize(
    ("flag", "text"),
    [("language", " "), ("temperature", "nan"), ("max-duration", "61"), ("endpointing-ms", "1.5")],
)
def test_a_bad_value_names_its_flag(flag, text):
    with pytest.raises(Problem, match=f"--{flag} takes"):
        knobs_of({flag: [text]}, {})


def test_one_declaration_fixes_its_family():
    fixes = Settings.from_wire({"fixed": ["llm", "voice"]}, {}).fixes
    assert all(map(fixes, ("llm", "temperature", "llm_options", "tts_model")))
    assert not any(map(fixes, ("llm_timeout_s", "stt", "end_of_turn")))


def test_a_diff_shows_a_change_deep_in_a_long_text_and_survives_any_value():
    text = "\n".join(f"line {n}" for n in range(500))
    shown = config_diff_lines({"knowledge": text}, {"knowledge": text.replace("line 300", "new")})
    assert len(shown) == 9 and shown[5].spans == (("new", "good"),)
    odd = config_diff_lines({}, {"max_duration_s": "long", "memory": {"remember": 3}})
    assert (('"long"', "good"),) in [value.spans for value in odd]
