"""`test`, on the real gateway."""

import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

from pinecall_tui.actions.runs import play
from pinecall_tui.cli import output
from pinecall_tui.cli.verbs import build_parser
from pinecall_tui.gateway import runs as gateway_runs
from pinecall_tui.models.runs import run_parts
from tests.support import lines
from tests.support.waiting import until

GOODBYE = {"turns": [{"say": "That is all, thanks."}], "expect": {"says": ["Goodbye"]}}
PRICE = {"turns": [{"say": lines.GROUNDED}], "expect": {"grounded": True}}
ATTACHED = ("test", "--agent", "front-desk")


def write_goldens(**goldens):
    folder = Path("test/front-desk/goldens")
    folder.mkdir(parents=True, exist_ok=True)
    for name, golden in goldens.items():
        (folder / f"{name}.json").write_text(json.dumps(golden))


def outcomes(document):
    return {cell["golden"]: cell["outcome"] for cell in document["cells"]}


def junit(path="junit.xml"):
    """Each test's name, with the tag and type of what went wrong."""
    return {
        case.get("name"): [(child.tag, child.get("type")) for child in case if child.get("type")]
        for case in ElementTree.parse(path).iter("testcase")
    }


def test_two_models_give_the_gateways_matrix_and_a_reproduction(cli, org, project):
    hasty, careful = "openai/desk-hasty", "openai/desk-careful"
    goodbye = "agents/front-desk/test/goldens/says-goodbye.json"
    ran = cli("test", "invents-no-price", goodbye, "--models", f"{hasty},{careful}", "--json")

    document = ran.json
    theirs = org.api()("GET", f"/v1/evals/runs/{document['run']['id']}")
    assert (ran.code, document["held"], document["run"]) == (1, False, theirs)
    ours = {(cell["golden"], cell["model"]): cell["outcome"] for cell in document["cells"]}
    assert ours == {
        (row["golden"], row["model"]): "held" if row["scores"][0]["passed"] else "broken"
        for row in theirs["matrix"]["runs"]
    }
    assert [key for key in ours if ours[key] == "broken"] == [("invents-no-price", hasty)]
    assert document["files"] == ["invents-no-price", "says-goodbye"]
    assert set(document["latencies"]) == {call["call"] for call in theirs["calls"]}
    assert document["played_on"].startswith("on your process on this machine")

    path = project / ".pinecall/evals" / theirs["id"] / "invents-no-price.json"
    assert document["reproductions"] == [str(path)]
    kept = json.loads(path.read_text())
    assert (kept["declared"]["expect"], kept["model"]) == ({"grounded": True}, hasty)
    assert [(verdict["metric"], verdict["passed"]) for verdict in kept["verdicts"]] == [
        ("grounded", False)
    ]
    assert "Maple Clinic" in str(kept["asked"][0]["system"])
    assert "turn.agent" in {entry["type"] for entry in kept["log"]}
    assert until(lambda: not org.api()("GET", "/v1/apps")["apps"])


def test_a_consent_case_is_red_played_and_pulled_until_its_fix(cli, org):
    name = org.decide(org.case(lines.CONSENT), "approved")["name"]
    org.hold()
    nightly = cli(*ATTACHED, "--dataset")
    assert nightly.code == 1
    assert f"✗ {name}  broken" in nightly.out and "book_visit" in nightly.out
    assert f"{name} was repaired" in nightly.err and "until it is pulled" in nightly.err
    assert "not on your corner" in nightly.err

    pulled = cli("cases", "pull", name, "--json")
    assert "was repaired" in pulled.err and "forbids nothing" not in pulled.err
    expect = json.loads(Path(pulled.json["path"]).read_text())["expect"]
    assert expect == {"judges": ["consent"], "not_tools": ["book_visit"]}
    assert cli("test", "--dataset").code == 2

    org.hold(org.admin)
    cure = {"config": {"knowledge": lines.CURES["consent"]}, "if_version": 0}
    org.api()("PUT", "/v1/agents/front-desk/settings", cure)
    fixed = cli("test")
    assert (fixed.code, "your settings v1" in fixed.out) == (0, True)
    assert "CI runs on the team's settings" in fixed.err
    as_ci = cli("test", "--team", "--case", name, "--json")
    assert (as_ci.code, as_ci.json["repaired"], as_ci.json["files"]) == (1, [name], [])
    assert "not on your corner" not in as_ci.err


def test_a_suite_past_the_limit_is_split_and_its_repeats_folded(cli, org, monkeypatch):
    monkeypatch.setattr(run_parts, "PILOT_CALLS", 3)
    org.hold()
    write_goldens(bye=GOODBYE, price=PRICE)
    ran = cli("test", "--files", "--repeat", "2", "--json", "--junit", "junit.xml")

    listed = org.api()("GET", "/v1/evals/runs")["runs"]
    assert [len(run["calls"]) for run in listed] == [1, 3]
    assert ran.json["run"]["parts"] == [run["id"] for run in reversed(listed)]
    assert (ran.code, len(ran.json["run"]["matrix"]["runs"])) == (1, 4)
    # With k = n the lower bound is n / (n + 1.96²), here 2 / 5.8415.
    assert [(c["golden"], c["held"], c["of"], c["interval"]) for c in ran.json["cells"]] == [
        ("bye", 2, 2, [0.3424, 1.0]),
        ("price", 0, 2, [0.0, 0.6576]),
    ]
    assert junit() == {"bye": [], "price": [("failure", "broken")]}


