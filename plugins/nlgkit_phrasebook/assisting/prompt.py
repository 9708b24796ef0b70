"""What an assistant is asked: the syntax, the examples, the draft and its gaps."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from importlib.resources import files

from attrs import evolve

from nlgkit import Example, Model
from nlgkit.data import sample_evenly
from nlgkit.errors import CannotSayError
from nlgkit.records import Record, spell
from nlgkit_phrasebook.book_file.lines import defined_by, is_sentence
from nlgkit_phrasebook.engine import RowEngine
from nlgkit_phrasebook.opening import row_engine

_MOST_TESTED, _MOST_EXAMPLES, _MOST_SENTENCES, _MOST_GAPS = 150, 60, 40, 20
_MOST_TEXTS, _MOST_EMPTIED = 30, 15
_PROOFREAD = """\
Read each text against its row, for anything false, missing, ungrammatical or unlike the examples.
The last rows are examples with one cell emptied. Pass over any that could not occur.
"""


def tested(examples: Sequence[Example]) -> Sequence[Example]:
    """Those that lines are tested on. The prompt shows some of them."""
    return sample_evenly(examples, _MOST_TESTED)


def first_prompt(model: Model, examples: Sequence[Example]) -> str:
    engine = row_engine(model.engine)
    shown = [
        f"row: {_cells(engine, each.records)}\ntext: {each.text}\n"
        for each in sample_evenly(examples, _MOST_EXAMPLES)
    ]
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


def _cells(engine: RowEngine, records: Sequence[Record]) -> str:
    cells = {name: spell(value) for name, value in engine.book.layout.read(records)[0].items()}
    return json.dumps(cells, ensure_ascii=False)


def next_prompt(first: str, answer: Sequence[str], faults: Sequence[str], texts: str) -> str:
    """Each prompt is whole, since a program keeps nothing between runs."""
    parts = [first, "## Your last answer\n\n```", *answer, "```\n"]
    parts += ["## What it writes\n", _PROOFREAD, texts] * bool(texts)
    parts += ["## Its faults\n", *(faults or ["The tests found none."])]
    last = "\nAnswer again with ALL your lines, corrected. If none needs a change, answer `OK`.\n"
    return "\n".join([*parts, last])


def samples(model: Model, examples: Sequence[Example]) -> str:
    """A book's texts for some examples, and for some with a cell emptied that others lack too."""
    engine = row_engine(model.engine)
    inputs = [each.records for each in sample_evenly(examples, _MOST_TEXTS)]
    inputs += sample_evenly([*_emptied([each.records for each in examples])], _MOST_EMPTIED)
    shown = []
    for records in inputs:
        try:
            text = model.realise(records)[0].text
        except CannotSayError:
            text = f"(refused) {'. '.join(model.needs(records))}"
        shown.append(f"row: {_cells(engine, records)}\ntext: {text}\n")
    return "\n".join(shown)


def _emptied(inputs: Sequence[tuple[Record, ...]]) -> Iterator[tuple[Record, ...]]:
    """One row for each new set of columns that is an example's less one."""
    rows = [records[0] for records in inputs if len(records) == 1]
    shapes = {frozenset(field.name for field in row.fields) for row in rows}
    always = frozenset.intersection(*shapes) if shapes else frozenset()
    for row in rows:
        for name in (field.name for field in row.fields if field.name not in always):
            fields = tuple(field for field in row.fields if field.name != name)
            if (shape := frozenset(field.name for field in fields)) not in shapes:
                shapes.add(shape)
                yield (evolve(row, fields=fields),)


def gaps(model: Model, examples: Sequence[Example]) -> list[str]:
    """What the book lacks, with the number of examples that it cannot write for that reason."""
    needs = Counter(need for each in examples for need in model.needs(each.records))
    return [f"- {need}. Examples refused: {n}." for need, n in needs.most_common(_MOST_GAPS)]
