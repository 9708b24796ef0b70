"""Inferring which column holds the texts, and which holds whole inputs."""

import math
import re
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import TypeAlias

from nlgkit.data import sample_evenly
from nlgkit.errors import InputError
from nlgkit.text import is_unspaced
from nlgkit_table import notation
from nlgkit_table.cells import Cell, key
from nlgkit_table.columns import items
from nlgkit_table.dates import date_readings
from nlgkit_table.inference import share

Cells: TypeAlias = Mapping[str, Cell]

# The rows and columns that are looked at closely.
_SAMPLE, _CANDIDATES = 100, 12
_TEXT_HEADER = re.compile(r"text|description|ref(erence)?|comment(ary)?|summary|sentence|output")


def notation_columns(names: Sequence[str], rows: Sequence[Cells]) -> list[str]:
    """The columns that hold whole inputs, the one with most different inputs first."""
    found = {}
    for name in names:
        cells = [row[name] for row in _filled(name, rows)]
        # `Paris(France)` parses too, so beside other facts some slots must have values.
        valued = len(names) <= 2 or share(cells, _slot_values) > 0.1
        if valued and share(cells, _acts) > 0.5:
            found[name] = len({row.get(name) for row in rows})
    return sorted(found, key=lambda name: -found[name])


def text_column(names: Sequence[str], rows: Sequence[Cells], inputs: str = "") -> str:
    """The column whose cells are long and quote the others."""
    scores = {}
    for name, words in _wordiest(names, rows).items():
        quoted, usual = _quoted(name, names, rows, inputs), bool(_TEXT_HEADER.fullmatch(key(name)))
        if words >= 3 or (words >= 2 and quoted >= 0.5) or (words and usual):
            scores[name] = (0.5 + quoted) * math.sqrt(words) * (1 + usual)
    if not scores:
        listed = ", ".join(names) or "none"
        raise InputError(f"No column seems to hold texts. Name it with --text. Columns: {listed}.")
    return max(scores, key=scores.__getitem__)


def other_texts(text: str, names: Sequence[str], rows: Sequence[Cells], inputs: str) -> list[str]:
    """Columns that retell the row as the text does, such as a translation. They are no facts."""
    others = [name for name in names if name != text]
    length, quoted = _wordiest([text], rows)[text], _quoted(text, others, rows, inputs)
    found = []
    for name, words in _wordiest(others, rows).items():
        if words < max(4, length / 2):
            continue
        both = (row for row in _filled(name, rows) if row.get(text))
        pairs = [(str(row[name]).casefold(), str(row[text]).casefold()) for row in both]
        alike = share(pairs, lambda pair: share(pair[1].split(), pair[0].__contains__) > 0.5) > 0.5
        copied = share(pairs, lambda pair: pair[0] in pair[1] and pair[0] != pair[1]) > 0.5
        if not copied and (alike or _quoted(name, others, rows, inputs) >= max(1, quoted / 2)):
            found.append(name)
    # "25 de marzo de 1974" is long, and may hold another cell's digits by chance.
    cells = {name: (str(row[name]) for row in _filled(name, rows)) for name in found}
    return [name for name in found if share(cells[name], date_readings) < 0.5]


def _filled(name: str, rows: Sequence[Cells]) -> Sequence[Cells]:
    return sample_evenly([row for row in rows if isinstance(row.get(name), str)], _SAMPLE)


def _wordiest(names: Sequence[str], rows: Sequence[Cells]) -> dict[str, float]:
    """The columns with most words in a cell, and the mean count."""
    words = {}
    for name in names:
        texts = [str(row[name]) for row in _filled(name, rows)]
        words[name] = fmean(
            [len(t) / 2 if is_unspaced(t) else len(t.split()) for t in texts] or [0]
        )
    return dict(sorted(words.items(), key=lambda pair: -pair[1])[:_CANDIDATES])


def _quoted(name: str, names: Sequence[str], rows: Sequence[Cells], inputs: str) -> float:
    """How many of a row's other values this column holds, on average."""
    counts = []
    for row in _filled(name, rows):
        text = str(row[name]).casefold()
        values = [item for other in names if other != name for item in items(row.get(other), "")]
        values += _slot_values(row.get(inputs))
        counts.append(sum(len(text) > len(each) and each.casefold() in text for each in values))
    return fmean(counts or [0])


def _acts(cell: Cell) -> list[notation.Act]:
    """A cell's acts. A sentence that holds an equals sign has none: its slot's name is too long."""
    acts = notation.parse(str(cell)) if notation.is_notation(cell) else []
    return acts if all(name.count(" ") < 3 for _, slots in acts for name, _ in slots) else []


def _slot_values(cell: Cell) -> list[str]:
    return [value for _, slots in _acts(cell) for _, value in slots if value]
