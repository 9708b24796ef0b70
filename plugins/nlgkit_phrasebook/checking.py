"""What the core's check needs to know, read off a book."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

from nlgkit import Language
from nlgkit.check import Checker, Fact, Verdict, words_in
from nlgkit_phrasebook.book import Book, Choice, Phrase, Slot
from nlgkit_phrasebook.conditions import Checklist

# In place of the word before a slot: a mark, a value or nothing.
_NO_WORD = ""
_NO_LETTER = re.compile(r"[\W\d_]")


class BookChecker:
    def __init__(self, book: Book, checklist: Checklist, language: Language) -> None:
        self._checklist = checklist
        # These change where they meet a value, so they show nothing.
        self._fluid = language.articles | language.prepositions | language.conjunctions
        self._fluid |= {word.rstrip("'") for word in self._fluid}
        self._articles = language.articles
        # Each word, and each column's wording, with the conditions of the places that have it.
        self._uses: dict[str, set[int]] = defaultdict(set)
        self._wordings: dict[str, set[tuple[int, str]]] = defaultdict(set)
        self._cues: dict[str, set[str]] = defaultdict(set)
        for template in book.templates:
            self._read(template.phrase, 0, {_NO_WORD})
        values = " ".join(value for column in book.columns.values() for value in column.values)
        # "a" becomes "an" before some values, so an article is no sign of a column.
        no_cues = {_NO_WORD, *language.articles, *language.agreeing}
        self._checker = Checker(
            frozenset(self._uses),
            frozenset(words_in(values.casefold())) - language.function_words - self._fluid,
            {word: frozenset(names) for word, names in self._cues.items() if word not in no_cues},
        )
        self._conditional = {
            word: sorted(masks, key=int.bit_count)
            for word, masks in self._uses.items()
            if 0 not in masks and word not in self._fluid
        }

    def check(
        self, text: str, forms: Mapping[str, Iterable[str]], owed: Iterable[str], failed: int
    ) -> Verdict:
        """`forms` are each value's texts, and `failed` the conditions that do not hold."""
        owed = set(owed)
        facts = [
            Fact(
                name,
                [form for each in own for form in self._forms(each.casefold())],
                name in owed,
                [words for mask, words in self._wordings.get(name, ()) if not mask & failed],
            )
            for name, own in forms.items()
        ]

        def is_false(word: str) -> bool:
            return all(mask & failed for mask in self._conditional.get(word, (0,)))

        return self._checker.check(text, facts, is_false)

    def ends_in_cue(self, form: str) -> bool:
        """Whether a value ends in a word that only certain columns can follow."""
        last = form if form.isalpha() else _NO_LETTER.split(form)[-1]
        return last in self._checker.cues

    def _forms(self, form: str) -> tuple[str, ...]:
        # "Le Mans" loses its article in "au Mans".
        first, _, rest = form.partition(" ")
        return (form, rest) if rest and first in self._articles else (form,)

    def _read(self, phrase: Phrase, mask: int, before: set[str]) -> set[str]:
        """Note a phrase's words and slots, given the words that can precede it. Gives its last."""
        mask |= self._checklist.mask(phrase.conditions)
        longest = ""
        for part in phrase.parts:
            if isinstance(part, Choice):
                before = set().union(*[self._read(each, mask, before) for each in part.branches])
            elif isinstance(part, Slot):
                for word in before:
                    self._cues[word].add(part.name)
                before = {_NO_WORD}
            elif words := words_in(text := part.casefold()):
                for word in words:
                    self._uses[word].add(mask)
                before = {words[-1] if text.rstrip().endswith(words[-1]) else _NO_WORD}
                longest = max(longest, self._trimmed(text), key=len)
            elif part.strip():
                before = {_NO_WORD}
        for name in phrase.says:
            self._wordings[name].add((mask, longest))
        return before

    def _trimmed(self, text: str) -> str:
        words = text.strip(" .").split(" ")
        if words[-1] in self._fluid:
            words.pop()
        return " ".join(words[bool(words) and words[0] in self._fluid :])
