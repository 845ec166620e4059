"""Every way a request can fail, as one sentence."""

import email.utils
import ssl
import time
from urllib.parse import urlsplit

import httpx

from pinecall_tui.core.errors import AtLimit, GatewayProblem, KeyRefused, Refused, Unreachable
from pinecall_tui.core.text import one_line

_MOST_DETAIL = 400
_LONGEST_WAIT_S = 3600


def address_of(url: str) -> str:
    """The gateway for a person to read, without any password in it."""
    return urlsplit(url).netloc.rpartition("@")[2]


def problem_of_error(error: Exception, url: str) -> Unreachable:
    address = address_of(url)
    if isinstance(error, httpx.TimeoutException | TimeoutError):
        return Unreachable(f"{address} did not answer in time. Check the network, then try again.")
    if isinstance(error, httpx.ProxyError):
        return Unreachable(f"The proxy would not connect to {address}. Check HTTPS_PROXY.")
    if isinstance(error, ssl.SSLCertVerificationError) or "CERTIFICATE_VERIFY" in str(error):
        return Unreachable(
            f"The certificate of {address} is not trusted. "
            "On an office network, set SSL_CERT_FILE to its authority's certificate."
        )
    if isinstance(error, httpx.ConnectError | ConnectionRefusedError):
        return Unreachable(f"{address} cannot be reached. Check the network and the address.")
    return Unreachable(f"The connection to {address} broke before it answered. Try again.")


def not_the_gateway(response: httpx.Response, url: str) -> Unreachable:
    kind = "a web page" if "html" in response.headers.get("content-type", "") else "something else"
    return Unreachable(
        f"{address_of(url)} answered with {kind} (HTTP {response.status_code}), not as a gateway "
        "does. Check the address, and whether a proxy wants you to sign in."
    )


def problem_of_response(response: httpx.Response, url: str) -> GatewayProblem:
    detail, status = _detail_of(response), response.status_code
    wait = _retry_after(response)
    if status == 429 and (wait is not None or detail is None):
        again = f"in {wait:.0f} s" if wait is not None else "in a moment"
        said = f": {detail}" if detail else ""
        sentence = f"The gateway is at a limit{said}. Try again {again}."
        return AtLimit(sentence, retry_after=wait, detail=detail or "")
    if detail is not None:
        return problem_of_status(status, detail)
    if status >= 500 and "html" not in response.headers.get("content-type", ""):
        sentence = f"The gateway failed (HTTP {status}): its database or a model may be down."
        return Unreachable(f"{sentence} Try again.", retry_after=wait)
    return not_the_gateway(response, url)


def problem_of_status(status: int, detail: str) -> GatewayProblem:
    """The gateway's own refusal, with the next step. It has no error codes, only sentences."""
    if status == 401:
        sentence = "The gateway refused the key: it is revoked, mistyped or another gateway's."
        return KeyRefused(f"{sentence} Run `pinecall-tui login`.", status=status, detail=detail)
    # A 503 means either a busy gateway or a vendor with no key; waiting helps only the first.
    if status >= 500 and "has no key" not in detail:
        return Unreachable(f"The gateway is not ready (HTTP {status}): {detail}. Try again.")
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


def _detail_of(response: httpx.Response) -> str | None:
    try:
        detail = response.json()["detail"]
    except (ValueError, KeyError, TypeError):
        return None
    if isinstance(detail, list):
        detail = "; ".join(map(_field_fault, detail[:3]))
    return one_line(str(detail))[:_MOST_DETAIL].rstrip(".")


def _field_fault(fault: object) -> str:
    if not isinstance(fault, dict):
        return str(fault)
    place = ".".join(str(part) for part in fault.get("loc", ()) if part != "body")
    return f"{place}: {fault.get('msg')}"


def _retry_after(response: httpx.Response) -> float | None:
    """The header is a number of seconds, or a date."""
    said = response.headers.get("retry-after", "").strip()
    try:
        seconds = float(said) if said.isdigit() else _seconds_until(said)
    except ValueError:
        return None
    return min(max(seconds, 0.0), _LONGEST_WAIT_S)


def _seconds_until(date: str) -> float:
    return email.utils.parsedate_to_datetime(date).timestamp() - time.time()
