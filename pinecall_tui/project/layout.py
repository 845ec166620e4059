"""Where a project keeps its agents and their tests, in each layout that has been in use."""

import re
from dataclasses import dataclass
from os.path import lexists
from pathlib import Path

from pinecall_tui.core.errors import Problem
from pinecall_tui.core.text import composed

# The first that a folder contains is the agent's class.
AGENT_FILES = ("agent.tsx", "agent.ts", "agent.rb", "agent.py")
# These lie among the goldens, and are tests of recall and retrieval.
NOT_GOLDENS = ("memory.json", "docs.json")
_UNSAFE = re.compile(r"[^\w .#-]+")
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)
_MAX_NAME_BYTES = 200


@dataclass(frozen=True)
class Project:
    root: Path

    @classmethod
    def around(cls, start: Path) -> "Project":
        """The nearest folder, up to the repository's top, with agents or goldens; else `start`."""
        for folder in (start, *start.parents):
            project = cls(folder)
            is_an_agents_own = folder.parent.name == "agents" and cls(folder.parent.parent).agents()
            if not is_an_agents_own and (project.agents() or project._has_older_tests()):
                return project
            if lexists(folder / ".git"):
                break
        return cls(start)

    def agents(self) -> list[str]:
        folders = _children(self.root / "agents")
        return [
            folder.name for folder in folders if any(lexists(folder / name) for name in AGENT_FILES)
        ]

    def tested_agents(self) -> list[str]:
        """Those with goldens here, whether or not their code is."""
        newest = [
            folder for folder in _children(self.root / "agents") if lexists(folder / "test/goldens")
        ]
        older = [folder for folder in _children(self.root / "test") if lexists(folder / "goldens")]
        return sorted({folder.name for folder in newest + older})

    def own_agents(self) -> list[str]:
        """Those whose code is here, else those whose goldens are."""
        return self.agents() or self.tested_agents()

    def agent_file(self, slug: str) -> Path | None:
        folder = self.root / "agents" / _checked_slug(slug)
        return next((folder / name for name in AGENT_FILES if lexists(folder / name)), None)

    def test_folders(self, slug: str) -> list[Path]:
        """Where this agent's tests may be, the newest layout first."""
        folders = [self.root / "agents" / _checked_slug(slug) / "test", self.root / "test" / slug]
        # The oldest layout names no agent, so it belongs to a project's only one.
        own = self.own_agents()
        is_only = len(own) <= 1 and (slug in own or slug not in self.tested_agents())
        return [*folders, self.root / "test"] if is_only else folders

    def places_for_goldens(self, slug: str) -> list[Path]:
        """Whether or not they exist. Agents that share `test/goldens/` have a subfolder each."""
        places = [folder / "goldens" for folder in self.test_folders(slug)]
        shared = self.root / "test" / "goldens"
        return places if shared in places else [*places, shared / slug]

    def goldens_folders(self, slug: str) -> list[Path]:
        """Those that exist. A broken link counts, so that reading it gives an error."""
        return list(filter(lexists, self.places_for_goldens(slug)))

    def goldens_folder(self, slug: str) -> Path:
        """The one that the agent has, else where the project's other agents keep theirs."""
        if found := self.goldens_folders(slug):
            return found[0]
        newest, by_slug = (folder / "goldens" for folder in self.test_folders(slug)[:2])
        is_older = lexists(by_slug.parent) or self._has_tests_by_slug()
        return by_slug if is_older and not lexists(newest.parent) else newest

    def _has_tests_by_slug(self) -> bool:
        return any(lexists(folder / "goldens") for folder in _children(self.root / "test"))

    def _has_older_tests(self) -> bool:
        return lexists(self.root / "test" / "goldens") or self._has_tests_by_slug()


def safe_file_name(name: str) -> str:
    """A free-text name as one file name, without its suffix, that any system takes."""
    safe = _UNSAFE.sub("-", composed(name)).encode()
    stem = safe[:_MAX_NAME_BYTES].decode(errors="ignore").strip(" .-")
    is_reserved = f"{stem.lower()}.json" in NOT_GOLDENS or _DEVICE.fullmatch(stem)
    return f"case-{stem}" if is_reserved else stem or "case"


def _checked_slug(slug: str) -> str:
    if not re.fullmatch(r"\w[\w-]*", slug):
        raise Problem(f"{slug!r} cannot be an agent's folder. Name the folder yourself.")
    return slug


def _children(folder: Path) -> list[Path]:
    try:
        return sorted(folder.iterdir())
    except OSError:
        return []
