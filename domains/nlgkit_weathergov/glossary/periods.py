"""The hours that records cover. `17-30` runs from 5 pm to 6 am."""

import re

from nlgkit.glossary import Values
from nlgkit.records import Value

_SPAN = re.compile(r"([0-9]{1,2})-([0-9]{1,2})")


def by_hours(values: Values, name: str) -> dict[range, Value]:
    """A field's value for each span of hours that has a record."""
    times = values.each(name.partition(".")[0] + ".time")
    spans = (_SPAN.fullmatch(each) if isinstance(each, str) else None for each in times)
    pairs = zip(spans, values.each(name), strict=True)
    return {range(int(span[1]), int(span[2])): value for span, value in pairs if span}


def is_night(values: Values, kind: str) -> bool:
    return any(hours.start >= 17 for hours in by_hours(values, f"{kind}.time"))
