"""Results as Markdown, for a pull request. Words that we did not write appear only as code."""

from collections import Counter
from collections.abc import Iterator, Sequence

from pinecall_tui.core.text import clean
from pinecall_tui.models.results import Result, by_suite, exit_code_of
from pinecall_tui.views.lines import cut
from pinecall_tui.views.markdown import EXIT_MARKS, code, document, fenced

# GitHub refuses a comment of over 65,536 characters.
_MOST_CHARACTERS = 60_000
_MOST_DETAIL = 1_500


def markdown_text(results: Sequence[Result]) -> str:
    blocks = [f"## {_mark(results)} {_tally(results)}", "\n".join(_table(results))]
    room = _MOST_CHARACTERS - sum(map(len, blocks))
    findings = sorted(
        (result for result in results if not result.has_held), key=lambda r: not r.has_broken
    )
    for shown, block in enumerate(map(_finding, findings)):
        if (room := room - len(block) - 2) < 0:
            blocks.append(f"{len(findings) - shown} more did not hold, and do not fit here.")
            break
        blocks.append(block)
    held = "\n".join(_held_item(result) for result in results if result.has_held)
    if held and len(held) < room:
        blocks.append(f"<details><summary>What held</summary>\n\n{held}\n\n</details>")
    return document(*blocks)


def _mark(results: Sequence[Result]) -> str:
    return EXIT_MARKS[exit_code_of(results)]


def _tally(results: Sequence[Result]) -> str:
    tally = Counter(result.label for result in results)
    return ", ".join(f"{number} {outcome}" for outcome, number in tally.items()) or "No results"


def _table(results: Sequence[Result]) -> Iterator[str]:
    yield "| Suite | Result | Time |\n|---|---|--:|"
    for name, own in by_suite(results).items():
        suite = code(name).replace("|", "\\|")
        seconds = sum(result.seconds for result in own)
        yield f"| {suite} | {_mark(own)} {_tally(own)} | {seconds:.1f} s |"


def _finding(result: Result) -> str:
    words = cut(clean(result.detail or result.message), _MOST_DETAIL)
    title = f"### {_mark([result])} {code(result.suite)} {code(result.name)}: {result.label}"
    return f"{title}\n\n{fenced(words)}"


def _held_item(result: Result) -> str:
    parts = filter(None, [result.suite, result.name, result.message])
    return f"- {' '.join(map(code, parts))}"
