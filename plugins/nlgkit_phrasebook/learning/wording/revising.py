"""Last changes to a column's anchors, once all its texts can be compared."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import permutations
from math import exp

from nlgkit_phrasebook.conditions import Feature, has_value
from nlgkit_phrasebook.learning.corpus import Corpus
from nlgkit_phrasebook.learning.sentences import Gram
from nlgkit_phrasebook.learning.terms import Terms
from nlgkit_phrasebook.learning.wording.runs import Anchor, Anchors, Option, Runs
from nlgkit_phrasebook.rows import is_zero
from nlgkit_phrasebook.settings import ALWAYS, MANY_TEXTS, NOISE, OFTEN, SUPPORT, USUALLY, WEAK


def borrow(
    labels: Mapping[str, Mapping[int, str]], anchors: Sequence[Anchors], runs: Runs, corpus: Corpus
) -> None:
    """A scale has the same words in each column that holds it: "poor today, and good tomorrow"."""
    for name, other in permutations(labels, 2):
        if other not in corpus.profile.siblings(name) or corpus.profile.kinds[name] != "number":
            continue
        words: dict[Gram, list[str]] = defaultdict(list)
        for number, label in labels[other].items():
            if (own := anchors[number].get(other)) and own.is_sure and not own.conditions:
                words[_keys(runs.texts[number][own.place], own.start, own.end)].append(label)
        for number, label in labels[name].items():
            taken = [each for column, each in anchors[number].items() if column != name]
            for place, terms in enumerate(runs.texts[number]):
                for start, end, _ in terms.runs:
                    anchor = Anchor(place, start, end, (has_value(name, label),))
                    seen = words.get(_keys(terms, start, end), [])
                    is_known = seen.count(label) == len(seen) > 1
                    if is_known and not any(each.place == place for each in taken):
                        anchors[number][name] = anchor


def _keys(terms: Terms, start: int, end: int) -> Gram:
    return tuple(token.key for token in terms.sentence[start:end])


def outvote(name: str, labels: Mapping[int, str], anchors: Sequence[Anchors]) -> None:
    """Drop the weak guesses for a value that has sure words. `labels` are the examples' values."""
    own = {number: anchors[number][name] for number in labels if name in anchors[number]}
    sure = Counter(labels[number] for number, each in own.items() if each.is_sure)
    counts = Counter(labels.values())
    for number, each in own.items():
        shown, count = sure[labels[number]], counts[labels[number]]
        is_weak = not each.is_sure and each.odds < WEAK + 1 and shown > 1
        # Many texts would have shown the words for their value, if it had any.
        is_chance = count > MANY_TEXTS / 5 and (not each.is_sure or shown < NOISE * count)
        if is_weak or (is_chance and len(anchors) >= MANY_TEXTS):
            del anchors[number][name]


def eliminate(
    name: str,
    labels: Mapping[int, str],
    anchors: Sequence[Anchors],
    options: Mapping[int, Sequence[Option]],
    runs: Runs,
    corpus: Corpus,
) -> None:
    """Add anchors for rare values that have few, where only one clause can be their words."""
    # An empty cell often goes unsaid, and an answer's words are its column's name.
    if name in corpus.flags or (corpus.is_answer(name) and any(name in own for own in anchors)):
        return
    values, counts = corpus.evidence.outcomes(Feature("value", name)), Counter(labels.values())
    lacking = {number: label for number, label in labels.items() if name not in anchors[number]}
    lacks = Counter(lacking.values())
    spare = {
        number: _clauses(
            options.get(number, ()), values[label], anchors[number], runs.texts[number]
        )
        for number, label in lacking.items()
        if 1 < counts[label] <= 2 * lacks[label] and corpus.is_odd(name, label)
        # Many texts with a zero would have shown its words.
        if not is_zero(label) or counts[label] <= 2 * SUPPORT
    }
    # Texts with nothing to spare show that these values go unsaid.
    if len(spare) <= OFTEN * len(anchors) and sum(map(bool, spare.values())) >= ALWAYS * len(spare):
        for number, clauses in spare.items():
            weights = [sum(exp(each.odds) for each in own) for own in clauses]
            if weights and max(weights) >= USUALLY * sum(weights):
                best, *rest = sorted(clauses[weights.index(max(weights))], key=lambda a: -a.odds)
                more = tuple(each.start for each in rest)
                anchors[number][name] = best._replace(is_sure=False, more=more)


def _clauses(
    options: Sequence[Option], holds: int, taken: Anchors, text: Sequence[Terms]
) -> list[list[Anchor]]:
    """By clause, the words of a text that only its value has, and that say nothing else."""
    found = defaultdict(list)
    for each in options:
        anchor, terms = each.anchor, text[each.anchor.place]
        is_own = anchor.end - anchor.start == 1 and not (each.is_plain or each.holds & ~holds)
        if is_own and not any(map(anchor.overlaps, taken.values())):
            # A sentence with no value in it is likelier to be a remark.
            weighed = anchor._replace(odds=each.odds - (not terms.slots))
            found[anchor.place, terms.clause_at(anchor.start)[1]].append(weighed)
    return list(found.values())