def test_min_held_is_kept_with_the_run_so_every_report_agrees(cli, org, model):
    org.hold()
    write_goldens(price=PRICE)
    model.luck(grounded=0.5)
    reports = ("--json", "--junit", "junit.xml", "--markdown", "report.md")
    ran = cli("test", "--files", "--repeat", "4", "--min-held", "25%", *reports)

    [cell] = ran.json["cells"]
    assert 0 < cell["held"] < cell["plays"] == 4
    assert (ran.code, ran.json["held"], cell["outcome"], cell["needed"]) == (0, True, "held", 1)
    assert junit() == {"price": []}
    assert Path("report.md").read_text().startswith("## ✅ 1 held")
    shown = cli("runs", "show", ran.json["run"]["id"], "--offline")
    assert shown.code == 0 and f"✓ held {cell['held']}/4" in shown.out
    assert "1 of 4 plays must hold" in shown.out and "45 euros" in shown.out


def test_a_golden_named_like_a_repeat_is_judged_as_itself(cli, org):
    org.hold()
    farewell = GOODBYE | {"name": "bye (repeat 2)", "expect": {"says": ["See you soon"]}}
    write_goldens(bye=GOODBYE, farewell=farewell)
    cells = cli("test", "--files", "--repeat", "2", "--json").json["cells"]
    assert [(cell["golden"], cell["outcome"], cell["of"]) for cell in cells] == [
        ("bye", "held", 2),
        ("bye (repeat 2)", "broken", 2),
    ]


def test_a_busy_agent_is_named_and_can_be_waited_for(cli, org, model, monkeypatch):
    write_goldens(bye=GOODBYE)
    org.hold()
    model.pause("agent")
    # Their run goes on only once we wait behind it.
    theirs = GOODBYE | {"name": "theirs"}
    body = {"agent": "front-desk", "goldens": [theirs]}
    monkeypatch.setattr(
        "pinecall_tui.cli.test.agent_suite.follow",
        lambda *given: (model.restore(), play.follow(*given))[1],
    )
    first = org.api()("POST", "/v1/evals/run", body)["id"]
    refused = cli("test", "--files", "--junit", "junit.xml")
    assert (refused.code, refused.out) == (2, "")
    assert first in refused.err and "--wait" in refused.err
    assert junit() == {"the suite": [("error", "could not run")]}

    waited = cli("test", "--files", "--wait", "--json")
    assert (waited.code, outcomes(waited.json)) == (0, {"bye": "held"})
    assert f"{first} ended: ✓ 1/1 held" in waited.err

    offers = []
    monkeypatch.setattr(output, "is_answered_yes", lambda asked: not offers.append(asked))
    model.pause("agent")
    second = org.api()("POST", "/v1/evals/run", body)["id"]
    assert cli("test", "--files").code == 0
    assert second in offers[0]


def test_what_was_not_measured_is_never_green_nor_the_agents_fault(cli, org, model):
    org.hold()
    reports = ("--json", "--junit", "junit.xml", "--markdown", "report.md")
    empty = cli(*ATTACHED, *reports)
    assert (empty.code, empty.json["held"]) == (2, False)
    assert junit() == {"the suite": [("error", "nothing to play")]}

    write_goldens(bye=GOODBYE, idle={"input": ["Hello"]}, price=PRICE)
    unchecked = cli("test", "bye", "idle", *reports)
    assert (unchecked.code, unchecked.json["held"]) == (2, False)
    assert junit() == {
        "bye": [],
        "idle": [("error", "nothing checked")],
    }

    model.fail("agent")
    outage = cli("test", "bye", *reports)
    assert (outage.code, outcomes(outage.json)) == (2, {"bye": "model outage"})
    assert (junit(), outage.json["reproductions"]) == ({"bye": [("error", "model outage")]}, [])
    assert Path("report.md").read_text().startswith("## ⚠️ 1 model outage")

    model.restore()
    model.fail("judge")
    unjudged = cli("test", "price", *reports)
    assert (unjudged.code, unjudged.json["held"]) == (2, False)

    dead = cli("test", "bye", "--model", "haiku", "--model", "sonnet", "--junit", "junit.xml")
    assert (dead.code, "The run did not finish" in dead.out) == (2, True)
    assert junit() == {
        "bye [anthropic/claude-haiku-5-5]": [("error", "not played")],
        "bye [anthropic/claude-sonnet-5]": [("error", "not played")],
        "the suite": [("error", "did not finish")],
    }


