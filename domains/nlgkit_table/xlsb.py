"""The records of an XLSB file that tell which format a cell has (MS-XLSB, section 2.4)."""

from collections.abc import Iterator, Mapping
from struct import unpack_from

_ROW, _FORMAT, _STYLE, _SHEET, _CELL_STYLES, _END_OF_CELL_STYLES = 0, 44, 47, 156, 617, 618
# A short cell has no column of its own, and follows the last.
_CELLS, _SHORT_CELLS, _BLANKS = {*range(1, 12), 62}, range(12, 19), (1, 12)


def sheet_ids(workbook: bytes) -> dict[str, str]:
    """The id of each sheet's part, by the sheet's name."""
    ids = {}
    for kind, body in _records(workbook):
        if kind == _SHEET:
            own, end = _string(body, 8)
            ids[_string(body, end)[0]] = own
    return ids


def style_codes(styles: bytes, built_in: Mapping[str, str]) -> dict[int, str]:
    """The format's code of each style that a cell can have."""
    codes, numbers, of_cells = dict(built_in), [], False
    for kind, body in _records(styles):
        if kind == _FORMAT:
            codes[str(unpack_from("<H", body)[0])] = _string(body, 2)[0]
        elif kind in (_CELL_STYLES, _END_OF_CELL_STYLES):
            of_cells = kind == _CELL_STYLES
        elif kind == _STYLE and of_cells:
            numbers.append(str(unpack_from("<H", body, 2)[0]))
    return {style: codes.get(number, "") for style, number in enumerate(numbers)}


def filled_cells(sheet: bytes) -> Iterator[tuple[int, int, int]]:
    """The row, the column and the style of each."""
    y = x = 0
    for kind, body in _records(sheet):
        if kind == _ROW:
            y, x = unpack_from("<I", body)[0], -1
        elif kind in _CELLS or kind in _SHORT_CELLS:
            x, style = (
                unpack_from("<II", body) if kind in _CELLS else (x + 1, *unpack_from("<I", body))
            )
            if kind not in _BLANKS:
                yield y, x, style & 0xFFFFFF


def _records(part: bytes) -> Iterator[tuple[int, bytes]]:
    at = 0
    while at < len(part):
        kind, at = _number(part, at)
        size, at = _number(part, at)
        yield kind, part[at : at + size]
        at += size


def _number(part: bytes, at: int) -> tuple[int, int]:
    """Seven bits a byte, the lowest first. Also gives its end."""
    number = 0
    for index in range(4):
        number |= (part[at + index] & 0x7F) << 7 * index
        if part[at + index] < 0x80:
            break
    return number, at + index + 1


def _string(body: bytes, at: int) -> tuple[str, int]:
    (length,) = unpack_from("<i", body, at)
    end = at + 4 + 2 * max(length, 0)
    return body[at + 4 : end].decode("utf-16-le"), end
