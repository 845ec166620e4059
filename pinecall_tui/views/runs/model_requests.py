"""What the model was asked, request by request, and a call's prompt, block by block."""

from collections.abc import Iterator, Sequence
from typing import Any

from pinecall_tui.core.text import Json, as_words, count
from pinecall_tui.models.wire.runs import PromptBlock
from pinecall_tui.views.lines import BLANK, Line, Role, Span, line, paragraphs

_SPEAKERS: dict[str, tuple[str, Role]] = {
    "user": ("caller", "caller"),
    "assistant": ("agent", "agent"),
}


def prompt_lines(blocks: Sequence[PromptBlock]) -> list[Line]:
    """A block that changed during the call comes again."""
    seen, shown = set(), []
    for block in blocks:
        name, text = block["name"], block.get("text")
        shown.append(_block(f"{name}, changed" if name in seen else name, text))
        seen.add(name)
    return paragraphs(*shown)


def asked_lines(asked: Sequence[Json], blocks: Sequence[PromptBlock] = ()) -> list[Line]:
    """The first request whole, then what each adds. The call's prompt lends its blocks' names."""
    names = {block.get("text"): block["name"] for block in blocks}
    shown, before = [], Json()
    for number, request in enumerate(asked, start=1):
        items = request.get("messages") or []
        turn = sum(isinstance(item, dict) and item.get("role") == "user" for item in items)
        title = f"Turn {turn}" if turn else "Before the caller spoke"
        shown.append([line((title, "key"), (f"  request {number} of {len(asked)}", "muted"))])
        shown += _parts(request, before, names)
        before = request
    return paragraphs(*shown)


def _parts(request: Json, before: Json, names: dict[str | None, str]) -> Iterator[list[Line]]:
    system, tools = list(map(_text_of, request.get("system") or ())), request.get("tools") or []
    known, same = list(map(_text_of, before.get("system") or ())), []
    for number, text in enumerate(system, start=1):
        name = names.get(text, f"block {number}")
        if text in known:
            same.append(name)
        else:
            yield _block(f"{name}, changed" if before else name, text)
    if before and tools == (before.get("tools") or []):
        same.append(count(len(tools), "tool"))
    elif tools or before:
        yield [line((f"{count(len(tools), 'tool')} offered", "accent")), *map(_tool, tools)]
    items, earlier = request.get("messages") or [], before.get("messages") or []
    new = [item for item in items if item not in earlier]
    if len(new) < len(items):
        same.append(count(len(items) - len(new), "message"))
    lead = line((f"As before: {', '.join(same)}.", "muted")) if same else None
    yield [lead or line(("messages", "accent")), *(_item(item, system) for item in new)]


def _block(name: str, text: str | None) -> list[Line]:
    absent = "(its text was not kept)" if text is None else "(empty)"
    body = [line(row, gutter=["  "]) if row else BLANK for row in (text or "").split("\n")]
    return [line((name, "accent")), *(body if text else [line((absent, "muted"), gutter=["  "])])]


def _tool(schema: Any) -> Line:
    tool = schema.get("function", schema) if isinstance(schema, dict) else {"name": schema}
    parameters = ", ".join((tool.get("parameters") or {}).get("properties") or ())
    return line(
        (f"{tool.get('name')}({parameters})", "tool"),
        f"  {tool.get('description') or ''}",
        gutter=["  "],
    )


def _item(item: Any, system: list[str]) -> Line:
    role: Role
    match item:
        case {"type": "function_call"}:
            who, role, text = "tool", "tool", f"{item.get('name')}({item.get('arguments') or ''})"
        case {"type": "function_call_output"}:
            who, text = "result", as_words(item.get("output"))
            role = "bad" if item.get("is_error") else "muted"
        case {"type": "agent_config_update"}:
            who, role = "update", "muted"
            text = item.get("instructions") or "(the tools on offer changed)"
        case {"role": speaker}:
            who, role = _SPEAKERS.get(speaker, (str(speaker), "muted"))
            text = _text_of(item.get("content"))
        case _:
            who, role, text = "other", "muted", as_words(item)
    is_repeat = bool(system) and text.split() == " ".join(system).split()
    said: Span = ("(the blocks above, joined)", "muted") if is_repeat else (text, "plain")
    return line(said, gutter=[(f"{who:>8}  ", role)])


def _text_of(content: Any) -> str:
    """Content mixes strings with objects, such as a mark for the provider's cache."""
    if isinstance(content, list):
        return "\n".join(filter(None, map(_text_of, content)))
    if isinstance(content, dict):
        is_mark = content.get("type") == "cache_breakpoint"
        return "" if is_mark else as_words(content.get("text") or f"({content.get('type')})")
    return "" if content is None else as_words(content)
