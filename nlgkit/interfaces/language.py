"""The language interface: what a few examples cannot teach about grammar."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from typing import Any, Literal, TypeAlias

# What agrees with a noun: its gender, or its number where that decides. "" is unknown.
NounClass: TypeAlias = Literal[
    "", "singular", "plural", "masculine", "feminine", "neuter", "common",
    "masculine plural", "feminine plural",
]  # fmt: skip

# A part of speech. "verb" is a finite verb, "participle" a past one and "gerund" a present one.
# - "verb" covers auxiliaries, modals, imperatives and tokens that hold one: "it's".
# - A "conjunction" coordinates, a "subordinator" opens a finite clause, and a "relative" opens a
#   relative clause.
# - "determiner" covers articles, and possessives and demonstratives before a noun.
# - "preposition" covers contractions ("im", "du"), and each word of a phrase such as "because of".
# - A "particle" is a verb's, the infinitive's "to", "zu" or "te", or the possessive "'s".
Tag: TypeAlias = Literal[
    "", "noun", "name", "number", "adjective", "adverb", "verb", "infinitive", "participle",
    "gerund", "determiner", "preposition", "conjunction", "subordinator", "relative", "pronoun",
    "negation", "particle", "mark",
]  # fmt: skip

# A "plain" word stays true whatever value it introduces: "costs". A "comparing" one depends on a
# direction, order, degree or earlier state: "rose", "only", "cheap".
Sense: TypeAlias = Literal["", "plain", "comparing"]

# Punctuation and symbols, or an HTML tag or entity.
_MARK = re.compile(r"[\W_]+|<[^<>]*>|&#?\w+;")
_NUMBER = re.compile(r"\W*\d[\W\d]*")


class Language:
    """The base language knows what CLDR does. A plugin adds word lists and grammar.

    All the word lists are in lower case, with `'` for an apostrophe.
    """

    articles: frozenset[str] = frozenset()
    # With their contractions: "in", "im".
    prepositions: frozenset[str] = frozenset()
    # Those among them that the noun chooses: "im Park", "am Markt", "de la bière".
    lexical_prepositions: frozenset[str] = frozenset()
    # Those that join a clause to a complete one: "and", "but", "while".
    conjunctions: frozenset[str] = frozenset()
    # Third-person subjects: "it", "they".
    pronouns: frozenset[str] = frozenset()
    negations: frozenset[str] = frozenset()
    # Verbs that claim nothing: "is", "has", "will".
    auxiliaries: frozenset[str] = frozenset()
    # Other words that claim nothing: "we", "their", "which". Not "only", "very" or "still".
    pro_forms: frozenset[str] = frozenset()
    # Those of them that can stand for a figure in the sentence before: "that".
    demonstratives: frozenset[str] = frozenset()
    # Words that state an amount and are no numerals: "half", "doubled", "tomorrow".
    amounts: frozenset[str] = frozenset()
    # Words whose form depends on the class of a noun: "eine", "im", "elle", "these".
    agreeing: frozenset[str] = frozenset()
    # The classes that `noun_class` gives and `inflect` takes.
    noun_classes: tuple[NounClass, ...] = ()
    # Verbs after which an adjective or a participle agrees with the subject: "est", "été".
    copulas: frozenset[str] = frozenset()
    # Pronouns that stand before a verb and are not its subject: "se", "lui".
    clitics: frozenset[str] = frozenset()
    # Words that tell a person's sex and nothing else: "she", "his", "Herr".
    gendered: frozenset[str] = frozenset()
    # What can replace "his" and "her" where no column tells the sex.
    neutral_possessive = ""
    # Words whose full stop ends no sentence: "approx".
    abbreviations: frozenset[str] = frozenset()
    # Whether adjectives stand before their noun, and whether nouns have genders and cases.
    adjectives_first = False
    has_genders = False
    has_cases = False
    # Whether other languages borrow its words. It is then the likeliest of two that fit a text.
    is_borrowed_from = False

    def __init__(self, code: str = "und") -> None:
        self.code = code
        # The words that show a clause, and may agree with its subject.
        self.clause_words = self.auxiliaries | self.pro_forms
        self.function_words = (
            self.articles
            | self.prepositions
            | self.conjunctions
            | self.pronouns
            | self.negations
            | self.clause_words
        )

    def join(self, left: str, right: str) -> tuple[str, str]:
        """Two stretches of text, as they are written where they meet.

        `("It is a ", "egg cup")` gives `("It is an ", "egg cup")`. Call it on each side of a value,
        with the whole text so far as `left`.
        """
        return left, right

    def unjoin(self, text: str, values: Iterable[str]) -> str:
        """The text with what `join` does undone beside these values: "an egg" gives "a egg".

        The values match in any case. The built-in plugins do not restore a doubled article or undo
        the German genitive. French leaves "des" alone, except for a value that starts with "Les".
        English turns "an" into "a" before every number, so call `join` before each number.
        """
        return text

    def forms(self, value: str) -> Sequence[str]:
        """The other ways in which `join` may write a value: "großem Balkon"."""
        return ()

    def agreement(self, word: str, tag: Tag) -> NounClass:
        """What a verb, pronoun or adjective shows of its noun: "are" is plural, and "rose" ""."""
        return ""

    def inflect(
        self, words: Sequence[str], tags: Sequence[Tag], at: int, old: NounClass, new: NounClass
    ) -> str | None:
        """A sentence's word, in lower case, once the noun that it agrees with has another class.

        "Prêt" gives "prêtes" for a feminine plural. None in doubt, or if it is no form for `old`.
        """
        return None

    def adjective_forms(self, adjective: str) -> Mapping[str, str]:
        """The forms of an adjective that a cell holds, by name: "blau" has "blauer" for "er"."""
        return {}

    def noun_class(self, phrase: str) -> NounClass:
        """The class of a noun phrase's head, or "" in doubt."""
        return ""

    def article(self, phrase: str) -> str | None:
        """What stands before a list's item: "a " for "hood", "" for "parking". None in doubt."""
        return None

    def plural(self, phrase: str) -> str | None:
        """A noun phrase's plural, or None in doubt."""
        return None

    def singular(self, noun: str) -> str | None:
        """The singular of a noun in the plural, or None in doubt."""
        stems = {noun[:-cut] for cut in (1, 2, 3)}
        found = [each for each in stems if each and self.plural(each) == noun]
        return found[0] if len(found) == 1 else None

    def tag(self, words: Sequence[str], known: Sequence[Tag]) -> list[Tag]:
        """The part of speech of each token of one sentence, or "" in doubt.

        A tag that `known` presets is kept. A token with spaces is tagged by its head word. It
        sees no spaces, so the built-in plugins take a hyphen between two words for a compound's,
        unless a pronoun or determiner follows.
        """
        return [tag or tag_by_shape(word) for word, tag in zip(words, known, strict=True)]

    def stem(self, word: str) -> str:
        """One key, in lower case, for a word's inflected forms: "renewals" gives "renew".

        By default it is Snowball's stem, or else the word. Snowball parts some forms of one word:
        Dutch "fiets" and "fietsen".
        """
        return _stem(self.code, word.lower().replace("’", "'"))

    def knows(self, word: str) -> bool:
        """Whether a word in lower case is in the language's lists. This tells short texts apart."""
        return word in self.function_words

    def sense(self, word: str) -> Sense:
        """How a word, in any form, bears on the value beside it. "" in doubt.

        It sees one word, so it misses "nahm … zu", and "last" is comparing even where it is a verb.
        A verb that tells an order's state, such as "deliver" or "pay", is not plain.
        """
        return ""

    def meanings(self, word: str) -> frozenset[str]:
        """Keys that a word, in any form, shares with those that can say the same thing.

        "none" is for words such as "free" and "nobody", and "missing" for those such as "pending".
        "sex" is for the name of a column that tells one.
        """
        return frozenset()

    def plural_class(self, number: float) -> str:
        """CLDR's class of a count: "one", "few", "other"..."""
        return str(self.locale.plural_form(abs(number)))

    def number_words(self, number: int, ordinal: bool = False) -> Sequence[str]:
        """A number in words, in each form the language has, plainest first. Two may be equal."""
        return _spelt(self.code, number, ordinal)

    def ordinal(self, number: int) -> str | None:
        """An ordinal in digits, such as "21st", or None where it is not known."""
        return None

    @property
    def locale(self) -> Any:
        """The `babel.Locale`, for dates, numbers and units."""
        return _locale(self.code)


