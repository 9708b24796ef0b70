"""Delexicalised sentences: the texts with a slot in place of each mention."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from nlgkit import Language, Tag
from nlgkit.text import SENTENCE_ENDS
from nlgkit_phrasebook.book import Format, Slot
from nlgkit_phrasebook.conditions import Condition
from nlgkit_phrasebook.learning.alignment.mentions import Mention
from nlgkit_phrasebook.learning.evidence import bits
from nlgkit_phrasebook.settings import NOISE, SUPPORT
from nlgkit_phrasebook.tokens import is_word, key_of, split

START, END = "(start)", "(end)"
_CLOSERS = frozenset(")]\"'”’»*_")
_VOID_TAGS = ("<br", "<hr", "<img")


class Form(NamedTuple):
    """How a word that agrees with a value is written for some rows."""

    part: str | Slot
    conditions: frozenset[Condition]
    is_attested: bool


class Token(NamedTuple):
    # What statistics know it by: a word in lower case, or "{name}".
    key: str
    # As it was typed, and the space before it. A slot has no text.
    text: str = ""
    space: str = ""
    slot: Slot | None = None
    # The columns that it helps to say in words or, on a slot, by implication.
    says: tuple[str, ...] = ()
    conditions: frozenset[Condition] = frozenset()
    # No column backs it.
    claim: bool = False
    tag: Tag = ""
    # Only its place suggests that it says its column.
    is_guess: bool = False
    preferences: frozenset[Condition] = frozenset()
    # Where it agrees with a value and has several forms: those, in lower case, its own first.
    forms: tuple[Form, ...] = ()

    @property
    def is_wording(self) -> bool:
        """Whether it is a word that says a column, and no slot."""
        return bool(self.says) and not self.slot

    @property
    def facts(self) -> tuple[str, ...]:
        return (self.slot.name, *self.says) if self.slot and not self.slot.again else self.says


Sentence: TypeAlias = tuple[Token, ...]
Text: TypeAlias = list[Sentence]
Gram: TypeAlias = tuple[str, ...]


def facts_of(tokens: Iterable[Token]) -> frozenset[str]:
    return frozenset([name for t in tokens if t.slot or t.says for name in t.facts])


def saying(sentence: Sentence, places: Collection[int], name: str) -> Sentence:
    """A sentence in which the words at these places say a column."""
    return tuple(
        t._replace(says=tuple(sorted({*t.says, name}))) if at in places and not t.slot else t
        for at, t in enumerate(sentence)
    )


def slots_of(tokens: Iterable[Token]) -> set[str]:
    return {token.slot.name for token in tokens if token.slot}


def opening_of(text: Text) -> int:
    """The place of the first sentence that says something."""
    return next((at for at, sentence in enumerate(text) if facts_of(sentence)), 0)


def modifies_next(sentence: Sentence, at: int) -> bool:
    """Whether a token is no head: "der {ort}-Kurs", "ein {farbe} {ding}"."""
    following = [(each.key == "-", each.tag, each.space) for each in sentence[at + 1 : at + 3]]
    if sentence[at].tag == "adjective" and any(
        tag in ("noun", "name") for _, tag, _ in following[:1]
    ):
        return True
    return following == [(True, "mark", ""), (False, "noun", "")]


def padded(sentence: Sentence) -> Gram:
    """A sentence's keys between its two ends, less its full stop."""
    keys = [token.key for token in sentence]
    return START, *keys[: len(keys) - (keys[-1] in SENTENCE_ENDS)], END


def uses_of(texts: Sequence[Text]) -> dict[Sentence, int]:
    """The examples that have each sentence."""
    found = defaultdict(list)
    for number, text in enumerate(texts):
        for sentence in text:
            found[sentence].append(number)
    return {sentence: bits(own) for sentence, own in found.items()}


def grams_of(keys: Gram, longest: int = 3) -> Iterator[Gram]:
    return (keys[at : at + n] for n in range(1, longest + 1) for at in range(len(keys) - n + 1))


def gram_uses(uses: dict[Sentence, int], longest: int = 3) -> dict[Gram, int]:
    """The examples that have each short run of tokens."""
    found: dict[Gram, int] = defaultdict(int)
    for sentence, examples in uses.items():
        for gram in grams_of(padded(sentence), longest):
            found[gram] |= examples
    return dict(found)


def usual_formats(mentions: Iterable[list[Mention]]) -> dict[str, Format]:
    counts = Counter((m.name, m.format) for own in mentions for m in own if m.format is not None)
    return {name: format for (name, format), _ in reversed(counts.most_common())}


