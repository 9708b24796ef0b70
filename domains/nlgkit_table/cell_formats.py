"""Which cells of a workbook have which number format. python-calamine gives only their values."""

import io
import posixpath
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TypeAlias
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import ZipFile

from nlgkit.limits import check_limit
from nlgkit_table import xlsb
from nlgkit_table.numbers import CURRENCY

# The row and the column of each filled cell, counted from 0, with its format's code.
Formats: TypeAlias = Iterator[tuple[int, int, str]]

MAX_UNPACKED_BYTES = 1 << 30
_MOST_COLUMNS = 16_384
# Stands for the symbol that a style leaves to the computer's settings.
_LOCAL_CURRENCY = "¤"
# The formats that ECMA-376 numbers, less their padding and negative sections.
_BUILT_IN = {
    number: code
    for code, numbers in {
        "0.00": "2",
        "#,##0": "3 37 38 41",
        "#,##0.00": "4 39 40 43",
        "$#,##0": "5 6 42",
        "$#,##0.00": "7 8 44",
        "0%": "9",
        "0.00%": "10",
        "h:mm AM/PM": "18",
        "h:mm:ss AM/PM": "19",
        "h:mm": "20",
        "h:mm:ss": "21 46",
        "mm:ss": "45 47",
    }.items()
    for number in numbers.split()
}


def xlsx_formats(path: Path, sheet: str) -> Formats:
    """Names are matched in any namespace, as Strict files have their own."""
    with _archive(path) as archive:
        book, parts = _workbook(archive)
        sheets = map(_attributes, fromstring(archive.read(book)).iterfind("{*}sheets/*"))
        _, part = parts[{each["name"]: each["id"] for each in sheets}[sheet]]
        styles = (archive.read(part) for kind, part in parts.values() if kind == "styles")
        codes = _style_codes(fromstring(next(styles, "<none/>")))
        y = -1
        with archive.open(part) as content:
            for _, row in iterparse(content):
                if not row.tag.endswith("}row"):
                    continue
                # A row or a cell that does not give its place follows the last.
                y, x = int(row.get("r", y + 2)) - 1, -1
                for cell in row:
                    x, y = _place(name) if (name := cell.get("r")) else (x + 1, y)
                    if len(cell):
                        yield y, x, codes.get(cell.get("s", "0"), "")
                row.clear()


def xlsb_formats(path: Path, sheet: str) -> Formats:
    """The parts of an XLSX file, as binary records."""
    with _archive(path) as archive:
        book, parts = _workbook(archive)
        _, part = parts[xlsb.sheet_ids(archive.read(book))[sheet]]
        styles = (archive.read(part) for kind, part in parts.values() if kind == "styles")
        codes = xlsb.style_codes(next(styles, b""), _BUILT_IN)
        for y, x, style in xlsb.filled_cells(archive.read(part)):
            yield y, x, codes.get(style, "")


def _workbook(archive: ZipFile) -> tuple[str, dict[str, tuple[str, str]]]:
    """The path of the main part, and the parts that it refers to."""
    book = next(part for kind, part in _related(archive, "").values() if kind == "officeDocument")
    return book, _related(archive, book)


def _related(archive: ZipFile, part: str) -> dict[str, tuple[str, str]]:
    """The kind and the path of each part that this one refers to, by id."""
    folder, name = posixpath.split(part)
    members = {each.replace("\\", "/").lower(): each for each in archive.namelist()}
    listing = archive.read(members[posixpath.join(folder, "_rels", f"{name}.rels").lower()])
    found = {}
    for each in map(_attributes, fromstring(listing)):
        target = posixpath.normpath(posixpath.join("/", folder, each["Target"])).lstrip("/")
        if target.lower() in members:
            found[each["Id"]] = posixpath.basename(each["Type"]), members[target.lower()]
    return found


def _style_codes(styles: Element) -> dict[str, str]:
    own = {e.attrib["numFmtId"]: e.attrib["formatCode"] for e in styles.iterfind("{*}numFmts/*")}
    codes = _BUILT_IN | own
    numbers = (each.get("numFmtId", "") for each in styles.iterfind("{*}cellXfs/*"))
    return {str(index): codes.get(number, "") for index, number in enumerate(numbers)}


def _place(name: str) -> tuple[int, int]:
    """`B7` is column 1 of row 6."""
    letters, column = name.rstrip("0123456789"), 0
    for letter in letters.upper():
        column = 26 * column + ord(letter) - ord("A") + 1
    return column - 1, int(name[len(letters) :]) - 1


def xls_formats(path: Path, sheet: str) -> Formats:
    import xlrd

    with xlrd.open_workbook(path, io.StringIO(), formatting_info=True, on_demand=True) as book:
        cells = book.sheet_by_name(sheet)
        for y in range(cells.nrows):
            for x, cell in enumerate(cells.row(y)):
                if cell.ctype not in (xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK):
                    number = book.xf_list[cell.xf_index].format_key
                    yield y, x, book.format_map[number].format_str or ""


