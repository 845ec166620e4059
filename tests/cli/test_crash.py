import subprocess
import sys

from pinecall_tui.cli.main import main


def test_an_unexpected_error_is_exit_2_and_shows_no_words_of_its_own(monkeypatch, capsys):
    def fail(args):
        raise KeyError("a caller's words")

    monkeypatch.setattr("pinecall_tui.cli.sync.run", fail)
    assert main(["sync"]) == 2
    said = capsys.readouterr().err
    assert "An unexpected error (KeyError)" in said
    assert "a caller's words" not in said


def test_an_error_in_a_verbs_thread_shows_no_words_either():
    program = (
        "import threading, pinecall_tui.cli.main as m\n"
        "m.main = lambda argv: threading.Thread(target=int, args=['a caller']).start()\n"
        "m.run()"
    )
    ended = subprocess.run([sys.executable, "-c", program], capture_output=True, check=False)
    assert b"An unexpected error (ValueError)" in ended.stderr
    assert b"a caller'" not in ended.stderr
