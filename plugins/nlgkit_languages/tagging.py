"""Parts of speech: each token's possible readings, for `clauses.py` to choose among."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import ClassVar

from nlgkit import Language, NounClass, Sense, Tag, tag_by_shape
from nlgkit_languages.clauses import Readings, tag_of
from nlgkit_languages.paradigms import Paradigm, VerbNumbers, paradigm
from nlgkit_languages.phrases import Word
from nlgkit_languages.vocabulary import Vocabulary

# The state that a mark acts as. Any other mark is passed over.
_MARKS = {",": "comma", "(": "bracket", ")": "name", "&": "conjunction", "%": "name"}
_MARKS |= dict.fromkeys(".!?;…—–-|•\n", "stop") | {":": "colon"}
# A capital after one of these may only start a sentence.
_OPENERS = frozenset('.!?:…—–-|•*"“„«‘¿¡(>\n')
_HYPHENS = ("-", "‐", "‑")
_KEEP_CAPITAL = ("determiner", "pronoun", "preposition", "conjunction", "negation")
_INITIALS = 3
_NAME_COST = 1.0
# A value or a compound is seldom a finite verb.
_FINITE_COST = 4.0


class Tagging(Language):
    """A language with a file in `data/words/`."""

    vocabulary: ClassVar[Vocabulary]
    verb_numbers: ClassVar[VerbNumbers]
    # What a word with a capital is, inside a sentence.
    capitalised: ClassVar[Tag] = "name"

    def tag(self, words: Sequence[str], known: Sequence[Tag]) -> list[Tag]:
        tags = super().tag(words, known)
        if len(words) > 3 and "".join(words).isupper():
            words = [word.lower() for word in words]
        units = list(self._units(words, known))
        chosen = self.vocabulary.grammar.best([readings for _, _, readings in units])
        for (start, end, _), reading in zip(units, chosen, strict=True):
            for at in range(start, end):
                tags[at] = tags[at] or tag_of(reading)
        # What is left is the first part of a compound.
        return [tag or self._modifier(word) for word, tag in zip(words, tags, strict=True)]

    def inflect(
        self, words: Sequence[str], tags: Sequence[Tag], at: int, old: NounClass, new: NounClass
    ) -> str | None:
        word = _key(words[at])
        found = self._of_verb(word) if tags[at] == "verb" else self.paradigms(words, tags, at)
        forms = {each.get(new) for each in found if each.get(old) == word}
        return forms.pop() if len(forms) == 1 else None

    def paradigms(self, words: Sequence[str], tags: Sequence[Tag], at: int) -> Sequence[Paradigm]:
        """Those that a sentence's determiner, adjective, participle or pronoun may belong to."""
        return []

    def _of_verb(self, word: str) -> list[Paradigm]:
        if not (shown := self.agreement(word, "verb")):
            return []
        other = self.verb_numbers.other(word, shown == "plural")
        is_own = (("plural" in each) == (shown == "plural") for each in self.noun_classes)
        return [paradigm(self.noun_classes, (word if each else other for each in is_own))]

    def singular(self, noun: str) -> str | None:
        found = self.vocabulary.nouns.singulars(noun.lower())
        return Word(noun, 0).replaced(noun, found[0]) if len(found) == 1 else None

    def knows(self, word: str) -> bool:
        return super().knows(word) or self.vocabulary.knows(word)

    def sense(self, word: str) -> Sense:
        return self.vocabulary.sense(_key(word))

    def meanings(self, word: str) -> frozenset[str]:
        # Stemming is slow, so only the words that start alike are stemmed.
        stem, entries = self.stem(word), self._thesaurus.get(_key(word)[:_INITIALS], ())
        return frozenset(key for each, key in entries if self.stem(each) == stem)

    @cached_property
    def _thesaurus(self) -> dict[str, list[tuple[str, str]]]:
        """The words of `data/synonyms/`, each with its line's label or number."""
        path = Path(__file__).parent / "data" / "synonyms" / f"{self.vocabulary.code}.txt"
        found = defaultdict(list)
        for number, line in enumerate(path.read_text("utf-8").splitlines()):
            label, _, words = line.partition("#")[0].rpartition(":")
            for word in words.split():
                found[word[:_INITIALS]].append((word, label or str(number)))
        return found

    def _units(
        self, words: Sequence[str], known: Sequence[Tag]
    ) -> Iterator[tuple[int, int, Readings]]:
        """The start, end and readings of each word, fixed phrase and compound's head."""
        keys = ["" if tag else _key(word) for word, tag in zip(words, known, strict=True)]
        phrases, at, first = self.vocabulary.phrases, 0, True
        while at < len(words):
            start, end = at, at + 1
            for phrase in phrases.get(keys[at], ()):
                if keys[at : at + len(phrase)] == phrase:
                    end, readings = at + len(phrase), self.vocabulary.listed("_".join(phrase))
                    break
            else:
                while self._is_compound(words, keys, at):
                    at += 2
                end = at + 1
                readings = {known[at]: 0.0} if known[at] else self._readings(words[at], first)
                if at > start and not known[at] and not words[at][0].isupper():
                    readings = self._compound(keys[at - 2], readings)
                elif at and keys[at - 1] in _HYPHENS and "clitic" in readings:
                    readings = {"pronoun": 0.0}
                elif self._is_no_stop(words, keys, at):
                    readings = {"mark": 0.0}
            yield at, end, readings
            if "mark" not in readings or words[at][-1:] in _OPENERS:
                first = words[at][-1:] in _OPENERS and keys[at] not in _HYPHENS
            at = end

    def _is_compound(self, words: Sequence[str], keys: list[str], at: int) -> bool:
        if at + 2 >= len(words) or keys[at + 1] not in _HYPHENS:
            return False
        if not (words[at][-1:].isalnum() and words[at + 2][:1].isalnum()):
            return False
        # A dash, or a verb's pronoun: "Sorry - we are late", "servez-le".
        after = self._readings(keys[at + 2], False)
        return not any(tag_of(r) in ("pronoun", "determiner") or "stop" in r for r in after)

    def _is_no_stop(self, words: Sequence[str], keys: list[str], at: int) -> bool:
        """True of the marks in "approx. 5", "5. März", "9:30", "-5" and "servez-le"."""
        if at + 1 == len(words) or keys[at] not in (".", ":", "–", *_HYPHENS):
            return False
        before, after = words[at - 1].lower() if at else "", words[at + 1].lower()
        if keys[at] == ".":
            return before in self.abbreviations or before[-1:].isdigit()
        if keys[at] in _HYPHENS:
            return after[:1].isdigit() or "clitic" in self._readings(after, False)
        return before[-1:].isdigit() and after[:1].isdigit()

    def _compound(self, before: str, head: Readings) -> Readings:
        if "name" in head or "number" in head or before in self.vocabulary.prefixes:
            return head
        if "particle" in head:
            return {"noun": 0.0}
        kept = {r: cost for r, cost in head.items() if tag_of(r) in ("noun", "adjective")}
        return {"noun": 2.0, "adjective": 1.0} | kept

    def _modifier(self, word: str) -> Tag:
        readings = self._readings(word, True)
        kept = [each for each in readings if tag_of(each) not in ("verb", "infinitive")]
        return tag_of(min(kept, key=readings.__getitem__, default="noun"))

    @lru_cache(maxsize=1 << 16)  # noqa: B019 (a language lives as long as its registry)
    def _readings(self, word: str, first: bool) -> Readings:
        if shape := tag_by_shape(word):
            return {_MARKS.get(word[0], shape) if shape == "mark" else shape: 0.0}
        if len(parts := word.replace("-", " ").split()) != 1:
            head = self._readings(self._head(parts), first) if parts else {"noun": 0.0}
            return {r: cost + _FINITE_COST * (tag_of(r) == "verb") for r, cost in head.items()}
        found = self.vocabulary.readings(_key(word))
        if not word[0].isupper():
            others = {r: cost for r, cost in found.items() if tag_of(r) != self.capitalised}
            return others or found
        if first:
            if _key(word) in self.function_words:
                return found
            # It may be a name that is spelt like a word: "Mark". In German it may be any noun.
            cost = 2.0 if self.capitalised == "noun" else 5.0
            return found | {self.capitalised: min(cost, found.get(self.capitalised, cost))}
        kept = {r: cost for r, cost in found.items() if tag_of(r) in _KEEP_CAPITAL or "+" in r}
        return kept | {self.capitalised: _NAME_COST}

    def _head(self, parts: list[str]) -> str:
        """The head word of a value: "blue" of "dark blue", "cup" of "cup of tea"."""
        core: list[str] = []
        for part in parts:
            if core and _key(part) in self.prepositions:
                break
            if _key(part) not in self.function_words and not tag_by_shape(part):
                core.append(part.strip(",;:.()") or part)
        return (core or parts)[-1 if self.adjectives_first else 0]


def _key(word: str) -> str:
    return word.lower().replace("’", "'")
