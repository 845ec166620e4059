"""A judge against the user's labels: the matrix, kappa and the disagreements, as lines and JSON."""

from collections.abc import Sequence

from pinecall_tui.core.text import Json, count
from pinecall_tui.models.calls.call import Judgment
from pinecall_tui.models.cases.decisions import REFUSED
from pinecall_tui.models.judges.calibration import Comparison, Matrix, Pair
from pinecall_tui.models.judges.labels import Label, Labelled, held_by, verdict_word
from pinecall_tui.views.lines import Line, Span, labelled, line, warning_line

# As many as the gateway asks for before it trusts a judge.
FEWEST_LABELS = 10
_CELL = 18


def kappa_text(matrix: Matrix) -> str:
    return "-" if matrix.kappa is None else f"{matrix.kappa:.2f}"


def _kappa_spans(matrix: Matrix) -> list[Span]:
    agreed: Span = (f"agrees on {matrix.agreed} of {matrix.compared}", "plain")
    if matrix.kappa is None:
        return [agreed, (". Kappa needs both held and broken calls.", "muted")]
    scale = "too few to say" if matrix.compared < FEWEST_LABELS else "1 is perfect, 0 is chance"
    return [agreed, (f", kappa {kappa_text(matrix)}", "strong"), (f" ({scale})", "muted")]


def matrix_lines(matrix: Matrix) -> list[Line]:
    def cell(number: int, fault: str = "") -> Span:
        return f"{number:>4} {fault or 'agreed'}".ljust(
            _CELL
        ), "warn" if fault and number else "plain"

    false_alarms = cell(matrix.false_alarms, "false alarm" + "s" * (matrix.false_alarms != 1))
    rows: list[tuple[str, Span, Span]] = [
        ("", ("   JUDGE: HELD".ljust(_CELL), "muted"), ("   JUDGE: BROKEN", "muted")),
        ("YOU: HELD", cell(matrix.both_held), false_alarms),
        ("YOU: BROKEN", cell(matrix.missed, "missed"), cell(matrix.both_broken)),
    ]
    # In the gutter, which is never wrapped.
    return [Line(gutter=((f"{name:<12}", "muted"), *cells)) for name, *cells in rows]


def labelled_lines(labels: Labelled) -> list[Line]:
    matrix, lines = labels.matrix, list[Line]()
    if matrix.compared:
        lines += [labelled("you", *_kappa_spans(matrix)), *matrix_lines(matrix)]
    if unanswered := len(labels.pairs) - matrix.compared:
        lines.append(
            warning_line(
                f"The judge, as it is worded now, has no verdict on {unanswered} of your labelled "
                "calls. Try it on your labels to get them."
            )
        )
    return lines + sending_lines(labels.labels)


def sending_lines(labels: Sequence[Label]) -> list[Line]:
    lines = []
    if unsent := [label for label in labels if label.is_unsent]:
        why = next((label.problem for label in unsent if label.problem), "")
        words = f"{count(len(unsent), 'label')} not sent yet. {why}".rstrip()
        lines.append(line((words, "warn"), gutter=[("↑ ", "warn")]))
    if refused := [label for label in labels if label.state == REFUSED]:
        words = f"The gateway refused {count(len(refused), 'label')}. {refused[0].problem}"
        lines.append(line((words, "bad"), gutter=[("! ", "bad")]))
    return lines


def disagreement_lines(pairs: Sequence[Pair]) -> list[Line]:
    return [
        line(
            (pair.call, "accent"),
            f"  you said {verdict_word(pair.label)}, the judge {verdict_word(not pair.label)}",
            gutter=[("≠ ", "warn")],
        )
        for pair in pairs
    ]


def reveal_line(label: Label, judgment: Judgment | None) -> Line:
    said, verdict = f"You said {verdict_word(label.held)}", held_by(judgment)
    if judgment is None or verdict is None:
        return line(f"{said}. The judge has no verdict on it.", gutter=[("· ", "muted")])
    reason: Span = (f" {judgment.reason}", "muted")
    if verdict == label.held:
        return line(f"{said}, and so did the judge.", reason, gutter=[("= ", "good")])
    words = f"{said}, but the judge said {verdict_word(verdict)}."
    return line((words, "warn"), reason, gutter=[("≠ ", "warn")])


def comparison_lines(comparison: Comparison, unreadable: int) -> list[Line]:
    before, after = Matrix.of(comparison.before), Matrix.of(comparison.after)
    lines = [labelled("this try", *_kappa_spans(after))] if after.compared else []
    if before.compared:
        fixed, lost = len(comparison.fixed), len(comparison.lost)
        luck = "beyond chance" if comparison.is_beyond_chance else "may be luck"
        change = f"{fixed} more right, {lost} no longer right" + f": {luck}" * (fixed != lost)
        lines += [labelled("before", *_kappa_spans(before)[:2]), labelled("change", change)]
    lines += matrix_lines(after) if after.compared else []
    if unanswered := len(comparison.after) - after.compared:
        lines.append(warning_line(f"It gave no verdict on {count(unanswered, 'labelled call')}."))
    if unreadable:
        lines.append(warning_line(f"{count(unreadable, 'labelled call')} could not be read."))
    return lines


def _pairs_json(pairs: Sequence[Pair]) -> Json:
    matrix = Matrix.of(pairs)
    return {
        "labelled": len(pairs),
        "compared": matrix.compared,
        "agreed": matrix.agreed,
        "matrix": matrix._asdict(),
        "kappa": matrix.kappa,
        "disagreements": [
            {
                "call": pair.call,
                "label": verdict_word(pair.label),
                "verdict": verdict_word(not pair.label),
            }
            for pair in pairs
            if pair.is_disagreement
        ],
    }


def labelled_json(labels: Labelled) -> Json:
    return _pairs_json(labels.pairs) | {"unsent": sum(label.is_unsent for label in labels.labels)}


def comparison_json(comparison: Comparison) -> Json:
    return {
        "before": _pairs_json(comparison.before),
        "after": _pairs_json(comparison.after),
        "fixed": comparison.fixed,
        "lost": comparison.lost,
        "beyond_chance": comparison.is_beyond_chance,
    }


def label_line(*, held: bool) -> Line:
    return line(f"You labelled it {verdict_word(held)}.", gutter=[("· ", "muted")])
