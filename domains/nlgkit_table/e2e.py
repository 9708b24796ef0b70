"""The E2E challenge's restaurant descriptions: a table with its inputs in one column."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from attrs import evolve, frozen

from nlgkit import Dataset, Fold, Published, RemoteFile, Source, option
from nlgkit_table.domain import Table
from nlgkit_table.files import read_rows
from nlgkit_table.options import TableOptions

_COMMIT = "ab0d967dd5729ce455ef14ba9ffafc456a335264"
_HOME = f"https://raw.githubusercontent.com/tuetschek/e2e-dataset/{_COMMIT}"
_TRAIN, _TESTS = "trainset.csv", {"dev": "devset.csv", "test": "testset_w_refs.csv"}
_CHECKSUMS = {
    _TRAIN: "f27d48df45815288ab15619d47a79028c300fbb7f42e373668aba0b98c1d57c6",
    _TESTS["dev"]: "fc26b78cdb849c80545f513b223d1e051138b43882eeb79e3eb153e689c864f9",
    _TESTS["test"]: "edc8db685e39bb9824d5bd70c18b1c9b0412d14b527aa960e2d1c8251ee15ccd",
}


@frozen
class E2EOptions:
    split: Literal["test", "dev"] = option("test", "the set to test on")
    limit: int = option(0, "train on this many random rows, always the same; 0 for all", minimum=0)


class E2E(Table):
    options = E2EOptions
    guarded = False
    citation = (
        "Novikova, Dušek & Rieser, The E2E Dataset: New Challenges For End-to-End Generation, "
        "SIGDIAL 2017"
    )
    licence = "CC BY-SA 4.0"
    sample = Path(__file__).parent / "samples" / "e2e"
    downloads = tuple(RemoteFile(name, f"{_HOME}/{name}", sha) for name, sha in _CHECKSUMS.items())
    published = (
        Published("TGen", {"bleu": 65.93, "nist": 8.6095}, "the challenge's baseline"),
        Published("Slug", {"bleu": 66.19, "nist": 8.6177}, "the challenge's winner"),
        Published("TUDA", {"bleu": 56.57, "nist": 7.4544}, "hand-written templates"),
        Published("GPT-2 Large with LoRA", {"bleu": 70.4}, "a pretrained neural model"),
    )

    def read(self, source: Source) -> Dataset:
        return Table().read(_as_table(source))

    def folds(self, source: Source) -> Sequence[Fold]:
        return Table().folds(_as_table(source))


def _as_table(source: Source) -> Source:
    path, rows = source.path / _TRAIN, None
    if limit := source.options.limit:
        rows = [row.cells for row in read_rows(path, source.encoding)]
        rows = random.Random(0).sample(rows, min(limit, len(rows)))
    test = source.path / _TESTS[source.options.split]
    return evolve(source, path=path, rows=rows, options=TableOptions(text="ref", test=str(test)))
