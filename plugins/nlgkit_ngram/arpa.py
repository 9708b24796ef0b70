"""Reading and writing the ARPA format, whose scores are logarithms to base 10.

Example:

    write_arpa(KneserNey().train([["ana", "kicks"], ["bo", "kicks"]], 3), Path("tiny.arpa"))
    read_arpa(Path("tiny.arpa")).score(["ana", "kicks"])  # a natural logarithm

In a model with no `<unk>`, an unknown word scores 1e-100, as in KenLM.
"""

import math
import re
from array import array
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from nlgkit.errors import InputError
from nlgkit.files import located, open_text, write_text_atomically
from nlgkit.text import END, MARKERS, START, UNKNOWN
from nlgkit_ngram.model import MAX_ORDER, NEVER, NgramModel, find_rows

_LN10 = math.log(10)
_COUNT = re.compile(r"ngram\s+([0-9]{1,3})\s*=\s*([0-9]{1,15})")
# Words may hold other white space, such as the no-break space.
_BLANKS = " \t\r\n"
# As in KenLM: the score of an unknown word, in a model that has no `<unk>`.
_MISSING_UNKNOWN = -100 * _LN10


def read_arpa(path: Path) -> NgramModel:
    """Read a file, which may be gzipped."""
    with open_text(path) as file, located(path):
        try:
            return parse_arpa(file)
        except UnicodeError:
            # The general message names --encoding, which does not apply to this file.
            raise InputError("This is not an ARPA file in UTF-8. Convert it to one.") from None


def parse_arpa(lines: Iterable[str]) -> NgramModel:
    stripped = (line.strip(_BLANKS) for line in lines)
    numbered = ((number, line) for number, line in enumerate(stripped, 1) if line)
    if not any(line == "\\data\\" for _, line in numbered):
        raise InputError("This is not an ARPA file: it has no line `\\data\\`.")
    counts = _read_counts(numbered)
    ids = {word: index for index, word in enumerate(MARKERS)}
    sections = []
    for n, count in enumerate(counts, 1):
        sections.append(_Section(n, count, numbered, ids))
        closing = "\\end\\" if n == len(counts) else f"\\{n + 1}-grams:"
        number, line = _next(numbered)
        if line != closing:
            raise InputError(f"line {number}: Expected `{closing}` after {count} {n}-grams.")
    return _assemble(sections, list(ids))


def write_arpa(model: NgramModel, path: Path) -> None:
    for each in model.words:
        if not each or any(blank in each for blank in _BLANKS):
            raise InputError(
                f"An ARPA file cannot hold the word {each!r}: spaces divide its words."
            )
    rows, names = model.table.rows, [""]
    sections: list[list[str]] = [[] for _ in range(model.order)]
    scores = (rows[column][1:-1] / _LN10 for column in ("log_prob", "backoff"))
    for key, log_prob, backoff in zip(model.keys.tolist(), *scores, strict=True):
        prefix, word = divmod(key, len(model.words))
        names.append(f"{names[prefix]} {model.words[word]}" if prefix else model.words[word])
        line = f"{min(log_prob, 0):.7g}\t{names[-1]}" + (f"\t{backoff:.7g}" if backoff else "")
        sections[names[-1].count(" ")].append(line + "\n")
    with write_text_atomically(path) as file:
        file.write("\\data\\\n")
        file.writelines(f"ngram {n}={len(lines)}\n" for n, lines in enumerate(sections, 1))
        for n, lines in enumerate(sections, 1):
            file.writelines([f"\n\\{n}-grams:\n", *lines])
        file.write("\n\\end\\\n")


def _next(lines: Iterator[tuple[int, str]]) -> tuple[int, str]:
    if (found := next(lines, None)) is None:
        raise InputError("The ARPA file ends early. Copy it again.")
    return found


def _read_counts(lines: Iterator[tuple[int, str]]) -> list[int]:
    counts: list[int] = []
    while True:
        number, line = _next(lines)
        if counts and line == "\\1-grams:":
            return counts
        match = _COUNT.fullmatch(line)
        if not match or int(match[1]) != len(counts) + 1:
            raise InputError(f"line {number}: Expected `ngram {len(counts) + 1}=COUNT`.")
        if len(counts) == MAX_ORDER:
            raise InputError(f"line {number}: The highest order that can be read is {MAX_ORDER}.")
        counts.append(int(match[2]))


class _Section:
    """The n-grams of one length. Reading the 1-grams adds their words to `ids`."""

    def __init__(
        self, n: int, count: int, lines: Iterator[tuple[int, str]], ids: dict[str, int]
    ) -> None:
        words, scores, numbers = array("i"), array("d"), array("q")
        for _ in range(count):
            number, line = _next(lines)
            parts = list(filter(None, line.replace("\t", " ").split(" ")))
            try:
                (backoff,) = parts[n + 1 :] or ["0"]
                scores.extend((float(parts[0]), float(backoff)))
                if n == 1:
                    parts[1] = MARKERS[UNKNOWN] if parts[1] == "<UNK>" else parts[1]
                    ids.setdefault(parts[1], len(ids))
                words.extend([ids[parts[i]] for i in range(1, n + 1)])
            except KeyError as error:
                raise InputError(f"line {number}: {error} is not among the 1-grams.") from None
            except (IndexError, ValueError):
                raise InputError(
                    f"line {number}: Expected one of {count} {n}-grams: "
                    "a log-probability, the words and perhaps a back-off weight."
                ) from None
            numbers.append(number)
        self.numbers = np.array(numbers)
        self.words = np.array(words).reshape(count, n)
        # [count, 2]: log-probabilities and back-off weights. Some toolkits write -inf.
        self.scores = np.array(scores).reshape(count, 2).clip(-999, 999) * _LN10
        self.refuse(~(self.scores <= (0, 99)).all(axis=1), "This is no log-probability or weight.")

    def refuse(self, wrong: NDArray[np.bool_] | np.bool_, reason: str) -> None:
        if wrong.any():
            raise InputError(f"line {self.numbers[wrong.argmax()]}: {reason}")


def _assemble(sections: list[_Section], words: list[str]) -> NgramModel:
    size = len(words)
    if END not in sections[0].words:
        raise InputError("The ARPA file has no 1-gram `</s>`.")
    keys, scores = np.arange(size), np.zeros((size, 2))
    scores[UNKNOWN, 0], scores[START, 0] = _MISSING_UNKNOWN, NEVER
    for n, section in enumerate(sections, 1):
        rows = np.zeros(len(section.words), np.int64)
        for column in section.words.T[:-1]:
            rows = find_rows(keys, rows * size + column)
            section.refuse(rows == 0, f"The words before the last are not among the {n - 1}-grams.")
        added, first = np.unique(rows * size + section.words[:, -1], return_index=True)
        repeated = np.ones(len(rows), bool)
        repeated[first] = False
        section.refuse(repeated, f"This {n}-gram is listed twice.")
        if n == len(sections):
            section.scores[:, 1] = 0
        if n == 1:
            scores[added] = section.scores[first]
        else:
            keys = np.concatenate([keys, added])
            scores = np.concatenate([scores, section.scores[first]])
    return NgramModel(len(sections), words, keys, scores[:, 0], scores[:, 1])
