"""The ratings file: a line of JSON for the study, then a line for each rating as it is made."""

from __future__ import annotations

import json
import os
import re
import threading
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import attrs
import cattrs
from attrs import frozen

from nlgkit.errors import InputError
from nlgkit.files import located, reading, write_text_atomically
from nlgkit_web.rating.study import Study

FORMAT, VERSION = "nlgkit-ratings", 1
SCORES = range(1, 6)
# Not the marks that are part of a letter, as in Hindi or Japanese.
_ACCENT = re.compile("[\u0300-\u036f]")


@frozen
class Rating:
    judge: str
    task: str
    scores: dict[str, int]


class Ratings:
    """An open ratings file. A judge's later rating of a text replaces the earlier one."""

    def __init__(self, path: Path, study: Study | None = None) -> None:
        """Open the file, or start one for `study`. Another study's file is refused."""
        if study and not path.exists():
            header = {"format": FORMAT, "version": VERSION, "study": attrs.asdict(study)}
            with write_text_atomically(path) as file:
                file.write(json.dumps(header) + "\n")
        with reading(path):
            first, *lines = path.read_bytes().split(b"\n")
        self.path, self.study = path, _read_study(path, first)
        if study and study != self.study:
            raise InputError(
                f"{path} holds a study of other runs or options. Name no runs to go on with that "
                "study, or start another with --ratings FILE."
            )
        self._lock = threading.Lock()
        self._keys = {task.key for task in self.study.tasks}
        self._ratings: dict[tuple[str, str], Rating] = {}
        for number, line in enumerate(lines, 2):
            with located(f"{path}, line {number}"):
                if line.strip() and (rating := _read_rating(line)):
                    self._remember(self._checked(rating))

    def all(self) -> list[Rating]:
        with self._lock:
            return list(self._ratings.values())

    def judge(self, typed: str) -> str:
        """The name under which a judge's ratings are kept, whatever its case, spaces or accents."""
        known = dict.fromkeys(each.judge for each in self.all())
        if (name := typed.casefold()) in known:
            return name
        alike = (each for each in known if _plain(each) == _plain(name))
        return next(alike, " ".join(unicodedata.normalize("NFC", name).split()))

    def add(self, rating: Rating) -> None:
        """The rating is on the disk when this returns."""
        line = json.dumps(attrs.asdict(self._checked(rating))).encode() + b"\n"
        with self._lock, self.path.open("a+b") as file:
            file.seek(-1, os.SEEK_END)
            file.write(line if file.read(1) == b"\n" else b"\n" + line)
            file.flush()
            os.fsync(file.fileno())
            self._remember(rating)

    def _remember(self, rating: Rating) -> None:
        self._ratings[rating.judge, rating.task] = rating

    def _checked(self, rating: Rating) -> Rating:
        if rating.task not in self._keys:
            raise InputError("That text is not in this study.")
        scales, scores = self.study.scales, rating.scores
        if set(scores) != set(scales) or not all(each in SCORES for each in scores.values()):
            raise InputError(f"Give a score from 1 to 5 for each of: {', '.join(scales)}.")
        return rating


def _plain(name: str) -> str:
    return " ".join(_ACCENT.sub("", unicodedata.normalize("NFKD", name)).split())


def _read_rating(line: bytes) -> Rating | None:
    try:
        return cattrs.Converter().structure(json.loads(line), Rating)
    except (ExceptionGroup, RecursionError, TypeError, ValueError):
        # A crash or a full disk cuts a line short, before its judge is told that it is saved.
        if line.startswith(b'{"judge": '[: len(line)]) and not line.rstrip().endswith(b"}}"):
            return None
        raise InputError("This is not a rating. Mend or delete the line.") from None


def _read_study(path: Path, line: bytes) -> Study:
    try:
        header: Mapping[str, Any] = json.loads(line)
        if header["format"] == FORMAT and header["version"] > VERSION:
            raise InputError(f"{path} was written by a newer nlgkit. Upgrade nlgkit.")
        if header["format"] == FORMAT:
            return cattrs.Converter().structure(header["study"], Study)
    except (ExceptionGroup, LookupError, RecursionError, TypeError, ValueError):
        pass
    raise InputError(f"{path} is not a ratings file. Name another with --ratings.")
