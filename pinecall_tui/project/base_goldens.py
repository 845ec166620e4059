"""An agent's golden files as the git base has them."""

import tempfile
from contextlib import suppress
from pathlib import Path, PurePosixPath

from pinecall_tui.core.errors import Problem
from pinecall_tui.core.files import real_path
from pinecall_tui.core.text import Json
from pinecall_tui.project.git_change import BaseCode
from pinecall_tui.project.goldens import golden_files, read_golden_file
from pinecall_tui.project.layout import Project


def read_base_goldens(project: Project, agent: str, base: BaseCode) -> list[Json]:
    """A file that cannot be read is left out: it guarded nothing at the base either."""
    top, found = base.tree.top, list[Json]()
    real = map(real_path, project.places_for_goldens(agent))
    places = [place.relative_to(top).as_posix() for place in real if place.is_relative_to(top)]
    folders = tuple(f"{place}/" for place in places)
    with tempfile.TemporaryDirectory() as scratch:
        blobs = {
            path: blob
            for path, blob in base.tree.in_commit.items()
            if path.startswith(folders)
            and not blob.is_link
            and ".." not in PurePosixPath(path).parts
        }
        for repository in {blob.repository for blob in blobs.values()}:
            ids = {path: blob.id for path, blob in blobs.items() if blob.repository == repository}
            for path, content in zip(ids, repository.read_blobs([*ids.values()]), strict=True):
                (file := Path(scratch, path)).parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(content)
        for folder in filter(Path.is_dir, (Path(scratch, place) for place in places)):
            for file in golden_files(folder):
                with suppress(Problem):
                    found += [filed.golden for filed in read_golden_file(file)]
    return found
