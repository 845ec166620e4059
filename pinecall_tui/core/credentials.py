"""The gateway and the key, found where the official CLI finds them."""

import os
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from pinecall_tui.core import formats
from pinecall_tui.core.errors import NotSignedIn, Problem
from pinecall_tui.core.files import json_text, make_private_folder, read_json, write_text
from pinecall_tui.core.paths import needing_home
from pinecall_tui.core.text import Json, composed

DEFAULT_URL = "https://cloud.pinecall.io"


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
    return found


def checked_url(url: str, source: Path | str | None = None) -> str:
    url = url.strip().rstrip("/")
    scheme, _, rest = url.partition("://")
    if scheme.lower() not in ("http", "https") or not rest or len(url.split()) > 1:
        where = f"{source}: " if source else ""
        raise Problem(f"{where}{url!r} is not a gateway's address. Write it like {DEFAULT_URL}.")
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
