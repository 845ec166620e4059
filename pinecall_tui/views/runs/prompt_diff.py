"""The prompts of two calls, block against block."""

from collections import Counter

from pinecall_tui.core.text import count, listed
from pinecall_tui.models.runs.diffs import Side
from pinecall_tui.models.wire.runs import PromptBlock
from pinecall_tui.views.diff import diff_lines, near_changes
from pinecall_tui.views.lines import Line, line


def prompt_diff_lines(before: Side, after: Side, why_not_yet: str) -> list[Line]:
    """The blocks that differ, with a little context; or why the two cannot be compared."""
    if not (before.prompt and after.prompt):
        reasons = {
            side.title.lower(): side.why_unread
            or (why_not_yet if side.prompt is None else "The gateway has no prompt for it.")
            for side in (before, after)
            if not side.prompt
        }
        why = " ".join(dict.fromkeys(reasons.values()))
        return [line((f"No prompt to compare for {listed([*reasons])}. {why}", "warn"))]
    old, new = _by_name(before.prompt), _by_name(after.prompt)
    # A block that one call rewrote and the other did not follows from what was said in it.
    keys = [key for key in new | old if key[1] == 1 or (key in old and key in new)]
    lines = [row for key in keys for row in _block_lines(key, old.get(key), new.get(key))]
    if lines:
        return lines
    same = "The prompts are the same" if old.keys() == new.keys() else "The prompts began the same"
    return [line((f"{same}: look to the model, the tools' answers or chance.", "muted"))]


def _by_name(blocks: list[PromptBlock]) -> dict[tuple[str, int], PromptBlock]:
    """A block is listed again each time that it changes during the call."""
    seen, named = Counter[str](), {}
    for block in blocks:
        seen[block["name"]] += 1
        named[block["name"], seen[block["name"]]] = block
    return named


def _block_lines(
    key: tuple[str, int], old: PromptBlock | None, new: PromptBlock | None
) -> list[Line]:
    name, number = key
    if old and new and (old.get("hash"), old.get("text")) == (new.get("hash"), new.get("text")):
        return []
    how = "changed" if old and new else "added" if new else "removed"
    later = f", in its version {number} of the call" if number > 1 else ""
    heading = line(("prompt block ", "muted"), (name, "accent"), (f" {how}{later}", "muted"))
    old_text, new_text = (block.get("text") if block else "" for block in (old, new))
    if old_text is None or new_text is None:
        return [heading, line(("The gateway kept no text of it.", "warn"), gutter=["  "])]
    lines = diff_lines(old_text, new_text)
    return [heading, *near_changes(lines, _gap_for)]


def _gap_for(same: list[Line]) -> Line:
    left_out = line((f"⋯ {count(len(same), 'line')} the same", "muted"), gutter=["  "])
    return same[0] if len(same) == 1 else left_out
