"""The model file: a zip of JSON and arrays. Loading it runs no code from the file."""

import json
import math
import zipfile
import zlib
from pathlib import Path
from typing import Any

from nlgkit.errors import ModelFileError
from nlgkit.files import write_atomically
from nlgkit.limits import MAX_MODEL_BYTES

# Format 2 changed only the phrasebook's state.
FORMAT_VERSION = 2
_HEADER, _CONTENT, _ARRAY = "nlgkit.json", "model.json", "__array__"


def write_model_file(path: Path, content: dict[str, Any]) -> None:
    """Write JSON that may hold numpy arrays. The same content gives the same bytes."""
    arrays: dict[str, bytes] = {}

    def add_array(array: Any) -> Any:
        if array.dtype.kind not in "biuf":
            raise TypeError(f"A model can hold arrays of numbers only, not of {array.dtype}.")
        if not array.shape:
            return array.item()
        arrays[name := f"arrays/{len(arrays) + 1}"] = array.tobytes()
        return {_ARRAY: [name, array.dtype.str, array.shape]}

    text = json.dumps(content, default=add_array, separators=(",", ":"))
    members = arrays | {_CONTENT: text.encode()}
    checksums = {name: zlib.crc32(data) for name, data in members.items()}
    header = json.dumps({"format": FORMAT_VERSION, "checksums": checksums}).encode()
    with write_atomically(path) as file, zipfile.ZipFile(file, "w") as archive:
        for name, data in ({_HEADER: header} | members).items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED, compresslevel=1)


def read_model_file(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            if file.read(2) != b"PK":
                raise _foreign(path)
    except OSError as error:
        raise ModelFileError(f"Cannot read {path}: {error.strerror}.") from None
    try:
        with zipfile.ZipFile(path) as archive:
            _check(path, archive)
            content = json.loads(
                archive.read(_CONTENT), object_hook=lambda data: _array(archive, data)
            )
            return dict(content)
    except (
        zipfile.BadZipFile,
        zlib.error,
        ArithmeticError,
        AttributeError,
        EOFError,
        LookupError,
        OSError,
        RuntimeError,
        TypeError,
        ValueError,
    ):
        raise damaged(path) from None


def damaged(path: Path) -> ModelFileError:
    return ModelFileError(f"{path} is truncated or damaged. Copy it again, or train it again.")


def _foreign(path: Path) -> ModelFileError:
    return ModelFileError(f"{path} is not an nlgkit model or book. `nlgkit train` makes one.")


def _check(path: Path, archive: zipfile.ZipFile) -> None:
    if _HEADER not in archive.namelist():
        raise _foreign(path)
    if (size := sum(member.file_size for member in archive.infolist())) > MAX_MODEL_BYTES:
        raise ModelFileError(
            f"{path} unpacks to {size:,} bytes, and the limit is {MAX_MODEL_BYTES:,}."
        )
    header = json.loads(archive.read(_HEADER))
    if (version := header["format"]) > FORMAT_VERSION:
        raise ModelFileError(
            f"{path} was saved by a newer nlgkit (format {version}; this one reads up to "
            f"{FORMAT_VERSION}). Upgrade nlgkit."
        )
    # A zip's own checksums miss a member that was changed and packed again.
    if any(crc != archive.getinfo(name).CRC for name, crc in header.get("checksums", {}).items()):
        raise damaged(path)


def _array(archive: zipfile.ZipFile, data: dict[str, Any]) -> Any:
    if len(data) != 1 or _ARRAY not in data:
        return data
    import numpy as np

    name, dtype, shape = data[_ARRAY]
    # A writable copy has the same numba type as the array that was saved.
    array = np.frombuffer(archive.read(name), dtype, count=math.prod(shape)).copy()
    return array.reshape(shape)
