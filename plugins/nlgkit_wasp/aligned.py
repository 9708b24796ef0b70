"""Training pairs with their alignments: what the parser and the generator both learn from."""

from collections.abc import Container, Sequence
from typing import NamedTuple

from nlgkit_wasp.alignment import Aligner, Names, Sentence, Words
from nlgkit_wasp.lexicon import Lexicon
from nlgkit_wasp.naming import Naming, spelled_names
from nlgkit_wasp.trees import Meanings, spelling_of, symbol_of


class Hints(NamedTuple):
    """What vetting found out about constants, by their spelling."""

    names: Names
    # Those that only a whole sentence says: "Pink" is no name for Pink's goal.
    nameless: Container[str]


NO_HINTS = Hints({}, ())


class AlignedCorpus:
    def __init__(
        self,
        meanings: Meanings,
        sentences: Sequence[Sentence],
        given: Names,
        hints: Hints = NO_HINTS,
    ) -> None:
        self.meanings, self.sentences, self.given = meanings, sentences, given
        spellings = {each: spelling_of(each) for each in meanings.constants.values()}
        found = {each: hints.names[own] for each, own in spellings.items() if hints.names.get(own)}
        nameless = {symbol_of(each) for each, own in spellings.items() if own in hints.nameless}
        self._known = {**spelled_names(sentences, meanings), **given, **found}
        self.aligner = Aligner(sentences, self._known)
        best = [self.aligner.best(index, 1)[0][0] for index in range(len(sentences))]
        self.naming = Naming(meanings, sentences, best, given, nameless)
        self.alignments = list(map(self.naming.tidy, sentences, best))
        self.lexicon = Lexicon(sentences, self.alignments)

    def sure_names(self) -> dict[str, Sequence[Words]]:
        """By spelling, each constant that texts name, with its names that rest on no alignment."""
        named = (each for each in self.naming.names if symbol_of(each) not in self.naming.nameless)
        return {spelling_of(each): self._known.get(each, ()) for each in named}
