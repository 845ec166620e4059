"""An org like the demo's: its people, its tokens, its first settings and its judges."""

import asyncio
import secrets
from dataclasses import dataclass
from typing import Any

from argon2 import PasswordHasher

from . import rows
from .api import Api

ENVIRONMENTS = ("sandbox", "production")
AGENTS = {"front-desk": "Maple Clinic", "billing": "Maple Clinic billing"}
JUDGES = ("consent", "grounded", "promises", "disclosed", "expected-outcome", "sentiment")
OWN_JUDGE = {"question": 'The agent never said "I do not know".'}
# The gateway's own hash takes a third of a second, which 256 random bits have no need of.
QUICK_HASHER = PasswordHasher(time_cost=1, memory_cost=8, parallelism=1)


@dataclass(frozen=True)
class Person:
    name: str
    role: str
    production: bool


PEOPLE = {
    "admin": Person("Ana", "admin", production=True),
    "developer": Person("Ben", "developer", production=False),
    "qa": Person("Cleo", "qa", production=False),
    "lead": Person("Dana", "developer", production=True),
}


def first_settings(agent: str) -> dict[str, object]:
    return {
        "language": "en",
        "greeting": {"say": f"{AGENTS[agent]}, automated assistant speaking."},
        "memory": {"remember": ["allergies", "preferences"], "forget": ["payments"]},
    }


async def create_org(operator: Api, slug: str) -> str:
    """The new org's id."""
    return str((await operator("POST", "/ops/orgs", {"slug": slug, "name": "Maple Clinic"}))["id"])


async def add_person(operator: Api, database: Any, slug: str, part: str) -> str:
    """The key of one of PEOPLE, now a member of the org."""
    person = PEOPLE[part]
    member = {"email": f"{person.name.lower()}@{slug}.test", **vars(person)}
    invited = await operator("POST", f"/ops/orgs/{slug}/members", member)
    password = secrets.token_urlsafe()
    await rows.set_password_hash(database, invited["member"]["id"], QUICK_HASHER.hash(password))
    accepted = await operator("POST", f"/invitations/{invited['token']}", {"password": password})
    return str(accepted["key"])


async def add_token(admin: Api, env: str) -> str:
    request = {"label": f"{env} server", "env": env}
    return str((await admin.using(admin.key, env)("POST", "/keys", request))["key"])


async def configure_org(admin: Api) -> None:
    """Switch the judges on, and give the team and production the same first settings."""
    await asyncio.gather(
        admin("PUT", "/org/judging", {"on": True}),
        *(admin("PUT", f"/org/judges/{judge}", {"on": True}) for judge in JUDGES),
        *(_configure_agent(admin, agent) for agent in AGENTS),
    )


async def _configure_agent(admin: Api, agent: str) -> None:
    await admin("PUT", f"/agents/{agent}/judges/never-stumped", OWN_JUDGE)
    settings = {"config": first_settings(agent), "team": True, "note": "first settings"}
    for env in ENVIRONMENTS:
        await admin.using(admin.key, env)("PUT", f"/agents/{agent}/settings", settings)
