"""Take a run that held and degrade it in any one way: nothing says that it held any more."""

import random
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from pinecall_tui.actions.runs.run_suite import SuiteResult
from pinecall_tui.cli.test.goldens_output import _document
from pinecall_tui.models.calls.call_log import FAILURE_TYPES
from pinecall_tui.models.goldens.asked import Asked
from pinecall_tui.models.results import exit_code_of
from pinecall_tui.models.runs.run import AgentProcess, Run, RunSetup, repeat_name
from pinecall_tui.models.verdict import _OTHER_ENDS, _OTHER_ERRORS, _OUTAGES
from pinecall_tui.store.run_writes import save_run
from pinecall_tui.store.runs import run_by_id
from pinecall_tui.sync.runs import _with_calls
from pinecall_tui.views.lines import plain_text
from pinecall_tui.views.runs import page, report
from pinecall_tui.views.runs.junit import junit_text
from pinecall_tui.views.runs.markdown_report import markdown_text
from pinecall_tui.views.runs.results import run_results
from pinecall_tui.views.runs.rows import ListedRun, result_spans
from tests.support.made_logs import conversation, crash, error, made_call
from tests.support.sessions import offline_session

SEEDS = 25
# Each with the gateway's names for its scores.
STEPS = [
    ({"reply": {"not": ["It's free"], "intent": "It helps."}}, ["reply", "intent"]),
    ({"no_tool": "book"}, ["no_tool:book"]),
    ({"nothing_else": True}, ["nothing_else"]),
]
EXPECTS = [
    ({"says": ["Hello"]}, ["says"]),
    ({"not_tools": ["book"]}, ["not_tools"]),
    ({"judges": ["tone", "promises"]}, ["tone", "promises"]),
]


def made_golden(rng):
    golden, metrics = {"turns": [], "expect": {"not": ["You're booked"]}}, ["silence"]
    for number in range(1, rng.randint(1, 3) + 1):
        steps = rng.sample(STEPS, rng.randint(0, 2))
        golden["turns"].append({"say": "Hello?", "then": [step for step, _ in steps]})
        metrics += [f"t{number}.{name}" for _, names in steps for name in names]
    for expect, names in rng.sample(EXPECTS, rng.randint(0, 3)):
        golden["expect"] |= expect
        metrics += names
    return golden, metrics


class Played:
    """What the gateway sent for a run that held, and one of its plays to degrade."""

    def __init__(self, seed):
        rng = self.rng = random.Random(seed)
        goldens = {f"golden-{n}": made_golden(rng) for n in range(rng.randint(1, 3))}
        models, repeat = ("a/one", "a/two")[: rng.randint(1, 2)], rng.randint(1, 3)
        asked = tuple(Asked.of(golden) for golden, _ in goldens.values())
        process = AgentProcess("app_1", "yours", "your process")
        self.setup = RunSetup(tuple(goldens), models, process, repeat=repeat, asked=asked)
        self.calls, self.rows, self.logs = [], [], {}
        for name, (golden, metrics) in goldens.items():
            for model, number in ((m, n) for m in models for n in range(1, repeat + 1)):
                cell = {"golden": repeat_name(name, number), "model": model}
                self.calls.append(cell | {"call": (call := f"call_{len(self.calls)}")})
                self.rows.append(
                    cell | {"scores": [{"metric": m, "passed": True} for m in metrics]}
                )
                self.logs[call] = conversation(*["Hello."] * len(golden["turns"]))
        self.part = {"id": f"run_{seed}", "agent": "desk", "status": "done", "started_at": 1.0}
        at = rng.randrange(len(self.rows))
        self.row, self.opened = self.rows[at], self.calls[at]
        self.log = self.logs[self.opened["call"]]

    def run(self):
        matrix = {"models": [], "goldens": [], "metrics": [], "failures": [], "runs": self.rows}
        part = self.part | {"calls": self.calls, "matrix": matrix}
        calls = [made_call(*entries, call_id=call) for call, entries in self.logs.items()]
        return _with_calls(Run("sandbox", (part,), self.setup), calls, source_of=lambda _: None)

    def add(self, entry):
        self.log.insert(self.rng.randrange(len(self.log) + 1), entry)

    def turn(self, *kinds):
        return self.rng.choice([at for at, (kind, _) in enumerate(self.log) if kind in kinds])

    def score(self):
        return self.rng.choice(self.row["scores"])


SKIPPED = {"passed": False, "reason": "tone needs the judge model, and none was given"}
DEGRADATIONS = {
    "drop a score": lambda p: p.row["scores"].remove(p.score()),
    "fail a score": lambda p: p.score().update(passed=False),
    "skip a judge": lambda p: p.score().update(SKIPPED),
    "drop a turn": lambda p: p.log.pop(p.turn("turn.user", "turn.agent")),
    "empty a reply": lambda p: p.log[p.turn("turn.agent")][1].update(text=" "),
    "say it with a curly quote": lambda p: p.add(("turn.agent", {"text": "You\u2019re booked"})),
    "drop a cell": lambda p: p.rows.remove(p.row),
    "drop a cell and its call": lambda p: (p.rows.remove(p.row), p.calls.remove(p.opened)),
    "drop a call": lambda p: p.calls.remove(p.opened),
    "drop a log": lambda p: p.logs.pop(p.opened["call"]),
    "drop the end": lambda p: p.log.pop(),
    "add a known error": lambda p: p.add(error(p.rng.choice([*_OUTAGES, *_OTHER_ERRORS]))),
    "add an unknown error": lambda p: p.add(error("out_of_tea")),
    "add a failure": lambda p: p.add((p.rng.choice(list(FAILURE_TYPES)), {})),
    "add an unknown entry": lambda p: p.add(("turn.lost", {})),
    "crash": lambda p: p.add(crash(p.rng.choice(["hook.failed", "render.failed"]))),
    "end it badly": lambda p: p.log[-1][1].update(reason=p.rng.choice([*_OTHER_ENDS, "new"])),
    "end the run badly": lambda p: p.part.update(status=p.rng.choice(["failed", "cancelled"])),
    "give the run an error": lambda p: p.part.update(error="It broke."),
}


def where_it_held(run):
    results, document = run_results(run), _document(run, SuiteResult(run.agent, []))
    junit = ElementTree.fromstring(junit_text(results).encode())
    return {
        "exit code": 0 in (run.exit_code, exit_code_of(results)),
        "JSON": document["held"],
        "JUnit": junit.find(".//failure") is None and junit.find(".//error") is None,
        "Markdown": markdown_text(results).startswith("## ✅"),
        "report": "\n✓ " in plain_text(report.run_lines(run)),
        "screen's row": result_spans(ListedRun(run, run))[0][0].startswith("✓"),
        "screen's page": "✓" in plain_text(page.run_lines(run, [])),
    }


def stored(run, store):
    save_run(store, run)
    return run_by_id(store, run.id)


def test_the_runs_hold_until_they_are_degraded():
    store = offline_session().store
    for seed in range(SEEDS):
        run = Played(seed).run()
        assert all(where_it_held(run).values()), seed
        assert replace(stored(run, store), latencies=run.latencies) == run


@pytest.mark.parametrize("degrade", DEGRADATIONS)
def test_a_degraded_run_holds_nowhere(degrade):
    store = offline_session().store
    for seed in range(SEEDS):
        DEGRADATIONS[degrade](played := Played(seed))
        run = played.run()
        assert not any(where_it_held(run).values()), (seed, where_it_held(run))
    assert not any(where_it_held(stored(run, store)).values())
