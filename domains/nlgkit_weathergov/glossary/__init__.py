"""What a forecast's words mean, and what it must say.

The corpus cannot teach this. Its texts were written from other data than its tables, so they speak
of fog and amounts, and often give another direction or chance.

- A direction is the record's compass point.
- A number is the record's. Speeds may be rounded to 5, and percentages to 10.
- "Around 10 mph" gives the mean, and the least and greatest speeds are within 5 of it.
- Calm, light, breezy and windy: the greatest speed is up to 5, 1 to 7, 15 to 29, or from 25.
- Sunny, partly cloudy and so on: their range of cover meets the period's band. "Increasing clouds"
  and "then gradually becoming" compare its first and last parts.
- "A slight chance of", "a chance of", "likely" or a kind alone gives the kind's strongest chance in
  any part. The records do not tell showers from steady rain, so either word may be used.
- "A 60 percent chance of rain" gives the period's greatest probability, and its likeliest kind.
  Only this form is used where the probability outruns the kind's chance: a slight chance at 35% or
  more, or a chance at 55%. Thunder then keeps its own words.
- "After noon", "mainly before 10pm": the parts on the other side lack that kind, or have a weaker
  chance. The hour may be up to two hours wide of the part.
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
