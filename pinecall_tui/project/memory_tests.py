"""Finding and reading a project's recall golden and extraction cases. It needs no gateway."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from pinecall_tui.core.errors import Problem
from pinecall_tui.core.files import read_json
from pinecall_tui.core.text import Json
from pinecall_tui.project.goldens import golden_files
from pinecall_tui.project.layout import Project

RECALL_GOLDEN = "goldens/memory.json"
EXTRACTION_CASES = "memory"
_A_QUESTION = '{"holds": ["Prefers mornings."], "asks": "When?", "expects": ["mornings"]}'
_A_CASE = '{"said": [["caller", "I prefer mornings"]], "expect": {"writes": ["preferences"]}}'


def find_in_tests(project: Project, agent: str | None, part: str) -> Path:
    """In whichever layout has it. With no agent, only the oldest layout can."""
    folders = project.test_folders(agent) if agent else [project.root / "test"]
    if found := next((one / part for one in folders if os.path.lexists(one / part)), None):
        return found
    raise Problem(f"{folders[0] / part} does not exist. Write it, or name a path.")


def read_questions(path: Path) -> list[Json]:
    from pinecall_tui.project.golden_shape import check_shape
    from pinecall_tui.project.memory_shape import Question

    written = read_json(path)
    if not isinstance(written, list) or not written:
        raise Problem(f"{path} holds no list of questions. Write one like [{_A_QUESTION}].")
    for number, question in enumerate(written, 1):
        check_shape(Question, question, f"{path}, question #{number}")
    return written


def case_paths(project: Project, agent: str, typed: Iterable[str]) -> list[Path]:
    """What is typed is a file, a folder, or the name of a file among the agent's cases."""
    paths = [_typed_path(project, agent, one) for one in typed]
    return paths or [find_in_tests(project, agent, EXTRACTION_CASES)]


def _typed_path(project: Project, agent: str, typed: str) -> Path:
    folders = [Path(), *(one / EXTRACTION_CASES for one in project.test_folders(agent))]
    meant = (folder / name for folder in folders for name in (typed, f"{typed}.json"))
    return next(filter(os.path.lexists, meant), Path(typed))


def read_cases(paths: Iterable[Path]) -> list[Json]:
    """Of files and folders. Two of one name are refused: their results could not be told apart."""
    files = {file.resolve(): file for path in paths for file in golden_files(path)}
    cases: list[Json] = []
    file_of: dict[str, Path] = {}
    for file in files.values():
        for case in _read_case_file(file):
            if first := file_of.get(case["name"]):
                raise Problem(f"{file}: the name {case['name']} is taken in {first}. Rename one.")
            file_of[case["name"]] = file
            cases.append(case)
    return cases


def _read_case_file(path: Path) -> list[Json]:
    """One case, or a list. One with no name takes the file's, numbered if there are several."""
    written = read_json(path)
    items = written if isinstance(written, list) else [written]
    if not items:
        raise Problem(f"{path} holds an empty list. Write a case in it, or remove the file.")
    numbers = [f" #{at}" if len(items) > 1 else "" for at in range(1, len(items) + 1)]
    return [_checked(path, item, number) for item, number in zip(items, numbers, strict=True)]


def _checked(path: Path, written: Any, number: str) -> Json:
    from pinecall_tui.project.golden_shape import check_shape
    from pinecall_tui.project.memory_shape import ExtractionCase

    where = f"{path}, case{number}" if number else str(path)
    if not isinstance(written, dict):
        raise Problem(f"{where} is not an extraction case. Write one like {_A_CASE}.")
    case = {"name": None} | written
    if case["name"] is None:
        case["name"] = path.stem + number
    check_shape(ExtractionCase, case, where)
    return case
