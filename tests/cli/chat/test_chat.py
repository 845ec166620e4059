import io
import os
import signal
from pathlib import Path

import pytest

from tests.support import lines
from tests.support.terminal import in_terminal
from tests.support.waiting import until

BOOKS = "Anything on Thursday?\nYes, please.\n"
AGENT = "agents/front-desk/agent.py"
GOLDEN = "agents/front-desk/test/goldens/books.json"


@pytest.fixture
def chat(cli, monkeypatch):
    def run(piped, *argv, **options):
        raw = piped if isinstance(piped, bytes) else piped.encode()
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(raw)))
        return cli("chat", *argv, **options)

    return run


def test_piped_lines_become_a_golden_that_breaks_when_the_agent_stops_booking(
    org, project, cli, chat
):
    saved = chat(BOOKS, "--save", "books")
    assert saved.code == 0, saved
    assert "Talking to front-desk. For billing, add --agent." in saved.err
    for words in ('free_slots(day="thursday")', 'booked = "thursday 15:00"', "✓ consent", GOLDEN):
        assert words in saved.out
    assert cli("test", GOLDEN).code == 0

    agent = project / AGENT
    agent.write_text(agent.read_text().replace('"thursday": ["15:00"]', ""))
    broken = cli("test", GOLDEN)
    assert broken.code == 1 and "book_visit" in broken.out

    again = chat(BOOKS, "--save", "books")
    assert (again.code, again.out) == (2, "") and "add --force" in again.err


def test_stepping_into_a_production_case_leaves_its_contact_and_the_inbox_alone(org, chat):
    contact = "+15550100"
    org.chat(lines.REMEMBERED, contact=contact)
    case = org.case("Hello.", lines.PROMISES, "Bye.", contact=contact, state={"patient": "Marta"})
    org.hold()

    stepped = chat("\ufeffI am allergic to latex.\r\n\r\n", "--from", case["name"], "--json")

    found = stepped.json
    assert (stepped.code, found["outcome"]) == (1, "broken")
    assert found["from"] == {"source": case["name"], "turn": 3}
    said = [turn["text"] for turn in found["turns"] if turn["who"] == "caller"]
    assert said == ["Hello.", lines.PROMISES, "I am allergic to latex."]
    assert "memory" in found["not_carried"][0] and "Production" in found["not_carried"][1]
    data = {entry["type"]: entry["data"] for entry in found["entries"]}
    assert data["state.changed"]["state"]["patient"] == "Marta"
    assert (data["call.started"]["env"], data["call.started"].get("caller")) == ("sandbox", None)
    assert not any(op["facts"] for op in data.get("memory.ops", {}).get("ops", ()))
    assert [waiting["id"] for waiting in org.cases()] == [case["id"]]


