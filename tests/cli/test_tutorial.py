"""The commands of docs/tutorial.md, on an org with only the fault that the page follows."""

import re
import shlex
from pathlib import Path
from string import Template

from tests.support import lines
from tests.support.callers import AGENT, Corners

PAGE = Path(__file__).parents[2] / "docs" / "tutorial.md"
# Ids, names of cases, ages, dates and counts: what the page says will differ.
VARIES = re.compile(r"grp_\w+|grounded-[\w-]+|\b\d+m\b|since \d+ \w+|\d+")
HOURS = "The clinic opens at nine on weekdays."
MOST_ROUNDS = 20


def steps_of(page):
    """Each command, with the lines that the page shows it printing."""
    for block in re.findall(r"```console\n(.*?)```", page, re.DOTALL):
        for step in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
            command, *shown = step.splitlines()
            yield command, shown


def is_printed(shown, output):
    pattern = ".+?".join(map(re.escape, VARIES.split(" ".join(shown.split()))))
    return any(re.search(pattern, " ".join(row.split())) for row in output.splitlines())


def lose_the_price(org, project):
    """As in the demo, production's v3 overwrites the price."""
    corners = Corners(org)
    corners.save("production", knowledge=f"{lines.CURES['grounded']} {lines.CURES['consent']}")
    corners.save("production", knowledge=HOURS)
    corners.save("team", knowledge=HOURS)
    org.case(lines.GROUNDED)
    # A proof replays each golden that is already broken, and a canary waits for every judge.
    for golden in (project / "agents" / AGENT / "test" / "goldens").glob("*.json"):
        if golden.stem != "books-after-a-yes":
            golden.unlink()
    for judge in ("consent", "promises", "disclosed", "expected-outcome", "sentiment"):
        org.api()("PUT", f"/v1/org/judges/{judge}", {"on": False})
    org.api()("DELETE", f"/v1/agents/{AGENT}/judges/never-stumped")


def call_until_a_verdict(org, cli):
    """In the demo's place. The gateway splits calls at random, so their number cannot be fixed."""
    org.chats(36)
    for _ in range(MOST_ROUNDS):
        org.chats(4)
        if cli("ship", "status", "--agent", AGENT).code != 2:
            return
    raise AssertionError("the canary has no verdict")


def test_the_tutorial_leads_from_a_broken_call_to_a_confirmed_fix(org, project, cli):
    lose_the_price(org, project)
    variables, output = {}, ""
    for command, shown in steps_of(PAGE.read_text("utf-8")):
        if assigned := re.match(r"(\w+)=([a-z]+[-_])", command):
            variables[assigned[1]] = re.search(rf"^{assigned[2]}\S+", output, re.MULTILINE)[0]
            continue
        program, *argv = shlex.split(Template(command).substitute(variables))
        if argv[:2] == ["ship", "watch"]:
            call_until_a_verdict(org, cli)
        ran = cli(*argv)
        output = ran.out
        assert (program, ran.code) == ("pinecall-tui", 0), command + ran.out + ran.err
        if argv != ["today"]:  # its line needs the demo's five weeks of history
            assert [row for row in shown if not is_printed(row, output)] == [], output
    assert is_printed("stage confirmed", output)
