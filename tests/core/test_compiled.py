import subprocess
import sys

SOURCE = """
from typing import NamedTuple
from nlgkit import kernel

class NAME(NamedTuple):
    side: int

@kernel
def area(shape):
    return shape.side**2

print(area(NAME(3)))
"""


def test_code_cached_by_an_earlier_version_does_no_harm(tmp_path):
    for name in ("Square", "Tile"):
        (tmp_path / "shapes.py").write_text(SOURCE.replace("NAME", name))
        command = [sys.executable, "-B", "-c", "import shapes"]
        assert subprocess.check_output(command, cwd=tmp_path, text=True) == "9\n"


NESTED = """
import sys
import numpy as np
from nlgkit import inner_kernel, kernel

@inner_kernel
def double(number):
    return 2 * number

@kernel
def doubled(numbers):
    found = np.zeros(len(numbers) + 1, np.int64)
    for at, number in enumerate(numbers):
        found[at] = double(number)
    found[-1] = double(4)
    return found

print(*doubled(np.array([2**30], np.int32)), double(5), "numba.np.linalg" in sys.modules)
"""


def test_cached_code_runs_without_loading_the_compiler(tmp_path):
    (tmp_path / "nested.py").write_text(NESTED)
    command = [sys.executable, "-B", "-c", "import nested"]
    for has_compiler in (True, False):
        printed = subprocess.check_output(command, cwd=tmp_path, text=True)
        assert printed == f"{2**31} 8 10 {has_compiler}\n"
