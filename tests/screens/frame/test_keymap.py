"""docs/keys.md is made from the bindings. `pytest --snapshot-update` writes it again."""

import itertools
from pathlib import Path

from textual.keys import key_to_character

import pinecall_tui.app  # noqa: F401  (it declares keys too)
from pinecall_tui.screens.frame.keymap import all_bindings

PAGE = Path(__file__).parents[3] / "docs" / "keys.md"
INTRO = """# Keys

`?` lists the keys that apply where you are, and `ctrl+p` finds any of them by name. To rebind one,
put its id under `[keys]` in the [config file](configuration.md). An id never changes.
"""
SHARED = {
    "app": "Everywhere",
    "go": "Everywhere",
    "move": "Moving",
    "list": "Moving",
    "field": "Moving",
    "dialog": "Moving",
}


def section_of(binding):
    prefix = binding.id.partition(".")[0]
    return (prefix not in SHARED, SHARED.get(prefix, prefix.replace("-", " ").capitalize()))


def key_name(key):
    character = key_to_character(key) or ""
    return character if character.strip() and character.isprintable() else key


def reference():
    rows = [INTRO]
    ordered = sorted(all_bindings().values(), key=lambda binding: (section_of(binding), binding.id))
    for (_, title), bindings in itertools.groupby(ordered, section_of):
        rows += [f"## {title}", "", "| Key | Does | Id |", "|---|---|---|"]
        for binding in bindings:
            keys = " ".join(f"`{key_name(key)}`" for key in binding.key.split(","))
            rows.append(f"| {keys} | {binding.tooltip} | `{binding.id}` |")
        rows.append("")
    return "\n".join(rows)


def test_the_reference_of_keys_is_true(request):
    if request.config.getoption("--snapshot-update"):
        PAGE.write_text(reference())
    assert PAGE.read_text() == reference()
