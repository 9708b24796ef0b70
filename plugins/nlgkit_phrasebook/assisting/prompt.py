"""What an assistant is asked: the syntax, the examples, the draft and its gaps."""

import json
from collections import Counter
from collections.abc import Sequence
from importlib.resources import files

from nlgkit import Example, Model
from nlgkit.data import sample_evenly
from nlgkit.records import spell
from nlgkit_phrasebook.book_file.lines import defined_by, is_sentence
from nlgkit_phrasebook.opening import row_engine

_MOST_TESTED, _MOST_EXAMPLES, _MOST_SENTENCES, _MOST_GAPS = 150, 60, 120, 20


def tested(examples: Sequence[Example]) -> Sequence[Example]:
    """Those that lines are tested on. The prompt shows some of them."""
    return sample_evenly(examples, _MOST_TESTED)


def first_prompt(model: Model, examples: Sequence[Example]) -> str:
    engine = row_engine(model.engine)
    shown = []
    for each in sample_evenly(examples, _MOST_EXAMPLES):
        cells = {name: spell(v) for name, v in engine.book.layout.read(each.records)[0].items()}
        shown.append(f"row: {json.dumps(cells, ensure_ascii=False)}\ntext: {each.text}\n")
    definitions = [line for line in engine.lines if defined_by(line)]
    sentences = sample_evenly([line for line in engine.lines if is_sentence(line)], _MOST_SENTENCES)
    parts = [
        files(__package__).joinpath("instructions.txt").read_text("utf-8"),
        "## Examples\n\nEmpty cells are left out, and values are as the book sees them.\n",
        *shown,
        "## The draft\n\n```",
        f"language {engine.book.language}",
        *definitions,
        *sentences,
        "```\n\n## Its gaps\n",
        *(gaps(model, examples) or ["It has a text for each example."]),
    ]
    return "\n".join(parts) + "\n"


def next_prompt(first: str, answer: Sequence[str], faults: Sequence[str]) -> str:
    """Each prompt is whole, since a program keeps nothing between runs."""
    parts = [first, "## Your last answer\n\n```", *answer, "```\n\n## Its faults\n", *faults]
    return "\n".join([*parts, "\nAnswer again with all your lines, corrected.\n"])


def gaps(model: Model, examples: Sequence[Example]) -> list[str]:
    """What the book lacks, with the number of examples that it cannot write for that reason."""
    needs = Counter(need for each in examples for need in model.needs(each.records))
    return [f"- {need}. Examples refused: {n}." for need, n in needs.most_common(_MOST_GAPS)]
