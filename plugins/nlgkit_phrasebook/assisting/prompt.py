"""What an assistant is asked: the syntax, the examples, the draft and its gaps."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from importlib.resources import files

from nlgkit import Example, Model
from nlgkit.data import sample_evenly
from nlgkit.errors import CannotSayError
from nlgkit.records import Record, spell
from nlgkit_phrasebook.assisting.probing import probes
from nlgkit_phrasebook.book_file.lines import defined_by, is_sentence
from nlgkit_phrasebook.engine import RowEngine
from nlgkit_phrasebook.opening import row_engine
from nlgkit_phrasebook.syntax import clause_text

_MOST_TESTED, _MOST_EXAMPLES, _MOST_SENTENCES, _MOST_GAPS = 150, 60, 40, 20
_MOST_TEXTS, _MOST_VALUES = 30, 12
_PROOFREAD = """\
Read each text as its editor would, against its row and the example's own text. Look for anything
false, unbacked or ungrammatical, and for a fact, figure or remark that the examples give in all
such rows and yours lacks. The rows with no example are made by changing one cell. Pass over any
that could not occur.
"""
_DOUBTS = "These were taken. Change one only if it could be false or read badly.\n"


def tested(examples: Sequence[Example]) -> Sequence[Example]:
    """Those that lines are tested on. The prompt shows some of them."""
    return sample_evenly(examples, _MOST_TESTED)


def first_prompt(model: Model, examples: Sequence[Example]) -> str:
    engine = row_engine(model.engine)
    shown = [
        f"row: {_cells(engine, each.records)}\ntext: {each.text}\n"
        for each in sample_evenly(examples, _MOST_EXAMPLES)
    ]
    definitions = [_abridged(line) for line in engine.lines if defined_by(line)]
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


def _abridged(line: str) -> str:
    """A long list of names shows nothing that the examples do not."""
    values = clause_text(line, "values")
    return line.replace(values, "") if values.count("|") >= _MOST_VALUES else line


def _cells(engine: RowEngine, records: Sequence[Record]) -> str:
    cells = {name: spell(value) for name, value in engine.book.layout.read(records)[0].items()}
    return json.dumps(cells, ensure_ascii=False)


def next_prompt(
    first: str, answer: Sequence[str], faults: Sequence[str], doubts: Mapping[str, str], texts: str
) -> str:
    """Each prompt is whole, since a program keeps nothing between runs."""
    parts = [first, "## Your last answer\n\n```", *answer, "```\n"]
    parts += ["## What it writes\n", _PROOFREAD, texts] * bool(texts)
    doubted = [f"- `{line}`: {doubt}" for line, doubt in doubts.items()]
    parts += ["## Lines that no example confirms\n", _DOUBTS, *doubted, ""] * bool(doubts)
    parts += ["## Its faults\n", *(faults or ["The tests found none."])]
    last = "\nAnswer again with ALL your lines, corrected. If none needs a change, answer `OK`.\n"
    return "\n".join([*parts, last])


def samples(model: Model, examples: Sequence[Example]) -> str:
    """A book's texts for some examples, beside theirs, and for rows that take other branches."""
    engine, some = row_engine(model.engine), sample_evenly(examples, _MOST_TEXTS)
    shown = []
    for each in [*some, *probes(model, some, examples)]:
        try:
            text = model.realise(each.records)[0].text
        except CannotSayError:
            text = f"(refused) {'. '.join(model.needs(each.records))}"
        own = f"example: {each.text}\n" * bool(each.text)
        shown.append(f"row: {_cells(engine, each.records)}\n{own}yours: {text}\n")
    return "\n".join(shown)


def gaps(model: Model, examples: Sequence[Example]) -> list[str]:
    """What the book lacks, with the number of examples that it cannot write for that reason."""
    needs = Counter(need for each in examples for need in model.needs(each.records))
    return [f"- {need}. Examples refused: {n}." for need, n in needs.most_common(_MOST_GAPS)]
