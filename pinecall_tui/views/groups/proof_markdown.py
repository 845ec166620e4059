"""A proof as Markdown, for a pull request. Words that we did not write appear only as code."""

from pinecall_tui.models.proofs.proof import Proof
from pinecall_tui.views.groups.proof import answers_of, evidence_sections, verdict_span
from pinecall_tui.views.lines import cut, plain_text
from pinecall_tui.views.markdown import EXIT_MARKS, code, document, fenced

# GitHub refuses a comment of over 65,536 characters.
_MOST_IN_A_SECTION = 6_000
UNFINISHED_MARKDOWN = document(
    f"## {EXIT_MARKS[2]} The proof did not finish", "Its output says why."
)


def proof_markdown(proof: Proof) -> str:
    verdict = verdict_span(proof)[0].partition(" ")[2]
    table = ["| Question | Answer | Why |", "|---|---|---|"]
    table += [
        f"| {asked} | {answer.word} | {answer.why} |" for asked, answer, _ in answers_of(proof)
    ]
    facts = [
        f"- Before: {code(proof.before.words)}",
        f"- After: {code(proof.after.words)}",
        f"- Played: {proof.cost_words}",
    ]
    remarks = [*filter(None, [proof.out_of_date, proof.interruption]), *proof.notes]
    blocks = [
        f"## {EXIT_MARKS[proof.exit_code]} {verdict}: {code(proof.label)}",
        "\n".join(table),
        *proof.limits,
        "\n".join(facts),
    ]
    for heading, lines in evidence_sections(proof):
        blocks += [f"### {heading}", fenced(cut(plain_text(lines), _MOST_IN_A_SECTION))]
    if remarks:
        blocks += ["### Notes", fenced(cut("\n".join(remarks), _MOST_IN_A_SECTION))]
    return document(*blocks)
