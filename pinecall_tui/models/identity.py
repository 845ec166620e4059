"""Who a key is, and what it may do."""

from dataclasses import dataclass

from pinecall_tui.core.text import listed
from pinecall_tui.models.wire.accounts import WhoAmI

SANDBOX = "sandbox"
PRODUCTION = "production"
ENVIRONMENTS = (SANDBOX, PRODUCTION)


@dataclass(frozen=True)
class Identity:
    org: str
    slug: str
    key_id: str
    env: str
    scopes: tuple[str, ...]
    subject: str | None
    name: str
    production: bool

    @classmethod
    def from_wire(cls, wire: WhoAmI) -> "Identity":
        return cls(
            org=wire["org"],
            slug=wire.get("slug") or wire["org"],
            key_id=wire["key_id"],
            env=wire.get("env") or SANDBOX,
            scopes=tuple(wire.get("scopes") or ()),
            subject=wire.get("subject"),
            name=wire.get("name") or wire.get("label") or wire["key_id"],
            production=bool(wire.get("production")),
        )

    @property
    def is_token(self) -> bool:
        return self.subject is None

    @property
    def actor(self) -> str:
        """What the gateway writes in `decided_by` and `author` for this key."""
        return self.subject or self.key_id

    @property
    def environments(self) -> tuple[str, ...]:
        if self.is_token:
            return (self.env,)
        return ENVIRONMENTS if self.production else (SANDBOX,)

    def lacks(self, *any_of: str) -> str | None:
        """Why this key may not do what any one of these scopes allows; None when it may."""
        if any(scope in self.scopes for scope in any_of):
            return None
        remedy = "Use the key of a person." if self.is_token else "An admin can grant it."
        return f"This key lacks the {listed(any_of, 'or')} permission. {remedy}"

    def barred_from(self, env: str) -> str | None:
        """Why this key may not act in an environment; None when it may."""
        if env in self.environments:
            return None
        if self.is_token:
            return f"This key is a {self.env} server's token, and cannot reach {env}."
        return f"You have no {env} access. An admin can grant it."
