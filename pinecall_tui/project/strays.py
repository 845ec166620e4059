"""Files that look like goldens but lie where no agent would play them."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from pinecall_tui.core.files import each_once, is_listed, real_path
from pinecall_tui.core.text import listed
from pinecall_tui.project.goldens import looks_like_golden
from pinecall_tui.project.layout import Project
from pinecall_tui.project.walk import NOT_OURS, files_below, misnamed_files

_TEST_FOLDERS = ("test", "tests")
_GOLDEN_FOLDERS = ("goldens", "golden")
_NEAR_JSON = (".jsonc", ".json5", ".jsonl", ".json.txt", ".yaml", ".yml")


def stray_goldens(project: Project, agents: Sequence[str]) -> dict[Path, str]:
    """Each with a sentence that says where it belongs. Other folders of a test's are the user's."""
    everyone = list(dict.fromkeys([*agents, *project.agents(), *project.tested_agents()]))
    homes = [real_path(home) for agent in everyone for home in project.goldens_folders(agent)]
    strays = {}
    for file in each_once(_candidates(project, agents, everyone)):
        is_home = any(real_path(file.parent).is_relative_to(home) for home in homes)
        is_json = is_listed(file, (".json",))
        if (is_json and is_home) or not looks_like_golden(file):
            continue
        if not is_json:
            strays[file] = (
                f"{file} looks like a golden, but is not played. Give it a name that ends in .json "
                "and starts with no dot, or add .off to its name."
            )
            continue
        places = [str(project.goldens_folder(agent).relative_to(project.root)) for agent in agents]
        strays[file] = (
            f"{file} looks like a golden, but is in no agent's folder of goldens, so it is not "
            f"played. Move it to {listed(places, 'or')}."
        )
    return strays


def _candidates(project: Project, agents: Sequence[str], everyone: Sequence[str]) -> Iterator[Path]:
    owners = [project.root, *(project.root / "agents" / agent for agent in agents)]
    test_folders = {owner / name for owner in owners for name in _TEST_FOLDERS}
    test_folders |= {project.root / name / agent for name in _TEST_FOLDERS for agent in agents}
    # `runs promote` leaves candidates, which wait for review.
    skipped = {*NOT_OURS, "candidates", *(agent for agent in everyone if agent not in agents)}
    for top in (owner / name for owner in owners for name in (*_TEST_FOLDERS, *_GOLDEN_FOLDERS)):
        for file in files_below(top, skipped=skipped):
            folders = file.relative_to(top.parent).parts[:-1]
            is_among_goldens = any(folder.lower() in _GOLDEN_FOLDERS for folder in folders)
            has_ending = file.name.lower().endswith((".json", *_NEAR_JSON))
            if has_ending and (is_among_goldens or file.parent in test_folders):
                yield file
    for home in (home for agent in agents for home in project.goldens_folders(agent)):
        yield from misnamed_files(home, (".json",))
