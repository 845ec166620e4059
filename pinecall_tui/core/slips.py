"""The usual slips behind a syntax error in JSON or TOML, which a parser's own words hide."""

import re
import unicodedata

from pinecall_tui.core.text import ODD_SPACE

_NEAR = 200
# What stands just before the error, what stands at it, and the sentence.
_OF_ANY_FORMAT = (
    ("", "```", "this is a Markdown code fence. Delete both fences."),
    ("", "<<<<<<<", "this is an unresolved merge conflict. Resolve it."),
    ("", "[“”„‘’]", 'this is a curly quote. Type a straight one, ".'),
    ("", ODD_SPACE.pattern, "this is a no-break space, or another odd one. Type a plain space."),
    ("", "\0", "this is not text, or two encodings are mixed. Save it as UTF-8."),
    (r"\A\{", r"\\rtf", "this is rich text. Save it as plain text."),
)
_OF_JSON = (
    *_OF_ANY_FORMAT,
    ("", "//|/\\*|#", "JSON has no comments. Delete this one."),
    (r",\s*", r"[\]}]", "a comma stands before this closing bracket. Delete the comma."),
    ("", r",\s*[\]}]", "a comma stands before the closing bracket. Delete the comma."),
    ("", "'", 'JSON has no single quotes. Use ".'),
    ("", "(True|False|None)\\b", "JSON has true, false and null. Write one of those."),
    ("", "[\n\t]", "a text is left open, or holds a line break or a tab. Write \\n or \\t."),
    ("", r"\\", "a backslash starts an escape. For a backslash, write two."),
    (r"\\", "u", "a backslash starts an escape. For a backslash, write two."),
    ("", r"\Z", "the file ends too early. Close what is open, or save it again whole."),
)


def json_slip(text: str, at: int) -> str | None:
    return _slip(text, at, _OF_JSON)


def toml_slip(text: str, error: str) -> str | None:
    """With its place, which tomllib gives only in words."""
    if not (place := re.search(r"line (\d+), column (\d+)\)$", error)):
        return None
    line = text.split("\n")[int(place[1]) - 1]
    slip = _slip(line, int(place[2]) - 1, _OF_ANY_FORMAT)
    return slip and f"{place[0][:-1]}: {slip}"


def _slip(text: str, at: int, slips: tuple[tuple[str, str, str], ...]) -> str | None:
    before, here = text[max(at - _NEAR, 0) : at], text[at : at + _NEAR]
    for behind, ahead, sentence in slips:
        if re.match(ahead, here) and re.search(rf"{behind}\Z", before):
            return sentence
    if here and unicodedata.category(here[0]) == "Cf":
        return f"U+{ord(here[0]):04X} stands here, and is invisible. Delete it."
    return None
