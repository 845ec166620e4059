"""Every format that we read, saved as people save it: the same values, or a cause."""

import json
import os
import unicodedata
from dataclasses import dataclass
from pathlib import Path

import pytest

from pinecall_tui.actions.runs.select import Selection, choose_files
from pinecall_tui.actions.settings.knowledge_draft import Draft
from pinecall_tui.actions.specs.select import choose_specs, split_paths
from pinecall_tui.core import credentials
from pinecall_tui.core.config import load_config
from pinecall_tui.core.errors import NotSignedIn, Problem
from pinecall_tui.core.files import read_json, write_text
from pinecall_tui.project.goldens import read_goldens, write_golden
from pinecall_tui.project.layout import Project
from pinecall_tui.project.memory_tests import case_paths, read_cases, read_questions
from pinecall_tui.project.policy import read_policy
from pinecall_tui.project.settings_file import read_settings_file
from pinecall_tui.specs.reading import project_spec_files, read_spec, spec_files

WORD, URL = "mañana", "http://desk.test"
DECOMPOSED = unicodedata.normalize("NFD", WORD)
HELLO = {"turns": [{"say": "Hello"}]}
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs links and pipes")


@dataclass
class Format:
    name: str
    text: str
    read: object
    expected: str = WORD


def as_json(name, value, read, expected=WORD):
    return Format(name, json.dumps(value, indent=2, ensure_ascii=False) + "\n", read, expected)


def found_url(_):
    return credentials.find_credentials().url


def linked_org(_):
    return (credentials.read_project_link(Path.cwd()) or credentials.find_credentials())[2]


FORMATS = {
    "golden": as_json(
        "a.json",
        HELLO | {"expect": {"not": [WORD]}},
        lambda path: read_goldens([path.parent])[0].golden["expect"]["not"][-1],
    ),
    "extraction": as_json(
        "a.json",
        {"said": [["caller", "Hi"]], "holds": [WORD]},
        lambda path: read_cases([path.parent])[0]["holds"][0],
    ),
    "recall": as_json(
        "a.json",
        [{"holds": [], "asks": WORD, "expects": ["a"]}],
        lambda path: read_questions(path)[0]["asks"],
    ),
    "settings": as_json(
        "a.json", {"voice": WORD}, lambda path: read_settings_file(path).config["voice"]
    ),
    "policy": as_json("a.json", {"banned": [WORD]}, lambda path: read_policy(path)["banned"][-1]),
    "link": as_json(
        "pinecall.json",
        {"gateway": URL, "org": WORD},
        linked_org,
    ),
    "session": as_json(
        "session.json", {"gateways": {URL: {"key": "k"}}, "last": URL}, found_url, URL
    ),
    "spec": Format(
        "a.yaml", f"agent: a\nworkflow: |\n  {WORD}\n", lambda path: read_spec(path).workflow
    ),
    "knowledge": Format("a.md", f"{WORD}\n", lambda path: Draft(path).text),
    "config": Format(
        "config.toml", f'# mine\naudio_device = "{WORD}"\n', lambda _: load_config().audio_device
    ),
    "dotenv": Format(".env", f"export PINECALL_URL={URL}\nPINECALL_KEY=k\n", found_url, URL),
}
JSON_FORMATS = [kind for kind, entry in FORMATS.items() if entry.name.endswith(".json")]


@pytest.fixture(autouse=True)
def homes_here(isolated, monkeypatch):
    for home in ("PINECALL_HOME", "PINECALL_TUI_HOME"):
        monkeypatch.setenv(home, str(Path.cwd()))


def read(kind, saved=None):
    path = Path(FORMATS[kind].name)
    if saved is not None:
        path.write_bytes(saved if isinstance(saved, bytes) else saved.encode())
    return FORMATS[kind].read(path)


def refusal(kind, saved=None):
    with pytest.raises(Problem) as raised:
        read(kind, saved)
    assert FORMATS[kind].name in str(raised.value)
    return str(raised.value)


