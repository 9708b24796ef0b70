"""The shop's texts by a hand-written template: `python shop_jinja.py IN.csv OUT.csv`."""

import csv
import sys
from pathlib import Path

from jinja2 import Template

TEMPLATE = Template(
    "{% set thing = (colour ~ ' ' ~ product) | trim %}"
    "The {{ name }} is {{ 'an' if thing[0] in 'aeiou' else 'a' }} {{ thing }} "
    "made of {{ material }}. It costs £{{ '%.2f' | format(price | float) }}"
    "{% if gift_wrap == 'yes' %}, and we will gift-wrap it for free"
    "{% elif gift_wrap == 'no' %} and cannot be gift-wrapped{% endif %}."
)

if __name__ == "__main__":
    source, target = map(Path, sys.argv[1:])
    with (
        source.open(encoding="utf-8", newline="") as given,
        target.open("w", encoding="utf-8", newline="") as written,
    ):
        rows = csv.DictReader(given)
        writer = csv.DictWriter(written, [*rows.fieldnames, "generated"])
        writer.writeheader()
        writer.writerows(row | {"generated": TEMPLATE.render(row)} for row in rows)
