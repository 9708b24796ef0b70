"""The check of a text, for learners that have none of their own.

What `Checker` must know is read off the examples: which values they copy, and which rows each
wording was used for. A wording is a word, or two neighbours with a value named by its field:
"<home> beat". It may be used only for a row that has all the features that those rows shared:
"home_goals > away_goals".

A row's features are its values, its filled columns, and the order of each two of its numbers. The
check is learned from up to 3,000 examples, and saved with the model. A text also fails if it:

- lacks a value that 95% of the examples copy, or a word that they always have for such a row;
- has a number or a name that the row lacks;
- has a word, or a value beside a word, that fewer than two examples have;
- has a clause with no value, whose words no feature explains and most such rows do not get.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, combinations, pairwise, product
from typing import Any

from attrs import evolve, frozen

from nlgkit.check import Checker, Fact, Verdict, facts_of, words_in
from nlgkit.data.dataset import Dataset, Example
from nlgkit.data.sequences import sample_evenly
from nlgkit.errors import CannotSayError
from nlgkit.interfaces.learner import Generation, Matching
from nlgkit.interfaces.options import option
from nlgkit.limits import MAX_VARIANTS
from nlgkit.records import Number, Record, leaves
from nlgkit.text import UNSPACED

_MOST_EXAMPLES = 3000
_MOST_COMPARED = 20
_MOST_SHOWN = 3
# What holds of this share of the rows holds of all, since people slip.
_ALWAYS = 0.95
# A feature explains a word if chance would give it to all the word's rows less often than this.
_BY_CHANCE = 0.01
_CLAUSE_END = re.compile(r"[.,;:!?](?!\w)|[。，；！？]")
_LETTER = rf"[^\W_{UNSPACED}]"

# The fields whose value stands here, as "<price>", or else one word.
_Token = Sequence[str]
_Realise = Callable[[Sequence[Record], int], list[Generation]]


def raw_option() -> Any:
    """A learner whose options have `raw: bool = raw_option()` gets the check."""
    return option(False, "On a table, give the best text even if it fails the check", decoding=True)


@frozen(slots=False)
class Guard:
    # Each wording that recurs -> the features that a row needs for it.
    needs: dict[str, list[str]]
    # The wordings that most rows with those features have, or that a feature explains. Any other is
    # a writer's own remark, or a figure or name that the row does not hold.
    backed: list[str]
    # The words that the texts always have where the row has those features.
    expected: list[str]
    # Fields that the texts copy; "field=value" for those values that they put in other words.
    owed: list[str]
    reworded: list[str]
    # The words that mostly occur as part of a value.
    names: list[str]

    @classmethod
    def learn(cls, dataset: Dataset, matching: Matching | None) -> Guard:
        examples = sample_evenly(_unambiguous(dataset, matching), _MOST_EXAMPLES)
        features = [_features(each.records) for each in examples]
        said = (_wordings(_clauses(each.text, each.records)) for each in examples)
        uses, rows_with = _index(map(chain.from_iterable, said)), _index(features)
        needs, backed, expected, everything = {}, [], [], set(range(len(examples)))
        most = _ALWAYS * len(examples)
        rare = {name: _bits(rows) for name, rows in rows_with.items() if len(rows) < most}
        telling = [own & rare.keys() for own in features]
        for wording, rows in sorted(uses.items()):
            if len(rows) < 2:
                continue
            least = _ALWAYS * len(rows)
            # Among few rows, a feature must hold of every one.
            if len(rows) - 1 < least:
                found = set.intersection(*(telling[row] for row in rows))
            else:
                tried, own = telling[min(rows)] | telling[max(rows)], _bits(rows)
                found = {each for each in tried if (rare[each] & own).bit_count() >= least}
            shared = {feature: rows_with[feature] for feature in sorted(found)}
            needs[wording] = list(shared)
            share = len(rows) / max(1, len(everything.intersection(*shared.values())))
            rarest = min(map(len, shared.values()), default=len(examples)) / len(examples)
            # The first row shows which feature to look for, so it is no evidence.
            explained = rarest ** (len(rows) - 1) < _BY_CHANCE
            if explained or (share > 0.5 and (len(rows) > 2 or not shared)):
                backed.append(wording)
            if " " not in wording and share >= _ALWAYS and (explained or not shared):
                expected.append(wording)
        in_values = Counter(word for each in examples for word in _value_words(each.records))
        names = [word for word, count in in_values.items() if count > len(uses.get(word, ()))]
        return cls(needs, backed, expected, *_copying(examples), sorted(names))

    def check(self, records: Sequence[Record], text: str) -> Verdict:
        features = _features(records)

        def fits(wording: str) -> bool:
            if wording in self.needs:
                return features.issuperset(self.needs[wording])
            # Two known words may meet for the first time.
            return " " in wording and "<" not in wording

        facts = (
            fact._replace(owed=fact.name in self.owed and _feature(fact) not in self.reworded)
            for fact in facts_of(records)
        )
        verdict = self._checker.check(_spaced(text), facts)
        clauses, words = _clauses(text, records), set(words_in(_spaced(text)))
        lacking = [word for word in self.expected if word not in words and fits(word)]
        remarks = [own for own in clauses if not any(token[0][0] == "<" for token in own)]
        wordings = [own[0] for own in _wordings(remarks)]
        sound = {w for each in wordings if each in self._checker.vocabulary for w in each.split()}
        stray = [word for own in remarks for (word,) in own if word not in sound]
        unfit = [own[0] for own in _wordings(clauses) if not any(map(fits, own))]
        return Verdict(
            verdict.missing or _quoted(lacking),
            _quoted([*verdict.unbacked, *stray]),
            _quoted(each for each in unfit if each not in stray),
        )

    def best(self, realise: _Realise, records: Sequence[Record], n: int) -> list[Generation]:
        """Up to `n` of an engine's texts that pass. It is asked for more only if too few do."""
        for count in dict.fromkeys((n, MAX_VARIANTS)):
            texts = realise(records, count)
            passing = [t for t in texts if not t.unsaid and self.check(records, t.text).ok]
            if len(passing) >= n:
                break
        if passing:
            return passing[:n]
        verdict = self.check(records, texts[0].text)
        verdict = evolve(verdict, missing=texts[0].unsaid or verdict.missing)
        raise CannotSayError(
            f"No text passed the check: the best one {verdict}. "
            "Add examples like this row, or use --set raw=true for unchecked texts."
        )

    @cached_property
    def _checker(self) -> Checker:
        return Checker(frozenset(self.backed), frozenset(self.names))


