"""The proxy and the certificates to use, the same for every connection."""

import fnmatch
import functools
import ipaddress
import os
import re
import socket
import ssl
import sys
from dataclasses import dataclass, field
from urllib.parse import quote, unquote, urlsplit
from urllib.request import getproxies, proxy_bypass

import certifi
import truststore

from pinecall_tui.core.errors import Unreachable, causes_of
from pinecall_tui.core.text import listed

# OpenSSL's own two take the place of the system's authorities; other tools' add to them.
_FILE, _FOLDER = "SSL_CERT_FILE", "SSL_CERT_DIR"
CERTIFICATE_VARIABLES = (_FILE, _FOLDER, "REQUESTS_CA_BUNDLE", "NODE_EXTRA_CA_CERTS")
# OpenSSL's error codes that trusting another authority would not fix.
_OUT_OF_DATE, _WRONG_NAME = (9, 10), (62, 64)


@dataclass(frozen=True)
class Proxy:
    # Where it is set, as shown to the user.
    source: str
    url: str = field(repr=False)

    def __str__(self) -> str:
        return f"{address_of(self.url)} ({self.source})"


@dataclass(frozen=True)
class Trust:
    context: ssl.SSLContext
    # The variables that were read, and those whose path could not be.
    read: list[str]
    unread: list[str]


def address_of(url: str) -> str:
    """The host and port alone, since the rest of a URL may contain a secret."""
    return urlsplit(url).netloc.rpartition("@")[2]


def is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def proxy_for(url: str) -> Proxy | None:
    """The one choice of proxy, which every client is given in place of its own `trust_env`.

    Left to themselves, websockets ignores ALL_PROXY, and httpx ignores `*.example.com` in NO_PROXY
    and fails on a variable that it cannot parse, even one that does not apply to this address.
    """
    if is_loopback(url):
        return None
    proxies, parts = getproxies(), urlsplit(url)
    kind = next((name for name in (parts.scheme, "all") if proxies.get(name, "").strip()), None)
    patterns = [entry.strip().rpartition("://")[2] for entry in proxies.get("no", "").split(",")]
    is_exempt = any(fnmatch.fnmatch(parts.hostname or "", entry) for entry in patterns)
    if kind is None or is_exempt or proxy_bypass(address_of(url)):
        return None
    names = (f"{kind}_proxy", f"{kind}_proxy".upper())
    source = next(filter(os.environ.get, names), "the system's proxy setting")
    return Proxy(source, _checked_proxy(proxies[kind].strip(), source))


def _checked_proxy(written: str, source: str) -> str:
    """In the one spelling that every library takes. It may contain a password: never quote it."""
    malformed = Unreachable(
        f"{source} is not a proxy's address. Write it like http://user:password@host:3128, "
        "with any / ? or # in the password percent-encoded."
    )
    try:
        parts = urlsplit(written if "://" in written else f"http://{written}")
        _ = parts.port
    except ValueError:
        raise malformed from None
    if parts.scheme in ("socks", "socks4", "socks4a"):
        raise Unreachable(f"{source} must name an HTTP or SOCKS5 proxy, like socks5://host:1080.")
    address = address_of(parts.geturl())
    is_whole = parts.hostname and "@" not in parts.path + parts.query + parts.fragment
    is_known = parts.scheme in ("http", "https", "socks5", "socks5h")
    if not (is_whole and is_known and re.fullmatch(r"[\w.:\[\]-]+", address, re.ASCII)):
        raise malformed
    # httpx lets a SOCKS proxy resolve the name under either scheme, websockets only under this one.
    scheme = "socks5h" if parts.scheme == "socks5" else parts.scheme
    if parts.username is None:
        return f"{scheme}://{address}"
    user, password = (quote(unquote(part or ""), "") for part in (parts.username, parts.password))
    return f"{scheme}://{user}:{password}@{address}"


