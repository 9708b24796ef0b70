"""Inferring the type of each column from its cells, and from what the texts do with them."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from statistics import fmean, median_high
from typing import TypeAlias, TypeVar, cast, get_args

from nlgkit.data import sample_evenly
from nlgkit.errors import InputError, unknown
from nlgkit.text import one_line
from nlgkit_table.cells import Cell, family, fold, key
from nlgkit_table.columns import (
    ABSENT,
    BOOLEANS,
    INDIFFERENT,
    SEPARATORS,
    TableColumn,
    Type,
    items,
    list_literal,
    plain_column,
)
from nlgkit_table.dates import date_readings, serial_date
from nlgkit_table.habits import settle
from nlgkit_table.numbers import read_number
from nlgkit_table.options import TableOptions

T = TypeVar("T")
# A column's filled cells, each with its row's text, case-folded.
Uses: TypeAlias = Sequence[tuple[Cell, str]]
Items: TypeAlias = Sequence[tuple[str, str]]

# The share of a column that must be of one type. The rest are strays.
_MOSTLY = 0.7
_CODE_HEADER = re.compile(
    r"(^|[^a-z])(id|tel|(tele)?(phone|fon)|fax|mobile|zip|post(al)?(?=.?code)|plz|isbn|sku|ean)"
    r"[^a-z]?(number|no|nr|code)?\W*$"
)


def share(things: Iterable[T], test: Callable[[T], object]) -> float:
    return fmean([bool(test(each)) for each in things] or [0])


def infer_columns(
    uses: Mapping[str, Uses], options: TableOptions, semicolons: bool
) -> dict[str, TableColumn]:
    """Each column by its key. Numbered columns get one type."""
    given = _given_types(options.types, uses)
    families: dict[str, list[tuple[Cell, str]]] = defaultdict(list)
    for name, own in uses.items():
        families[family(name)] += own
    columns: dict[str, TableColumn] = {}
    inferred: dict[tuple[str, str], TableColumn] = {}
    for name in uses:
        which = family(name), given.get(key(name), "")
        if which not in inferred:
            inferred[which] = _infer(name, families[which[0]], which[1])
        columns[key(name)] = inferred[which] | {"name": name}
    cells = {key(name): {cell for cell, _ in own} for name, own in uses.items()}
    return settle(columns, cells, options.decimal, options.dates, doubtful=semicolons)


def _given_types(types: Sequence[str], names: Iterable[str]) -> dict[str, str]:
    given, known = {}, [*get_args(Type), "list"]
    for each in types:
        name, equals, kind = (part.strip() for part in each.rpartition("="))
        if not equals:
            raise InputError(f"Write a type as COLUMN=TYPE, such as zip=string, not as {each!r}.")
        if kind not in known:
            raise unknown("type", kind, known)
        given[key(find_column(name, names))] = kind
    return given


def find_column(name: str, names: Iterable[str]) -> str:
    """The header that a user means."""
    for each in names:
        if key(each) == key(name):
            return each
    raise unknown("column", name, names)


def _infer(name: str, uses: Uses, given: str) -> TableColumn:
    separator = (
        "" if given not in ("", "list") else _separator(sample_evenly(uses), given == "list")
    )
    found = [(item, text) for cell, text in uses for item in items(cell, separator)]
    counts = Counter(item for item, _ in found)
    kind = _type(name, counts, sample_evenly(found)) if given in ("", "list") else cast(Type, given)
    column = plain_column(name, kind)
    column["separator"] = separator
    if kind == "date" and (year := _middle_year(found)):
        column["year"] = year
    if typical := _typical([item for item, _ in sample_evenly(found)], kind):
        column["typical"] = typical
    if kind == "number" and (largest := _largest_percentage(counts)):
        column["percent"] = largest
    if kind == "category":
        for item, _ in counts.most_common():
            column["spellings"].setdefault(fold(item), one_line(item))
    return column


def _typical(cells: Sequence[str], kind: Type) -> str:
    """No name or code is kept: a model must not hold those that its texts never say."""
    if kind == "number":
        numbers = ((number.value, cell) for cell in cells if (number := read_number(cell)))
        cells = [cell for _, cell in sorted(numbers)]
    elif kind != "date":
        cells = sorted(cell for cell in cells if re.fullmatch(r"\d\d?:\d\d", cell))
    return str(cells[len(cells) // 2]) if cells else ""


def _largest_percentage(cells: Iterable[str]) -> float:
    """0 unless all the numbers are percentages. A zero needs no sign."""
    largest = 0.0
    for number in filter(None, map(read_number, cells)):
        if number.value and not number.text.endswith("%"):
            return 0
        largest = max(largest, abs(number.value))
    return largest


def _middle_year(uses: Items) -> int | None:
    """Where texts spell out the years, they tell whether `25/03/55` is in 1955 or 2055."""
    years, spelt = [], []
    for cell, text in dict(uses).items():
        for moment in date_readings(one_line(cell)).values():
            years.append(moment.year)
            centuries = (moment.year - 100, moment.year, moment.year + 100)
            spelt += [year for year in centuries if re.search(rf"(?<!\d){year}(?!\d)", text)]
    return median_high(spelt if 2 * len(spelt) >= len(years) else years) if years else None


def _separator(uses: Uses, is_list: bool) -> str:
    """What parts the items, if the column holds lists."""
    cells = [(cell, text) for cell, text in uses if isinstance(cell, str)]
    if len(cells) < len(uses) or share(cells, lambda use: list_literal(use[0]) is not None) > 0.5:
        return SEPARATORS[0]
    for mark in SEPARATORS:
        several = [(cell, text) for cell, text in cells if mark in cell]
        if several and is_list:
            return mark
        if mark == "," and (
            # "Berg, Anna" always has two parts, while lists differ in length.
            len({cell.count(mark) for cell, _ in cells}) < 2
            or share(several, lambda use: read_number(use[0]) or date_readings(use[0])) > 0.5
        ):
            continue
        if _listed(several, mark) > 0.5 or (mark in ";|" and _recombined(cells, mark)):
            return mark
    return SEPARATORS[-1] if is_list else ""


def _listed(uses: Items, mark: str) -> float:
    """The share of texts that hold every item, and join them in a way of their own."""

    def rejoins(use: tuple[str, str]) -> bool:
        cell, text = use[0].casefold(), use[1]
        parts = [part.strip() for part in cell.split(mark)]
        return cell not in text and all(part in text for part in parts)

    return share(uses, rejoins)


def _recombined(uses: Items, mark: str) -> bool:
    """Whether the same few items recur in different company."""
    cells = {cell for cell, _ in uses if mark in cell}
    parts = Counter(part.strip() for cell in cells for part in cell.split(mark))
    return share(parts.elements(), lambda part: parts[part] > 1) > _MOSTLY


def _type(name: str, counts: Counter[str], uses: Items) -> Type:
    cells = [cell for cell, _ in uses if cell not in ABSENT and cell not in INDIFFERENT]
    if _is_boolean(cells, uses):
        return "boolean"
    if _is_code(name, cells):
        return "string"
    if share(cells, read_number) >= _MOSTLY:
        return "date" if share(uses, _is_serial_date) > 0.5 else "number"
    # Texts that copy a date in another language are sure to get it right by copying it again.
    worded = share(uses, lambda use: one_line(use[0]).casefold() in one_line(use[1])) <= 0.5
    if share(cells, lambda cell: date_readings(one_line(cell), translate=worded)) >= _MOSTLY:
        return "date"
    return "string" if _is_open(counts, uses) else "category"


def _is_serial_date(use: tuple[str, str]) -> bool:
    """Whether a number is a spreadsheet's count of days: its text has that year, and not it."""
    cell, text = use
    return bool((day := serial_date(cell)) and str(day.year) in text and cell[2:5] not in text)