def ods_formats(path: Path, sheet: str) -> Formats:
    table, styles = _ods_table(path, sheet)
    codes = {name: _ods_code(name, styles) for name in styles}
    defaults = {
        x: column.get("default-cell-style-name", "")
        for places, _, column in _repeated(table.findall(".//{*}table-column"), "columns")
        for x in places[:_MOST_COLUMNS]
    }
    for ys, cells, row in _repeated(table.findall(".//{*}table-row"), "rows"):
        for xs, shown, cell in _repeated(list(cells), "columns"):
            if "value-type" not in cell:
                continue
            own = cell.get("style-name") or row.get("default-cell-style-name")
            currency = re.search(CURRENCY, "".join(shown.itertext()))
            for y, x in ((y, x) for y in ys for x in xs):
                code = codes.get(own or defaults.get(x, ""), "")
                yield y, x, code.replace(_LOCAL_CURRENCY, currency[0] if currency else "")


def ods_merged(path: Path, sheet: str) -> Iterator[tuple[tuple[int, int], tuple[int, int]]]:
    """The top and the bottom of each cell that spans rows."""
    table, _ = _ods_table(path, sheet)
    for ys, cells, _ in _repeated(table.findall(".//{*}table-row"), "rows"):
        for xs, _, cell in _repeated(list(cells), "columns"):
            if (rows := int(cell.get("number-rows-spanned", 1))) > 1:
                yield (ys.start, xs.start), (ys.start + rows - 1, xs.start)


def _ods_table(path: Path, sheet: str) -> tuple[Element, dict[str, Element]]:
    """A sheet, and the file's styles by name."""
    with _archive(path) as archive:
        names = [name for name in ("styles.xml", "content.xml") if name in archive.namelist()]
        roots = [fromstring(archive.read(name)) for name in names]
    tables = {_attributes(each)["name"]: each for each in roots[-1].iterfind("*/*/{*}table")}
    styles = (each for root in roots for group in root for each in group)
    return tables[sheet], {_attributes(each).get("name", ""): each for each in styles}


def _repeated(elements: list[Element], of: str) -> Iterator[tuple[range, Element, dict[str, str]]]:
    """Each element with the rows or columns that it stands for, and its attributes."""
    places = range(0)
    for each in elements:
        own = _attributes(each)
        places = range(places.stop, places.stop + int(own.get(f"number-{of}-repeated", 1)))
        yield places, each, own


def _ods_code(name: str, styles: dict[str, Element], depth: int = 0) -> str:
    """An OpenDocument style as a format code."""
    if (style := styles.get(name)) is None or depth > 10:
        return ""
    if _local(style.tag) == "style":
        own = _attributes(style)
        inherited = own.get("data-style-name") or own.get("parent-style-name", "")
        return _ods_code(inherited, styles, depth + 1)
    sections = [
        f"[{each['condition'].removeprefix('value()').replace('!=', '<>')}]"
        + _ods_section(styles[each["apply-style-name"]])
        for each in map(_attributes, style.iterfind("{*}map"))
    ]
    return ";".join([*sections, _ods_section(style)])


def _ods_section(style: Element) -> str:
    code = ""
    for part in style:
        own, text = _attributes(part), "".join(part.itertext()).replace('"', "")
        match kind := _local(part.tag):
            case "number":
                whole = ["#,##" if own.get("grouping") == "true" else "#"]
                whole += "0" * min(int(own.get("min-integer-digits", 0)), 20)
                for inset in part:
                    whole.insert(-int(_attributes(inset)["position"]), f'"{inset.text}"')
                places = int(own.get("min-decimal-places", own.get("decimal-places", 0)))
                code += "".join(whole).replace("#0", "0") + ("." + "0" * min(places, 20)).rstrip(
                    "."
                )
                code += "," * (own.get("display-factor", "").count("0") // 3)
            case "fraction" | "scientific-number":
                code += "General"
            case "currency-symbol":
                code += f'"{text or _LOCAL_CURRENCY}"'
            case "text":
                scales = _local(style.tag) == "percentage-style"
                code += f'"{text}"'.replace("%", '"%"' if scales else "%")
            case "hours" | "minutes" | "seconds":
                code += kind[0] * (1 + (own.get("style") == "long"))
            case "day" | "year":
                code += kind[0]
            case "am-pm":
                code += "AM/PM"
            case "text-content":
                code += "@"
    return code


def _archive(path: Path) -> ZipFile:
    with ZipFile(path) as archive:
        size = sum(each.file_size for each in archive.infolist())
    check_limit(size, MAX_UNPACKED_BYTES, "bytes in the unpacked workbook")
    return ZipFile(path)


def _attributes(element: Element) -> dict[str, str]:
    return {_local(name): value for name, value in element.items()}


def _local(name: str) -> str:
    return name.rpartition("}")[2]
