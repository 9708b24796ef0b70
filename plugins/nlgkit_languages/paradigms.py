"""A word's forms for each class of noun: "prêt", "prête", "prêts", "prêtes"."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeAlias

from nlgkit import NounClass
from nlgkit_languages.vocabulary import Vocabulary

# A class is left out where its form is in doubt.
Paradigm: TypeAlias = Mapping[NounClass, str]

_FINITE = frozenset(["verb", "verbs", "past", "be", "have", "modal"])


def paradigm(classes: Sequence[NounClass], forms: Iterable[str | None]) -> Paradigm:
    return {each: form for each, form in zip(classes, forms, strict=True) if form and form != "-"}


def table(classes: Sequence[NounClass], rows: str) -> dict[str, list[Paradigm]]:
    """The paradigms that hold each word. Commas part the rows, and "-" is no form."""
    found = defaultdict(list)
    for row in rows.split(","):
        own = paradigm(classes, row.split())
        for word in set(own.values()):
            found[word].append(own)
    return dict(found)


class VerbNumbers:
    """Pairs of third persons, as `singular:plural`. One that starts with "-" is of endings."""

    def __init__(self, vocabulary: Vocabulary, pairs: str) -> None:
        self._vocabulary = vocabulary
        entries = [each.split(":") for each in pairs.split()]
        self._words = [each for each in entries if each[0][0] != "-"]
        self._endings = [(one[1:], many) for one, many in entries if one[0] == "-"]

    def other(self, verb: str, is_plural: bool) -> str | None:
        """A verb in the other number, if the word lists have just one such form."""
        own, other = is_plural, not is_plural
        if known := [pair[other] for pair in self._words if pair[own] == verb]:
            return known[0]
        # The longest ending that gives a verb decides.
        for length in reversed(range(len(verb))):
            stem, ending = verb[: len(verb) - length], verb[len(verb) - length :]
            forms = {stem + pair[other] for pair in self._endings if pair[own] == ending}
            if found := [each for each in forms if _FINITE & self._vocabulary.listed(each).keys()]:
                return None if found[1:] else found[0]
        return None
