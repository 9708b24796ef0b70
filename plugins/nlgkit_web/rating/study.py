"""A study: the texts to rate, drawn from the outputs of several runs."""

from __future__ import annotations

import hashlib
import json
import os
import random
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, TypeAlias

import cattrs
from attrs import field, frozen

from nlgkit import Labelled
from nlgkit.errors import InputError
from nlgkit.files import read_lines
from nlgkit.text import one_line

REFERENCES = "(references)"

# An item's id and its input, as shown.
_Item: TypeAlias = tuple[str, str]


@frozen
class Task:
    """One text for one input. Systems that wrote the same text share its ratings."""

    key: str
    input: str
    text: str
    systems: tuple[str, ...]
    # Runs that were saved without it show `input` instead.
    labelled: tuple[Labelled, ...] = field(default=(), eq=False)


@frozen
class Study:
    scales: tuple[str, ...]
    tasks: tuple[Task, ...]
    # Test items that some run has no text for. They are rated for none.
    left_out: int
    instructions: str = ""
    # The domain's key to its inputs.
    key: str = field(default="", eq=False)

    def order(self, judge: str) -> list[Task]:
        """The tasks, shuffled for this judge. The order is the same after a restart."""
        return sorted(self.tasks, key=lambda task: _digest(judge, task.key))


class _Run(NamedTuple):
    texts: dict[_Item, str]
    references: dict[_Item, str]
    labelled: dict[_Item, tuple[Labelled, ...]]
    key: str


def design_study(
    runs: Sequence[Path],
    inputs: int,
    *,
    references: bool,
    sportscast: bool,
    seed: int,
    instructions: str = "",
) -> Study:
    """Draw up to `inputs` distinct inputs that every run has a text for."""
    texts: dict[str, dict[_Item, str]] = {}
    human: dict[_Item, str] = {}
    labelled: dict[_Item, tuple[Labelled, ...]] = {}
    key = ""
    for name, run in sorted(zip(_names(runs), runs, strict=True)):
        texts[name], human, labels, own_key = _read_run(run)
        labelled, key = labelled | labels, key or own_key
    if references:
        texts[REFERENCES] = human
    everything = sorted({item for own in texts.values() for item in own})
    shared = [item for item in everything if all(own.get(item) for own in texts.values())]
    if not shared:
        raise InputError("These runs share no input with a text. Run them on the same data.")
    distinct = list({item[1]: item for item in shared}.values())
    writers: dict[tuple[_Item, str], list[str]] = {}
    for item in random.Random(seed).sample(distinct, min(inputs, len(distinct))):
        for name, own in texts.items():
            writers.setdefault((item, own[item]), []).append(name)
    tasks = tuple(
        Task(_digest(item[1], text), item[1], text, tuple(names), labelled.get(item, ()))
        for (item, text), names in writers.items()
    )
    scales = ("fluency", "correctness", *(["ability"] if sportscast else []))
    return Study(scales, tasks, len(everything) - len(shared), instructions, key)


def _names(runs: Sequence[Path]) -> list[str]:
    """A system is named by its folder, with as many parents as tell the folders apart."""
    folders = [run.resolve() for run in runs]
    if len(set(folders)) < len(folders):
        raise InputError("A run is named twice. Name each folder once.")
    if len({folder.name for folder in folders}) == len(folders):
        return [folder.name for folder in folders]
    return [folder.relative_to(os.path.commonpath(folders)).as_posix() for folder in folders]


def _read_run(run: Path) -> _Run:
    """Each item's text and its first reference, on one line: layout could give a system away."""
    if not (path := run / "outputs.jsonl").is_file():
        raise InputError(f"{run} has no outputs.jsonl. `nlgkit run --out {run}` writes one.")
    texts, references, labelled, key, converter = {}, {}, {}, "", cattrs.Converter()
    for number, line in enumerate(read_lines(path), 1):
        if not line.strip():
            continue
        try:
            output = json.loads(line)
            item = (str(output["id"]), output["input"].strip())
            texts[item] = one_line(output["text"])
            references[item] = one_line((output.get("references") or [""])[0])
            key = one_line(output.get("key", ""))
            if labels := output.get("labelled"):
                labelled[item] = converter.structure(labels, tuple[Labelled, ...])
        except (AttributeError, ExceptionGroup, LookupError, RecursionError, TypeError, ValueError):
            raise InputError(
                f'{path}, line {number}: expected JSON with "id", "input" and "text", '
                "as `nlgkit run --out` writes it."
            ) from None
    return _Run(texts, references, labelled, key)


def _digest(*parts: str) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16]
