import random
import subprocess
import sys
from dataclasses import replace

import pytest

from pinecall_tui.core.errors import Problem
from pinecall_tui.demo.project import TEMPLATE
from pinecall_tui.models.specs.spec import JudgeChoice, Spec
from pinecall_tui.specs.choice import parse_judge
from pinecall_tui.specs.reading import project_spec_files, read_spec, spec_files

WHOLE = """\
# For the desk
agent: 007   # its slug
description: Reserva: mañana a las 10:30
timeout: 45s
mode: voice
detectTurnEnd: true
judge:
  provider: ollama # local
  model: gemma3:4b
  maxTurns: 10
workflow: |
  1. Say "Hola"
  2. Verify: it's polite # and brief
"""
AGENT = "agent: desk\n"
LEAST = AGENT + "workflow: Say hi\n"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.spec.yaml"


@pytest.fixture
def read(path):
    def read(text):
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_spec(path)

    return read


def test_however_it_was_saved_it_means_the_same(read, path):
    expected = Spec(
        path,
        agent="007",
        workflow='1. Say "Hola"\n2. Verify: it\'s polite # and brief',
        description="Reserva: mañana a las 10:30",
        timeout_s=45,
        judge=JudgeChoice("ollama", "gemma3:4b"),
        max_turns=10,
        is_voice=True,
    )
    for saved in (
        WHOLE,
        WHOLE.encode("utf-8-sig"),
        WHOLE.encode("utf-16"),
        WHOLE.rstrip(),
        WHOLE.replace("ñ", "n\u0303"),
        WHOLE.replace("\n", "\r\n"),
        WHOLE.replace("\n", " \t\n"),
        WHOLE.replace("\n  ", "\n\t"),
        WHOLE.replace(" ", "\xa0"),
        WHOLE.replace("007", "“007”"),
        WHOLE.replace("timeout: ", "timeout:"),
        WHOLE.replace("timeout: ", "timeout :\t"),
        WHOLE.replace("voice", "Ｖoice."),
        "    " + WHOLE.replace("\n", "\n    "),
        f"---\n{WHOLE}---\n",
    ):
        assert read(saved) == expected, saved


def test_a_description_stays_as_written(read):
    for written in (
        *("no", "007", "10:30", "+34600000001", "1.10", "2026-01-01", "a: b: c", "Ends in:"),
        *("[draft] one", "[draft]", "{name}", "*new* one", "&more words", "!urgent", "@desk"),
        *("`tool` runs", "% off", "> 5 items", "| piped", "- dash", "? what", "Fixes bug #12"),
        *('"Hi" and "bye"', '"unclosed', "'Tis so", "“Hi” and “bye”", "#1 priority", "C:\\new"),
    ):
        spec = read(f"description: {written}\n{LEAST}")
        assert (spec.description, spec.warnings) == (written, ())


def test_quotes_comments_and_wrapped_lines_are_not_part_of_a_description(read):
    for written, meant in {
        '"a: b # c" # note': "a: b # c",
        "'it''s'": "it's",
        "'it's'": "it's",
        '"C:\\data"': "C:\\data",
        '"\\ud83d\\ude00"': "😀",
        "“Hola”": "Hola",
        "Title  # note": "Title",
        "# note": "",
        "null": "",
        "One: two\n  three": "One: two three",
        "\n  One: two": "One: two",
        ">-\n  One\n  #2": "One #2",
        "!!str 007": "007",
    }.items():
        assert read(f"description: {written}\n{LEAST}").description == meant


def test_a_workflow_keeps_every_step(read):
    for written, meant in {
        "\n  - Say: hi\n  - no\n  # - off\n  - 10:30": "1. Say: hi\n2. no\n3. 10:30",
        '\n- 1. Say "hi"\n- "Verify: x"\n- [wait]': '1. Say "hi"\n2. Verify: x\n3. [wait]',
        "\n  - Verify:\n      - a\n      - b\n  - |\n    c\n    d": "1. Verify:\n- a\n- b\n2. c\nd",
        "\n  - Order a car\n    model: red": "1. Order a car model: red",
        "[\n  Say: hi,\n  no\n]": "1. Say: hi\n2. no",
        "\n  1. Say: hi\n  2. Verify": "1. Say: hi\n2. Verify",
        "|\n  a\n  # off\n# off\n  b": "a\n\n\nb",
        "| # note\n    a\n  b\n    c": "a\nb\n  c",
        "|\n  a\n  timeout: 1s": "a\ntimeout: 1s",
        ">\n  a\n  b": "a b",
    }.items():
        assert read(f"workflow: {written}\n{AGENT}").workflow == meant


def test_timeouts(read):
    for written, seconds in {
        "45s": 45, "2m": 120, "45000": 45, "1500ms": 1.5, "1m30s": 90, "'1.5 Seconds'": 1.5, "": 30,
    }.items():  # fmt: skip
        spec = read(f"{LEAST}timeout: {written}")
        assert (spec.timeout_s, spec.warnings) == (seconds, ())
    for written in ("0", "-5s", "soon", "30,000", "1:30", "5 days", "25h", "9" * 5000):
        with pytest.raises(Problem, match=r"line 3: .* is not a timeout"):
            read(f"{LEAST}timeout: {written}")


def test_what_is_doubtful_is_read_with_a_warning(read, path):
    plain = read(LEAST)
    for line, change, words in (
        ("timeout: 45", {"timeout_s": 0.045}, "For seconds, write 45s."),
        ("description: Press # now", {"description": "Press # now"}, "kept as text"),
        ("timout: 5s", {}, "Did you mean timeout?"),
        ("maxTurns: 5", {}, "Did you mean judge.maxTurns?"),
        ("judge: {max_turns: 5}", {}, "Did you mean maxTurns?"),
    ):
        spec = read(LEAST + line)
        [warning] = spec.warnings
        assert warning.startswith(f"{path}, line 3: ") and words in warning
        assert replace(spec, warnings=()) == replace(plain, **change)


