"""The options of the table domain."""

from typing import Any, Literal

from attrs import frozen

from nlgkit import option


@frozen
class TableOptions:
    text: str = option("", "the column that holds the texts")
    types: tuple[str, ...] = option(
        (), "COLUMN=TYPE, with number, date, boolean, category, string or list"
    )
    columns: tuple[str, ...] = option((), "use only these columns")
    test: str = option("", "a file to test on, in place of a held-out fifth")
    sheet: str = option("", "the workbook's sheet")
    decimal: Literal["auto", "point", "comma"] = option("auto", "the decimal mark")
    dates: Literal["auto", "day-first", "month-first"] = option("auto", "the order in 03/05/2021")
    # A path or, from Python, rows.
    events: Any = option(None, "a table of timed events that the texts comment on")  # noqa: RUF009
    time: tuple[str, ...] = option((), "the time column, or the texts' and then the events'")
    clock: Literal["auto", "hours", "minutes"] = option("auto", "what the 12 in 12:30 counts")
    tick: float = option(1.0, "the seconds in one unit of a time that is a number", minimum=1e-9)
    window: str = option("", "how long after its event a comment may come: 5, 90s, 2m, 1h or 3d")
    event_type: str = option("", "the column that holds each event's type")
    always: tuple[str, ...] = option((), "event types that commentary never skips")
