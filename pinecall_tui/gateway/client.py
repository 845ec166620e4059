"""One connection to one gateway. It blocks, and may be shared between threads."""

import codecs
import contextlib
import copy
import functools
import json
from collections.abc import Generator, Iterator
from typing import Any, TypeVar, cast
from urllib.parse import quote, urlsplit

import httpx
from pydantic import TypeAdapter, ValidationError

from pinecall_tui.core.errors import GatewayProblem, Problem
from pinecall_tui.core.json_items import items_of
from pinecall_tui.gateway import refusals
from pinecall_tui.gateway.connection import Connection
from pinecall_tui.gateway.route import Route

TIMEOUT_S = 15.0
CONNECT_TIMEOUT_S = 5.0

T = TypeVar("T")


class Gateway:
    def __init__(self, url: str, key: str | None = None, env: str | None = None) -> None:
        """With no `env`, a person acts in the sandbox and a server's token in its own."""
        _check_address(url)
        self.url = url
        self.env = env
        self._key = key
        self.connection = Connection(url)

    def in_env(self, env: str | None) -> "Gateway":
        """The same connection, acting in another environment."""
        clone = copy.copy(self)
        clone.env = env
        return clone

    def close(self) -> None:
        self.connection.close()

    @property
    def headers(self) -> dict[str, str]:
        wanted = {"Authorization": self._key and f"Bearer {self._key}", "pinecall-env": self.env}
        return {name: value for name, value in wanted.items() if value}

    def ask(self, route: Route[T], /, **values: object) -> T:
        """The reply, checked against the route's type. A value of None is not sent."""
        return self._reply_of(route, self._read(route, values))

    def ask_or_none(self, route: Route[T], /, **values: object) -> T | None:
        """For a route that may answer 204, with no reply."""
        response = self._read(route, values)
        return None if response.status_code == 204 else self._reply_of(route, response)

    def ask_again(
        self, route: Route[T], known: bytes | None, /, **values: object
    ) -> tuple[bytes, T | None]:
        """The reply's bytes, and its JSON unless they are the known ones. There are no ETags."""
        response = self._read(route, values)
        has_no_change = response.content == known or response.status_code == 204
        return response.content, None if has_no_change else self._reply_of(route, response)

    def ask_each(self, route: Route[T], field: str, /, **values: object) -> Iterator[T]:
        """A reply too large to parse whole, as many replies: each has one item of its list."""
        with contextlib.closing(self.stream_items(route, field, {}, **values)) as items:
            for item in items:
                yield checked(route, {field: [item]})

    def stream_items(
        self, route: Route, field: str, others: dict[str, object], /, **values: object
    ) -> Generator[object, None, None]:
        """Unchecked, as they arrive. The list was whole only if this ends without an error."""
        with self.open(route, values) as response:
            text = codecs.iterdecode(response.iter_bytes(), "utf-8-sig", "surrogatepass")
            try:
                yield from items_of(text, field, others)
            except ValueError:
                raise refusals.not_the_gateway(response, self.url) from None

    def _read(self, route: Route, values: dict[str, object]) -> httpx.Response:
        with self.open(route, values) as response:
            response.read()
        return response

    def _reply_of(self, route: Route[T], response: httpx.Response) -> T:
        try:
            reply = None if response.status_code == 204 else response.json()
        except ValueError:
            raise refusals.not_the_gateway(response, self.url) from None
        return checked(route, reply)

    @contextlib.contextmanager
    def open(
        self, route: Route, values: dict[str, object], headers: dict[str, str] | None = None
    ) -> Iterator[httpx.Response]:
        """An accepted request whose body is still to be read."""
        request = self._build(route, values, headers or {})
        try:
            with contextlib.closing(self.connection.send(request)) as response:
                if not response.is_success:
                    response.read()
                    raise refusals.problem_of_response(response, self.url)
                yield response
        except httpx.HTTPError as error:
            raise refusals.problem_of_error(error, self.url) from None

    def _build(
        self, route: Route, values: dict[str, Any], headers: dict[str, str]
    ) -> httpx.Request:
        given = {name: value for name, value in values.items() if value is not None}
        path = route.path
        for name in [name for name in given if f"{{{name}}}" in path]:
            path = path.replace(f"{{{name}}}", _segment(str(given.pop(name))))
        if undeclared := given.keys() - {*route.query, *route.body}:
            raise TypeError(f"{route.method} {route.path} does not declare {sorted(undeclared)}")
        body = {name: given[name] for name in route.body if name in given}
        return self.connection.http_for(route.method).build_request(
            route.method,
            self.url + path,
            params={name: given[name] for name in route.query if name in given},
            content=json.dumps(body) if route.body else None,
            headers=self.headers
            | headers
            | ({"Content-Type": "application/json"} if route.body else {}),
            timeout=httpx.Timeout(route.timeout_s or TIMEOUT_S, connect=CONNECT_TIMEOUT_S),
        )


def _segment(name: str) -> str:
    # The gateway decodes %2F before it routes, so such a name would reach another route.
    if "/" in name or name in ("", ".", ".."):
        raise Problem(
            f"{name!r} cannot be sent: the gateway takes no name that is empty, only dots, "
            "or has a slash. Use another name."
        )
    return quote(name, safe="", errors="replace")


def _check_address(url: str) -> None:
    try:
        parts = urlsplit(url)
        _ = httpx.URL(url), parts.port, (parts.hostname or "").encode("idna")
    except (ValueError, httpx.InvalidURL):
        raise Problem(
            "The gateway's address has a host or a port that cannot be. Check PINECALL_URL."
        ) from None


def checked(route: Route[T], reply: object) -> T:
    """The reply itself, not pydantic's copy, which drops the fields that we do not declare."""
    shape: type | None = route.reply
    if shape is not None:
        try:
            _adapter_for(shape).validate_python(reply)
        except ValidationError as error:
            raise _misshapen(route, error) from None
    return cast(T, reply)


@functools.cache
def _adapter_for(shape: type) -> TypeAdapter[object]:
    return TypeAdapter(shape)


def _misshapen(route: Route, error: ValidationError) -> GatewayProblem:
    fault = error.errors()[0]
    place = ".".join(map(str, fault["loc"])) or "the reply"
    return GatewayProblem(
        f"The reply to {route.method} {route.path} cannot be read ({place}: {fault['msg']}). "
        "Check the address, or upgrade pinecall-tui."
    )
