import pytest

from pinecall_tui.core import paths
from pinecall_tui.core.config import load_config
from pinecall_tui.core.errors import Problem
from pinecall_tui.core.files import write_text
from pinecall_tui.core.text import clean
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
