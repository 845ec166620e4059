import pytest

from pinecall_tui.models.settings.secrets import masked, masked_options, secrets_in, unmasked

PLAIN = {"max_tokens": 200, "keyterms": ["sk-SK"], "base_url": "https://llm.example/v1"}
SECRET = {
    "api_key": "hunter2-a",
    "extra_headers": {"Authorization": "hunter2-b", "X-Vendor": "Bearer hunter2-c"},
    "proxy": "https://ana:hunter2-d@proxy.example",
    "accessToken": "hunter2-e",
}


def test_only_secrets_are_masked_and_each_mask_leads_back_to_its_own():
    config = {"knowledge": "sk-in care", "llm_options": PLAIN | SECRET}
    hidden = masked(config)
    assert "hunter2" not in str(hidden)
    assert hidden["knowledge"] == "sk-in care"
    assert PLAIN.items() <= hidden["llm_options"].items()
    assert masked(hidden) == hidden
    assert len(masked_options(hidden)) == len(secrets_in(config)) == 5
    assert unmasked(hidden, secrets_in(config)) == config


@pytest.mark.parametrize(
    "options",
    [
        {"credentials": {"value": "hunter2"}},
        {"auth": {"basic": [{"word": "hunter2"}]}},
        {"proxy": {"pass": "hunter2"}},
        {"api_keys": ["hunter2"]},
        {"access_tokens": {"eu": "hunter2"}},
        {"api_key_2": "hunter2"},
        {"secret2": "hunter2"},
    ],
)
def test_nested_plural_and_numbered_secrets_are_masked(options):
    plain = {"stop_tokens": ["END"], "max_output_tokens": "200", "extra": {"bypass": "cache"}}
    config = {"llm_options": options | plain}
    hidden = masked(config)
    assert "hunter2" not in str(hidden)
    assert plain.items() <= hidden["llm_options"].items()
    assert unmasked(hidden, secrets_in(config)) == config