@pytest.mark.parametrize("kind", FORMATS)
def test_however_a_file_was_saved_it_means_the_same(kind):
    text = FORMATS[kind].text
    windows = text.replace("\n", "\r\n")
    for saved in (
        *(text, windows, text.replace("\n", "\r"), text.rstrip(), text + "\n\n"),
        *(f"\ufeff{windows}".encode(codec) for codec in ("utf-8", "utf-16-le", "utf-16-be")),
        text.encode("utf-32"),
        text if kind == "settings" else text.replace(WORD, DECOMPOSED),
        text.replace("\n", " \t\n"),
        text.replace("\n  ", "\n\t").replace("export ", "export\t"),
    ):
        assert read(kind, saved) == FORMATS[kind].expected, saved
    if WORD in text:
        assert "not UTF-8. Save it as UTF-8" in refusal(kind, text.encode("cp1252"))


@pytest.mark.parametrize("kind", FORMATS)
def test_a_file_over_the_size_limit_is_refused(kind):
    with Path(FORMATS[kind].name).open("wb") as file:
        file.truncate(5 << 20)
    assert "over the limit of" in refusal(kind)


@posix_only
@pytest.mark.parametrize("kind", [kind for kind in FORMATS if kind not in ("dotenv", "link")])
def test_a_broken_link_or_a_folder_in_a_files_place_is_named(kind):
    path = Path(FORMATS[kind].name)
    for target in ("gone", path.name):
        path.symlink_to(target)
        if kind == "config":
            assert "config.toml is a broken link" in load_config().warnings[0]
        else:
            assert "cannot be read" in refusal(kind)
        path.unlink()
    if kind not in ("golden", "extraction"):  # Among these, a folder is a subfolder.
        path.mkdir()
        assert "Is a directory" in refusal(kind)


@posix_only
def test_a_pipe_that_is_written_to_is_read():
    reading, writing = os.pipe()
    os.write(writing, b"[1]")
    os.close(writing)
    assert read_json(Path(f"/dev/fd/{reading}")) == [1]
    os.close(reading)


@pytest.mark.parametrize("kind", JSON_FORMATS)
def test_bad_json_is_refused_with_the_cause(kind):
    for saved, cause in {
        " \n": "is empty",
        "// mine\n{}": "line 1, column 1: not valid JSON at '/'",
        "{“a”: 1}": "line 1, column 2: not valid JSON at '“'",
        '{\n\xa0"a": 1}': r"line 2, column 1: not valid JSON at '\xa0'",
        '{"a": [1': "at the end of the file",
        "[NaN]": "NaN is not a number in JSON",
        "9" * 5000: "9999… is too large a number",
        "[1e999]": "1e999 is too large a number",
        "[-Infinity]": "-Infinity is not a number in JSON",
        r'["\ud800"]': r"\ud800 is only half of a character",
        '{"a": 1, "a": 2}': "appears twice",
        "[" * 65 + "]" * 65: "limit of 64",
        "[" * 100_000: "limit of 64",
    }.items():
        assert cause in refusal(kind, saved), saved[:40]


def test_a_bad_config_is_refused_with_the_cause():
    for saved, cause in {
        "\ntheme = “a”": "line 2, column 9",
        "undo_seconds = nan": "from 0 to 600",
        "undo_seconds = " + "9" * 5000: "not valid TOML",
        "a = " + "[" * 5000: "limit of 64",
        "keys = " + "{a = " * 70 + '"x"' + "}" * 70: "limit of 64",
    }.items():
        assert cause in refusal("config", saved), saved[:40]


KEY_LINE, URL_LINE = "PINECALL_KEY=k\n", f"PINECALL_URL={URL}\n"


@pytest.mark.parametrize(
    "saved",
    [
        f"PINECALL_KEY\xa0=\xa0“k”\n\ufeffPINECALL_URL=‘{URL}’",
        f"PINECALL_KEY=k # mine\nPINECALL_URL='{URL}' # ours",
        f"not a variable\n{KEY_LINE}{URL_LINE}",
        KEY_LINE.encode() + URL_LINE.encode("utf-16"),
        KEY_LINE.encode("utf-16") + URL_LINE.encode(),
    ],
)
def test_an_untidy_dotenv_is_read_without_a_warning(saved, caplog):
    assert read("dotenv", saved) == URL
    assert (credentials.find_credentials().key, caplog.text) == ("k", "")


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (f"{KEY_LINE}pinecall_url={URL}", "line 2: this does not set PINECALL_URL"),
        (f"{KEY_LINE}\r\nPINECALL_URL: {URL}", "line 3: this does not set"),
        (f"{KEY_LINE}PINECALL_URL=\npinecall_url={URL}", "line 3: this does not set"),
        (f'{KEY_LINE}PINECALL_URL="{URL}', "line 2: this does not set"),
        (f'{KEY_LINE}OTHER="open\nPINECALL_URL="{URL}"', "line 3: this does not set"),
        (f"{KEY_LINE}PINECALL_URL=${{HOME}}", "'${HOME}' is not a gateway's address"),
        (KEY_LINE.strip() + URL_LINE, "line 1: this does not set PINECALL_URL"),
        ("$env:PINECALL_KEY='k'", "line 1: this does not set PINECALL_KEY"),
    ],
)
def test_a_mistake_in_dotenv_never_sends_the_key_to_the_default_gateway(saved, cause):
    assert cause in refusal("dotenv", saved)


