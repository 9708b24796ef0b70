"""Reading text files and writing files safely."""

import codecs
import gzip
import io
import json
import os
import shutil
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, TextIO
from xml.etree import ElementTree

from nlgkit.errors import InputError
from nlgkit.files.kinds import check_replaceable, kind_of

UTF8 = "utf-8-sig"
STDIN = Path("-")


@contextmanager
def open_text(path: Path, encoding: str = UTF8, newline: str | None = None) -> Iterator[TextIO]:
    """Open a text file, gzipped if it ends in `.gz`. `-` is standard input."""
    try:
        "".encode(encoding)
    except (LookupError, UnicodeError):
        raise InputError(f"Unknown encoding {encoding!r}. Try utf-8, utf-16 or cp1252.") from None
    try:
        with reading(path):
            if path == STDIN:
                stream = io.TextIOWrapper(sys.stdin.buffer, encoding, newline=newline)
                try:
                    yield stream
                finally:
                    stream.detach()
            else:
                opener = gzip.open if path.suffix == ".gz" else open
                with opener(path, "rt", encoding=encoding, newline=newline) as file:
                    yield file
    except UnicodeError as error:
        name = "UTF-8" if encoding == UTF8 else encoding
        marked = getattr(error, "object", b"")[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
        raise InputError(
            f"{path} is not {name} text. Save it as UTF-8, or name its encoding: "
            + ("--encoding utf-16." if marked else "--encoding cp1252, for example.")
        ) from None


def read_lines(path: Path, encoding: str = UTF8) -> Iterator[str]:
    """The lines of a text file as they arrive, without their line ends."""
    with open_text(path, encoding) as file:
        for line in file:
            yield line.rstrip("\n")


def parse_json(text: str, decode: Callable[[str], Any] = json.loads) -> Any:
    try:
        return decode(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"Not valid JSON: {error}.") from None


def read_xml(path: Path) -> ElementTree.Element:
    """The root of an XML file, which names its own encoding."""
    try:
        with reading(path):
            return ElementTree.parse(path).getroot()
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise InputError(f"{path} is not well-formed XML: {error}.") from None


@contextmanager
def located(where: object) -> Iterator[None]:
    """Put a place, such as "shop.csv, row 3", before the message of an input error."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{where}: {error}") from None


@contextmanager
def write_atomically(path: Path) -> Iterator[BinaryIO]:
    """Write a file whole or not at all: an earlier file survives Ctrl-C and a full disk.

    Only a file of the same kind is replaced.
    """
    if path.exists() and not path.is_file():
        # A device or a pipe must not be replaced.
        with _writing(path), path.open("wb") as file:
            yield file
        return
    target = path.resolve()
    partial = target.with_name(f".{target.name}.{os.urandom(4).hex()}.part")
    try:
        with _writing(path):
            with partial.open("xb") as file:
                if target.exists():
                    shutil.copymode(target, partial)
                yield file
                file.flush()
                os.fsync(file.fileno())
            check_replaceable(path, kind_of(partial, path.suffix))
            partial.replace(target)
    finally:
        if partial.exists():
            partial.unlink()


@contextmanager
def write_text_atomically(path: Path, encoding: str = "utf-8") -> Iterator[TextIO]:
    """`write_atomically` for text. Line ends are written as given."""
    with write_atomically(path) as file:
        stream = io.TextIOWrapper(file, encoding, newline="")
        try:
            yield stream
        finally:
            stream.detach()


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn a failure to read this file into an input error."""
    try:
        yield
    except (OSError, EOFError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot read {path}: {reason}.") from None


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from None
