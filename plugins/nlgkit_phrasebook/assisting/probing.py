"""Made-up rows that show an assistant what its book does where the examples do not go."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence

from attrs import evolve

from nlgkit import Example, Model
from nlgkit.data import sample_evenly
from nlgkit.errors import CannotSayError
from nlgkit.records import Field, Number, Record, Value

_MOST_TRIED, _MOST_SHOWN = 2000, 30
# A column with more values than this holds names or amounts, which a book treats alike.
_FEW = 8


def probes(model: Model, shown: Sequence[Example], examples: Sequence[Example]) -> list[Example]:
    """Examples with one cell changed, each of which gets wording, or a refusal, that is new."""
    seen = {each for example in shown for each in _behaviour(model, example.records)}
    rows = [each.records[0] for each in examples if len(each.records) == 1]
    found = []
    for row in sample_evenly([*_changed(rows)], _MOST_TRIED):
        if not (own := _behaviour(model, (row,))) <= seen:
            seen |= own
            found.append(Example("", "", (row,)))
    return list(sample_evenly(found, _MOST_SHOWN))


def _behaviour(model: Model, records: tuple[Record, ...]) -> set[Hashable]:
    """The branches taken, the cells that are filled, and any 0 or 1; or else what is lacking."""
    try:
        text = model.realise(records)[0].text
    except CannotSayError:
        return {*model.needs(records)}
    fields = [field for record in records for field in record.fields]
    least = [(f.name, f.value.value) for f in fields if isinstance(f.value, Number)]
    return {
        *model.trace(records, text, passed=False).branches,
        frozenset(field.name for field in fields),
        *(each for each in least if each[1] in (0, 1)),
    }


def _changed(rows: Sequence[Record]) -> Iterator[Record]:
    """Each row with a cell emptied, given another row's code, or made 0, 1 or a tie."""
    columns: dict[str, list[Value]] = defaultdict(list)
    for field in (field for row in rows for field in row.fields):
        columns[field.name].append(field.value)
    amounts = {n: [v.value for v in own if isinstance(v, Number)] for n, own in columns.items()}
    ranges = {name: (min(own), max(own)) for name, own in amounts.items() if own}
    for row in rows:
        for name, values in columns.items():
            others = [*dict.fromkeys(values)]
            others = others if len(others) <= _FEW else []
            if name in ranges:
                low, high = ranges[name]
                others += [Number.of(n) for n in (0, 1) if low <= _FEW]
                ties = (f.value for f in row.fields if isinstance(f.value, Number))
                others += [each for each in ties if low <= each.value <= high]
            rest = tuple(field for field in row.fields if field.name != name)
            if len(values) < len(rows):
                yield evolve(row, fields=rest)
            for value in others:
                fields = (Field(name, value) if f.name == name else f for f in row.fields)
                yield evolve(row, fields=tuple(fields))
