"""The module graph has no circle, and every module that is found by name is there."""

import ast
import graphlib
import importlib.util
import pkgutil
import re
import subprocess
import sys
from pathlib import Path

import grimp
import pytest

import pinecall_tui
from pinecall_tui.cli.parsing import load
from pinecall_tui.cli.verbs import VERBS
from pinecall_tui.screens.factory import main_screen_class
from pinecall_tui.screens.frame.keymap import all_bindings
from pinecall_tui.screens.frame.navigation import MAIN_SCREENS
from pinecall_tui.screens.frame.screen import Frame

ROOT = Path(pinecall_tui.__file__).parent


def names_passed_to(function, folder):
    """The string literal of each `function("...")` in the folder's source."""
    sources = [path.read_text(encoding="utf-8") for path in folder.rglob("*.py")]
    names = {
        node.args[0].value
        for source in sources
        if f"{function}(" in source
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Call)
        and getattr(node.func, "id", None) == function
        and isinstance(node.args[0], ast.Constant)
    }
    return sorted(names)


def imported_by(module, graph, lazy):
    """Of a lazy package, the modules that it names: `actions.groups.sides` goes through two."""
    source = Path(importlib.util.find_spec(module).origin).read_text(encoding="utf-8")
    aliases = {alias: name for name, alias in re.findall(r"import .*?(\w+) as (\w+)", source)}
    used = {(aliases.get(a, a), b) for a, b in re.findall(r"\b(\w+)\.(?=(\w+))", source)}
    found = graph.find_modules_directly_imported_by(module)
    while packages := found & lazy:
        children = {child for package in packages for child in graph.find_children(package)}
        named = {child for child in children if tuple(child.split(".")[-2:]) in used}
        found = found - packages | named
    return found


def test_no_module_imports_itself_through_others():
    """grimp also counts imports inside functions and under TYPE_CHECKING."""
    graph = grimp.build_graph("pinecall_tui", cache_dir=None)
    lazy = graph.find_modules_that_directly_import("pinecall_tui.core.lazy")
    imports = {module: imported_by(module, graph, lazy) for module in graph.modules - lazy}
    try:
        graphlib.TopologicalSorter(imports).prepare()
    except graphlib.CycleError as error:
        pytest.fail(f"An import circle: {' -> '.join(reversed(error.args[1]))}")


def test_every_verb_has_its_module():
    for verb in VERBS:
        module = load(verb.module)
        assert callable(module.configure) and callable(module.run), verb.name


def test_every_sub_verb_has_its_function():
    names = names_passed_to("later", ROOT / "cli")
    assert "cases.decide.approve" in names
    for name in names:
        module, function = name.rsplit(".", 1)
        assert callable(getattr(load(module), function))


def test_every_other_module_loaded_by_name_is_there():
    in_cli = [f"pinecall_tui.cli.{name}" for name in names_passed_to("load", ROOT / "cli")]
    assert "pinecall_tui.cli.launch" in in_cli
    for name in in_cli + names_passed_to("import_module", ROOT):
        assert importlib.util.find_spec(name), name


def test_every_main_screen_has_its_class():
    for screen in MAIN_SCREENS:
        assert issubclass(main_screen_class(screen.name), Frame)


def test_the_key_map_reaches_the_screens_in_every_folder():
    prefixes = {name.partition(".")[0] for name in all_bindings()}
    assert prefixes >= {screen.name for screen in MAIN_SCREENS} | {"outbox", "dialog"}


def test_every_lazy_package_lists_exactly_its_modules():
    for init in ROOT.rglob("__init__.py"):
        if "lazy_modules(" not in (source := init.read_text(encoding="utf-8")):
            continue
        [block] = [node for node in ast.parse(source).body if isinstance(node, ast.If)]
        listed = {alias.name for statement in block.body for alias in statement.names}
        modules = {module.name for module in pkgutil.iter_modules([str(init.parent)])}
        assert listed == {name for name in modules if not name.startswith("_")}, init


FIRST_FRAME = ["cli.run_app", "screens.cases.screen"]
CONNECTED = ["sync.live", "sync.today", "actions.leftovers", "actions.today.refresh"]
OPENED = ["screens.groups.screen", "screens.today.screen"]


def test_launch_sync_and_first_openings_import_only_what_they_need():
    code = (
        "import importlib, sys\n"
        "sys.modules['httpx._main'] = None\n"
        f"for stage in {[FIRST_FRAME, CONNECTED, OPENED]}:\n"
        "    for name in stage: importlib.import_module('pinecall_tui.' + name)\n"
        "    print(*sys.modules)"
    )
    printed = subprocess.check_output([sys.executable, "-c", code], text=True)
    first_frame, _, opened = (
        {name.removeprefix("pinecall_tui.") for name in stage.split()}
        for stage in printed.splitlines()
    )
    assert not first_frame & {"httpx", "pydantic", "sqlalchemy", "models.runs.run", "sync.live"}
    assert opened >= {*FIRST_FRAME, *CONNECTED, *OPENED}
    assert not opened & {
        *("yaml", "pygments", "markdown_it", "project.git", "widgets.dialogs", "widgets.form"),
        *("actions.agents.pool", "actions.runs.suite", "actions.groups.sides"),
    }


def test_textual_loads_without_its_select_and_keeps_its_public_types():
    code = (
        "import sys\n"
        "from pinecall_tui.widgets.textual_import import import_textual\n"
        "import_textual()\n"
        "print('textual.app' in sys.modules, 'textual.widgets._select' in sys.modules)\n"
        "from textual.types import SelectType"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "True False\n"
