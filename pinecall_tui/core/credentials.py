"""The gateway and the key, found where the official CLI finds them."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from pinecall_tui.core import formats
from pinecall_tui.core.errors import NotSignedIn, Problem
from pinecall_tui.core.files import json_text, make_private_folder, read_json, write_text
from pinecall_tui.core.paths import needing_home
from pinecall_tui.core.text import Json, composed

DEFAULT_URL = "https://cloud.pinecall.io"
# PINECALL_URL, and what people write when they mean it.
_URL_VARIABLE = re.compile(r"pinecall_?((base|api|gateway)_?)?url|pinecall_(gateway|host)", re.I)
# All before an @, a port that is no number, and a query.
_SECRET_IN_URL = re.compile(
    r"^(\w+://)?.*(?=@)|(?<=:)(?!//|\d*(?:/|$))[^/\]]+(?=/|$)|(?<=[?#]).*", re.S
)


@dataclass(frozen=True)
class Credentials:
    url: str
    key: str = field(repr=False)
    # Where the key was found, as shown to the user.
    source: str
    # Set when a project wants another org than the key's: the key must be exchanged first.
    wanted_org: str | None = None


def find_credentials(start: Path | None = None) -> Credentials:
    """The first place that has a key also decides the gateway."""
    start = start or Path.cwd()
    found = (
        _from_variable("PINECALL_KEY")
        or _from_dotenv(start)
        or _from_project(start)
        or _from_last_sign_in()
        or _from_variable("PINECALL_API_KEY")
    )
    if found is None:
        cause = f"{error} " if (error := _session_error()) else ""
        raise NotSignedIn(
            f"No key was found. {cause}Run `pinecall-tui login`, set PINECALL_KEY, "
            "or try `pinecall-tui demo`, which needs no account."
        )
    if not (found.key.isascii() and found.key.isprintable()) or " " in found.key:
        raise Problem(
            f"The key from {found.source} contains a space or an invalid character. Copy it again."
        )
    if _is_default(found.url):
        _refuse_if_meant_elsewhere(found, start)
    return found


def _is_default(url: str) -> bool:
    return url.rstrip("/").lower() == DEFAULT_URL


def _refuse_if_meant_elsewhere(found: Credentials, start: Path) -> None:
    """We do not follow the other address either: a cloned `.env` could then collect the key."""
    place, url = next(named_gateways(start), ("", DEFAULT_URL))
    if not _is_default(url):
        fault = f"names {masked_url(url)}" if url else "is set but empty"
        raise Problem(
            f"{place} {fault}, so the key from {found.source} was not sent to the default "
            f"gateway. Set PINECALL_URL to the key's own gateway ({DEFAULT_URL} for the default), "
            "or run `pinecall-tui login URL`."
        )


def named_gateways(start: Path) -> Iterator[tuple[str, str]]:
    """Each place in reach that names a gateway or tries to, with the address; strongest first."""
    names = sorted(filter(_URL_VARIABLE.fullmatch, os.environ), key=lambda n: n != "PINECALL_URL")
    for name in names:
        yield name, _variable(name)
    for folder in (start, *start.parents):
        for path in filter(os.path.isfile, (folder / ".env", folder / ".env.local")):
            dotenv = formats.dotenv_file.DotenvFile(path)
            if (url := dotenv.get("PINECALL_URL")) or "PINECALL_URL" in dotenv.names:
                yield f"PINECALL_URL in {path}", url
            for name in filter(_URL_VARIABLE.fullmatch, dotenv.names):
                yield f"{name} in {path}", dotenv.get(name)
        if os.path.isfile(folder / "pinecall.json") and (link := read_project_link(folder)):  # noqa: PTH113
            yield str(link[0]), link[1]
    if last := _text(_read_session(), "last"):
        yield f"Your last sign-in, in {session_file()},", last


def masked_url(url: str) -> str:
    return _SECRET_IN_URL.sub(lambda secret: f"{secret[1] or ''}…", url)


def checked_url(url: str, source: Path | str | None = None) -> str:
    url = url.strip().rstrip("/")
    scheme, _, rest = url.partition("://")
    # A user and a password would be sent in the key's place, and shown wherever the address is.
    if (
        scheme.lower() not in ("http", "https")
        or not rest
        or re.search(r"\s", url)
        or masked_url(url) != url
    ):
        where = f"{source}: " if source else ""
        raise Problem(
            f"{where}{masked_url(url)!r} is not a gateway's address. "
            f"Write it like {DEFAULT_URL}, with no user or password."
        )
    return url


def _variable(name: str) -> str:
    return os.environ.get(name, "").strip()


def _from_variable(name: str) -> Credentials | None:
    if not (key := _variable(name)):
        return None
    return Credentials(_url_from_variable() or DEFAULT_URL, key, name)


def _url_from_variable() -> str:
    url = _variable("PINECALL_URL")
    return url and checked_url(url, "PINECALL_URL")


def _nearest(name: str, start: Path) -> Path | None:
    """A folder, a pipe or a broken link of that name may be another program's."""
    # os.path: it answers False for a folder that we may not enter, where pathlib raises.
    return next(filter(os.path.isfile, (folder / name for folder in (start, *start.parents))), None)


