"""A workbook's sheets as grids of cells.

A cell that shows `36.5%`, `£20.00` or `007` stores only 0.365, 20 or 7, so its format is applied.
"""

import re
import struct
import zlib
from datetime import datetime, time, timedelta
from pathlib import Path
from typing import Any, TypeAlias
from zipfile import BadZipFile

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum
from xlrd import XLRDError
from xlrd.compdoc import CompDocError

from nlgkit.errors import InputError, unknown
from nlgkit.limits import check_limit
from nlgkit_table.cell_formats import (
    ods_formats,
    ods_merged,
    xls_formats,
    xlsb_formats,
    xlsx_formats,
)
from nlgkit_table.number_formats import check_text, show_number, show_time, shows_only_time

Grid: TypeAlias = list[list[Any]]

MAX_CELLS = 50_000_000
_FORMATS = {
    ".xlsx": xlsx_formats,
    ".xlsm": xlsx_formats,
    ".xlsb": xlsb_formats,
    ".xls": xls_formats,
    ".ods": ods_formats,
}
# python-calamine leaves a day or more as the file spells it.
_ODS_DURATION = re.compile(r"PT(\d{1,9})H(\d\d)M(\d\d(?:\.\d+)?)S")
_UNREADABLE = (CalamineError, XLRDError, CompDocError, BadZipFile, OSError, SyntaxError, zlib.error)
_MALFORMED = (AssertionError, EOFError, LookupError, RuntimeError, ValueError, struct.error)


def read_grids(path: Path, sheet: str) -> dict[str, Grid]:
    """The named sheet, or else all that are visible."""
    try:
        with CalamineWorkbook.from_path(path) as book:
            if sheet and sheet not in book.sheet_names:
                raise unknown("sheet", sheet, book.sheet_names)
            shown = [
                each.name
                for each in book.sheets_metadata
                if each.visible == SheetVisibleEnum.Visible and each.typ == SheetTypeEnum.WorkSheet
            ]
            return {name: _grid(book, path, name) for name in ([sheet] if sheet else shown)}
    except _UNREADABLE as error:
        raise InputError(f"Cannot read it as a workbook: {error}.") from None
    except _MALFORMED:
        raise InputError("Cannot read it as a workbook: it is damaged. Save it again.") from None


def _grid(book: CalamineWorkbook, path: Path, name: str) -> Grid:
    suffix = path.suffix.lower()
    codes, height, width = {}, 0, 0
    for y, x, code in _FORMATS[suffix](path, name):
        if y >= height or x >= width:
            height, width = max(height, y + 1), max(width, x + 1)
            # One stray cell far away would make a grid too big to hold.
            check_limit(height * width, MAX_CELLS, f"cells up to a filled one of sheet {name}")
        if code:
            codes[y, x] = code
    sheet = book.get_sheet_by_name(name, load_merged_cells=suffix != ".ods")
    grid = [
        [_shown(cell, codes.get((y, x), "")) for x, cell in enumerate(row)]
        for y, row in enumerate(sheet.to_python(skip_empty_area=False))
    ]
    # A cell that spans several rows is true of each.
    merged = ods_merged(path, name) if suffix == ".ods" else sheet.merged_cell_ranges
    for (top, left), (bottom, _) in merged:
        for row in grid[top + 1 : bottom + 1]:
            row[left : left + 1] = grid[top][left : left + 1]
    return grid


def _shown(cell: Any, code: str) -> Any:
    """A cell as JSON could hold it."""
    if code and isinstance(cell, str) and (hours := _ODS_DURATION.fullmatch(cell)):
        cell = timedelta(hours=int(hours[1]), minutes=int(hours[2]), seconds=float(hours[3]))
    # 23:30 and an hour is stored as a time on the calendar's first day.
    if isinstance(cell, datetime) and cell.year < 1905 and shows_only_time(code):
        cell = cell.time()
    if code and isinstance(cell, str):
        check_text(cell, code)
    if isinstance(cell, str | bool):
        return cell
    if isinstance(cell, time | timedelta):
        return show_time(cell, code)
    if not isinstance(cell, int | float):
        return str(cell).removesuffix(" 00:00:00")
    if shown := show_number(cell, code):
        return shown
    return int(cell) if float(cell).is_integer() else float(f"{cell:.15g}")
