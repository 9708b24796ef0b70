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
