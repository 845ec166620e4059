import shlex

import pytest

from pinecall_tui.cli.parsing import take_shared_flags
from pinecall_tui.cli.verbs import build_parser
from pinecall_tui.core import paths
from pinecall_tui.core.config import load_config
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.files import write_text
from pinecall_tui.core.text import clean, command
from pinecall_tui.models.query import Query, fold, parse_query


@pytest.mark.parametrize(
    ("text", "folded"),
    [("¿CUÁNTO?", "cuanto"), ("Straße Ørn", "strasse orn"), ("مَرْحَبًا", "مرحبا"), ("洗牙", "洗 牙")],
)
def test_search_folds_case_and_accents(text, folded):
    assert fold(text) == folded


def test_a_query_has_words_phrases_and_filters():
    typed = 'price "How much" Judge:never-stumped status:wait'
    assert parse_query(typed) == Query(
        ("price", "how much"), (("judge", "never stumped"),), ("pending",)
    )


def test_cleaning_disarms_controls_and_masks_keys():
    assert clean("[/]\x1b]0;x\x07\u202e pc_test_0123456789") == "[/]␛]0;x␇ pc_test_…"


def test_config_warns_of_a_typo_and_refuses_a_wrong_type():
    write_text(paths.config_file(), 'teme = "x"\n[keys]\ncases.approve = "y"\n')
    config = load_config()
    assert config.keys == {"cases.approve": "y"}
    assert "Did you mean theme?" in config.warnings[0]
    write_text(paths.config_file(), 'prefetch_calls = "no"')
    with pytest.raises(Problem, match="prefetch_calls must be true or false"):
        load_config()


@pytest.mark.parametrize(
    "name", ["Price check; echo RAN", "it's $HOME `now`", "-x", "--prod", "-a b", "two\nlines"]
)
def test_a_printed_command_is_read_back_with_the_same_name(name):
    def parsed(printed):
        shared, rest = take_shared_flags(shlex.split(printed)[1:])
        args = build_parser(rest[0]).parse_args(rest, shared)
        assert (args.agent, args.prod) == ("desk", False)
        return list(vars(args).values())

    assert [name] in parsed(command("pinecall-tui", "test", case=name, agent="desk"))
    assert name in parsed(command("pinecall-tui", "prove", names=[name], agent="desk"))
    assert name in parsed(command("pinecall-tui", "cases", "show", names=[name], agent="desk"))