def find_trust() -> Trust:
    return _load_trust(*(os.environ.get(name, "") for name in CERTIFICATE_VARIABLES))


@functools.cache
def _load_trust(*paths: str) -> Trust:
    named = {name: path for name, path in zip(CERTIFICATE_VARIABLES, paths, strict=True) if path}
    is_replaced = _FILE in named or _FOLDER in named
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT) if is_replaced else _system_context()
    # An office often hands out its intermediate certificate alone.
    context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
    read = [name for name, path in named.items() if _add_authorities(context, path)]
    if _FILE in named and _FILE not in read:
        raise Unreachable(
            f"{_FILE} names {named[_FILE]}, which is missing or has no PEM certificate. "
            "Correct it, or unset it."
        )
    return Trust(context, read, [name for name in named if name not in read])


def _system_context() -> ssl.SSLContext:
    if sys.platform in ("darwin", "win32"):
        return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    # Elsewhere truststore reads these same files, but again for every connection.
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.load_default_certs()
    # A slim container has no authorities of its own.
    context.load_verify_locations(certifi.where())
    return context


def _add_authorities(context: ssl.SSLContext, path: str) -> bool:
    try:
        if os.path.isdir(path.split(os.pathsep)[0]):  # noqa: PTH112
            context.load_verify_locations(capath=path)
        else:
            context.load_verify_locations(cafile=path)
    except OSError:
        return False
    return True


def context_for(url: str | None) -> ssl.SSLContext | None:
    """Plain HTTP needs no certificates, which take longer to load than a request takes."""
    return find_trust().context if url and url.lower().startswith("https:") else None


def why_blocked(error: BaseException, url: str) -> str | None:
    """A sentence, when a certificate or the proxy is at fault, whichever library raised."""
    causes = causes_of(error)
    for cause in causes:
        if isinstance(cause, ssl.SSLCertVerificationError):
            return _explain_untrusted(cause, address_of(url))
    if (proxy := proxy_for(url)) is None:
        return None
    kinds = {type(cause).__name__: cause for cause in causes}
    if refusal := kinds.get("ProxyError") or kinds.get("InvalidProxyStatus"):
        status = re.search(r"\b[45]\d\d\b", str(refusal))
        return why_proxy_refused(proxy, url, int(status[0]) if status else None)
    is_absent = any(isinstance(cause, ConnectionRefusedError | socket.gaierror) for cause in causes)
    if is_absent or kinds.keys() & {"ConnectError", "ConnectTimeout"}:
        return (
            f"{address_of(url)} cannot be reached through the proxy {proxy}. "
            f"Check that setting, or add {urlsplit(url).hostname} to NO_PROXY."
        )
    return None


def why_proxy_refused(proxy: Proxy, url: str, status: int | None) -> str:
    if status == 407:
        return (
            f"The proxy {proxy} wants a user and a password that it knows (HTTP 407). "
            "Write them there, like http://user:password@host:3128."
        )
    return (
        f"The proxy {proxy} would not connect to {address_of(url)}"
        f"{f' (HTTP {status})' if status else ''}. "
        f"Check the address, or add {urlsplit(url).hostname} to NO_PROXY."
    )


def _explain_untrusted(error: ssl.SSLCertVerificationError, address: str) -> str:
    lead, code = f"The certificate of {address}", getattr(error, "verify_code", None)
    if code in _OUT_OF_DATE:
        return f"{lead} is out of date. Check this machine's clock, or tell whoever runs it."
    if code in _WRONG_NAME:
        return (
            f"{lead} is for another name. Check the address, and whether to sign in to the network."
        )
    trust = find_trust()
    where = f" by the authorities in {listed(trust.read)}" if trust.read else ""
    unread = f", and {listed(trust.unread)} cannot be read" if trust.unread else ""
    return (
        f"{lead} is not trusted{where}{unread}. "
        f"On an office network, set {_FILE} to a PEM file with its authority's certificate."
    )