def test_a_dotenv_that_only_mentions_the_url_uses_the_default_gateway():
    mentions = f"# {URL_LINE}OLD_{URL_LINE}OTHER=${{PINECALL_URL}}\n"
    assert read("dotenv", KEY_LINE + mentions) == credentials.DEFAULT_URL


def test_a_damaged_sign_in_is_kept_beside_the_new_one():
    with pytest.raises(NotSignedIn):
        read("session", '{"gateways": {},}')
    credentials.save_sign_in(URL, "k", "maple")
    assert read("session") == URL
    assert Path("session.json.damaged").read_text() == '{"gateways": {},}'


def test_pasted_punctuation_does_not_let_a_forbidden_phrase_pass():
    pasted, both = ["we’ll\xa0call"], ["we’ll\xa0call", "we'll call"]
    steps = [{"no_tool": "book\xa0"}, {"reply": {"not": pasted}}]
    expect = {"not": [*pasted, " no "], "not_tools": [" book"], "says": pasted}
    golden = {"name": "a\xa0b ", "turns": [{"say": "Hi", "then": steps}], "expect": expect}
    write_text(Path("a.json"), json.dumps(golden))
    [filed] = read_goldens([Path("a.json")])
    assert filed.golden == {
        "name": "a\xa0b ",
        "turns": [{"say": "Hi", "then": [{"no_tool": "book"}, {"reply": {"not": both}}]}],
        "expect": {"not": [both[0], " no ", both[1]], "not_tools": ["book"], "says": pasted},
    }
    case = {"said": [["caller", "Hi"]], "expect": {"never_says": pasted}}
    write_text(Path("a.json"), json.dumps(case))
    assert read_cases([Path("a.json")])[0]["expect"]["never_says"] == both
    write_text(Path("a.json"), json.dumps({"banned": pasted}))
    assert "we'll call" in read_policy(Path("a.json"))["banned"]


def test_decomposed_names_are_found_and_editor_files_are_not():
    project, case = Project(Path.cwd()), {"said": [["caller", "Hi"]], "holds": ["a"]}
    for folder, ending, text in (
        ("goldens", ".JSON", json.dumps(HELLO)),
        ("memory", ".json", json.dumps(case)),
        ("specs", ".Spec.yaml", "workflow: Say hi"),
    ):
        write_text(Path("test", folder, DECOMPOSED + ending), text)
        for ignored in (".#{}", "._{}", "~${}", "#{}#", "{}~", "{}.orig", "{}:Zone.Identifier"):
            write_text(Path("test", folder, ignored.format(f"a{ending}")), "\0")
    for choice in (Selection(grep=WORD.upper()), Selection([WORD]), Selection([DECOMPOSED])):
        assert [entry.name for entry in choose_files(project, ["desk"], choice)["desk"]] == [WORD]
    assert not write_golden(Path(f"test/goldens/{WORD}.JSON"), HELLO, overwrite=False)
    write_text(Path("test/memory/memory.json"), json.dumps(case))
    for typed, names in (([], ["mañana", "memory"]), ([WORD], [WORD])):
        assert [entry["name"] for entry in read_cases(case_paths(project, "desk", typed))] == names
    for typed in ("test/specs", f"test/specs/{WORD}.Spec.yaml"):
        chosen = choose_specs(split_paths(project, [typed])[1], grep=WORD, agent="desk")
        assert ([entry.name for entry in chosen.specs], chosen.unreadable) == ([WORD], {})


def test_a_spec_needs_an_agent_unless_one_is_named():
    assert "has no agent" in refusal("spec", "workflow: Say hi")
    assert read_spec(Path("a.yaml"), "desk").agent == "desk"


