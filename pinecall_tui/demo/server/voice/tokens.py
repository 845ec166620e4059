"""LiveKit's access tokens, signed with the secret that the gateway has too."""

import time
from typing import Any

import jwt
from aiohttp import web
from livekit.protocol import models

LASTS_S = 900


class Tokens:
    def __init__(self, secret: str) -> None:
        self._secret = secret

    def sign(self, identity: str, grants: dict[str, Any], **claims: Any) -> str:
        video, expiry = {"roomJoin": True, **grants}, int(time.time()) + LASTS_S
        claims |= {"iss": "demo", "sub": identity, "exp": expiry, "video": video}
        return str(jwt.encode(claims, self._secret))

    def read(self, request: Any) -> dict[str, Any]:
        """The claims of a request's token; a request without a good one gets 401."""
        header = request.headers.get("Authorization", "").removeprefix("Bearer ")
        token = header or request.query.get("access_token", "")
        try:
            return dict(jwt.decode(token, self._secret, algorithms=["HS256"], leeway=5))
        except jwt.PyJWTError as wrong:
            raise web.HTTPUnauthorized(text=f"invalid token: {wrong}") from None


def describe_participant(claims: dict[str, Any]) -> Any:
    """The participant whom a token admits."""
    grants = claims["video"]
    permission = models.ParticipantPermission(
        can_subscribe=True,
        can_publish=grants.get("canPublish", True),
        can_publish_data=grants.get("canPublishData", True),
        hidden=grants.get("hidden", False),
    )
    return models.ParticipantInfo(
        identity=claims["sub"],
        permission=permission,
        attributes=claims.get("attributes"),
        kind=claims.get("kind", "standard").upper(),
    )
