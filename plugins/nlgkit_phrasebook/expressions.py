"""Computed values, such as `(revenue - prior) / prior * 100`.

Python's parser reads an expression, and only the nodes named here are run.
"""

import ast
import inspect
import math
import operator
import re
from collections.abc import Callable
from datetime import datetime, timedelta
from functools import lru_cache
from itertools import takewhile
from keyword import iskeyword
from typing import Any, NamedTuple

from dateutil.relativedelta import relativedelta

from nlgkit.errors import InputError
from nlgkit.limits import check_limit
from nlgkit.records import Number, Record, String, Value, plain_value, spell
from nlgkit_phrasebook.formats.dates import as_date, as_minutes
from nlgkit_phrasebook.formats.durations import as_seconds
from nlgkit_phrasebook.rows import Row

_MAX_CHARACTERS, _MAX_OPERATIONS = 1000, 150
_DAY = 24 * 60
_NUMERAL = re.compile(r"\d+(?:[.,]\d+)?")
_SIDE = r"(\d{4}-\d\d-\d\d|\d\d?:\d\d|[^\W\d_]+)"
_RANGE = re.compile(rf"{_SIDE}(?: ?[-–—/] ?| [^\W\d_]{{1,3}} ){_SIDE}")
_JOINT = re.compile("[,;+]")
_SIGN = re.compile(r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[<>=!]+""")
_QUOTED_NAME = re.compile(r'"[^"]*"|`([^`]+)`')


class Expression(NamedTuple):
    # None where an operand is empty or of the wrong kind.
    evaluate: Callable[[Row], Value]
    names: tuple[str, ...]


def quote(name: str) -> str:
    return name if name.isidentifier() and not iskeyword(name) else f"`{name}`"


def numerals_in(text: str) -> tuple[str, list[str]]:
    """A text with "#" for each of its numbers, and those numbers."""
    return _NUMERAL.sub("#", text), _NUMERAL.findall(text)


def _part(value: Value, pattern: str, place: float) -> Number:
    found, numerals = numerals_in(spell(value))
    if found.replace(" ", "") != pattern.replace(" ", ""):
        raise ValueError
    numeral = numerals[int(place) - 1]
    numeral = numeral.replace(",", "" if re.search(r",\d{3}$", numeral) else ".")
    return Number(float(numeral), numeral)


def _date(value: Value) -> datetime:
    if (moment := as_date(value)) is None:
        raise ValueError
    return moment


def _minutes(start: Value, end: Value) -> float:
    if as_date(start):
        return (_date(end) - _date(start)).total_seconds() / 60
    return float((_of_day(end) - _of_day(start)) % _DAY)


def _of_day(value: Value) -> int:
    if (minutes := as_minutes(value)) is None:
        raise ValueError
    return minutes


def _clock(value: Value, minutes: float = 0) -> str:
    return "{:02}:{:02}".format(*divmod((_of_day(value) + int(minutes)) % _DAY, 60))


def _side(value: Value, place: float) -> Value:
    """An end of a range, such as `20:00-05:00` or `Jun-Aug`."""
    match = _RANGE.fullmatch(spell(value))
    return plain_value(match[int(place)]) if match else None


def _piece(value: Value, place: float, count: float) -> Value:
    """One of the pieces between commas, in a cell that has so many."""
    pieces = spell(value).split(", ")
    return String(pieces[int(place) - 1]) if len(pieces) == count else None


def _total(members: tuple[Value, ...], stem: str = "") -> float:
    values = (m.get(stem) if isinstance(m, Record) else plain_value(spell(m)) for m in members)
    return math.fsum(each.value for each in values)  # type: ignore[union-attr]


def _months(start: Value, end: Value) -> float:
    span = relativedelta(_date(end), _date(start))
    return float(12 * span.years + span.months)


def items_in(value: Value) -> tuple[str, ...]:
    """The items of a list, or of a cell such as `fra,lon`, in lower case."""
    items = map(spell, value) if isinstance(value, tuple) else _JOINT.split(spell(value))
    return tuple(each.strip().casefold() for each in items)


def _besides(value: Value, *known: str) -> Value:
    return tuple(each for each in items_in(value) if each not in map(str.casefold, known)) or None


def _named(value: Value, *pairs: str) -> Value:
    """Each code of a list in its words. `pairs` are codes and their words in turn."""
    words = dict(zip(map(str.casefold, pairs[::2]), pairs[1::2], strict=True))
    return tuple(words[each] for each in items_in(value))


# Numbers reach these as floats, and other values as they are.
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "abs": abs,
    "floor": lambda number: float(math.floor(number)),
    "round": lambda number: math.copysign(math.floor(abs(number) + 0.5), number),
    "min": lambda a, b, *more: min(a, b, *more),
    "max": lambda a, b, *more: max(a, b, *more),
    "count": lambda items: float(len(items) if isinstance(items, tuple) else 1),
    "total": _total,
    "has": lambda items, item: "yes" if item.casefold() in items_in(items) else None,
    "prefix": lambda code: "".join(takewhile(str.isalpha, spell(code))) or None,
    "besides": _besides,
    "named": _named,
    "winner": lambda a, its, b, theirs: a if its > theirs else b if its < theirs else None,
    "part": _part,
    "minutes": _minutes,
    "days": lambda start, end: float((_date(end).date() - _date(start).date()).days),
    "clock": _clock,
    "day": lambda value, days: (_date(value) + timedelta(days)).date().isoformat(),
    "month": lambda value, n: (_date(value) + relativedelta(months=int(n))).date().isoformat(),
    "months": _months,
    "weekend": lambda value: "yes" if _date(value).isoweekday() > 5 else None,
    "year": lambda value: float(_date(value).year),
    "years": lambda start, end: float(relativedelta(_date(end), _date(start)).years),
    "seconds": lambda value: None if (n := as_seconds(value, True)) is None else float(n),
    "same_day": lambda a, b: a if _date(a).date() == _date(b).date() else None,
    "same_month": lambda a, b: a if spell(a)[:7] == _date(b).isoformat()[:7] else None,
    "side": _side,
    "piece": _piece,
}
_OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
_COMPARISONS = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.GtE: operator.ge,
    ast.Gt: operator.gt,
}


def _tried(run: Callable[[Row], Any], row: Row) -> Any:
    """None where an operand is empty or of the wrong kind."""
    try:
        return run(row)
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
        return None


def _check_arguments(function: str, count: int) -> None:
    signature = inspect.signature(_FUNCTIONS[function])
    try:
        signature.bind(*range(count))
    except TypeError:
        names = ", ".join(signature.parameters)
        raise InputError(f"Write it like `{function}({names})`, not with {count} values.") from None


@lru_cache(maxsize=4096)
def compile_expression(source: str) -> Expression:
    check_limit(len(source), _MAX_CHARACTERS, "characters in the expression")
    aliases: dict[str, str] = {}
    names: list[str] = []

    def alias(match: re.Match[str]) -> str:
        if match[1] is None:
            return match[0]
        aliases[key := f"_quoted_{len(aliases)}"] = match[1]
        return key

    def build(node: ast.expr) -> Callable[[Row], Any]:
        match node:
            case ast.Constant(int(number) | float(number)):
                return lambda row: float(number)
            case ast.Constant(str(text)):
                return lambda row: text
            case ast.Name():
                spelt = ast.get_source_segment(plain, node) or ""
                names.append(name := aliases.get(spelt, spelt))
                return lambda row: v.value if isinstance(v := row[name], Number) else v
            case ast.UnaryOp(ast.USub(), operand):
                inner = build(operand)
                return lambda row: -inner(row)
            case ast.BinOp(left, sign, right) if type(sign) in _OPERATORS:
                apply, a, b = _OPERATORS[type(sign)], build(left), build(right)
                return lambda row: apply(a(row) + 0.0, b(row) + 0.0)
            case ast.Compare(left, [sign], [right]) if type(sign) in _COMPARISONS:
                test, a, b = _COMPARISONS[type(sign)], build(left), build(right)
                return lambda row: "yes" if test(a(row) + 0.0, b(row) + 0.0) else None
            case ast.BoolOp(ast.Or(), operands):
                tests = [build(each) for each in operands]
                return lambda row: "yes" if any(_tried(each, row) for each in tests) else None
            case ast.Call(ast.Name("or_zero"), [ast.Name() as operand], []):
                inner, name = build(operand), names[-1]
                return lambda row: inner(row) if name in row else 0.0
            case ast.Call(ast.Name("missing" | "given" as asked), [ast.Name() as operand], []):
                build(operand)
                name, is_wanted = names[-1], asked == "given"
                return lambda row: "yes" if (name in row) == is_wanted else None
            case ast.Call(ast.Name(called), arguments, []) if called in _FUNCTIONS:
                _check_arguments(called, len(arguments))
                given = [build(each) for each in arguments]
                return lambda row: _FUNCTIONS[called](*[each(row) for each in given])
        raise InputError(
            f"Cannot compute {ast.unparse(node)!r}. "
            "Use names, numbers, + - * /, comparisons, `or` and "
            f"or_zero, missing, given, {', '.join(_FUNCTIONS)}."
        )

    plain = _QUOTED_NAME.sub(alias, source.strip())
    # A condition's `=` and `<>` mean the same here.
    plain = _SIGN.sub(lambda sign: {"=": "==", "<>": "!="}.get(sign[0], sign[0]), plain)
    try:
        tree = ast.parse(plain, mode="eval").body
        steps = sum(isinstance(each, ast.UnaryOp | ast.BinOp | ast.Call) for each in ast.walk(tree))
        check_limit(steps, _MAX_OPERATIONS, "operations in the expression")
        run = build(tree)
    except (SyntaxError, ValueError):
        raise InputError(
            f"Cannot read the expression {source!r}. Put a name with spaces in `backticks`."
        ) from None

    def evaluate(row: Row) -> Value:
        if not isinstance(result := _tried(run, row), float):
            return result  # type: ignore[no-any-return]
        # 0.1 + 0.2 is 0.3, and -0 is 0.
        return Number.of(round(result, 9) + 0.0) if math.isfinite(result) else None

    return Expression(evaluate, tuple(dict.fromkeys(names)))
