"""The times of comments and events: numbers, clock times or dates, all read as seconds."""

import re
from collections.abc import Mapping
from datetime import UTC
from typing import Any, Literal, TypeAlias, TypedDict

from nlgkit.errors import InputError
from nlgkit_table.cells import Cell, ClockTime, clean, key
from nlgkit_table.dates import date_readings, read_date
from nlgkit_table.numbers import read_number

Kind: TypeAlias = Literal["number", "clock time", "date"]

HOUR, DAY = 3600, 86400
CLOCK = re.compile(
    r"(\d{1,4}):([0-5]\d)(?::([0-5]\d))?([.,]\d{1,9})?\s?(?:([ap])\.?m\.?)?", re.IGNORECASE
)
_DURATION = re.compile(r"(\d{1,9}(?:\.\d+)?) ?(s|m|min|h|d)?")
_UNITS = {"s": 1, "m": 60, "min": 60, "h": HOUR, "d": DAY}


class Timing(TypedDict):
    """How to read a table's times. It is JSON, as the model file holds it."""

    # One column, or a date's and then a clock time's.
    columns: list[str]
    tick: float
    # "hours" or "minutes": what the 12 in 12:30 counts.
    clock: str
    decimal: str
    dates: str


def kind_of(cell: Cell) -> Kind | None:
    if not isinstance(cell, str):
        return None
    if CLOCK.fullmatch(cell):
        return "clock time"
    if date_readings(cell):
        return "date"
    return "number" if read_number(cell) else None


class Clock:
    """Reads the times of one table's rows, in order."""

    def __init__(self, timing: Timing) -> None:
        self.timing = timing
        self.midnights = 0
        self.last = 0.0

    def read(self, row: Mapping[str, Any]) -> float:
        cells = {key(name): cell for name, cell in row.items()}
        seconds = 0.0
        for name in self.timing["columns"]:
            if not isinstance(cell := clean(cells.get(key(name))), str):
                raise InputError(f"There is no time in column {name!r}.")
            seconds += self._seconds(cell)
        if self.timing["clock"] == "hours":
            self.midnights += 20 * HOUR <= self.last < DAY and seconds < 4 * HOUR
        self.last = seconds
        return seconds + self.midnights * DAY

    def _seconds(self, cell: str) -> float:
        if isinstance(cell, ClockTime):
            return cell.seconds
        if clock := CLOCK.fullmatch(cell):
            return _clock_seconds(clock, self.timing["clock"])
        if moment := read_date(cell, self.timing["dates"]):
            return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
        if (number := read_number(cell, self.timing["decimal"])) and abs(number.value) < 1e15:
            return number.value * self.timing["tick"]
        raise InputError(f"{cell!r} is no time. Write 75.5, 14:30:05 or 2021-05-03 14:30.")


def _clock_seconds(clock: re.Match[str], counts: str) -> float:
    first, second, third, fraction, half = clock.groups()
    rest = float((fraction or "0").replace(",", "."))
    if not (third or half) and (fraction or counts != "hours"):
        return int(first) * 60 + int(second) + rest
    hours = int(first) % 12 + 12 * (half in "pP") if half else int(first)
    return hours * HOUR + int(second) * 60 + int(third or 0) + rest


def read_duration(text: str, tick: float) -> float:
    if not (match := _DURATION.fullmatch(text.strip())):
        raise InputError(f"Write the window as 5, 90s, 2m, 1h or 3d, not as {text!r}.")
    return float(match[1]) * _UNITS.get(match[2], tick)


def write_duration(seconds: float) -> str:
    unit = next((u for u in "dhm" if seconds and seconds % _UNITS[u] == 0), "s")
    return f"{seconds / _UNITS[unit]:.10g}{unit}"
