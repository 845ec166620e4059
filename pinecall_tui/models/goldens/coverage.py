"""Which of an agent's tools and judges its tests check."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from pinecall_tui.models.goldens.checks import STEP, GoldenCheck, can_fail, checks_of
from pinecall_tui.models.goldens.inventory import ListedTest
from pinecall_tui.models.goldens.preflight import AgentParts


@dataclass(frozen=True)
class Coverage:
    """Each tool or judge, with the names of the tests that check it."""

    # A golden requires the tool, or a spec's workflow names it.
    tools: dict[str, list[str]]
    forbidding: dict[str, list[str]]
    # Those that are on, and that can break a golden.
    judges: dict[str, list[str]]

    @property
    def uncovered_tools(self) -> list[str]:
        return [tool for tool, tests in self.tools.items() if not (tests or self.forbidding[tool])]

    @property
    def only_forbidden(self) -> list[str]:
        """No test would notice if these stopped working."""
        return [tool for tool, tests in self.tools.items() if self.forbidding[tool] and not tests]

    @property
    def uncovered_judges(self) -> list[str]:
        return [judge for judge, tests in self.judges.items() if not tests]


def coverage_of(tests: Iterable[ListedTest], parts: AgentParts) -> Coverage:
    judges = (name for name, judge in parts.judges.items() if judge.is_on)
    coverage = Coverage(
        {tool: [] for tool in parts.tools},
        {tool: [] for tool in parts.tools},
        {name: [] for name in judges if can_fail(GoldenCheck("judges", name), parts)},
    )
    by_field = {
        "tools": coverage.tools,
        "not_tools": coverage.forbidding,
        "judges": coverage.judges,
    }
    for test in tests:
        named = {_named_by(check) for check in checks_of(test.golden)}
        if test.spec:
            named = {("tools", word) for word in re.findall(r"\w+(?:-\w+)*", test.spec.workflow)}
        for field, name in named:
            if name in by_field.get(field, ()):
                by_field[field][name].append(test.name)
    return coverage


def _named_by(check: GoldenCheck) -> tuple[str, str]:
    """As a field of `expect`, and the name in it."""
    if check.field == STEP:
        return (
            ("tools", check.tool) if check.tool else ("not_tools", check.value.get("no_tool", ""))
        )
    return ("judges", "grounded") if check.field == "grounded" else (check.field, str(check.value))