def _is_boolean(cells: Sequence[str], uses: Items) -> bool:
    words = {fold(cell) for cell in cells}
    answers = {BOOLEANS.get(word) for word in words}
    if any(read_number(word) for word in words):
        # Ones and zeros are answers, unless the texts quote them as numbers.
        def quoted(use: tuple[str, str]) -> bool:
            return use[0][0] in re.findall(r"\d+(?:[.,]\d+)*", use[1])

        return answers == {"yes", "no"} and share(uses, quoted) < 0.3
    if words & {"yes", "true", "false"}:
        return share(cells, lambda cell: fold(cell) in BOOLEANS) >= 0.5
    # N beside S is a direction, and F alone a grade.
    return answers == {"yes", "no"} or words in ({"no"}, {"y"})


def _is_code(name: str, cells: Sequence[str]) -> bool:
    """Whether the digits name something, as those of a phone number or a postcode do."""
    codes = [re.sub(r"[ +]", "", cell) for cell in cells]
    if share(codes, str.isdecimal) < _MOSTLY:
        return False
    header = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()
    long_alike = len(set(map(len, codes))) == 1 and len(codes[0]) >= 9 and len(set(codes)) > 4
    padded = any(re.fullmatch(r"0\d+", code) for code in codes)
    return bool(padded or long_alike or _CODE_HEADER.search(header))


def _is_open(counts: Counter[str], uses: Items) -> bool:
    """Whether new rows will bring new values, which texts copy."""

    def copied(use: tuple[str, str]) -> bool:
        # Texts shorten and inflect names, so the start of one word is enough.
        words = use[0].casefold().split()
        return any(word[:5] in use[1] for word in words if len(word) > 2 or len(words) == 1)

    titled = share(counts, lambda value: " " in value and value.istitle()) > 0.5
    capitalised = share(counts, lambda value: not value.islower()) > 0.5
    counts = Counter(map(fold, counts.elements()))
    many = len(counts) >= 10
    # Good and Turing's estimate of the chance that the next value is new.
    novel = sum(count == 1 for count in counts.values()) >= 0.3 * counts.total()
    if len(counts) > 100 or (many and novel):
        return True
    named = many and capitalised
    return (novel or titled or named) and share((u for u in uses if u[1]), copied) >= 0.5
