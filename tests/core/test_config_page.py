import re
import tomllib
from dataclasses import asdict
from pathlib import Path

from pinecall_tui.core.config import Config, load_config
from pinecall_tui.core.paths import config_file

PAGE = Path(__file__).parents[2] / "docs" / "setup.md"


def test_the_page_has_every_setting_with_its_default_and_its_example_loads():
    section = PAGE.read_text("utf-8").partition("## The config file")[2].partition("\n## ")[0]
    rows = re.findall(r"^\| `\[?(\w+)\]?` \|(?: `(.*?)` |[^|]*)\|", section, re.MULTILINE)
    written = {
        name: tomllib.loads(f"x = {default}")["x"] if default else None for name, default in rows
    }
    defaults = {
        name: None if value in ("", {}) else value for name, value in asdict(Config()).items()
    }
    del defaults["warnings"]
    assert written == defaults

    config_file().parent.mkdir(parents=True)
    config_file().write_text(re.search(r"```toml\n(.*?)```", section, re.DOTALL)[1])
    example = load_config()
    assert (example != Config(), example.warnings) == (True, ())
