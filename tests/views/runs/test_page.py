"""The words for a cell, and for what its model was asked."""

from pinecall_tui.models.runs.run import Run
from pinecall_tui.views.runs.model_requests import asked_lines
from pinecall_tui.views.runs.page import cell_lines
from tests.support.made_runs import answered


def words(lines):
    return " ".join("".join(text for text, _ in row.gutter + row.spans) for row in lines).split()


def test_repeats_say_k_of_n_with_the_interval_and_the_broken_one_is_read():
    names = {"price": True, "price (repeat 2)": False, "price (repeat 3)": True}
    cells = [{"golden": name, "model": "declared", "call": name} for name in names]
    rows = [
        cell | {"scores": [{"metric": "grounded", "passed": passed, "reason": f"was {passed}"}]}
        for cell, passed in zip(cells, names.values(), strict=True)
    ]
    part = {"id": "run_1", "agent": "a", "started_at": 0, "status": "done", "calls": cells}
    run = answered(Run("sandbox", (part | {"matrix": {"runs": rows}},)))
    cell = run.cells["price", "declared"]
    said = " ".join(words(cell_lines(run, cell, cell.play_to_show)))
    assert said == "✓ ✗ ✓ held 2 of 3 (95% interval 21% to 94%) ✗ grounded was False"


def test_a_later_request_shows_only_what_it_adds():
    hello = {"type": "message", "role": "user", "content": ["Hello", {"type": "cache_breakpoint"}]}
    call = {"type": "function_call", "name": "book", "arguments": "{}"}
    asked = [
        {"system": ["Be brief.", "Nothing booked."], "tools": [], "messages": [hello]},
        {"system": ["Be brief.", "Booked."], "tools": [], "messages": [hello, call, "odd"]},
    ]
    assert " ".join(words(asked_lines(asked, [{"name": "identity", "text": "Be brief."}]))) == (
        "Turn 1 request 1 of 2 identity Be brief. block 2 Nothing booked. messages caller Hello "
        "Turn 1 request 2 of 2 block 2, changed Booked. "
        "As before: identity, 0 tools, 1 message. tool book({}) other odd"
    )
