"""What people type as YAML, put into YAML that means the same. No line moves."""

import json
import re
import textwrap
from dataclasses import dataclass, field

import yaml

_PROSE_KEYS = ("description", "workflow", "greeting")
_KEYS = "agent|description|workflow|timeout|judge|mode|provider|model|maxTurns"
_ENTRY = re.compile(
    rf"""(?P<indent>\ *)(?:-(?:\s+|$)
    | (?P<quote>["']?)(?P<key>[\w<][\w<.-]*)(?P=quote)\s*:(?:\s+|$)
    | (?P<unspaced_key>{_KEYS}):)(?P<value>.*)""",
    re.VERBOSE,
)
_BLOCK_HEADER = re.compile(r"([|>])[-+1-9]{0,2}(?:\s+#.*)?")
_COMMENT = re.compile(r"(?:^|\s)#.*")
# In prose a hash may be a word ("press # to go on"), so a comment needs two spaces before it.
_PROSE_COMMENT = re.compile(r"(?:\s\s|\t)#(?:\s.*|$)")
_STEP = re.compile(r"[-*•]\s|\d+[.)]\s")
_CURLY = re.compile(r"""(?:[“”„]([^“”„]*)[“”]|‘([^‘]*)’)(?:\s+#.*)?""")
_NULLS = ("", "~", "null", "Null", "NULL")


@dataclass(frozen=True)
class _Entry:
    """A `key: value` or a `- item`, with the lines that hang under it."""

    at: int
    indent: int
    key: str | None
    value: str
    below: list[str]


@dataclass
class StrictYaml:
    lines: list[str]
    # Both as a line's number and a sentence.
    warnings: list[tuple[int, str]] = field(default_factory=list)
    errors: list[tuple[int, str]] = field(default_factory=list)


def to_strict_yaml(text: str) -> StrictYaml:
    """Quote the values that YAML would refuse, cut or reshape, and even out the indentation."""
    strict = StrictYaml([_with_plain_indent(line) for line in text.split("\n")])
    content = (line for line in strict.lines if _has_content(line) and line != "---")
    if next(content, "").lstrip().startswith("{"):
        return strict
    anchors = {*re.findall(r"(?:: +|- +|[\[,] ?)&([\w-]+)", text)}
    aliased = anchors & {*re.findall(r"\*([\w-]+)", text)}
    at = 0
    while at < len(strict.lines):
        entry = _entry_at(strict.lines, at)
        written = _rewrite(entry, aliased, strict) if entry else [strict.lines[at]]
        strict.lines[at : at + len(written)] = written
        at += len(written)
    return strict


def _with_plain_indent(line: str) -> str:
    words = line.lstrip()
    margin = line[: len(line) - len(words)].expandtabs(2)
    return (" " * len(margin) + words).rstrip()


def _has_content(line: str) -> bool:
    return line.lstrip()[:1] not in ("", "#")


def _indent_of(line: str) -> int:
    return len(line) - len(line.lstrip())


def _entry_at(lines: list[str], at: int) -> _Entry | None:
    found = _ENTRY.fullmatch(lines[at])
    if not found:
        return None
    indent, end = len(found["indent"]), at + 1
    for later in range(at + 1, len(lines)):
        if not _has_content(lines[later]):
            continue
        if _indent_of(lines[later]) <= indent and lines[later].lstrip()[0] not in "]}":
            break
        end = later + 1
    key = found["key"] or found["unspaced_key"]
    return _Entry(at, indent, key, found["value"], lines[at + 1 : end])


def _rewrite(entry: _Entry, aliased: set[str], strict: StrictYaml) -> list[str]:
    """The lines that replace the entry's first ones; what follows them is still to be read."""
    head = " " * entry.indent + (f"{entry.key}: " if entry.key else "- ")
    value = entry.value
    mark = re.match(r"([&*])([\w-]+)(?:\s+|$)", value)
    if mark and mark[2] in aliased:
        if mark[1] == "*":
            return [head + value]
        head, value = f"{head}&{mark[2]} ", value[mark.end() :]
    if re.match(r"!!\w", value):
        return [head + value, *entry.below]
    if header := _BLOCK_HEADER.fullmatch(value):
        return [f"{head}{header[1]}2", *_block_lines(entry)]
    is_prose = entry.key is None or entry.key in _PROSE_KEYS
    first_below = next(filter(_has_content, entry.below), "").lstrip()
    starts_with_hash = is_prose and not first_below and re.match(r"#\w", value)
    if not _has_content(value) and not starts_with_hash:
        if not is_prose or not first_below or re.match(r"-(\s|$)", first_below):
            return [head]
        value = ""
    whole = "\n".join([value, *entry.below]).strip()
    if _is_valid_yaml(whole, may_nest=entry.key not in ("description", None)):
        return [head + value, *entry.below]
    if not is_prose:
        return [head + _quoted(value if _CURLY.fullmatch(value) else _COMMENT.sub("", value))]
    return [head + _quoted(_prose(entry, value, strict)), *[""] * len(entry.below)]


def _block_lines(entry: _Entry) -> list[str]:
    # A step behind a hash is switched off, as it was for the older runner.
    is_kept = [
        _has_content(line) or (entry.key == "description" and _indent_of(line) > entry.indent)
        for line in entry.below
    ]
    body = "\n".join(line if kept else "" for line, kept in zip(entry.below, is_kept, strict=True))
    lines = textwrap.indent(textwrap.dedent(body), " " * (entry.indent + 2)).split("\n")
    return lines[: len(entry.below)]


def _is_valid_yaml(value: str, *, may_nest: bool) -> bool:
    """Whether it is one whole quoted text, or one whole list or mapping in brackets."""
    if not value.startswith(('"', "'", "[", "{") if may_nest else ('"', "'")):
        return False
    depth = 0
    try:
        for event in yaml.parse(value, Loader=yaml.BaseLoader):
            if isinstance(event, yaml.CollectionStartEvent):
                if depth == 0 and not event.flow_style:
                    return False
                depth += 1
            elif isinstance(event, yaml.CollectionEndEvent):
                depth -= 1
            if depth > 64:
                return True  # for the limit of depth to refuse
    except (yaml.YAMLError, ValueError, OverflowError):
        return False
    return True


def _prose(entry: _Entry, value: str, strict: StrictYaml) -> str:
    text = ""
    for number, line in enumerate([value, *entry.below], entry.at + 1):
        is_below = number > entry.at + 1
        words = _PROSE_COMMENT.sub("", line.strip()).strip()
        if not words or (is_below and not _has_content(words)):
            continue
        if is_below and entry.key and (stray := re.match(rf"({_KEYS}):(\s|$)", words)):
            strict.errors.append((number, f"{stray[1]} is indented too far. Line it up."))
        if " # " in words and not _CURLY.fullmatch(words):
            warning = "what follows # is kept as text. For a comment, put two spaces before the #."
            strict.warnings.append((number, warning))
        keeps_lines = entry.key == "workflow" or _STEP.match(words)
        text += ("\n" if keeps_lines else " ") + words
    return text.strip()


def _quoted(words: str) -> str:
    words = words.strip()
    if words in _NULLS:
        return ""
    if curly := _CURLY.fullmatch(words):
        words = curly[1] or curly[2] or ""
    elif straight := re.fullmatch(r""""([^"]*)"|'((?:[^']|\b'\b)*)'""", words):
        words = straight[1] or straight[2] or ""
    return json.dumps(words, ensure_ascii=False)
