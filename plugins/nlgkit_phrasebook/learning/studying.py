"""Learning the examples' usage. It sees only rows and texts, as the check does."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from math import comb, log
from typing import TYPE_CHECKING, TypeAlias

from attrs import evolve

from nlgkit import Example
from nlgkit.data import sample_evenly
from nlgkit_phrasebook.conditions import EMPTY
from nlgkit_phrasebook.learning.aliases import find_aliases
from nlgkit_phrasebook.learning.evidence import bits, confined, surprise
from nlgkit_phrasebook.proofreading.codes import weigh
from nlgkit_phrasebook.proofreading.cues import LEAST_STRENGTH, SPELT, cues_in, terms_of
from nlgkit_phrasebook.proofreading.figures import worked_out
from nlgkit_phrasebook.proofreading.index import Index
from nlgkit_phrasebook.proofreading.reading import TextReading
from nlgkit_phrasebook.proofreading.relations import false_signs, false_words
from nlgkit_phrasebook.proofreading.values import Finder
from nlgkit_phrasebook.proofreading.verdict import lacked
from nlgkit_phrasebook.settings import SUPPORT
from nlgkit_phrasebook.usage import Cue, Usage

if TYPE_CHECKING:
    from nlgkit_phrasebook.engine import RowEngine

# For each label of a column, the examples that have it, as bits.
_Outcomes: TypeAlias = dict[str, int]
_Labels: TypeAlias = dict[str, tuple[str, ...]]

_MOST_EXAMPLES, _MOST_CHARACTERS, _MOST_REPLAYED = 4000, 400_000, 300
# In a large corpus, what a smaller share of the texts do is a writer's slip.
_SLIPS = 0.002
# A value goes with a term if it has this share of the highest rate of any value.
_NOISE = 0.15
# The strength that a word's spelling needs, and a function word: there are many to choose from.
_SPELLING, _FUNCTION_WORD = 3.5, 7.0
# Another column explains a term nearly as well if its cue is this near in strength.
_NEAR = 1.5
# A required column may be left out if more than this share of the examples do so.
_OMITTED = 0.15
# The most that the chance of a new value is, in a closed column.
_NEW = 0.01
# The shares of the examples in which a value's words are found, and in which a signpost is true.
_FOUND, _TRUE = 0.8, 0.95


def study(engine: RowEngine, examples: Sequence[Example]) -> Usage:
    """Without a language's stems and negations, other wording cannot be judged."""
    if not engine.language.negations:
        return Usage()
    length = sum(len(each.text) for each in examples)
    most = 1 + len(examples) * _MOST_CHARACTERS // (length or 1)
    examples = sample_evenly(examples, min(most, _MOST_EXAMPLES))
    finder = Finder(engine.lexicon)

    def read(usage: Usage, some: Sequence[Example]) -> list[TextReading]:
        index = Index(evolve(engine.book, usage=usage), engine.checklist, engine.language)
        return [TextReading(engine, index, finder, each.records, each.text) for each in some]

    readings = read(Usage(), examples)
    if aliases := find_aliases(readings):
        readings = read(Usage(aliases=aliases), examples)
    cues, rivals = _cues(readings)
    usage = Usage(
        _recurring(each.fixed_words for each in readings),
        cues,
        {n: _recurring(each.neighbours(n) for each in readings) for n in engine.book.columns},
        _signposts(readings),
        rivals=rivals,
        aliases=aliases,
        closed=tuple(name for name in engine.book.columns if _is_closed(name, readings)),
        full=tuple(n for n in engine.book.columns if all(n in each.row for each in readings)),
    )
    readings = read(usage, sample_evenly(examples, _MOST_REPLAYED))
    pairs = Counter(pair for each in readings for pair in worked_out(each))
    worded, wordless = _worded(readings)
    counts = Counter(key for each in readings for key in each.text.starts)
    # A word of few examples may have its conditions by chance.
    rare = [key for key in readings[0].index.relations if counts[key] < SUPPORT]
    usage = evolve(
        usage,
        worded=worded,
        unsaid=wordless,
        operands=tuple(sorted(pair for pair, count in pairs.items() if count > 1)),
        excused=tuple(sorted({*rare, *_recurring(map(_objections, readings))})),
    )
    return _with_omissions(usage, read(usage, sample_evenly(examples, _MOST_REPLAYED)))


def _with_omissions(usage: Usage, readings: Sequence[TextReading]) -> Usage:
    """The examples are right, so what they often leave out is not missing from a text."""
    omitted, implied = Counter[str](), set[str]()
    for each in readings:
        cues = cues_in(each)
        evidence = {name: weigh(name, each, cues) for name in each.book.columns}
        names = {*lacked(each, evidence)} - each.mentions.keys()
        omitted.update(name for name in names - each.figured if not each.may_be_worded(name))
        implied |= names & each.figured
    given = Counter(name for each in readings for name in each.row)
    often = (name for name, count in omitted.items() if count > max(1, _OMITTED * given[name]))
    return evolve(usage, omitted=tuple(sorted(often)), implied=tuple(sorted(implied)))


def _recurring(texts: Iterable[Iterable[str]], share: float = _SLIPS) -> tuple[str, ...]:
    """What more than a share of the texts have."""
    own = [set(each) for each in texts]
    counts = Counter(item for each in own for item in each)
    return tuple(sorted(item for item, count in counts.items() if count > share * len(own)))


def _is_closed(name: str, readings: Sequence[TextReading]) -> bool:
    """The share of values that were seen once is the chance that the next is new (Good-Turing)."""
    if readings[0].book.columns[name].kind not in ("string", "category"):
        return False
    counts = Counter(each.row[name] for each in readings if name in each.row)
    return [*counts.values()].count(1) + 1 <= _NEW * counts.total()


