"""What the page's editor starts with: a table's fields, and an input that the model can say.

A table gets a box for each field, filled with values that the model knows, and marked if the book
never says it. Other models start from their domain's sample, in its notation or as JSON. The row
that the user types stays when they switch models.
"""

import random
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import chain, islice
from typing import Any

from nlgkit import Model, Scope, Source, Written
from nlgkit.errors import CannotSayError, InputError, NlgkitError
from nlgkit.records import Record, to_json

_CHOICES = 50
_TRIES = 30
# For a field of which the model knows no value.
_MADE_UP = {"number": ("12", "8", "20", "5"), "date": ("2030-06-15", "2030-06-22")}
_NAMES = ("Alder", "Birch", "Cedar", "Damson")


def form_for(model: Model) -> dict[str, Any]:
    """`fields` is None where inputs are written in the domain's notation, or as JSON."""
    if "generate" not in model.abilities:
        return {"fields": None, "example": None}
    details = model.schema.details
    if not _is_table(details):
        sayable = (each for each in _sample_inputs(model) if _can_say(model, each))
        return {"fields": None, "example": next(sayable, None)}
    fields = [_field(column, model) for column in details["columns"].values()]
    if details["event_type"]:
        kinds = list(details["event_types"].values())
        fields.insert(
            0, {"name": details["event_type"], "type": "category", "choices": kinds, "said": True}
        )
    row = _starting_row(model, fields, details["columns"].values())
    if details["inputs"] and details["act"] != "row":
        # A dialogue act has no box of its own.
        return {"fields": None, "example": _written(model, model.records(row))}
    return {"fields": fields, "example": row}


def _is_table(details: Mapping[str, Any]) -> bool:
    """Whether these are the details that the table domain, or one built on it, saves."""
    return {"columns", "inputs", "act", "event_type", "event_types"} <= details.keys()


def _field(column: Mapping[str, Any], model: Model) -> dict[str, Any]:
    name, kind = column["name"], column["type"]
    known = model.engine.known_values(name) if isinstance(model.engine, Written) else ()
    choices = ["yes", "no"] if kind == "boolean" else [*column["spellings"].values()] or known or ()
    return {"name": name, "type": kind, "choices": choices[:_CHOICES], "said": known is not None}


def _starting_row(
    model: Model, fields: list[dict[str, Any]], columns: Iterable[Mapping[str, Any]]
) -> dict[str, str]:
    """Each field's values are taken on their own: a model keeps no training row."""
    typical = {each["name"]: [each["typical"]] for each in columns if "typical" in each}
    values = {
        each["name"]: typical.get(each["name"])
        or each["choices"]
        or _MADE_UP.get(each["type"], _NAMES)
        for each in fields
        if each["said"]
    }
    row: dict[str, str] = {}
    for name, own in values.items():
        # A train does not run from Pellham to Pellham.
        unused = (each for each in own if each not in row.values() or each in ("yes", "no"))
        row[name] = next(unused, own[0])
    draw = random.Random(0)
    others = ({name: draw.choice(own) for name, own in values.items()} for _ in range(_TRIES))
    if sayable_row := next((each for each in chain([row], others) if _can_say(model, each)), None):
        return sayable_row
    # Some fields never go together. Keep those that can be said beside the earlier ones.
    sayable: dict[str, str] = {}
    for name, value in islice(row.items(), _TRIES):
        if _can_say(model, sayable | {name: value}):
            sayable[name] = value
    return sayable or row


def _sample_inputs(model: Model) -> Iterator[Any]:
    domain = model.domain
    if domain.sample is None:
        return
    with suppress(NlgkitError):
        dataset = domain.read(Source(domain.sample, domain.options()))
        for example in dataset.examples[:_TRIES]:
            if records := example.records[: 1 if dataset.schema.scope is Scope.ONE else None]:
                yield _written(model, records)


def _written(model: Model, records: tuple[Record, ...]) -> Any:
    """Records in the domain's notation where it reads that back, or else as JSON."""
    # A model may have another grammar than the sample.
    with suppress(NlgkitError):
        if model.records(shown := model.domain.show(records, model.schema)) == records:
            return shown
    return [to_json(each) for each in records]


def _can_say(model: Model, row: Any) -> bool:
    try:
        model.generate(row)
    except (CannotSayError, InputError):
        return False
    return True
