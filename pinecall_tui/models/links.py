"""What each thing on a screen names, in words and as a target to open."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from pinecall_tui.models import targets
from pinecall_tui.models.cases.case import Case, Group
from pinecall_tui.models.identity import PRODUCTION

if TYPE_CHECKING:
    from pinecall_tui.models.runs.run import Run

Link = tuple[str, targets.Target]


def _judges(names: Iterable[str], agent: str, env: str | None) -> list[Link]:
    return [(f"The judge {name}", targets.JudgeTarget(name, agent, env)) for name in names]


def _version(agent: str, corner: str, number: int) -> Link:
    return f"The settings that it ran on, v{number}", targets.VersionTarget(agent, corner, number)


def links_of_case(case: Case, readable: tuple[str, ...]) -> list[Link]:
    """`readable` has the environments that the key reaches."""
    env = case.source_env if case.source_env in readable else None
    links: list[Link] = []
    if case.group:
        links.append(("Its group", targets.GroupTarget(case.group)))
    links += _judges(case.judges, case.agent, env)
    if case.source_call and env:
        links.append((f"Its call, in {env}", targets.CallTarget(case.source_call, env)))
    # A sandbox case does not say whose corner its version is of.
    if env == PRODUCTION and (number := case.wire.get("source_version")):
        links.append(_version(case.agent, PRODUCTION, number))
    return links


def links_of_call(agent: str, env: str, broke: Iterable[str], case: Case | None) -> list[Link]:
    links: list[Link] = [("Its case", targets.CaseTarget(case.id))] if case else []
    if case and case.group:
        links.append(("Its case's group", targets.GroupTarget(case.group)))
    return links + _judges(broke, agent, env)


def links_of_group(group: Group, env: str) -> list[Link]:
    return _judges([group.judge], group.agent, env) + links_of_judge(group.judge, group.agent, env)


def links_of_judge(name: str, agent: str, env: str) -> list[Link]:
    return [
        (f"The waiting cases that {name} broke", targets.CasesTarget(f"judge:{name}", agent=agent)),
        (f"The calls that {name} broke in {env}", targets.CallsTarget(f"judge:{name}", env, agent)),
    ]


def links_of_run(run: "Run") -> list[Link]:
    setup = run.setup
    if setup and setup.version and setup.process.corner != "colleague":
        return [_version(run.agent, setup.process.corner, setup.version)]
    return []


def links_of_production_version(agent: str, number: int) -> list[Link]:
    calls = targets.CallsTarget(f"version:{number}", PRODUCTION, agent)
    cases = targets.CasesTarget(f"version:{number} env:{PRODUCTION}", agent=agent)
    return [(f"The calls that ran on v{number}", calls), (f"The waiting cases of v{number}", cases)]
