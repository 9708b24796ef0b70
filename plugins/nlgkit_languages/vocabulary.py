"""What each word can be, from the files in `data/words/`.

A heading such as `[verb noun:2 plain]` gives the readings of the entries below it, each with its
cost if that is not 0, and their sense. An entry is a lemma, a `=form` that is not inflected, a
`fixed_phrase`, or an `-ending` that tells what an unlisted word is. Other headings:

- `[irregular]`: `lemma:part:part`, for `inflection.py`. It also serves the lemma after a prefix,
  and `-ending:part:part` serves every lemma that ends so.
- `[prefix]`, `[infix]`, `[enclitic]`: what may be joined to any listed verb. A bar marks the prefix
  of one verb: `be|tragen`.
- `[costs]`: see `clauses.py`.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache
from pathlib import Path

from nlgkit import Sense
from nlgkit_languages.clauses import TAGS, ClauseGrammar, Readings, tag_of
from nlgkit_languages.inflection import Inflect, Lemma
from nlgkit_languages.lexicon import Lexicon

_SENSES: tuple[Sense, ...] = ("plain", "comparing")
_SETTINGS = ("irregular", "prefix", "infix", "enclitic", "costs")
_INFLECTED = ("verb", "noun", "adjective")
_OPEN = ("noun", "adjective", "verb", "infinitive", "participle", "gerund")
_CLOSED = ("determiner", "preposition", "negation")
_VERBAL = ("verb", "verbs", "past", "imperative")
_RARE_VERB = 4.0
# The cost of taking a verb or an adjective for a noun that no list holds.
_UNLISTED_NOUN = 5.0
_SHORTEST_ROOT = 3
_UNACCENTED = str.maketrans("áéí", "aei")


class Vocabulary:
    """Read on first use. Words are in lower case."""

    def __init__(self, code: str, inflect: Inflect, nouns: Lexicon) -> None:
        self.code = code
        self._inflect = inflect
        self.nouns = nouns

    def readings(self, word: str) -> Readings:
        found = self.listed(word)
        if any(tag_of(each) in _CLOSED for each in found):
            # Spanish "para" and "una" are verbs too, but seldom.
            return {r: cost + _RARE_VERB * (r in _VERBAL) for r, cost in found.items()}
        if any(tag_of(each) not in _OPEN or each in ("be", "have", "modal") for each in found):
            return found
        noun = self.nouns.find(word)
        state = "nouns" if noun.is_plural else "noun"
        if noun.listed and noun.noun_class:
            return found | {state: min(0.0, found.get(state, 0.0))}
        found = found or self.derived(word) or self._guessed(word)
        if not found:
            return {state: 0.0, "adjective": 3.0}
        return found if "noun" in found or "nouns" in found else found | {state: _UNLISTED_NOUN}

    def knows(self, word: str) -> bool:
        return bool(self.listed(word)) or self.nouns.find(word).listed

    def listed(self, word: str) -> Readings:
        found: Readings = {}
        for (reading, cost, _), forms in self._forms.items():
            if word in forms:
                found[reading] = min(cost, found.get(reading, cost))
        return found

    @cached_property
    def sense(self) -> Callable[[str], Sense]:
        return lru_cache(maxsize=1 << 14)(self._sense)

    def _sense(self, word: str) -> Sense:
        tags: dict[Sense, set[str]] = defaultdict(set)
        for (reading, _, sense), forms in self._forms.items():
            if word in forms:
                tags[sense].add(tag_of(reading))
        if tags["comparing"]:
            return "comparing"
        # A form that another word shares is in doubt: "lay".
        is_plain = tags["plain"] and tags[""] <= tags["plain"]
        return self._senses.get(word, "plain" if is_plain else "")

    @cached_property
    def phrases(self) -> dict[str, list[list[str]]]:
        """The fixed phrases that start with each word, longest first."""
        found = defaultdict(list)
        for _, entries in self._lists:
            for entry in entries:
                if "_" in entry:
                    found[entry.partition("_")[0]].append(entry.split("_"))
        return {first: sorted(each, key=len, reverse=True) for first, each in found.items()}

    @cached_property
    def prefixes(self) -> tuple[str, ...]:
        return tuple(self._sections["prefix"].split())

    @cached_property
    def grammar(self) -> ClauseGrammar:
        return ClauseGrammar(filter(None, self._sections["costs"].splitlines()))

    def derived(self, word: str) -> Readings:
        """The readings of a listed verb's form with a prefix or an enclitic: "abgeholt"."""
        infix = self._sections["infix"].strip()
        for root in (word[len(each) :] for each in self.prefixes if word.startswith(each)):
            found = self.listed(root) if len(root) >= _SHORTEST_ROOT else {}
            if found and all(tag_of(reading) in _OPEN for reading in found):
                return found
            if infix and root.startswith(infix) and "infinitive" in self.listed(root[len(infix) :]):
                return {"infinitive": 0.0}
        for root in (word.removesuffix(each) for each in self._sections["enclitic"].split()):
            # An imperative gains an accent, which tells "tómate" from "tomate".
            bare = root.translate(_UNACCENTED)
            hosts = ("infinitive", "gerund", "imperative")[: 2 + (bare != root)]
            if root != word and (found := {r: 0.0 for r in self.listed(bare) if r in hosts}):
                return found
        return {}

    def _guessed(self, word: str) -> Readings:
        endings = (self.listed("-" + word[cut:]) for cut in range(max(2, len(word) - 7), len(word)))
        return next(filter(None, endings), {})

    @cached_property
    def _sections(self) -> dict[str, str]:
        sections: dict[str, str] = defaultdict(str)
        for name in ("shared", self.code):
            path = Path(__file__).with_name("data") / "words" / f"{name}.txt"
            lines = path.read_text(encoding="utf-8").splitlines(keepends=True)
            for section in "".join(line for line in lines if line[0] != "#").split("[")[1:]:
                heading, _, body = section.partition("]")
                sections[heading] += body
        return sections

    @cached_property
    def _lists(self) -> list[tuple[list[str], list[str]]]:
        return [
            (heading.split(), body.split())
            for heading, body in self._sections.items()
            if heading not in _SETTINGS
        ]

    @cached_property
    def _senses(self) -> dict[str, Sense]:
        """Each lemma's sense. "comparing" wins."""
        return {
            entry.lstrip("="): sense
            for sense in _SENSES
            for heading, entries in self._lists
            if sense in heading
            for entry in entries
        }

    @cached_property
    def _irregular(self) -> dict[str, list[str]]:
        entries = (entry.split(":") for entry in self._sections["irregular"].split())
        return {lemma: parts for lemma, *parts in entries}

    @cached_property
    def _forms(self) -> dict[tuple[str, float, Sense], set[str]]:
        """The forms that have each reading, cost and sense."""
        forms = defaultdict(set)
        for reading, cost, sense, entry in self._entries():
            if reading in _INFLECTED and entry[0] not in "=-" and "_" not in entry:
                lemma = self._verb(entry) if reading == "verb" else Lemma(entry)
                for state, inflected in self._inflect(reading, lemma).items():
                    state, _, extra = state.partition(":")
                    forms[state, cost + float(extra or 0), sense].update(inflected)
            else:
                forms[reading, cost, sense].add(entry.lstrip("="))
        return forms

    def _entries(self) -> Iterator[tuple[str, float, Sense, str]]:
        for heading, entries in self._lists:
            own: Sense = next((sense for sense in _SENSES if sense in heading), "")
            for label in heading:
                reading, _, cost = label.partition(":")
                if reading not in _SENSES:
                    assert set(reading.split("+")) <= TAGS.keys(), label
                    for entry in entries:
                        sense = own or self._senses.get(entry.lstrip("="), "")
                        yield reading, float(cost or 0), sense, entry

    def _verb(self, word: str) -> Lemma:
        if "|" in word:
            prefix, _, root = word.partition("|")
            return Lemma(prefix + root, prefix, self._irregular.get(root, ()))
        for cut in range(len(word)):
            start, end = word[:cut], word[cut:]
            parts = self._irregular.get("-" + end)
            if end in self._irregular and (not start or start in self.prefixes):
                parts = self._irregular[end]
            if parts:
                return Lemma(word, start, parts)
        return Lemma(word)
