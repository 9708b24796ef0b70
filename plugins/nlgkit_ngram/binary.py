"""KenLM's binary models, through the kenlm package. A model file names one with its checksum."""

import hashlib
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from nlgkit import LanguageModel
from nlgkit.errors import InputError
from nlgkit.files import reading

_MAGIC = b"mmap lm "


def is_binary(path: Path) -> bool:
    with reading(path), path.open("rb") as file:
        return file.read(len(_MAGIC)) == _MAGIC


class BinaryModel(LanguageModel):
    def __init__(self, path: Path, checksum: str | None = None) -> None:
        self.path = path.resolve()
        if not self.path.is_file() or not is_binary(self.path):
            raise InputError(
                f"This model needs the KenLM binary file {path}, which is gone. "
                "Put it back, or name its new place with --lm."
            )
        with self.path.open("rb") as file:
            self.checksum = hashlib.file_digest(file, "sha256").hexdigest()
        if checksum not in (None, self.checksum):
            raise InputError(
                f"{path} has changed since this model was trained. Put it back, or train again."
            )
        try:
            import kenlm
        except ImportError:
            raise InputError(
                f"{path} is a KenLM binary file. Install nlgkit[kenlm], or use its ARPA file."
            ) from None
        try:
            self._model = kenlm.Model(str(self.path))
        except OSError as error:
            raise InputError(f"KenLM cannot read {path}: {error}") from None

    def __contains__(self, word: object) -> bool:
        return word in self._model

    def score(self, words: Sequence[str]) -> float:
        return float(self._model.score(" ".join(words))) * math.log(10)

    def state(self) -> dict[str, Any]:
        return {"path": str(self.path), "checksum": self.checksum}
