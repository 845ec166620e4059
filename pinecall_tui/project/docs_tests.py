"""Reading a project's retrieval golden. It needs no gateway."""

from pathlib import Path

from pinecall_tui.core.errors import Problem
from pinecall_tui.core.files import read_json
from pinecall_tui.core.text import composed
from pinecall_tui.models.retrieval import Question
from pinecall_tui.project import shapes

RETRIEVAL_GOLDEN = "goldens/docs.json"
_EXAMPLE = '{"asks": "What does a filling cost?", "expects": "prices.md › Filling"}'


def read_questions(path: Path) -> list[Question]:
    written = read_json(path)
    if not isinstance(written, list) or not written:
        raise Problem(f"{path} has no list of questions. Write one like [{_EXAMPLE}].")
    questions = []
    for number, question in enumerate(written, 1):
        shapes.golden.check_shape(
            shapes.memory.DocsQuestion, question, f"{path}, question #{number}"
        )
        places = question["expects"]
        expects = (places,) if isinstance(places, str) else tuple(places)
        questions.append(Question(composed(question["asks"]), expects))
    return questions
