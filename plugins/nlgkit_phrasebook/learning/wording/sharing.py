"""Words that say a second column as well: "earliest" gives what is ranked, and which way."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from nlgkit_phrasebook.conditions import Feature
from nlgkit_phrasebook.learning.corpus import Corpus
from nlgkit_phrasebook.learning.evidence import members, surprise
from nlgkit_phrasebook.learning.sentences import Text, saying
from nlgkit_phrasebook.settings import MANY_TEXTS, SHARED_ODDS, STRONG, SUPPORT, UNMARKED
from nlgkit_phrasebook.tokens import is_word


def with_shared_words(corpus: Corpus, names: Iterable[str]) -> list[Text]:
    """Where a text seems to leave out a value, mark the word that most surely tells it.

    Any word will do, even one of grammar such as "after", so it takes many texts to show one.
    """
    texts = [list(text) for text in corpus.texts]
    for name in sorted(names) if len(texts) >= MANY_TEXTS else ():
        if (
            name in corpus.copied
            or name in corpus.computed
            or corpus.is_answer(name)
            or not corpus.profile.repeats(name)
        ):
            continue
        given = corpus.evidence.given(name)
        # A field's second value is told from none, as "between" is from "after".
        given |= corpus.evidence.given(name.partition("#")[0])
        for label, rows in corpus.evidence.outcomes(Feature("value", name)).items():
            is_usual = rows.bit_count() > (UNMARKED + 0.2) * given.bit_count()
            silent = rows & ~corpus.said[name]
            if not (label and silent) or is_usual or rows.bit_count() < SUPPORT:
                continue
            for key in _telling(corpus, rows, given):
                for number in members(silent & corpus.used(key)):
                    _mark(texts[number], key, name)
                silent &= ~corpus.used(key)
    return texts


def _telling(corpus: Corpus, rows: int, given: int) -> list[str]:
    """The words that these rows' texts have far more often than the others, the surest first."""
    tokens = {t for number in members(rows) for each in corpus.texts[number] for t in each}
    keys, worded = {t.key for t in tokens}, {t.key for t in tokens if t.is_wording}

    def strengths() -> Iterator[tuple[float, str]]:
        others = given & ~rows
        for key in filter(is_word, keys - corpus.language.articles - corpus.language.negations):
            used = corpus.used(key)
            own, rest = ((used & each).bit_count() / each.bit_count() for each in (rows, others))
            bar = STRONG if key in worded else 2 * STRONG
            if own > SHARED_ODDS * rest and (strength := surprise(used, rows, given)) > bar:
                yield strength, key

    return [key for _, key in sorted(strengths(), reverse=True)]


def _mark(text: Text, key: str, name: str) -> None:
    place, at = next(
        (place, at) for place, own in enumerate(text) for at, t in enumerate(own) if t.key == key
    )
    text[place] = saying(text[place], {at}, name)