def _unambiguous(dataset: Dataset, matching: Matching | None) -> Sequence[Example]:
    if matching is None:
        return dataset.examples
    return [evolve(e, records=(matching[e.id],)) for e in dataset.examples if e.id in matching]


def _feature(fact: Fact) -> str:
    return f"{fact.name}={fact.forms[0]}"


def _features(records: Sequence[Record]) -> set[str]:
    """A row's types, fields and values, and the order of each two numbers of a record."""
    features = {each for fact in facts_of(records) for each in (fact.name, _feature(fact))}
    for record in records:
        features.add(record.type)
        numbers = [(f.name, f.value.value) for f in leaves(record) if isinstance(f.value, Number)]
        for (a, x), (b, y) in combinations(sorted(numbers)[:_MOST_COMPARED], 2):
            features |= {f"{a}={b}"} if x == y else {f"{a}≠{b}", f"{a}{'<>'[x > y]}{b}"}
    return features


def _clauses(text: str, records: Sequence[Record]) -> list[list[_Token]]:
    """The text's clauses, with each copied value as one token."""
    fields: dict[str, list[str]] = defaultdict(list)
    for fact in facts_of(records):
        for form in fact.forms:
            fields[form].append(f"<{fact.name.partition('.')[2]}>")
    forms = "|".join(map(re.escape, sorted(fields, key=len, reverse=True))) or "(?!)"
    value = rf"(?<!{_LETTER})(?<!\d[.,])({forms})(?!{_LETTER}|[.,]\d)"
    clauses: list[list[_Token]] = [[]]
    for at, piece in enumerate(re.split(value, _spaced(text))):
        if at % 2:
            clauses[-1].append(fields[piece])
            continue
        first, *others = ([[word] for word in words_in(own)] for own in _CLAUSE_END.split(piece))
        clauses[-1] += first
        clauses += map(list, others)
    return clauses


def _wordings(clauses: Iterable[Sequence[_Token]]) -> Iterator[Sequence[str]]:
    """Each wording in its readings. A value that two fields hold can be read as either."""
    for clause in clauses:
        yield from (token for token in clause if token[0][0] != "<")
        for neighbours in pairwise(clause):
            yield [" ".join(pair) for pair in product(*neighbours)]


def _index(rows: Iterable[Iterable[str]]) -> dict[str, set[int]]:
    """The numbers of the rows that have each key."""
    index: dict[str, set[int]] = defaultdict(set)
    for number, keys in enumerate(rows):
        for key in keys:
            index[key].add(number)
    return index


def _bits(rows: Iterable[int]) -> int:
    return sum(1 << row for row in rows)


def _spaced(text: str) -> str:
    """A text as the forms of facts are written."""
    return text.casefold().replace("_", " ")


def _quoted(wordings: Iterable[str]) -> tuple[str, ...]:
    return tuple(f'"{each}"' for each in dict.fromkeys(wordings))[:_MOST_SHOWN]


def _value_words(records: Sequence[Record]) -> set[str]:
    return {word for fact in facts_of(records) for word in words_in(fact.forms[0])}


def _copying(examples: Iterable[Example]) -> tuple[list[str], list[str]]:
    """The fields that the texts copy, and the values of those that they mostly do not."""
    given, lacking, balance = Counter[str](), Counter[str](), Counter[tuple[str, str]]()
    for example in examples:
        facts = list(facts_of(example.records))
        missing = Checker().check(_spaced(example.text), facts).missing
        given.update(fact.name for fact in facts)
        lacking.update(missing)
        for fact in facts:
            balance[fact.name, _feature(fact)] += 1 if fact.name in missing else -1
    owed = [name for name, count in given.items() if count - lacking[name] >= _ALWAYS * count]
    return owed, [value for (name, value), net in balance.items() if net > 0 and name in owed]