def test_anchors_json_and_a_judge_in_one_word(read):
    merged = read(f"{LEAST}x: &cheap\n  model: 4.10\n  maxTurns: 3\njudge:\n  <<: *cheap\n")
    assert (merged.judge, merged.max_turns) == (JudgeChoice(None, "4.10"), 3)
    assert read('{\n\t"agent": "a",\n\t"workflow": ["b"]\n}').workflow == "1. b"
    assert read(f"{LEAST}judge: ollama:org/m:4b").judge == JudgeChoice("ollama", "org/m:4b")
    slow = read(f"{LEAST}timeout: 5s\njudge:\n  timeout: 10m\n")
    assert (slow.timeout_s, slow.judge.timeout_s, slow.warnings) == (5, 600, ())
    assert parse_judge("OpenAI/ft:a/b") == JudgeChoice("openai", "ft:a/b")
    assert parse_judge("ollama") == parse_judge("ollama/") == JudgeChoice("ollama")
    with pytest.raises(Problem, match="provider/model"):
        parse_judge("/model")


def test_a_wrong_file_is_named_with_its_line_and_cause(read, path):
    for text, line, words in (
        ("# nothing\n", 1, "is empty"),
        (AGENT + "workflw: hi", 1, "Did you mean workflow?"),
        ("workflow: hi\nagent:", 1, "has no agent"),
        (LEAST + "mode: vocie", 3, "Write text or voice."),
        (LEAST + "agent: other", 3, "also on line 1"),
        (f"{LEAST}---\n{LEAST}", 4, "second document"),
        (f"```yaml\n{LEAST}```", 1, "code fence"),
        ("- agent: a\n  workflow: b", 1, "keys are expected"),
        (AGENT + "workflow: |\n  1. Say hi\n2. Verify: x", 4, "looks like a step"),
        (AGENT + "workflow: |\n  1. Say hi\n2. Verify\nmode: text", 4, "not valid YAML"),
        (LEAST + "description: a\n  timeout: 5s", 4, "indented too far"),
        ("workflow: hi\nagent: [a, b]", 2, "list or a mapping"),
        ('workflow: hi\nagent: "desk', 2, "cannot be the agent"),
        (LEAST + "judge:\n  maxTurns: 0", 4, "whole number"),
        (LEAST + "x: \x1b[0m", 3, "U+001B"),
        (LEAST.encode() + b"x: \xf1", 3, "not UTF-8"),
        (LEAST + 'x:\n  "\\UFFFFFFFF"', 4, "out of range"),
        (LEAST + "x: !!python/name:os.getcwd", 3, "no YAML tags"),
        (LEAST + "judge: &a {<<: *a}", 3, "another merge"),
        (LEAST + "x: " + "[" * 200, 3, "limit of 16"),
        (LEAST + "x: &a 1\ny: [" + "*a, " * 51 + "]", 4, "limit of 50"),
    ):
        with pytest.raises(Problem) as raised:
            read(text)
        assert str(raised.value).startswith(f"{path}, line {line}: "), text
        assert words in str(raised.value)
    with pytest.raises(Problem, match="limit of 100,000"):
        read(LEAST + "#" * 100_000)


def test_a_damaged_file_gives_a_spec_or_a_problem(read, path):
    pieces = [*"\n\t :#-[]{}\"'|>&*!%?,\\“”\0\u2028", "\n  ", "\n- ", ": ", "\n---\n", "&a ", "*a"]
    pieces += ["\n<<: ", "!!map ", "!!null ", '"\\ud800"', "\n%YAML 1.", "\njudge: ", "\n? "]
    chance, specs = random.Random(5), 0
    for _ in range(400):
        text = WHOLE
        for _ in range(chance.randint(1, 4)):
            at = chance.choice([chance.randrange(len(text)), text.find(": ") + 2])
            text = text[:at] + chance.choice(pieces) + text[at + chance.choice((0, 1, 9)) :]
        try:
            spec = read(text)
        except Problem as problem:
            assert str(problem).startswith(f"{path}, line "), text
        else:
            assert spec.agent.encode() and spec.workflow.encode(), text
            specs += 1
    assert 40 < specs < 360


def test_specs_are_found_by_their_endings_and_in_subfolders(tmp_path):
    folder = tmp_path / "agent" / "specs"
    (folder / "deep").mkdir(parents=True)
    for name in (
        "b.spec.yml",
        "a.spec.yaml",
        "._a.spec.yaml",
        "ci.yaml",
        "g.json",
        "deep/c.spec.yml",
    ):
        (folder / name).touch()
    expected = [folder / "a.spec.yaml", folder / "b.spec.yml"]
    assert (
        spec_files(folder)
        == project_spec_files(tmp_path)
        == [*expected, folder / "deep/c.spec.yml"]
    )
    assert spec_files(folder / "ci.yaml") == [folder / "ci.yaml"]
    assert spec_files(folder / "g.json") == []


def test_the_demos_specs_read_cleanly():
    specs = [read_spec(file) for file in project_spec_files(TEMPLATE)]
    names = ["asks-before-booking", "books-a-visit", "greets", "invents-no-price"]
    assert [spec.name for spec in specs] == names
    assert {(spec.agent, spec.warnings) for spec in specs} == {("front-desk", ())}


def test_finding_specs_does_not_import_yaml():
    code = "import sys, pinecall_tui.specs.reading; sys.exit('yaml' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