@posix_only
def test_a_broken_link_to_the_goldens_is_not_an_empty_suite():
    Path("test").mkdir()
    Path("test/goldens").symlink_to("goldens")
    with pytest.raises(Problem, match="test/goldens cannot be read"):
        choose_files(Project(Path.cwd()), ["desk"], Selection())


def golden_from(**fields):
    write_text(Path("a.json"), json.dumps(HELLO | fields))
    return read_goldens([Path("a.json")])[0].golden


# Bengali and Hindi letters that NFC splits, two that it swaps, and Arabic marks that it reorders.
@pytest.mark.parametrize(
    "word", ["\u09b9\u09df", "\u095b", "\u212b", "\uf900", "\u0628\u0651\u064e"]
)
def test_a_letter_is_never_split_or_swapped(word):
    def fields(text):
        steps = [{"tool": "book", "args": {text: text}}, {"no_tool": text}]
        turns = [{"say": text, "then": steps}]
        return {"name": text, "state": {text: [text]}, "turns": turns, "expect": {"says": [text]}}

    assert golden_from(**fields(word)) == fields(word)
    assert golden_from(**fields(f"{word} {DECOMPOSED}")) == fields(f"{word} {WORD}")
    for kind in ("extraction", "recall", "settings", "link", "spec", "knowledge", "config"):
        assert read(kind, FORMATS[kind].text.replace(WORD, word)) == word, kind


@pytest.mark.parametrize("word", ["Việt", "한글", "\u0995\u09cb", "\u0623\u064e", "が"])
def test_decomposed_accents_are_joined_in_any_script(word):
    decomposed = unicodedata.normalize("NFD", word)
    assert golden_from(expect={"says": [decomposed]})["expect"]["says"] == [word]


@pytest.mark.parametrize("word", ["\u09b9\u09df", DECOMPOSED])
def test_a_forbidden_phrase_is_checked_as_written_and_composed(word):
    both = [word, unicodedata.normalize("NFC", word)]
    turns = [{"say": "Hi", "then": [{"reply": {"not": [word]}}]}]
    golden = golden_from(turns=turns, expect={"not": [word]})
    assert golden["expect"]["not"] == golden["turns"][0]["then"][0]["reply"]["not"] == both
    case = {"said": [["caller", "Hi"]], "expect": {"never_says": [word]}}
    write_text(Path("a.json"), json.dumps(case))
    assert read_cases([Path("a.json")])[0]["expect"]["never_says"] == both
    write_text(Path("a.json"), json.dumps({"banned": [word]}))
    assert read_policy(Path("a.json"))["banned"] == both


def test_what_differs_as_written_stays_apart():
    assert golden_from(state={WORD: 1, DECOMPOSED: 2})["state"] == {WORD: 1, DECOMPOSED: 2}
    write_text(Path("a.json"), json.dumps([HELLO | {"name": name} for name in ("a", "a ")]))
    assert [entry.name for entry in read_goldens([Path("a.json")])] == ["a", "a "]
    assert read("settings", json.dumps({"voice": DECOMPOSED})) == DECOMPOSED


@posix_only
def test_another_programs_file_above_does_not_hide_the_sign_in():
    credentials.save_sign_in(URL, "k", "maple")
    Path(".env").write_bytes(b"OTHER_NAME=1\n" * 30 + "PINECALL_URL=x".encode("utf-16"))
    Path("pinecall.json").mkdir()
    below = Path("a/b").absolute()
    below.mkdir(parents=True)
    for name in (".env", "pinecall.json"):
        Path("a", name).symlink_to("gone")
    assert credentials.find_credentials(below).url == URL


def test_only_the_key_and_the_url_matter_in_dotenv():
    ours = f"PINECALL_KEY=k\nPINECALL_URL={URL}\n".encode()
    for line in ("PINECALL_ENV=a", "PINECALL_KEY_ID=a", "# PINECALL_URL=a"):
        added = f"{line}\r\n".encode("utf-16")
        assert read("dotenv", ours + added) == read("dotenv", b"A=10\n" + added + ours) == URL
    assert read("dotenv", ours + b"pinecall_url=http://other.test") == URL


def test_a_long_config_loads():
    assert read("config", "# a note\n" * 10_000 + FORMATS["config"].text) == WORD


def test_a_folder_named_like_a_spec_is_not_one():
    Path("specs/x.spec.yaml").mkdir(parents=True)
    (spec := Path("specs/y.spec.yaml")).touch()
    assert spec_files(Path("specs")) == project_spec_files(Path()) == [spec]
