"""Delexicalising sentences: names, numbers that writers round or adjust, and words for codes."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import groupby
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy.optimize import linear_sum_assignment

from nlgkit import Language
from nlgkit.records import Number, plain_value, spell
from nlgkit.text import SENTENCE_ENDS
from nlgkit_phrasebook.book import Choice, Phrase, Slot
from nlgkit_phrasebook.conditions import has_value
from nlgkit_phrasebook.rows import Row, label_of
from nlgkit_phrasebook.selection.engine import Numbers, rounded
from nlgkit_phrasebook.selection.inputs import MISSING, Floats
from nlgkit_phrasebook.settings import ABBREVIATED, NOISE, STRONG, WEAK
from nlgkit_phrasebook.tokens import key_of, keys_of, split

_STEPS = (0.1, 1, 5, 10, 100, 1000)
_MINUS = re.compile(r"(?:^|[\s(])-$")


class Token(NamedTuple):
    # A word's key, or what has taken a mention's place.
    key: str | Slot | Choice
    # As it was typed, with the space before it.
    text: str


Sentence: TypeAlias = tuple[Token, ...]
Texts: TypeAlias = list[list[Sentence]]


@lru_cache(maxsize=1 << 14)
def sentences_of(text: str, language: Language) -> list[Sentence]:
    sentences: list[list[Token]] = [[]]
    done = 0
    for start, end in split(text, language):
        own, key = sentences[-1], key_of(text[start:end])
        if key.isspace():
            continue
        token, done = Token(key, text[done:end]), end
        if key[0].isdecimal() and _MINUS.search(text, max(0, start - 2), start):
            token = Token(f"-{key}", own.pop().text + token.text)
        # The stops of "a.m" and "approx." end nothing.
        inner = token.text[0].islower() or (len(own) > 1 and own[-2].key in language.abbreviations)
        if own and own[-1].key in SENTENCE_ENDS and key not in SENTENCE_ENDS and not inner:
            sentences.append([])
        sentences[-1].append(token)
    return list(map(tuple, sentences))


def uses_of(texts: Texts) -> dict[Sentence, list[int]]:
    uses = defaultdict(list)
    for number, text in enumerate(texts):
        for sentence in text:
            uses[sentence].append(number)
    return uses


def _rewritten(texts: Texts, rewrite: Callable[[Sentence], Sentence]) -> Texts:
    once = cache(rewrite)
    return [list(map(once, text)) for text in texts]


def _merged(tokens: Sequence[Token], key: Slot | Choice) -> Token:
    return Token(key, "".join(each.text for each in tokens))


def mark_names(text: list[Sentence], names: Row, language: Language) -> list[Sentence]:
    """Make slots of the copies of these values, the longest first."""
    marked = [list(sentence) for sentence in text]
    for name in sorted(names, key=lambda name: -len(spell(names[name]))):
        keys = keys_of(spell(names[name]), language)
        for own in marked if keys else ():
            for at in reversed(range(len(own))):
                if [each.key for each in own[at : at + len(keys)]] == keys:
                    own[at : at + len(keys)] = [_merged(own[at : at + len(keys)], Slot(name))]
    return list(map(tuple, marked))


def numbers_in(sentence: Sentence) -> Iterator[tuple[int, float, tuple[object, ...]]]:
    """Each number's index, its value, and its place: the two tokens on either side."""
    values = {
        at: number.value
        for at, (key, _) in enumerate(sentence)
        if isinstance(key, str) and key[-1].isdecimal()
        if isinstance(number := plain_value(re.sub(r",(?=\d\d?$)", ".", key)), Number)
    }
    keys = ["#" if at in values else each.key for at, each in enumerate(sentence)]
    for at, value in values.items():
        yield at, value, (*keys[max(0, at - 2) : at], "", *keys[at + 1 : at + 3])


def mark_numbers(
    texts: Texts, values: dict[str, Floats], known: Mapping[tuple[object, ...], str]
) -> tuple[Texts, dict[str, Numbers]]:
    """Make each number a slot for the field that is `known` for its place, or best tracks it."""
    places: dict[tuple[object, ...], list[tuple[int, float]]] = defaultdict(list)
    for sentence, uses in uses_of(texts).items():
        for _, value, place in numbers_in(sentence):
            places[place] += [(use, value) for use in uses]
    names, table = list(values), np.array(list(values.values()))
    written = {name: np.full(len(texts), np.nan, np.float32) for name in names}
    fields = {}
    for place, cases in places.items() if names else ():
        users, numbers = map(np.array, zip(*cases, strict=True))
        spread = np.abs(numbers - np.median(numbers)).mean()
        # Capped, so that a few wild texts do not decide.
        costs = np.minimum(np.abs(table[:, users] - numbers), 3 * spread + 1).mean(axis=1)
        given = known.get(place) in values
        best = names.index(known[place]) if given else int(costs.argmin())
        # It must beat a constant guess, and by more where few numbers could fit by chance.
        if given or costs[best] < (1 - np.sqrt(STRONG / len(cases)) / 2) * spread:
            fields[place] = names[best]
            written[names[best]][users] = np.where(table[best, users] > MISSING, numbers, np.nan)
    found = {name: Numbers(values[name], written[name]) for name in sorted(set(fields.values()))}
    steps = {name: _steps(each) for name, each in found.items()}

    def rewrite(sentence: Sentence) -> Sentence:
        own = {at: (fields[place], n) for at, n, place in numbers_in(sentence) if place in fields}
        tokens = list(sentence)
        for at, (name, _) in own.items():
            # A sentence rounds all its numbers alike: "5 to 10", or "6 to 10".
            shown = [
                step
                for step in steps[name]
                if all(_is_round(n, step) for other, n in own.values() if step in steps[other])
            ]
            tokens[at] = _merged([tokens[at]], Slot(name, tuple(f"round {s}" for s in shown[-1:])))
        return tuple(tokens)

    return _rewritten(texts, rewrite), found


