"""Every way a request can fail, as one sentence."""

import email.utils
import re
import socket
import time

import httpx

from pinecall_tui.core import network
from pinecall_tui.core.errors import AtLimit, GatewayProblem, KeyRefused, Refused, Unreachable
from pinecall_tui.core.network import address_of
from pinecall_tui.core.text import one_line
from pinecall_tui.models.gateway_version import UPGRADE
from pinecall_tui.models.runs.run_parts import is_no_free_line

_MAX_DETAIL_CHARS = 400
# The gateway's own refusals name what is missing. These are its web framework's.
_NO_SUCH_ROUTE = ((404, "Not Found"), (405, "Method Not Allowed"))
# Whatever the header says, so that one wrong reply cannot silence the app for the day.
LONGEST_WAIT_S = 600.0


def problem_of_error(error: Exception, url: str) -> Unreachable:
    address = address_of(url)
    if sentence := network.why_blocked(error, url):
        return Unreachable(sentence)
    if isinstance(error, httpx.TimeoutException | TimeoutError):
        return Unreachable(f"{address} did not answer in time. Check the network, then try again.")
    if isinstance(error, httpx.ConnectError | ConnectionRefusedError | socket.gaierror):
        return Unreachable(f"{address} cannot be reached. Check the network and the address.")
    return Unreachable(f"The connection to {address} broke before it answered. Try again.")


def not_the_gateway(response: httpx.Response, url: str) -> Unreachable:
    kind = "a web page" if _is_page(response) else "something else"
    return Unreachable(
        f"{address_of(url)} answered with {kind} (HTTP {response.status_code}), not as a gateway "
        "does. Check the address, and whether a proxy wants you to sign in."
    )


def problem_of_response(response: httpx.Response, url: str) -> GatewayProblem:
    detail, status = _detail_of(response), response.status_code
    wait = _retry_after(response)
    if status == 407 and (proxy := network.proxy_for(url)):
        return Unreachable(network.why_proxy_refused(proxy, url, status))
    # A spent quota is the gateway's own sentence, with no time to wait.
    if status == 429 and (detail is None or "retry-after" in response.headers):
        sentence = f"The gateway is at a limit{f': {detail}' if detail else ''}. {_try_again(wait)}"
        return AtLimit(sentence, retry_after=wait, detail=detail or "")
    if (status, detail) in _NO_SUCH_ROUTE:
        request = f"{response.request.method} {one_line(response.request.url.path)}"
        sentence = f"{address_of(url)} has no {request}, so it may be too old. {UPGRADE}"
        # Not 404, which its callers would take for a call or a case that was erased.
        return Refused(sentence, status=501, detail=detail or "")
    if detail is not None:
        return problem_of_status(status, detail, wait)
    if status < 500:
        return not_the_gateway(response, url)
    cause = f"The gateway failed (HTTP {status}): its database or a model may be down."
    if _is_page(response):
        cause = f"{address_of(url)} answered with a web page (HTTP {status}): it may be restarting."
    return Unreachable(f"{cause} {_try_again(wait)}", retry_after=wait)


def problem_of_status(status: int, detail: str, wait: float | None = None) -> GatewayProblem:
    """The gateway's own refusal, with the next step. It has no error codes, only sentences."""
    if status == 401:
        sentence = "The gateway refused the key: it is revoked, mistyped or another gateway's."
        return KeyRefused(f"{sentence} Run `pinecall-tui login`.", status=status, detail=detail)
    if status == 429 and is_no_free_line(detail):
        sentence = f"Every line is busy: {detail}. Try again when a call has ended."
        return AtLimit(sentence, retry_after=wait, detail=detail)
    # A 503 means either a busy gateway or a vendor with no key; waiting helps only the first.
    if status >= 500 and "has no key" not in detail:
        sentence = f"The gateway is not ready (HTTP {status}): {detail}. {_try_again(wait)}"
        return Unreachable(sentence, retry_after=wait)
    return Refused(_refusal_sentence(status, detail), status=status, detail=detail)


def _refusal_sentence(status: int, detail: str) -> str:
    if status == 403 and "server's token" in detail:
        return f"Not allowed: {detail}. Add or drop --prod, or use another key."
    if status == 403 and "does not open" in detail:
        return f"Not allowed: {detail}. Ask an admin for a role that does."
    lead = {
        403: "Not allowed",
        404: "Not found",
        409: "Not possible right now",
        422: "The gateway did not accept the request",
        429: "A quota is spent",
    }.get(status, "The gateway refused")
    return f"{lead}: {detail}."


def _try_again(wait: float | None) -> str:
    return f"Try again in {wait:.0f} s." if wait and wait >= 1 else "Try again."


def _is_page(response: httpx.Response) -> bool:
    return "html" in response.headers.get("content-type", "")


def _detail_of(response: httpx.Response) -> str | None:
    try:
        detail = response.json()["detail"]
    except (ValueError, KeyError, TypeError):
        return None
    if isinstance(detail, list):
        detail = "; ".join(map(_field_error, detail[:3]))
    return one_line(str(detail))[:_MAX_DETAIL_CHARS].rstrip(".")


def _field_error(error: object) -> str:
    if not isinstance(error, dict):
        return str(error)
    place = ".".join(str(part) for part in error.get("loc", ()) if part != "body")
    return f"{place}: {error.get('msg')}"


def _retry_after(response: httpx.Response) -> float | None:
    """Seconds, or a date, which counts from the sender's clock since ours may be wrong."""
    header = response.headers.get("retry-after", "").strip()
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", header):
        return min(float(header), LONGEST_WAIT_S)
    if (then := _time_of(header)) is None:
        return None
    now = _time_of(response.headers.get("date", "")) or time.time()
    return min(max(then - now, 0.0), LONGEST_WAIT_S)


def _time_of(date: str) -> float | None:
    try:
        parts = email.utils.parsedate_tz(date)
        return None if parts is None else float(email.utils.mktime_tz(parts))
    except (ValueError, OverflowError):
        return None