def _from_dotenv(start: Path) -> Credentials | None:
    if (path := _nearest(".env", start)) is None:
        return None
    dotenv = formats.dotenv_file.DotenvFile(path)
    if not (key := dotenv.get("PINECALL_KEY")):
        return None
    url = _url_from_variable() or checked_url(dotenv.get("PINECALL_URL") or DEFAULT_URL, path)
    return Credentials(url, key, str(path))


def read_project_link(start: Path) -> tuple[Path, str, str] | None:
    """The nearest pinecall.json, with its gateway and org."""
    if (path := _nearest("pinecall.json", start)) is None:
        return None
    match read_json(path):
        case {"gateway": str(url), "org": str(org), **extra} if org.strip() and not extra:
            return path, checked_url(url, path), composed(org).strip()
    raise Problem(f'{path} must contain exactly {{"gateway": URL, "org": SLUG}}. Correct it.')


def _from_project(start: Path) -> Credentials | None:
    if (link := read_project_link(start)) is None:
        return None
    path, url, org = link
    sign_in, source = _sign_in_at(url), f"{session_file()}, for {path}"
    own = _text(sign_in, "key")
    if key := (own if sign_in.get("org") == org else _text(_table(sign_in, "orgs"), org)):
        return Credentials(url, key, source)
    if own:
        return Credentials(url, own, source, wanted_org=org)
    why = _session_error() or f"{path} names {url}, where you are not signed in."
    raise NotSignedIn(f"{why} Run `pinecall-tui login`.")


def _from_last_sign_in() -> Credentials | None:
    url = _text(_read_session(), "last")
    key = _text(_sign_in_at(url), "key")
    source = str(session_file())
    return Credentials(checked_url(url, source), key, source) if key else None


def session_file() -> Path:
    folder = _variable("PINECALL_HOME") or "~/.pinecall"
    return needing_home(lambda: Path(folder), "PINECALL_HOME") / "session.json"


def _read_session() -> Json:
    try:
        session = read_json(session_file())
    except Problem:
        return {}
    return session if isinstance(session, dict) else {}


def _session_error() -> str | None:
    """As in the official CLI, a file that cannot be read counts as empty. This says why."""
    try:
        if os.path.lexists(session_file()):
            read_json(session_file())
    except Problem as problem:
        return str(problem)
    return None


def _table(owner: Json, name: str) -> Json:
    value = owner.get(name)
    return value if isinstance(value, dict) else {}


def _text(owner: Json, name: str) -> str:
    value = owner.get(name)
    return value.strip() if isinstance(value, str) else ""


def _sign_in_at(url: str) -> Json:
    return _table(_table(_read_session(), "gateways"), url)


def save_sign_in(url: str, key: str, org: str) -> None:
    """A new sign-in drops the keys that the old one had for other orgs."""
    kept = {name: value for name, value in _sign_in_at(url).items() if name != "orgs"}
    _write_session(url, kept | {"key": key, "org": org}, last=url)


def save_org_key(url: str, org: str, key: str) -> None:
    sign_in = _sign_in_at(url)
    _write_session(url, sign_in | {"orgs": _table(sign_in, "orgs") | {org: key}})


def _write_session(url: str, sign_in: Json, **fields: str) -> None:
    session, path = _read_session(), session_file()
    session |= {"gateways": _table(session, "gateways") | {url: sign_in}, **fields}
    try:
        make_private_folder(path.parent)
    except OSError as error:
        raise Problem(f"{path.parent} cannot be made: {error.strerror}.") from None
    if path.is_file() and _session_error():
        # It may contain the only copy of other gateways' keys.
        with suppress(OSError):
            path.replace(path.with_suffix(".json.damaged"))
    write_text(path, json_text(session), mode=0o600)