def _is_round(number: float, step: float) -> bool:
    return abs(number / step - round(number / step)) < 1e-4


def _steps(numbers: Numbers) -> list[float]:
    """The roundings that explain a fair share of a field's numbers, the finest first."""
    said = ~np.isnan(numbers.written)
    values, written = numbers.values[said], numbers.written[said]
    left, steps = values != written, []
    for step in _STEPS:
        explained = left & np.isclose(rounded(values, step), written)
        # Chance explains some numbers too: those of a field that is rounded are round.
        round_share = np.isclose(rounded(written, step), written).mean()
        if explained.mean() >= NOISE / 2 and round_share > min(0.5, 1 / step + NOISE / 2):
            steps.append(step)
            left &= ~explained
    return steps


def mark_codes(
    texts: Texts,
    rows: Sequence[Row],
    columns: Mapping[object, str],
    known: Mapping[str, Mapping[str, str]],
) -> Texts:
    """Make a choice of the words for a code, such as "southwest" for `SW`.

    `columns` gives the column that each such word is tied to. `known` has the words of some
    columns' codes, which need not be learned.
    """

    def runs(sentence: Sentence) -> list[tuple[str, Sentence]]:
        found = [(n, tuple(own)) for n, own in groupby(sentence, lambda t: columns.get(t.key, ""))]
        names = Counter(name for name, _ in found)
        return [(name if names[name] == 1 else "", run) for name, run in found]

    counts: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
    for sentence, uses in uses_of(texts).items():
        for at, (name, run) in enumerate(runs(sentence)):
            if name:
                words = " ".join("".join(each.text for each in run).split())
                words = words if at else words[0].lower() + words[1:]
                counts[name].update(
                    (label_of(rows[n][name]), words) for n in uses if name in rows[n]
                )
    choices = {
        name: _choice(name, known.get(name) or _wording(own)) for name, own in counts.items()
    }

    def rewrite(sentence: Sentence) -> Sentence:
        marked = ([_merged(run, choices[n])] if n else run for n, run in runs(sentence))
        return tuple(token for run in marked for token in run)

    return _rewritten(texts, rewrite)


def _choice(name: str, wording: Mapping[str, str]) -> Choice:
    branches = (Phrase((w,), (has_value(name, label_of(c)),), (name,)) for c, w in wording.items())
    return Choice(tuple(branches))


def _wording(counts: Counter[tuple[str, str]]) -> dict[str, str]:
    """Codes compete for words: each wording goes to one code, for the best fit over all."""
    labels = [label for label, _ in Counter(label for label, _ in counts.elements()).most_common()]
    wordings = sorted({words for _, words in counts})
    table = np.array([[counts[label, words] for words in wordings] for label in labels])
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / table.sum()
    # Each pair's term of the likelihood ratio against chance.
    fit = table * np.log(np.maximum(table / expected, 1))
    fit *= [[ABBREVIATED if _abbreviates(c, w.casefold()) else 1 for w in wordings] for c in labels]
    pairs = zip(*linear_sum_assignment(np.sqrt(fit), maximize=True), strict=True)
    return {labels[code]: wordings[words] for code, words in pairs if fit[code, words] >= WEAK}


def _abbreviates(code: str, words: str) -> bool:
    """Whether a code has the words' initials, and no letter that they lack: `sw`, "southwest"."""
    in_words, in_code = iter(words), iter(code)
    return all(c in in_words for c in code) and all(w[0] in in_code for w in words.split())


def parts_of(sentence: Sentence, language: Language) -> tuple[str | Slot | Choice, ...]:
    parts: list[str | Slot | Choice] = []
    fixed = ""
    for key, text in sentence:
        fixed += " " * (text[0].isspace() and bool(fixed or parts))
        if isinstance(key, str):
            fixed += text.strip()
            continue
        value = text.strip()
        parts += [language.unjoin(fixed + value, [value]).removesuffix(value), key]
        fixed = ""
    return tuple(part for part in [*parts, fixed] if part != "")
