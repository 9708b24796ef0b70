"""The day's high, the night's low, and wind chill."""

from collections.abc import Collection, Iterator

from nlgkit.glossary import Term, Values
from nlgkit_weathergov.glossary.periods import is_night

TERMS = (
    Term(
        "(a )?high near {temperature.max}|warming to {temperature.max} degrees",
        lambda values, _: not is_night(values, "temperature"),
    ),
    Term(
        "(a )?low around {temperature.min}|cooling to {temperature.min} degrees",
        lambda values, _: is_night(values, "temperature"),
    ),
    # A period with no wind chill has zeros.
    Term(
        "wind chill values as low as {windChill.min}",
        lambda values, _: values.number("windChill.min") != 0,
    ),
)


def _extreme(values: Values) -> tuple[str, float]:
    if is_night(values, "temperature"):
        return "Low around", values.number("temperature.min")
    return "High near", values.number("temperature.max")


def owed(values: Values) -> Iterator[str]:
    if values.each("temperature.time"):
        yield "temperature"
    if values.number("windChill.min") < 0:
        yield "windChill"


def plain(values: Values, types: Collection[str]) -> Iterator[str]:
    if "temperature" in types:
        words, degrees = _extreme(values)
        yield f"{words} {degrees:g}."
    if "windChill" in types:
        yield f"Wind chill values as low as {values.number('windChill.min'):g}."
