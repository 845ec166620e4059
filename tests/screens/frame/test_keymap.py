"""docs/keys.md is made from the bindings. `pytest --snapshot-update` writes it again."""

from pathlib import Path

from textual.keys import key_to_character

import pinecall_tui.app  # noqa: F401  (it declares keys too)
from pinecall_tui.screens.frame.keymap import all_bindings

PAGE = Path(__file__).parents[3] / "docs" / "keys.md"
INTRO = """# Keys

In the app, `?` lists the keys that apply where you are, and `ctrl+p` finds any action by name. To
rebind a key, put its id under `[keys]` in the [config file](setup.md). An id never changes."""
# In the order of the screens. Each part is the first word of some ids, and its title if it has one.
SECTIONS = {
    "Everywhere": {"app": "", "share": "", "move": "Moving", "list": ""},
    "Today (`0`)": {"today": ""},
    "Cases (`1`)": {"cases": "", "outbox": "Unsent decisions"},
    "Groups (`2`)": {"groups": "", "proof": "The proof", "pair": "", "ship": "Ship"},
    "Goldens (`3`)": {
        "goldens": "",
        "matrix": "",
        "tests": "",
        "specs": "Specs",
        "cell": "A cell",
        "diff": "A diff",
        "editor": "The editor",
    },
    "Simulations (`4`)": {"simulations": "", "personas": "Personas"},
    "Calls (`5`)": {"calls": "", "call": "An open call", "transcript": "", "compare": ""},
    "Judges (`6`)": {"judges": "", "label": "Labelling"},
    "Monitors (`7`)": {"monitors": ""},
    "Memory (`8`)": {"memory": ""},
    "Settings (`9`)": {"settings": ""},
    "Chat (`T`)": {"chat": ""},
    "Other windows": {
        "form": "Forms and dialogs",
        "dialog": "",
        "field": "",
        "checklist": "",
        "agent-output": "The agent's output",
        "welcome": "The first start",
    },
}
NAMES = {"escape": "esc", "slash": "/", "at": "@", "plus": "+", "minus": "-"}


def prefix_of(binding):
    return binding.id.partition(".")[0]


def as_typed(key):
    character = key_to_character(key) or ""
    return NAMES.get(key, character if character.strip() and character.isprintable() else key)


def keys_of(binding):
    return " ".join(f"`{as_typed(key)}`" for key in binding.key.split(","))


def only_goes_back(binding):
    return (
        binding.key == "escape"
        and binding.id.endswith(".close")
        and not ({",", ";"} & set(binding.tooltip))
    )


def rows_of(parts, bindings):
    for prefix, title in parts.items():
        if title:
            yield f"| | **{title}** | |"
        for binding in bindings:
            if prefix_of(binding) == prefix and not only_goes_back(binding):
                yield f"| {keys_of(binding)} | {binding.tooltip} | `{binding.id}` |"


def reference():
    bindings = sorted(all_bindings().values(), key=lambda binding: binding.id)
    screens = sorted(
        (binding.key, binding.id) for binding in bindings if prefix_of(binding) == "go"
    )
    going = ", ".join(f"`{key}` `{name}`" for key, name in screens)
    closing = ", ".join(f"`{binding.id}`" for binding in bindings if only_goes_back(binding))
    parts = [INTRO, f"A digit opens a screen: {going}.", f"`esc` closes a window: {closing}."]
    for title, section in SECTIONS.items():
        rows = ["| Key | Does | Id |", "|---|---|---|", *rows_of(section, bindings)]
        parts += [f"## {title}", "\n".join(rows)]
    return "\n\n".join(parts) + "\n"


def test_every_key_has_a_section():
    placed = {"go", *(prefix for section in SECTIONS.values() for prefix in section)}
    assert {prefix_of(binding) for binding in all_bindings().values()} == placed


def test_the_reference_of_keys_is_true(request):
    if request.config.getoption("--snapshot-update"):
        PAGE.write_text(reference(), "utf-8")
    assert PAGE.read_text("utf-8") == reference()
