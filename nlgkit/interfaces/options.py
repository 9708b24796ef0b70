"""The options of learners and domains: attrs classes, checked before any work starts."""

import math
from collections.abc import Mapping
from numbers import Integral
from typing import Any, Literal, TypeVar, get_args, get_origin, get_type_hints

import attrs

from nlgkit.errors import InputError, unknown

T = TypeVar("T")


@attrs.frozen
class NoOptions:
    pass


def option(
    default: Any, summary: str, *, decoding: bool = False, minimum: float | None = None
) -> Any:
    """Declare an option. A `decoding` option can also be changed on a trained model."""
    checks = [] if minimum is None else [attrs.validators.ge(minimum)]
    return attrs.field(
        default=default, validator=checks, metadata={"summary": summary, "decoding": decoding}
    )


def build_options(kind: type[T], values: Mapping[str, object], owner: str) -> T:
    """Options from Python values, or from the strings of `--set NAME=VALUE`."""
    import cattrs

    converter = cattrs.Converter(detailed_validation=False)
    converter.register_structure_hook(bool, lambda value, _: attrs.converters.to_bool(value))
    converter.register_structure_hook(int, lambda value, _: int(str(value)))
    converter.register_structure_hook(float, lambda value, _: _finite(value))
    types = get_type_hints(kind)
    chosen = {}
    for given, value in values.items():
        name = given.replace("-", "_")
        if name not in types:
            raise unknown(f"option of {owner}", given, types)
        if isinstance(value, str) and get_origin(types[name]) is tuple:
            value = [part.strip() for part in value.split(",") if part.strip()]
        try:
            chosen[name] = converter.structure(value, types[name])
        except Exception:  # cattrs raises a bare Exception for a wrong choice
            raise InputError(
                f"Option {given} of {owner} must be {_describe(types[name])}, not {value!r}."
            ) from None
    try:
        return kind(**chosen)
    except ValueError as error:
        raise InputError(f"Wrong option of {owner}: {error.args[0]}.") from None


def checked_seed(seed: int) -> int:
    if not (isinstance(seed, Integral) and 0 <= seed < 2**32):
        raise InputError(f"seed must be a whole number from 0 to {2**32 - 1}, not {seed!r}.")
    return int(seed)


def decoding_options(kind: type) -> list[str]:
    return [each.name for each in attrs.fields(kind) if each.metadata.get("decoding")]


def _finite(value: Any) -> float:
    if not math.isfinite(number := float(value)):
        raise ValueError("not finite")
    return number


def _describe(kind: Any) -> str:
    if get_origin(kind) is Literal:
        return "one of " + ", ".join(map(str, get_args(kind)))
    names = {bool: "true or false", int: "a whole number", float: "a number"}
    return names.get(kind, f"of type {kind}")