def _objections(reading: TextReading) -> Iterator[str]:
    yield from (each.key for each in false_words(reading))
    yield from false_signs(reading)


def _cues(readings: Sequence[TextReading]) -> tuple[dict[str, Cue], dict[str, tuple[Cue, ...]]]:
    """Each term with the column that explains it best, and with those that do nearly as well."""
    everyone = (1 << len(readings)) - 1
    terms = _examples_of(map(terms_of, readings))
    columns = {
        name: _examples_of([each.label(name)] for each in readings)
        for name in readings[0].book.columns
    }
    mentioned = _examples_of(each.mentions for each in readings)
    cues: dict[str, Cue] = {}
    rivals = {}
    words = (word for each in readings for word in each.text.words if word.is_content)
    stems = {SPELT + word.text.casefold(): word.key for word in words}
    for term, used in sorted(terms.items(), key=lambda e: (" " in e[0], e[0][0] == SPELT, e[0])):
        if used.bit_count() <= max(1, _SLIPS * len(readings)):
            continue
        # A title goes with one sex and, in "Dear Sir or Madam", with an empty cell too.
        is_title = term in readings[0].engine.language.gendered
        each_column = (
            _cue(n, used, own, everyone, is_title) for n, own in columns.items() if len(own) > 1
        )
        found = [cue for cue in each_column if cue and _is_telling(cue, term, term in stems)]
        if not found:
            continue
        best, *others = sorted(found, key=lambda cue: -cue.strength)
        # A pair, a negated word or a spelling is kept where it tells more than its stems.
        parts = [cues[each] for each in stems.get(term, term).split() if each in cues]
        if not (parts and all(each[:2] == best[:2] for each in parts)):
            alone = used & ~mentioned.get(best.column, 0)
            cues[term] = best._replace(says=_said(best, alone, columns[best.column]))
            near = (cue for cue in others if cue.strength >= best.strength - _NEAR)
            if own := tuple(cue for cue in near if cue.column not in readings[0].operands):
                rivals[term] = own
    return cues, rivals


def _is_telling(cue: Cue, term: str, has_stem: bool) -> bool:
    if term[0] != SPELT or has_stem:
        return cue.strength >= (_SPELLING if has_stem else LEAST_STRENGTH)
    # A function word can agree with a code, but does not show that a cell is filled or empty.
    return cue.strength >= _FUNCTION_WORD and bool(cue.labels) and EMPTY not in cue.labels


def _cue(name: str, used: int, outcomes: _Outcomes, everyone: int, is_title: bool) -> Cue | None:
    """The values that a term is confined to, or else any value, whichever is the surer."""
    # One more example without the term keeps a rare value from having the highest rate.
    rates = {k: (used & own).bit_count() / (own.bit_count() + 1) for k, own in outcomes.items()}
    least = _NOISE * max(rates.values())
    labels = tuple(sorted(label for label, rate in rates.items() if rate > least))
    if len(labels) == len(outcomes) or (EMPTY in labels and labels[1 + is_title :]):
        return None
    cues: list[tuple[tuple[str, ...], int, float]] = []
    if EMPTY in outcomes and EMPTY not in labels:
        cues.append(((), everyone & ~outcomes[EMPTY], 0.0))
    # Some set of values fits any term, so a larger choice of sets makes it count for less.
    choice = log(comb(len(outcomes), len(labels))) - log(len(outcomes))
    found = (
        Cue(name, own, round(surprise(used, holds, everyone) - price, 1))
        for own, holds, price in [*cues, (labels, sum(outcomes[k] for k in labels), choice)]
        if confined(used, holds, everyone)
    )
    return max(found, key=lambda cue: cue.strength, default=None)


def _said(cue: Cue, alone: int, outcomes: _Outcomes) -> tuple[str, ...]:
    """The values that a term says, given the examples that have it and do not copy the value."""
    # "stars" goes with every rating, and says none.
    labels = cue.labels if len(cue.labels) <= 2 else ()
    return tuple(each for each in labels if alone & outcomes[each])


def _examples_of(texts: Iterable[Iterable[str]]) -> dict[str, int]:
    found = defaultdict(list)
    for number, own in enumerate(texts):
        for each in own:
            found[each].append(number)
    return {each: bits(numbers) for each, numbers in found.items()}


def _worded(readings: Sequence[TextReading]) -> tuple[_Labels, _Labels]:
    """The values whose words are found in several examples, and those whose often are not."""
    worded, unsaid = defaultdict[str, list[str]](list), defaultdict[str, list[str]](list)
    found = defaultdict(list)
    for each in readings:
        cues = cues_in(each)
        for name in each.book.columns:
            if name in each.row and each.may_be_worded(name):
                found[name, each.label(name)].append(weigh(name, each, cues).says_it)
    for (name, label), own in sorted(found.items()):
        if sum(own) < _FOUND * len(own):
            unsaid[name].append(label)
        elif len(own) >= SUPPORT:
            worded[name].append(label)
    return {n: (*own,) for n, own in worded.items()}, {n: (*own,) for n, own in unsaid.items()}


def _signposts(readings: Sequence[TextReading]) -> _Labels:
    """The words beside which several examples have a value, and hardly any has anything else."""
    fillers: dict[str, list[list[str]]] = defaultdict(list)
    for each in readings:
        for context, at in each.fillers():
            fillers[context].append(each.covered.get(at, []))
    return {
        context: _recurring(own, 10 * _SLIPS)
        for context, own in sorted(fillers.items())
        if sum(map(bool, own)) >= max(SUPPORT + 1, _TRUE * len(own), _SLIPS * len(readings))
    }