def delexicalise(
    text: str, mentions: Sequence[Mention], usual: dict[str, Format], language: Language
) -> list[Token]:
    # A value is said by its fullest mention. The others repeat it.
    fullest: dict[str, tuple[Mention, bool]] = {}
    for each in mentions:
        is_part = bool(each.format) and each.format[0] in ("first", "last", "date EEEE")  # type: ignore[index]
        if each.name not in fullest or (fullest[each.name][1] and not is_part):
            fullest[each.name] = each, is_part
    tokens: list[Token] = []
    at = 0

    def add_words(end: int, says: tuple[str, ...] = ()) -> None:
        nonlocal at
        start = at
        for a, b in split(text[start:end], language):
            word = text[start + a : start + b]
            word = "\n" * min(2, word.count("\n")) or word
            tokens.append(Token(key_of(word), word, text[at : start + a], None, says))
            at = start + b

    for each in mentions:
        add_words(each.start)
        first = fullest[each.name][0]
        if each.format is None:
            add_words(each.end, (each.name,) * (each == first))
        else:
            own = () if each.format == usual[each.name] else each.format or ("cell",)
            slot = Slot(
                each.name,
                own,
                each.start > first.start or (each != first and "date" in str(each.format)),
            )
            key = "{" + "|".join([each.name, *own]) + "}"
            tokens.append(Token(key, "", text[at : each.start], slot))
            at = each.end
    add_words(len(text))
    return tokens


def split_sentences(
    tokens: list[Token], language: Language, capitals: bool, numbers: Sequence[str]
) -> Text:
    """A line break starts the sentence that follows it. An HTML element stays in one."""
    sentences: Text = []
    start = depth = 0
    for at, token in enumerate(tokens):
        if at > start and not depth and _starts_sentence(tokens, at, language, capitals, numbers):
            sentences.append(_unspaced(tokens[start:at]))
            start = at
        if len(token.key) > 2 and token.key[0] == "<" and not token.key.startswith(_VOID_TAGS):
            depth += -1 if token.key[1] == "/" else not token.key.endswith("/>")
    return [*sentences, _unspaced(tokens[start:])] if tokens else []


def _unspaced(tokens: list[Token]) -> Sentence:
    return tokens[0]._replace(space=""), *tokens[1:]


def _starts_sentence(
    tokens: list[Token], at: int, language: Language, capitals: bool, numbers: Sequence[str]
) -> bool:
    token, last = tokens[at], at - 1
    if token.key[0] == "\n":
        # "Dear parents," is no sentence without the line that follows it.
        following = tokens[at + 1].text[:1] if at + 1 < len(tokens) else ""
        return not (tokens[last].key == "," and following.islower())
    if tokens[last].key.startswith("</") and token.key[0] == "<":
        return True
    while last and tokens[last].key in _CLOSERS:
        last -= 1
    mark = tokens[last].key
    if mark not in SENTENCE_ENDS or token.key in SENTENCE_ENDS or not last:
        return False
    if not mark.isascii():
        return token.key not in _CLOSERS
    if not token.space or (capitals and token.text[:1].islower()):
        return False
    before = tokens[last - 1]
    if mark != "." or tokens[last].space:
        return True
    # "J. Smith", but not "20°C. Then"
    is_unit = last > 1 and not before.space and tokens[last - 2].key in ("°", "/")
    is_initial = len(before.key) == 1 and before.text.isupper() and not is_unit
    # "300 ms. Then"
    is_other = capitals and before.key in language.gendered and before.text.islower()
    if (before.key in language.abbreviations and not is_other) or is_initial:
        return False
    # "im 3. Stock"
    counted = before.key.isdecimal() or (before.slot and before.slot.name in numbers)
    if counted and language.ordinal(3) == "3." and is_word(token.key):
        article = tokens[last - 2].key in language.agreeing if last > 1 else False
        return not article or token.key in language.function_words
    return True


def without_stops(texts: list[Text]) -> tuple[list[Text], str]:
    """Where a full stop parts sentences and ends no text: the texts without it, and that stop."""
    inner = Counter(each[-1] for text in texts for each in text[:-1] if each[-1].key == ".")
    last = sum(text[-1][-1].key in SENTENCE_ENDS for text in texts)
    laid_out = any(each[0].key[0] in "\n<" for text in texts for each in text)
    if laid_out or inner.total() < SUPPORT or last > NOISE * min(inner.total(), len(texts)):
        return texts, ""
    bare = [[s[:-1] if s[1:] and s[-1].key == "." else s for s in text] for text in texts]
    return bare, inner.most_common(1)[0][0].space + "."


def with_stops(texts: list[Text]) -> list[Text]:
    """Give a full stop to the last sentences that lack one, so that another can follow them."""
    ends = Counter(s[-1] for text in texts for s in text if s[-1].key in ".。")
    if not ends or ends.total() < len(texts) / 10:
        return texts
    stop = ends.most_common(1)[0][0]

    def lacks_stop(text: Text) -> bool:
        last = text[-1][-1]
        laid_out = any(sentence[0].key[0] in "\n<" for sentence in text)
        return not laid_out and bool(last.slot or is_word(last.key) or last.key == "%")

    lacking, several = sum(map(lacks_stop, texts)), sum(len(text) > 1 for text in texts)
    if (2 * lacking > len(texts) and several < len(texts) / 20) or lacking == len(texts) == several:
        return texts
    return [[*text[:-1], (*text[-1], stop)] if lacks_stop(text) else text for text in texts]
