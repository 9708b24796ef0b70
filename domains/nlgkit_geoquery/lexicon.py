"""The names of GeoQuery's entities."""

from pathlib import Path

from nlgkit import Grammar
from nlgkit.data import read_production
from nlgkit.files import located, read_lines

# The file lists the states' full names under `StateAbbrev` without saying which is whose. These
# are their postal codes, in the alphabetical order of the names.
_POSTAL_CODES = (
    "al ak az ar ca co ct de dc fl ga hi id il in ia ks ky la me md ma mi mn ms mo mt ne nv nh nj "
    "nm ny nc nd oh ok or pa ri sc sd tn tx ut vt va wa wv wi wy"
)


def read_lexicon(path: Path, grammar: Grammar, encoding: str) -> tuple[tuple[int, str], ...]:
    """(Production, name) pairs. A line is a constant's production without its quotes."""
    indices = {
        (each.lhs, " ".join(symbol for symbol in each.rhs if symbol != "'")): index
        for index, each in enumerate(grammar.productions)
    }
    names = []
    for number, line in enumerate(read_lines(path, encoding), 1):
        if line.strip():
            with located(f"{path}, line {number}"):
                production = read_production(line)
            names.append((production.lhs, " ".join(production.rhs)))
    lexicon = [(indices[name], name[1]) for name in names if name in indices]
    states = sorted(name for lhs, name in names if lhs == "StateAbbrev" and len(name) > 2)
    codes = [indices.get(("StateAbbrev", code)) for code in _POSTAL_CODES.split()]
    if len(states) == len(codes):
        lexicon[:0] = [(i, name) for i, name in zip(codes, states, strict=True) if i is not None]
    return tuple(lexicon)
