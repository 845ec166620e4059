"""A sentence names the key that the user has now, and one job has one key on every screen."""

import ast
import re
from functools import cache
from pathlib import Path

import pinecall_tui.app
from pinecall_tui.core.config import Config
from pinecall_tui.screens.frame.keymap import all_bindings
from pinecall_tui.screens.frame.launch_options import LaunchOptions
from pinecall_tui.widgets.keys import spelled
from tests.support.pilot import run_app
from tests.support.sessions import made_case, offline_session

SOURCE = Path(pinecall_tui.app.__file__).parent
KEY = r"(?:[b-zB-HJ-Z/@*\]]|esc|space|ctrl\+\w)"
# "press d", "with n." and "U settles it".
NAMES_A_KEY = re.compile(
    rf"(?:[Pp]ress (?:{KEY}|a|enter)|with {KEY})(?![\w'-])"
    rf"|(?:^|[.:,·] |and |Then )(?:{KEY}|Enter) (?:[a-z]+s|to|on)\b"
)
USUAL_KEYS = {"add": "n", "edit": "e", "remove": "x", "discard": "x", "clear": "x", "copy": "y"}


@cache
def nodes():
    """Of all that a screen can show, without docstrings."""
    found = []
    for folder in ("screens", "views", "widgets", "actions"):
        for path in (SOURCE / folder).rglob("*.py"):
            walked = list(ast.walk(ast.parse(path.read_text())))
            docstrings = {node.value for node in walked if isinstance(node, ast.Expr)}
            found += [
                node
                for node in walked
                if isinstance(node, ast.Call | ast.Constant) and node not in docstrings
            ]
    return found


def test_no_sentence_spells_out_a_key():
    texts = [node.value for node in nodes() if isinstance(getattr(node, "value", None), str)]
    assert [text for text in texts if NAMES_A_KEY.search(text)] == []


def test_a_sentence_gives_the_declared_key_as_the_default():
    named = {
        tuple(arg.value for arg in node.args)
        for node in nodes()
        if getattr(getattr(node, "func", None), "id", None) == "key_name"
        and isinstance(node.args[0], ast.Constant)
    }
    declared = {(name, spelled(binding.key)) for name, binding in all_bindings().items()}
    assert named
    assert named - declared == set()


def test_add_edit_delete_and_copy_have_one_key_everywhere():
    odd = {
        name: binding.key
        for name, binding in all_bindings().items()
        if (usual := USUAL_KEYS.get(name.partition(".")[2])) and spelled(binding.key) != usual
    }
    assert odd == {}


async def test_hints_follow_a_rebinding_and_leave_a_callers_words_alone():
    said = "] tries {app.next-tab} %s"
    keys = {"app.next-tab": "plus", "go.groups": "f2", "dialog.cancel": "f9"}
    session = offline_session(made_case(1, said), keys=keys)
    async with run_app(LaunchOptions(session), Config(keys=keys)) as user:
        await user.sees(said, "f2 Groups")
        await user.press("/", *"zebra", "enter")
        await user.sees("+ tries the next tab")
        await user.press("?")
        await user.click("f9")
        await user.until(lambda: not user.app.screen.is_modal)
