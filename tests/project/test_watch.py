"""What counts as a save, and that none is lost."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from pinecall_tui.project import watch
from pinecall_tui.project.layout import Project
from pinecall_tui.project.watch import Change, watch_project
from tests.support.waiting import until


def save(path):
    """As editors do: under another name, then renamed."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.tmp")
    draft.write_text((path.read_text() if path.exists() else "") + "more")
    return draft.replace(path)


@pytest.fixture
def code(tmp_path):
    return save(tmp_path / "agents/a/agent.py")


def test_saves_fold_into_one_change_and_noise_makes_none(tmp_path, code):
    home, report = code.parent, code.with_name("result.md")
    golden, extra = save(home / "test/goldens/one.json"), save(tmp_path / "elsewhere/two.json")
    stop = threading.Event()
    with watch_project(Project(tmp_path), "a", [extra], stop, ignored=[report]) as changes:
        for noise in (
            *(".pinecall/evals/run_1/one.json", "__pycache__/agent.py", "node_modules/x/a.js"),
            *(".agent.py.swp", "agent.py~", "#agent.py#", ".#agent.py", "4913", "agent.log"),
            *("junit.xml", "result.md", "logs/today.json", "test/goldens/.one.json"),
            *("../b/agent.py", "../../out.json", "../../elsewhere/three.json"),
        ):
            save(home / noise)
        save(golden)
        assert next(changes) == Change(False, (golden,))

        helper, older = save(tmp_path / "lib/db.py"), save(tmp_path / "test/a/goldens/new.json")
        for path in (code, extra, code):
            save(path)
        assert next(changes) == Change(True, (code, extra, helper, older))

        golden.unlink()
        assert next(changes) == Change(False, (golden,))
        stop.set()
        assert list(changes) == []


def test_an_event_wakes_whoever_waits_and_a_class_file_is_code(tmp_path, monkeypatch):
    monkeypatch.setattr(watch, "_LOOK_ANYWAY_S", 3600)
    file, stop = save(tmp_path / "bots/a/main.py"), threading.Event()
    with (
        ThreadPoolExecutor() as pool,
        watch_project(Project(tmp_path), "a", [file], stop) as changes,
    ):
        for _ in range(2):
            waiting = pool.submit(next, changes)
            until(waiting.running)
            save(file)
            assert waiting.result(20) == Change(True, (file,))
