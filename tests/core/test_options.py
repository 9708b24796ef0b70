from typing import Literal

import pytest
from attrs import frozen

from nlgkit import InputError, build_options, option


@frozen
class Options:
    k: int = option(3, "", minimum=1)
    fast: bool = option(True, "")
    mode: Literal["a", "b"] = option("a", "")
    all_names: tuple[str, ...] = option((), "")
    weight: float = option(1.0, "")


def test_strings_become_values():
    given = {"k": "5", "fast": "False", "mode": "b", "all-names": "x, y"}
    assert build_options(Options, given, "it") == Options(5, False, "b", ("x", "y"))


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"kk": 1}, "Known: all_names, fast, k, mode"),
        ({"k": "2.5"}, "a whole number"),
        ({"k": 0}, ">= 1"),
        ({"weight": "inf"}, "a number"),
        ({"weight": "nan"}, "a number"),
        ({"fast": "maybe"}, "true or false"),
        ({"mode": "c"}, "one of a, b"),
    ],
)
def test_wrong_options(given, message):
    with pytest.raises(InputError, match=message):
        build_options(Options, given, "it")
