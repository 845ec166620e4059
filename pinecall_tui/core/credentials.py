"""The gateway and the key, found where the official CLI finds them."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from pinecall_tui.core.errors import NotSignedIn, Problem
from pinecall_tui.core.files import (
    is_broken_link,
    json_text,
    make_private_folder,
    read_json,
    read_text,
    why_broken,
    write_text,
)
from pinecall_tui.core.text import Json, composed

DEFAULT_URL = "https://cloud.pinecall.io"
_QUOTES = ('""', "''", "“”", "‘’")


@dataclass(frozen=True)
class Credentials:
    url: str
    key: str = field(repr=False)
    # Where the key was found, in words for a person.
    source: str
    # Set when a project wants another org than the key's: the key must be exchanged first.
    wanted_org: str | None = None


def find_credentials(start: Path | None = None) -> Credentials:
    """The first place that holds a key also decides the gateway."""
    start = start or Path.cwd()
    found = (
        _from_variable("PINECALL_KEY")
        or _from_dotenv(start)
        or _from_project(start)
        or _from_last_sign_in()
        or _from_variable("PINECALL_API_KEY")
    )
    if found is None:
        raise NotSignedIn(
            f"No key was found. {_why_no_key(start)}Run `pinecall-tui login`, set PINECALL_KEY, "
            "or try `pinecall-tui demo`, which needs no account."
        )
    if not (found.key.isascii() and found.key.isprintable()) or " " in found.key:
        raise Problem(
            f"The key from {found.source} holds a space or a character that no key has. "
            "Copy it again, with no comment on its line."
        )
    return found


def _why_no_key(start: Path) -> str:
    """What is wrong with each file that may have been meant to hold one."""
    dotenv = _nearest(".env", start)
    places = (*_upwards(".env", start), *_upwards("pinecall.json", start))
    faults = (
        dotenv and _misspelling(dotenv, "PINECALL_KEY"),
        *map(why_broken, filter(is_broken_link, places)),
        _session_fault(),
    )
    return "".join(f"{fault} " for fault in faults if fault)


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


def _upwards(name: str, start: Path) -> list[Path]:
    return [folder / name for folder in (start, *start.parents)]


def _nearest(name: str, start: Path) -> Path | None:
    """A folder, a pipe or a broken link of that name may be another program's."""
    # os.path: it answers False for a folder that we may not enter, where pathlib raises.
    return next(filter(os.path.isfile, _upwards(name, start)), None)


def _dotenv_lines(path: Path) -> list[tuple[int, str]]:
    """Those that may be ours, numbered."""
    # Another program's lines share this file: their encoding must not hide ours.
    lines = read_text(path, errors="replace").replace("\ufeff", "").split("\n")
    # A line of UTF-16 leaves half of its newline at the start of the next.
    return [(at, line.lstrip("\0")) for at, line in enumerate(lines, 1) if "_" in line]


def _assignment(line: str) -> dict[str, str]:
    """`NAME=value`, with no inline comment and no interpolation."""
    name, equals, value = line.partition("=")
    value = value.strip()
    if len(value) > 1 and value[0] + value[-1] in _QUOTES:
        value = value[1:-1].strip()
    match name.split():
        case [name] | ["export", name] if equals:
            return {name: value}
    return {}


def _lines_meant_for(path: Path, name: str) -> list[tuple[int, str]]:
    """Those that seem meant to set the variable, and do not."""
    meant = re.compile(rf"[\s\ufffd]*(set\s+|export\s+|\$env:)?{name}\s*[=:]", re.IGNORECASE)
    alike = (one for one in _dotenv_lines(path) if meant.match(one[1].replace("\0", "")))
    return [(at, line) for at, line in alike if name not in _assignment(line)]


def _misspelling(path: Path, name: str) -> str | None:
    lines = _lines_meant_for(path, name)
    return f"{path}, line {lines[0][0]}: this sets nothing. Write {name}=value." if lines else None


def _refuse_mixed_encodings(path: Path, name: str) -> None:
    """Windows PowerShell's `>>` adds UTF-16 to any file."""
    for number, line in _lines_meant_for(path, name):
        if "\0" in line:
            raise Problem(f"{path}, line {number}: two encodings are mixed. Save it as UTF-8.")


def _from_dotenv(start: Path) -> Credentials | None:
    if (path := _nearest(".env", start)) is None:
        return None
    _refuse_mixed_encodings(path, "PINECALL_KEY")
    values = dict(pair for _, line in _dotenv_lines(path) for pair in _assignment(line).items())
    if not (key := values.get("PINECALL_KEY")):
        return None
    if url := _url_from_variable():
        return Credentials(url, key, str(path))
    _refuse_mixed_encodings(path, "PINECALL_URL")
    url = values.get("PINECALL_URL", "")
    # The key would go to the default gateway, for which it was not meant.
    if not url and (misspelling := _misspelling(path, "PINECALL_URL")):
        raise Problem(misspelling)
    return Credentials(checked_url(url or DEFAULT_URL, path), key, str(path))


def read_project_link(start: Path) -> tuple[Path, str, str] | None:
    """The nearest pinecall.json, with its gateway and org."""
    if (path := _nearest("pinecall.json", start)) is None:
        return None
    match read_json(path):
        case {"gateway": str(url), "org": str(org), **others} if org.strip() and not others:
            return path, checked_url(url, path), composed(org).strip()
    raise Problem(f'{path} must hold exactly {{"gateway": URL, "org": SLUG}}. Correct it.')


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
    why = _session_fault() or f"{path} names {url}, where you are not signed in."
    raise NotSignedIn(f"{why} Run `pinecall-tui login`.")


def _from_last_sign_in() -> Credentials | None:
    url = _text(_read_session(), "last")
    key = _text(_sign_in_at(url), "key")
    source = str(session_file())
    return Credentials(checked_url(url, source), key, source) if key else None


def session_file() -> Path:
    return Path(_variable("PINECALL_HOME") or Path.home() / ".pinecall") / "session.json"


def _read_session() -> Json:
    try:
        session = read_json(session_file())
    except Problem:
        return {}
    return session if isinstance(session, dict) else {}


def _session_fault() -> str | None:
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


def _write_session(url: str, sign_in: Json, **others: str) -> None:
    session, path = _read_session(), session_file()
    session |= {"gateways": _table(session, "gateways") | {url: sign_in}, **others}
    try:
        make_private_folder(path.parent)
    except OSError as error:
        raise Problem(f"{path.parent} cannot be made: {error.strerror}.") from None
    if path.is_file() and _session_fault():
        # It may hold the only copy of other gateways' keys.
        with suppress(OSError):
            path.replace(path.with_suffix(".json.damaged"))
    write_text(path, json_text(session), mode=0o600)
