"""Dates as people write them.

A two-digit year gets the century nearest the middle year of its training column: among dates around
1960, `25/03/55` is in 1955. To find that year, the texts' own years are used, or else 1969 to 2068.
"""

import re
import unicodedata
from datetime import datetime, timedelta
from functools import lru_cache

from nlgkit.errors import InputError
from nlgkit_table.months import in_english

DAY_FIRST, MONTH_FIRST = "day-first", "month-first"

_ZONE = r"Z|UTC|GMT|[-+]\d{4}"
_TIME = rf"(?:(?:T|,? +| at )(?P<time>\d\d?:\d\d[-+:.,\d ]*(?:[AaPp]\.?[Mm]\.?)? ?(?:{_ZONE})?))?"
_YEAR_FIRST = re.compile(rf"(\d{{4}})[-/.年](\d\d?)[-/.月](\d\d?)日?{_TIME}")
_YEAR_LAST = re.compile(rf"(\d\d?)(?P<mark>[-/]|\. ?)(\d\d?)(?P=mark)(\d{{4}}|\d\d){_TIME}")
_MONTH = re.compile(r"jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec", re.IGNORECASE)
# A word, with two numbers that could be a day and a year.
_NAME = r"[^\W\d_]{3}"
_NAMED = re.compile(
    rf"(?=.*{_NAME})(?:(?=.*(?<!\d)\d\d?(?!\d)).*(?<!\d)\d{{4}}(?!\d)"
    rf"|.*\d\.?([-/ ]?){_NAME}[^\W\d_]*\.?\1'?\d\d\b|{_NAME}\S* \d\d?\w*, '?\d\d\b)"
)
# `GMT+0200` is two hours ahead, as people mean it. POSIX, and so dateutil, would put it behind.
_OFFSET = re.compile(r" ?\(?(?:GMT|UTC?) ?([-+−]) ?(\d\d?)(?::?(\d\d))?\)?(?: \(.*\))?$", re.I)
_LONGEST = 100
# With nothing else to go by, two-digit years run from 1969 to 2068.
_PIVOT = 2018


def read_date(cell: str, order: str = "") -> datetime | None:
    """The date in a cell, with its time if it has one. `order` settles only `03/05/2021`."""
    readings = date_readings(cell)
    if len(set(readings.values())) > 1:
        if not order:
            raise InputError(
                f"{cell} could have its day or its month first. Write it as "
                f"{readings[DAY_FIRST]:%Y-%m-%d} or {readings[MONTH_FIRST]:%Y-%m-%d}, or train "
                "with the domain option dates=day-first or dates=month-first."
            )
        return readings[order]
    return next(iter(readings.values()), None)


def in_century(moment: datetime, cell: str, year: int) -> datetime:
    """Where the cell has two digits for its year, the date in the century nearest `year`."""
    # Four digits after a clock time are its zone or a fraction of a second.
    if re.search(r"\d{4}", re.sub(r":\d\d(\.\d+)?[ A-Za-z]*([-+]\d{4}\b)?", "", cell)):
        return moment
    try:
        return moment.replace(moment.year + 100 * ((year - moment.year + 50) // 100))
    except ValueError:  # 29 February 1900, or a year past 9999
        return moment


def serial_date(cell: str) -> datetime | None:
    """The date that a spreadsheet shows as its count of days, once it has lost its format."""
    counted = re.fullmatch(r"[1-6]\d{4}(\.0)?", cell)
    return datetime(1899, 12, 30) + timedelta(float(cell)) if counted else None


def write_date(moment: datetime) -> str:
    """`2021-05-03`, followed by the time of day unless that is midnight."""
    spelt = moment.replace(tzinfo=None).isoformat(" ", "seconds")
    return spelt.removesuffix(":00").removesuffix(" 00:00")


@lru_cache(maxsize=4096)
def date_readings(cell: str, *, translate: bool = True) -> dict[str, datetime]:
    """The dates that a cell could be, by the order that each implies, if it implies one."""
    found = {}
    if len(cell) > _LONGEST:
        return {}
    cell = _OFFSET.sub(_offset, unicodedata.normalize("NFKC", cell))
    if match := _YEAR_FIRST.fullmatch(cell):
        found[""] = _moment(match[1], match[2], match[3], match["time"])
    elif match := _YEAR_LAST.fullmatch(cell):
        first, mark, second, year, time = match.groups()
        if len(year) == 2:
            if mark != "/" and len(first + second) < 4:  # a version or a score: 1.2.10, 3-1-12
                return {}
            year = ("19" if year >= "69" else "20") + year
        # Nobody writes the month first between full stops.
        dotted = mark.startswith(".")
        found["" if dotted else DAY_FIRST] = _moment(year, second, first, time)
        if not dotted:
            found[MONTH_FIRST] = _moment(year, first, second, time)
    elif _NAMED.match(cell):
        # In "mar. 4 nov. 2021", the first is a French weekday.
        moment = _parse(cell) if len(_MONTH.findall(cell)) == 1 else None
        if not moment and translate and (english := in_english(cell)):
            moment = _parse(english)
        found[""] = moment and in_century(moment, cell, _PIVOT)
    return {order: moment for order, moment in found.items() if moment}


def _offset(zone: re.Match[str]) -> str:
    return f" {zone[1].replace('−', '-')}{zone[2]:0>2}{zone[3] or '00'}"


def _moment(year: str, month: str, day: str, time: str | None) -> datetime | None:
    date = f"{year}-{month:0>2}-{day:0>2}"
    try:
        return datetime.fromisoformat(f"{date} {time}" if time else date)
    except ValueError:
        return _parse(f"{date} {time}") if time and int(month) <= 12 else None


def _parse(text: str) -> datetime | None:
    from dateutil import parser, tz

    def zone(name: str | None, offset: int | None) -> tz.tzoffset | None:
        return None if offset is None else tz.tzoffset(name, offset)

    # The parser fills gaps from a default, so only a whole date is the same under two defaults.
    try:
        one, other = (
            parser.parse(text, default=datetime(2000 + n, n, n), tzinfos=zone) for n in (1, 3)
        )
        one.utcoffset()
    except (ValueError, ArithmeticError):
        return None
    return one if one == other else None