def tag_by_shape(word: str) -> Tag:
    """What a token is in any language: "mark", "number" or ""."""
    if _MARK.fullmatch(word):
        return "mark"
    return "number" if _NUMBER.fullmatch(word) or (word.isnumeric() and not word.isalpha()) else ""


def standard_code(code: str) -> str:
    """A code as CLDR writes it: "pt-br" gives "pt_BR". Raises ValueError for an unknown one."""
    if code == "und":
        return code
    from babel import UnknownLocaleError

    try:
        return str(_locale(code.replace("-", "_")))
    except UnknownLocaleError as error:
        raise ValueError(code) from error


@cache
def _locale(code: str) -> Any:
    from babel import Locale

    return Locale.parse("en" if code == "und" else code)


@lru_cache(maxsize=1 << 16)
def _stem(code: str, word: str) -> str:
    import snowballstemmer

    name = "" if code == "und" else _locale(code).get_language_name("en").lower()
    # Snowball has one "norwegian", for "Norwegian Bokmål" too.
    name = name.partition(" ")[0]
    # A stemmer keeps state, so threads cannot share one.
    if name in snowballstemmer.algorithms():
        return str(snowballstemmer.stemmer(name).stemWord(word))
    return word


@cache
def _rules(code: str) -> Any:
    from unicode_rbnf import RbnfEngine

    supported = RbnfEngine.get_supported_languages()
    known = [each for each in (code, code.partition("_")[0]) if each in supported]
    return RbnfEngine.for_language(known[0]) if known else None


@cache
def _spelt(code: str, number: int, ordinal: bool) -> tuple[str, ...]:
    from unicode_rbnf import FormatPurpose
    from unicode_rbnf.engine import RbnfError

    if (rules := _rules(code)) is None:
        return ()
    try:
        spelt = rules.format_number(
            number, FormatPurpose.ORDINAL if ordinal else FormatPurpose.CARDINAL
        )
    except (RbnfError, ValueError):
        return ()
    forms = spelt.text_by_ruleset
    # Where every ordinal has a gender, the masculine is the dictionary's form.
    first = forms.get("spellout-ordinal") or forms.get("spellout-ordinal-masculine") or spelt.text
    return first, *(text for _, text in sorted(forms.items()))