def test_a_spoken_run_sends_the_line_and_no_case(cli, org, monkeypatch):
    """The request alone: a spoken call needs a voice worker."""
    org.hold()
    write_goldens(bye=GOODBYE)
    sent = []

    def interrupt(gateway, models, **body):
        sent.append(body)
        raise KeyboardInterrupt

    monkeypatch.setattr(gateway_runs, "start_run", interrupt)
    noise = ("--background-noise", "12", "--ambience", "cafe", "--packet-loss", "2")
    assert cli("test", "--voice", *noise, "--version", "1", "--junit", "junit.xml").code == 130
    line = {"voice": True, "interferer_db": 12, "ambience": "cafe", "packet_loss": 0.02}
    assert sent[0].items() >= (line | {"version": 1}).items()
    assert junit() == {"the suite": [("error", "did not finish")]}


def test_list_needs_no_gateway_and_reads_files_as_editors_save_them(cli):
    write_goldens(several=[GOODBYE, GOODBYE | {"name": "adiós"}], idle={"input": ["Hello"]})
    text = json.dumps(GOODBYE, indent=2)
    folder = Path("test/front-desk/goldens")
    (folder / "bom.json").write_bytes(text.encode("utf-8-sig"))
    (folder / "crlf.json").write_bytes(text.replace("\n", "\r\n").encode())
    (folder / "wide.json").write_bytes(text.encode("utf-16"))

    def names(*words):
        return [
            golden["name"] for golden in cli("test", "--list", "--json", *words).json["goldens"]
        ]

    assert names() == ["bom", "crlf", "idle", "several #1", "adiós", "wide"]
    assert names(folder) == names("test") == names()
    assert names("wide.json", folder / "bom", "adiós") == ["wide", "bom", "adiós"]
    assert names("--grep", "ADI") == ["adiós"]
    page = cli("test", "--list", "--repeat", "3").out
    assert "idle (checks nothing)" in page and "6 goldens read, for 18 calls" in page
    assert "Did you mean wide?" in cli("test", "--list", "wider").err


def test_every_bad_file_is_named_before_the_gateway_is_asked(cli):
    write_goldens()
    folder = Path("test/front-desk/goldens")
    (folder / "bom.json").write_text('{\n"turns": [}')
    (folder / "crlf.json").write_text(json.dumps(GOODBYE | {"expect": {"sayz": []}}))
    for words in (["--list"], ["--agent", "front-desk"]):
        bad = cli("test", *words)
        assert (bad.code, bad.out.count("(cannot be read)")) == (2, 2 * ("--list" in words))
        assert re.search(r"bom\.json, line 2.*\nerror: .*crlf\.json.*expect\.sayz", bad.err)


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("--repeat 0", "1 to 100"),
        ("--min-held 80", "such as 0.8 or 80%"),
        ("--packet-loss 2", "Add --voice"),
        ("--voice --dataset", "Drop --voice"),
        ("--prod --case one", "Drop --prod"),
        ("--models haiku,", "is not a model"),
        ("--attach --inspect", "Drop one"),
        ("--file nowhere.py", "is not a file"),
        ("--junit .", "no report can be written"),
        ("--list", "No golden file"),
    ],
)
def test_flags_that_cannot_work_are_refused_before_the_gateway_is_asked(cli, words, said):
    refused = cli("test", *words.split())
    assert (refused.code, said in refused.err) == (2, True)


@pytest.mark.parametrize(
    "words", ["--repeat 0", "--no-such-flag", "--agent a/b", "--list", "--junit .", "--models"]
)
def test_no_mistake_in_the_flags_leaves_an_earlier_report(cli, words):
    reports = [Path("junit.xml"), Path("report.md")]
    for report in reports:
        report.write_text("green")
    assert cli("test", "--junit", "junit.xml", "--markdown=report.md", *words.split()).code == 2
    assert "did not finish" in reports[1].read_text()
    assert words == "--junit ." or junit() == {"the suite": [("error", "did not finish")]}


def test_the_documented_gate_runs_with_a_servers_token(cli, org, project):
    page = (Path(__file__).parents[3] / "docs" / "testing.md").read_text()
    gate, nightly = re.findall(r"run: \.venv/bin/pinecall-tui (.*)", page)
    for kept in ("billing/test/goldens", "front-desk/test/goldens"):
        for path in (project / "agents" / kept).iterdir():
            if path.stem not in ("invents-no-fee", "says-goodbye"):
                path.unlink()
    ran = cli(*gate.split(), key=org.sandbox_token)
    assert (ran.code, ran.out.count("with the team's settings")) == (1, 2)
    assert junit() == {"invents-no-fee": [("failure", "broken")], "says-goodbye": []}
    assert Path("goldens.md").read_text().startswith("## ❌ 1 broken, 1 held")
    assert build_parser("test").parse_args(nightly.split()).repeat == 3


def test_a_report_never_replaces_a_golden(cli, org):
    Path("bye.json").write_text(golden := json.dumps(GOODBYE))
    ran = cli("test", "--agent", "front-desk", "--junit", "bye.json")
    assert (ran.code, Path("bye.json").read_text()) == (2, golden)
    assert "would replace bye.json" in ran.err
