import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from pinecall_tui.store import inbox
from tests.support.needs import need

# What bash does at a tab, for each line that it is given.
PRESS_TAB = """
source completion.bash
for line in "$@"; do
    read -ra COMP_WORDS <<< "pinecall-tui ${line}_"
    COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
    COMP_WORDS[COMP_CWORD]=${COMP_WORDS[COMP_CWORD]%_}
    $(complete -p pinecall-tui | sed 's/.*-F //; s/ .*//')
    echo "${COMPREPLY[*]}"
done
"""


def test_bash_completes_verbs_flags_choices_paths_and_cached_names(cli, shared_org, monkeypatch):
    need(shutil.which("bash"), "needs bash")
    assert cli("completion", "--names", "cases", "--json").json == {"names": []}
    cli("sync")
    case = cli("cases", "--offline", "--json").json["cases"][0]
    Path("completion.bash").write_text(cli("completion", "bash", "--json").json["script"])
    Path("goldens").mkdir()
    Path("good.json").touch()
    offered = {
        "mon": {"monitors"},
        "--prod cases ap": {"approve", "apply"},
        "cases dismiss --j": {"--json", "--judge-was-wrong"},
        "cases --status ": {"pending", "approved", "dismissed"},
        "test --ambience c": {"cafe"},
        "test go": {"goldens", "good.json"},
        "cases pull x --out go": {"goldens"},
        "runs --agent fr": {"front-desk"},
        f"prove {case['name']}": {case["name"]},
    }
    command = f'pinecall-tui() {{ {shlex.quote(sys.executable)} -m pinecall_tui "$@"; }}'
    signed_in = os.environ | {"PINECALL_KEY": shared_org.admin, "PINECALL_URL": shared_org.url}
    argv = ["bash", "-c", command + PRESS_TAB, "bash", *offered]
    ran = subprocess.run(argv, env=signed_in, capture_output=True, text=True, check=True)
    assert ran.stderr == ""
    answers = [set(words.split()) for words in ran.stdout.splitlines()]
    assert dict(zip(offered, answers, strict=True)) == offered

    # A shell would expand these.
    names = ["$(id)", "`id`", "two words", "*", "--yes", "a\nb"]
    monkeypatch.setattr(inbox, "case_names", lambda _: [*names, "precio-año"])
    assert cli("completion", "--names", "cases").out == "precio-año\n"


def test_with_no_key_a_tab_is_silent(cli):
    ran = cli("completion", "--names", "agents", "cases", "groups")
    assert (ran.code, ran.out, ran.err) == (0, "", "")


def test_zsh_repeats_an_argument_and_asks_for_names_at_each_tab(cli):
    script = cli("completion", "zsh").out
    assert '\n  "*:a file, or a folder:_files"' in script
    assert '"(*):' not in script
    assert ':_pinecall_tui_agents"' in script
    asking = [line for line in script.splitlines() if "completion --names agents" in line]
    assert asking == [
        "_pinecall_tui_agents() { compadd -- $(pinecall-tui completion --names agents) }"
    ]


def test_fish_asks_for_no_names_while_a_flag_is_typed(cli):
    script = cli("completion", "fish").out
    guarded = "(string match -q -- '-*' (commandline -ct); or pinecall-tui completion --names "
    assert script.count(guarded) == script.count("pinecall-tui completion --names ") > 0


@pytest.mark.parametrize("shell", ["zsh", "fish"])
def test_the_shell_parses_its_script(cli, shell):
    if not shutil.which(shell):
        pytest.skip(f"needs {shell}")
    Path("script").write_text(cli("completion", shell).out)
    ran = subprocess.run([shell, "-n", "script"], capture_output=True, text=True, check=False)
    assert (ran.returncode, ran.stderr) == (0, "")
