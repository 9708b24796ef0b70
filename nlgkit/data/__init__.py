"""Examples, folds and MR grammars. `nlgkit` exports their types, and this package the tools."""

from nlgkit.data.dataset import group_items, hold_out
from nlgkit.data.frames import as_rows
from nlgkit.data.production import (
    ANY_NUMBER,
    ANY_WORD,
    NONTERMINAL,
    WILDCARDS,
    Compound,
    Derivation,
    Placeholder,
    Production,
    is_slot,
    read_production,
    shape_of,
    slot_paths,
)
from nlgkit.data.sequences import batched, sample_evenly

__all__ = [
    "ANY_NUMBER",
    "ANY_WORD",
    "NONTERMINAL",
    "WILDCARDS",
    "Compound",
    "Derivation",
    "Placeholder",
    "Production",
    "as_rows",
    "batched",
    "group_items",
    "hold_out",
    "is_slot",
    "read_production",
    "sample_evenly",
    "shape_of",
    "slot_paths",
]