@pytest.mark.parametrize(
    ("piped", "argv", "words"),
    [
        (BOOKS, ["--prod"], "always in the sandbox"),
        (BOOKS, ["--turn", "2"], "Name one with --from"),
        (BOOKS, ["--from", "call_nope"], "No call call_nope"),
        (BOOKS, ["--save", " "], "needs a name"),
        (BOOKS, [], "No process is running front-desk"),
        (" \n", [], "stdin has no lines"),
        ("a\n" * 201, [], "up to 200"),
        (b"Hola\n\xbfQu\xe9?\n", [], "stdin, line 2: this is not UTF-8"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_cannot_be_a_chat_is_refused(org, chat, piped, argv, words):
    refused = chat(piped, "--agent", "front-desk", *argv)
    assert (refused.code, refused.out) == (2, "")
    assert words in refused.err


def test_qa_and_a_production_token_cannot_chat(org, chat):
    assert "lacks the talk permission" in chat(BOOKS, key=org.qa).err
    assert "cannot reach sandbox" in chat(BOOKS, key=org.production_token).err


def test_in_a_terminal_a_save_restarts_the_agent_and_enter_says_the_lines_again(org, project):
    with in_terminal(org.url, org.admin, "chat") as terminal:
        terminal.wait_for("caller>")
        terminal.type(f"{lines.CONSENT}\n")
        terminal.wait_for("Is there anything else?")
        agent = project / AGENT
        agent.write_text(agent.read_text().replace("Be brief,", "Ask before booking. Be brief,"))
        terminal.wait_for("restarted on the code that you saved")
        terminal.wait_for("Enter says the same lines again")
        terminal.type("\n")
        terminal.wait_for("Shall I book it?")
        terminal.drain(0.3, 5)
        terminal.type("\x04")
        assert terminal.wait() == 0, terminal.text()
    assert "✗ consent" in terminal.text() and org.cases() == []


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL], ids=lambda number: number.name)
def test_a_chat_that_is_interrupted_leaves_no_case(org, cli, number):
    org.hold()
    with in_terminal(org.url, org.admin, "chat", "--agent", "front-desk") as terminal:
        terminal.wait_for("caller>")
        terminal.type(f"{lines.GROUNDED}\n")
        terminal.wait_for("45 euros")
        terminal.send(number)
        code = terminal.wait()
    if number == signal.SIGKILL:
        until(org.cases)
        assert cli("sync").code == 0
    else:
        assert code == 130
    [call] = org.api(org.sandbox_token)("GET", "/v1/sessions")["calls"]
    assert call["score"]["passed"] is False and org.cases() == []


def chat_after(org, setup):
    program = (
        f"import runpy, signal, sys\n{setup}\nrunpy.run_module('pinecall_tui', None, '__main__')"
    )
    org.hold()
    return in_terminal(org.url, org.admin, "chat", "--agent", "front-desk", python=("-c", program))


def test_ctrl_c_ends_a_chat_even_when_it_does_not_wake_the_prompt(org):
    # Another thread gets the signal: the same as one that comes while the prompt is being drawn.
    setup = (
        "import threading; threading.Thread(target=threading.Event().wait, daemon=True).start();"
        "signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])"
    )
    with chat_after(org, setup) as terminal:
        terminal.wait_for("caller>")
        terminal.send(signal.SIGINT)
        assert terminal.wait(10) == 130


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_a_signal_ends_a_chat_even_when_input_swallows_its_exception(org, name):
    setup = f"""
from pinecall_tui.cli.streams import _GuardedStream as Stream
def flush(stream, real=Stream.flush):
    if sys._getframe(1).f_code.co_name == "read_line":
        Stream.flush = real
        signal.raise_signal(signal.{name})
    real(stream)
Stream.flush = flush
"""
    with chat_after(org, setup) as terminal:
        terminal.wait_for("Type the caller's lines")
        assert terminal.wait(10) == 130


def test_a_chat_with_a_failed_tool_is_saved_so_that_it_can_hold(
    org, cli, chat, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / GOLDEN).parent.mkdir(parents=True)
    org.hold(org.admin)
    saved = chat(lines.TOOL_FAILS, "--agent", "front-desk", "--save", "a/b.json", "--json")
    path = saved.json["saved"]["path"]
    assert path.endswith("goldens/a-b.json")
    assert (played := cli("test", path, "--agent", "front-desk")).code == 0, played
    twin = chat(BOOKS, "--agent", "front-desk", "--save", "a-b", "--force")
    assert twin.code == 2 and "has the golden a/b, which would be lost" in twin.err


def test_an_erased_callers_lines_leave_our_copy_of_the_chat_that_said_them(org, cli, chat):
    def files_that_quote():
        files = Path(os.environ["PINECALL_TUI_HOME"]).rglob("*")
        return [file for file in files if file.is_file() and b"Zorzal" in file.read_bytes()]

    call = org.chat("I am Zorzal.")
    org.hold(org.admin)
    copy = chat("", "--from", call, "--json").json["call"]
    assert copy in cli("calls", "--json").out and files_that_quote()
    org.api(env="production")("DELETE", f"/v1/calls/{call}")
    assert cli("sync").code == 0
    assert cli("calls", "--json").code == 0
    assert files_that_quote() == []


def test_a_chat_whose_model_fails_says_why_and_is_not_saved(org, chat, model):
    org.hold()
    model.fail("agent")
    failed = chat(BOOKS, "--agent", "front-desk", "--save", "books")
    assert failed.code == 2 and "No golden was saved" in failed.err
    assert "error  openai: Error code: 400 - the scripted model was told to fail\n" in failed.out
    assert "timestamp=" not in failed.out + failed.err
