"""Rewrite the known results of the phrasebook's cases, and print the totals of each set."""

import json
import runpy
from collections import Counter, defaultdict
from pathlib import Path

TEST = Path(__file__).parents[1] / "tests" / "plugins" / "phrasebook" / "test_cases.py"


def main() -> None:
    test = runpy.run_path(str(TEST))
    lines = []
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for name in test["NAMES"]:
        results = test["run_case"](name)
        totals[name.rpartition("/")[0]].update(outcome for outcome, _ in results)
        if numbers := test["row_numbers"](results):
            lines.append(f"  {json.dumps(name)}: {json.dumps(numbers, sort_keys=True)}")
    test["KNOWN"].write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
    for name, counts in totals.items():
        figures = (f"{each} {counts[each]:3}" for each in ("passed", "failed", "refused"))
        print(f"{name:16} {counts.total():4} rows:", "  ".join(figures))


if __name__ == "__main__":
    main()
