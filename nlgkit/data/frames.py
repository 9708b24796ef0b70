"""DataFrames as rows."""

from collections.abc import Iterable, Mapping
from typing import Any

from nlgkit.errors import InputError


def as_rows(rows: Any) -> Iterable[Any]:
    """The rows of a pandas or polars DataFrame as dicts. Any other iterable is left as it is."""
    # A float32 goes by way of its spelling, or 33.2 would widen to 33.20000076293945.
    if hasattr(rows, "to_dicts"):
        narrow = (each for each in rows if str(each.dtype) in ("Float16", "Float32"))
        return list(rows.with_columns(each.cast(str).cast(float) for each in narrow).to_dicts())
    if hasattr(rows, "to_dict") and hasattr(rows, "columns"):
        cells = rows.astype(object)
        for index, (_, each) in enumerate(rows.items()):
            if each.dtype.kind == "f" and (size := each.dtype.itemsize) < 8:
                spelt = each.to_numpy(f"f{size}", na_value=0).astype(str)
                cells.iloc[:, index] = spelt.astype(float).tolist()
        return list(cells.where(rows.notna(), None).to_dict("records"))
    if isinstance(rows, str | Mapping) or not isinstance(rows, Iterable):
        raise InputError(f"Expected a list of rows or a DataFrame, not a {type(rows).__name__}.")
    return rows
