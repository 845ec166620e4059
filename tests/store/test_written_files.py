import time
from pathlib import Path

from pinecall_tui.models.cases.case import Group
from pinecall_tui.store import erasure, inbox, untracked_files, writes, written_files
from pinecall_tui.store.written_files import Quotes
from tests.support.sessions import files_containing, made_case, offline_session

CALL_1 = Quotes({"call_1": "sandbox"})


def test_only_the_files_that_quote_an_erased_call_go_and_none_is_written_afterwards():
    store, folder = offline_session().store, Path(".pinecall/chats")
    written_files.write(store, folder / "zebulonia.md", "Hello.", CALL_1)
    written_files.write(store, folder / "other.md", "Bye.", Quotes({"call_2": "sandbox"}))
    (folder / "zebulonia.md").write_text("Hello, with my notes.")
    erasure.erase_calls(store, ["call_1"])
    assert not written_files.write(store, folder / "late.md", "Hello.", CALL_1)
    assert [path.name for path in folder.iterdir()] == ["other.md"]
    assert files_containing(store, "zebulonia") == []


def test_outside_our_folder_a_name_that_was_used_again_is_left_alone():
    store, reused, report = offline_session().store, Path("notes.md"), Path("report.md")
    for path in (reused, report):
        written_files.write(store, path, "Hello.", CALL_1)
    reused.write_text("My own notes.")
    erasure.erase_calls(store, ["call_1"])
    assert (reused.exists(), report.exists()) == (True, False)


def test_a_file_that_cannot_be_removed_is_named_and_tried_again(monkeypatch):
    store, path = offline_session().store, Path(".pinecall/a.md")
    written_files.write(store, path, "Hello.", CALL_1)

    def refuse(*_, **__):
        raise PermissionError(13, "Permission denied")

    with monkeypatch.context() as patch:
        patch.setattr(Path, "unlink", refuse)
        erasure.erase_calls(store, ["call_1"])
        assert "a.md quotes an erased call" in written_files.remove_erased(store)[0]
    assert (written_files.remove_erased(store), path.exists()) == ([], False)


def test_files_of_another_org_or_program_are_not_taken_in():
    store, folder = offline_session().store, Path.cwd() / ".pinecall/evals/run_1"
    folder.mkdir(parents=True)
    (folder / "a.json").write_text('{"run": "run_1", "call": "call_1"}')
    (folder / "b.json").write_bytes(b"\xff not JSON")
    store.mark_fetched("all cases")
    untracked_files.take_in(store, Path.cwd())
    assert list(written_files.tracked(store)) == []


def group_of(size, cause, **fields):
    named = {"id": "grp_grounded", "agent": "front-desk", "judge": "grounded", "status": "pending"}
    return Group.from_wire(named | {"since": 1001.0, "cases": size, "cause": cause} | fields)


def test_a_cause_from_a_case_that_we_never_saw_gives_way_to_the_oldest_that_is_left():
    store = offline_session(made_case(2)).store
    writes.save_groups(store, [group_of(1, "Zebulonia asked.")], time.time(), is_all=True)
    assert inbox.group_by_id(store, "grp_grounded").cause == "Nothing backs the answer."


def test_a_diagnosis_goes_only_with_a_case_that_it_could_have_quoted():
    store = offline_session(made_case(1), made_case(2), made_case(9)).store
    said = {"cause": "Zebulonia asked.", "kind": "code", "where": "", "confidence": 1}
    group = group_of(3, "Zebulonia asked.", proposal=said, proposed_at=1005.0)
    writes.save_groups(store, [group], time.time(), is_all=True)
    erasure.erase_cases(store, ["case_9"], time.time())
    assert inbox.group_by_id(store, group.id).proposal
    erasure.erase_cases(store, ["case_2"], time.time())
    assert files_containing(store, "Zebulonia") == []
    writes.save_groups(store, [group], time.time(), is_all=True)
    assert files_containing(store, "Zebulonia") == []
