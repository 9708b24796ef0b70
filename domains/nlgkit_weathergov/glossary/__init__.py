"""What a forecast's words mean, and what it must say.

The corpus cannot teach this. Its texts were written from other data than its tables, so they speak
of fog and amounts, and often give another direction or chance.
"""

from collections.abc import Collection, Iterator

from nlgkit.glossary import Glossary, Values
from nlgkit_weathergov.glossary import precipitation, sky, temperature, wind

# Each has `TERMS`, `owed` and `plain`. They stand in the order of a forecast.
_SUBJECTS = (precipitation, sky, temperature, wind)


class Forecasting(Glossary):
    terms = tuple(term for subject in _SUBJECTS for term in subject.TERMS)
    joint = ", with |, "
    codes = wind.CODES
    steps = wind.STEPS | precipitation.STEPS
    order = (
        *precipitation.KINDS,
        *("skyCover", "temperature", "windChill", "windSpeed", "gust", "precipPotential"),
    )

    def owed(self, values: Values) -> list[str]:
        return [kind for subject in _SUBJECTS for kind in subject.owed(values)]

    def plain(self, values: Values, types: Collection[str]) -> Iterator[str]:
        for subject in _SUBJECTS:
            yield from subject.plain(values, types)
