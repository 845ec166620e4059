"""Finding and reading a project's recall golden and extraction cases. It needs no gateway."""

import os
from collections.abc import Iterable
from pathlib import Path

from pinecall_tui.core.errors import Problem
from pinecall_tui.core.files import as_on_disk, each_once, is_listed, read_json
from pinecall_tui.core.text import Json
from pinecall_tui.project import shapes
from pinecall_tui.project.layout import Project
from pinecall_tui.project.named_tests import Kind, read_named, refuse_shared_names
from pinecall_tui.project.spelling import with_accents_joined, with_plain_spellings
from pinecall_tui.project.walk import NOT_TESTS, files_below

RECALL_GOLDEN = "goldens/memory.json"
EXTRACTION_CASES = "memory"
_EXAMPLE_QUESTION = '{"holds": ["Prefers mornings."], "asks": "When?", "expects": ["mornings"]}'
_EXAMPLE_CASE = '{"said": [["caller", "I prefer mornings"]], "expect": {"writes": ["preferences"]}}'
_CASE = Kind("extraction case", "an", _EXAMPLE_CASE)


def find_in_tests(project: Project, agent: str | None, part: str) -> Path:
    """In whichever layout has it. With no agent, only the oldest layout can."""
    folders = project.test_folders(agent) if agent else [project.root / "test"]
    if found := next((folder / part for folder in folders if os.path.lexists(folder / part)), None):
        return found
    raise Problem(f"{folders[0] / part} does not exist. Write it, or name a path.")


def read_questions(path: Path) -> list[Json]:
    written = with_accents_joined(read_json(path))
    if not isinstance(written, list) or not written:
        raise Problem(f"{path} has no list of questions. Write one like [{_EXAMPLE_QUESTION}].")
    for number, question in enumerate(written, 1):
        shapes.golden.check_shape(shapes.memory.Question, question, f"{path}, question #{number}")
    return written


def case_paths(project: Project, agent: str, typed: Iterable[str]) -> list[Path]:
    """What is typed is a file, a folder, or the name of a file among the agent's cases."""
    paths = [_typed_path(project, agent, name) for name in typed]
    return paths or [find_in_tests(project, agent, EXTRACTION_CASES)]


def _typed_path(project: Project, agent: str, typed: str) -> Path:
    folders = [Path(), *(tests / EXTRACTION_CASES for tests in project.test_folders(agent))]
    candidates = (
        as_on_disk(folder / name) for folder in folders for name in (typed, f"{typed}.json")
    )
    return next(filter(os.path.lexists, candidates), Path(typed))


def read_cases(paths: Iterable[Path]) -> list[Json]:
    """Of files and folders."""
    files = each_once(file for path in paths for file in _case_files(path))
    filed = [(_checked(*entry), file) for file in files for entry in read_named(file, _CASE)]
    refuse_shared_names((case["name"], file) for case, file in filed)
    return [case for case, _ in filed]


def _case_files(path: Path) -> list[Path]:
    files = files_below(path, skipped=NOT_TESTS, strict=True)
    return [file for file in files if file == path or is_listed(file, (".json",))]


def _checked(case: Json, where: str) -> Json:
    shapes.golden.check_shape(shapes.memory.ExtractionCase, case, where)
    if "never_says" in (expect := case.get("expect", {})):
        expect["never_says"] = with_plain_spellings(expect["never_says"])
    return case
