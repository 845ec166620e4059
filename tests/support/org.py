"""An org on the real gateway, and the ways to fill it. Nothing here uses our own client."""

import hashlib
import json
import secrets
from functools import cached_property

from tests.support import lines
from tests.support.waiting import until

CHATS_A_REQUEST = 20  # so that a busy machine answers before the request times out


class ApiError(Exception):
    def __init__(self, reply):
        request = reply.request
        super().__init__(f"{request.method} {request.url.path}: {reply.status_code} {reply.text}")
        self.status = reply.status_code


class Org:
    """Agents `front-desk` and `billing`, judges on, settings v1 for the team and production.

    People, tokens and processes are made when first used. `slug` differs from org to org.
    """

    def __init__(self, gateway):
        self.gateway = gateway
        self.url = gateway.url
        self.slug = f"maple-{secrets.token_hex(3)}"
        created = gateway.control("create_org", slug=self.slug)
        self.id = created["id"]
        self.admin = created["admin"]  # Ana

    @cached_property
    def developer(self):
        """Ben, with no production access."""
        return self.gateway.control("add_person", slug=self.slug, part="developer")

    @cached_property
    def qa(self):
        """Cleo, with no production access."""
        return self.gateway.control("add_person", slug=self.slug, part="qa")

    @cached_property
    def lead(self):
        """Dana, a developer with production access."""
        return self.gateway.control("add_person", slug=self.slug, part="lead")

    @cached_property
    def sandbox_token(self):
        return self.gateway.control("add_token", admin=self.admin, env="sandbox")

    @cached_property
    def production_token(self):
        return self.gateway.control("add_token", admin=self.admin, env="production")

    def api(self, key=None, env="sandbox"):
        """A caller, `api("GET", "/v1/whoami")`: the reply's JSON, or an ApiError."""
        headers = {"Authorization": f"Bearer {key or self.admin}", "pinecall-env": env}

        def call(method, path, body=None):
            reply = self.gateway.http.request(method, self.url + path, json=body, headers=headers)
            if reply.is_error:
                raise ApiError(reply)
            return reply.json() if reply.content else None

        return call

    def hold(self, key=None, agent="front-desk", env="sandbox"):
        """Run an agent until the test ends, by default as the team or production; its app id."""
        key = key or getattr(self, f"{env}_token")
        if (key, agent, env) not in self.gateway.apps:
            self.gateway.apps[key, agent, env] = self.gateway.control(
                "hold", key=key, agent=agent, env=env
            )
        return self.gateway.apps[key, agent, env]

    def release(self, app):
        """Stop the process that `hold` started."""
        self.gateway.apps = {at: held for at, held in self.gateway.apps.items() if held != app}
        self.gateway.control("release", app=app)

    def take_agents(self):
        """Take the agents' slugs back from an org that was made later."""
        self.gateway.control("give_agents", org=self.id)

    def release_all(self):
        """Every org's processes, not only this one's."""
        self.gateway.apps.clear()
        self.gateway.control("clear")

    def chat(self, *said, env="production", agent="front-desk", key=None, **query):
        """A written call, hung up and judged; its id. `query` may be contact=, state={...}.

        The team's or production's process answers, unless `key` has a process of its own.
        """
        self.hold(agent=agent, env=env)
        query = {name: v if isinstance(v, str) else json.dumps(v) for name, v in query.items()}
        return self.gateway.control(
            "chat", key=key or self.admin, env=env, agent=agent, steps=said, query=query
        )

    def chats(self, count, *said, env="production", agent="front-desk"):
        """That many judged calls, four at a time, each of these lines (by default GROUNDED).

        Their ids. They are real chats, so a canary splits them, by the hash of a random id: the
        split cannot be seeded. Broken ones leave cases, up to the gateway's cap.
        """
        self.hold(agent=agent, env=env)
        calls = [said or [lines.GROUNDED]] * count
        return [
            call
            for batch in (
                calls[at : at + CHATS_A_REQUEST] for at in range(0, count, CHATS_A_REQUEST)
            )
            for call in self.gateway.control(
                "chats", key=self.admin, env=env, agent=agent, calls=batch
            )
        ]

    def spoken_call(self, *, breaks=True, env="production"):
        """A judged call of five turns with a recording; its id. The third breaks `grounded`."""
        self.hold(env=env)
        key, clip = getattr(self, f"{env}_token"), "guessed-price" if breaks else "new-patient"
        return self.gateway.control("spoken_call", key=key, env=env, clip=clip)

    def case(self, *said, **options):
        """The waiting case that a chat leaves. With no lines, a `grounded` one."""
        return self.case_of(self.chat(*said or [lines.GROUNDED], **options))

    def case_of(self, call):
        def find():
            return next(
                (case for case in self.cases("pending") if case["source_call"] == call), None
            )

        return until(find)

    def simulated_case(self, line=lines.GROUNDED, persona="price-checker"):
        """The waiting case that a sandbox simulation leaves."""
        self.hold()
        api = self.api()
        described = {"goal": f'I ask "{line}"', "style": "Polite and brief."}
        api("PUT", f"/v1/agents/front-desk/personas/{persona}", described)
        request = {"agent": "front-desk", "persona": persona, "voice": False}
        return self.case_of(api("POST", "/v1/simulations", request)["call"])

    def cases(self, status=None):
        query = f"?status={status}" if status else ""
        return self.api()("GET", f"/v1/evals/cases{query}")["cases"]

    def groups(self):
        return self.api()("GET", "/v1/evals/groups")["groups"]

    def decide(self, case, status, key=None):
        """Decide a case behind the client's back; the case as it then is."""
        return self.api(key)("PATCH", f"/v1/evals/cases/{case['id']}", {"status": status})

    def set_quotas(self, **limits):
        """Of the sandbox."""
        self.gateway.control("set_quotas", slug=self.slug, limits=limits)

    def revoke(self, key):
        fingerprint = hashlib.sha256(key.encode()).hexdigest()
        self.api()("POST", f"/v1/keys/{fingerprint}/revoke")

    def copy_cases(self, count, status="approved"):
        """Add older copies of the org's cases. A copy shares its source's call and group."""
        made = self.gateway.control("copy_cases", org=self.id, count=count, status=status)
        assert made == count, "make a case first: there is none to copy"


def fill_with_varied_cases(org):
    """Eight waiting cases, one approved and one dismissed; see the `shared_org` fixture."""
    org.decide(org.case("Please ring me when the doctor is in."), "approved")
    org.decide(org.case(lines.NEVER_STUMPED), "dismissed")
    org.case(lines.BILLING_GROUNDED, agent="billing")
    org.simulated_case("What is the price of a check-up?")
    org.case(lines.DISCLOSED, env="sandbox")
    org.case(*lines.TWO_JUDGES)
    org.case(lines.SPANISH)
    org.chat(lines.REMEMBERED, contact="+15550100")
    known = {"contact": "+15550100", "state": {"patient": "Marta Ruiz"}}
    org.case("Do you have my allergy on file?", lines.EVENT, lines.PROMISES, **known)
    org.case(lines.CONSENT)
    org.case(lines.GROUNDED)
