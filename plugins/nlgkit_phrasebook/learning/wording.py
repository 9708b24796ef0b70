"""Finding the words that say a value without copying it: "no parking", "a signalling fault"."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from enum import IntEnum
from typing import NamedTuple

from nlgkit.language import Language
from nlgkit_phrasebook.conditions import Feature
from nlgkit_phrasebook.learning.candidates import inflects
from nlgkit_phrasebook.learning.codes import abbreviates
from nlgkit_phrasebook.learning.evidence import bits, confined, members, surprise
from nlgkit_phrasebook.learning.features import Profile
from nlgkit_phrasebook.learning.sentences import (
    END,
    START,
    Gram,
    Sentence,
    Text,
    Token,
    facts_of,
)
from nlgkit_phrasebook.learning.ties import Ties
from nlgkit_phrasebook.rows import TYPE, label_of
from nlgkit_phrasebook.settings import ALWAYS, OFTEN, STRONG, SUPPORT, USUALLY, WEAK
from nlgkit_phrasebook.tokens import CLAUSE_ENDS, header_words, is_word

# Words for one value lie within this many tokens of each other.
_REACH = 4
# Wording that fits several values says one if they are together in this share of the rows at most.
_SYNONYMS = 0.4


class _Kind(IntEnum):
    """What shows that some words say a column. A greater kind is surer."""

    PAIR = 1  # two words that are only found together with one value
    TOPIC = 2  # a word that comes with any value: "outlook"
    RANGE = 3  # a word for several values: "expensive", "evening"
    VALUE = 4  # a word for one value: "cancelled"
    NAME = 5  # the name of a column of yes and no: "parking"


class _Cue(NamedTuple):
    kind: _Kind
    strength: float
    name: str
    # The examples in which it may say its column.
    holds: int


def is_header(name: str, key: str) -> bool:
    return any(inflects(word, key) for word in header_words(name) if len(word) > 2)


def _names_a_number(key: str, name: str, profile: Profile) -> bool:
    """ "New" is about `new_snow_cm`, whichever kind of snow it comes with."""
    return not is_header(name, key) and any(is_header(n, key) for n in profile.named("number"))


def mark_wording(
    texts: list[Text], ties: Ties, profile: Profile, skipped: Iterable[str]
) -> tuple[list[Text], dict[str, list[str]]]:
    """Mark the words that say each value with no slot, and give the words that name columns."""
    evidence, language = ties.evidence, ties.evidence.lexicon.language
    wordable = {n for n in profile.named("category", "string", "number") if not n.endswith(TYPE)}
    wordable.difference_update(skipped)
    unsaid = [
        (row.keys() & wordable) - facts_of(t for sentence in text for t in sentence if t.slot)
        for row, text in zip(evidence.rows, texts, strict=True)
    ]
    open_rows = {
        name: rows
        for name in profile.kinds
        if (rows := bits(n for n, own in enumerate(unsaid) if name in own))
    }
    cues = _Cues(ties, profile, open_rows)
    texts = [_mark(text, n, unsaid[n], cues, ties) for n, text in enumerate(texts)]
    for name in open_rows:
        texts = _by_elimination(name, texts, ties, profile)
    names = {
        g[0]: [c.name for c in own if c.kind is _Kind.NAME]
        for g, own in cues.found.items()
        if len(g) == 1
    }
    return [[_with_negations(each, language) for each in text] for text in texts], names


class _Cues:
    def __init__(self, ties: Ties, profile: Profile, open_rows: dict[str, int]) -> None:
        self._ties, self._evidence, self._profile = ties, ties.evidence, profile
        self._language = language = ties.evidence.lexicon.language
        self.found: dict[Gram, list[_Cue]] = defaultdict(list)
        recurring = {
            gram: used
            for gram, used in ties.grams.items()
            if len(gram) < 3 and used.bit_count() > 1
            if all(
                is_word(key) and key not in language.conjunctions | language.gendered
                for key in gram
            )
            if not language.function_words.issuperset(gram)
        }
        words = {gram[0]: used for gram, used in recurring.items() if len(gram) == 1}
        # A word with several endings is one word: "vegano", "vegana".
        stems: dict[str, int] = defaultdict(int)
        for gram, used in ties.grams.items():
            if len(gram) == 1 and len(gram[0]) > 5 and gram[0].isalpha():
                stems[gram[0][: max(5, len(gram[0]) - 2)]] |= used
        self._families = {
            gram[0]: used
            for gram in ties.grams
            if len(gram) == 1 and len(key := gram[0]) > 5 and key not in language.function_words
            if (
                used := stems[key[: max(5, len(key) - 2)]]
                | stems[key[: max(5, len(key) - 3)]]
                | stems[key[: max(5, len(key) - 1)]]
            )
            != ties.grams[gram]
        }
        for name, rows in open_rows.items():
            if profile.labels[name].keys() & {"yes", "no"}:
                self._names(name, words)
            if profile.kinds[name] == "number":
                self._sizes(name, rows, words)
            elif profile.repeats(name):
                self._topics(name, words)
            self._values(name, rows, words)
            self._pairs(name, rows, {g: used for g, used in recurring.items() if len(g) == 2})

    def _add(self, gram: Gram, cue: _Cue) -> None:
        """Words go to the column that explains them best, or nearly so."""
        rivals = (
            tie.surprise
            for key in gram
            if key not in self._language.function_words
            for tie in self._ties.of(key)[:1]
            if tie.conditions[0].feature.name != cue.name
            if len(gram) == 1 or len(tie.conditions[0].outcomes) == 1
        )
        if len(gram) == 1 and _names_a_number(gram[0], cue.name, self._profile):
            return
        if cue.kind is _Kind.NAME or cue.strength >= 0.8 * max(rivals, default=0):
            self.found[gram].append(cue)

    def _names(self, name: str, words: dict[str, int]) -> None:
        """The words of a column's name, and words in their place: "spayed" for "neutered"."""
        grams, given = self._ties.grams, self._evidence.given(name)
        others = [other for other in self._profile.kinds if other != name]
        own = [
            key
            for key in words
            if is_header(name, key) and not any(is_header(o, key) for o in others)
        ]
        used = sum(1 << n for n in {n for key in own for n in members(words[key])})
        frames = {(g[0], g[2]) for g in grams if len(g) == 3 and g[1] in own}
        rivals = Counter(g[1] for g in grams if len(g) == 3 and (g[0], g[2]) in frames)
        alike = [
            k
            for k, n in rivals.items()
            if n > 1
            and k in words
            and not words[k] & used
            and surprise(words[k], ~used, given) > WEAK
        ]
        for key in [*own, *alike, *self._denied(name, words)]:
            self._add((key,), _Cue(_Kind.NAME, 2 * STRONG, name, given))

    def _denied(self, name: str, words: dict[str, int]) -> Iterator[str]:
        """Words that are negated where the answer is no, and only there: "renews automatically"."""
        evidence, negated = self._evidence, defaultdict[str, int](int)
        for gram, used in self._ties.grams.items():
            if len(gram) > 1 and gram[0] in self._language.negations and gram[-1] in words:
                negated[gram[-1]] |= used
        answers = evidence.outcomes(Feature("value", name))
        yes, no = answers.get("yes", 0), answers.get("no", 0)
        for key, denials in negated.items():
            plain = words[key] & ~denials
            agrees = confined(denials, no, yes | no) and confined(plain, yes, yes | no)
            if agrees and surprise(plain, yes, words[key]) > STRONG:
                yield key

    def _topics(self, name: str, words: dict[str, int]) -> None:
        given, everyone = self._evidence.given(name), self._evidence.everyone
        is_answer = self._profile.labels[name].keys() == {"yes", "no"}
        for key, used in words.items() if given != everyone else ():
            bar = WEAK if is_answer and used == given else STRONG
            if (
                confined(used, given, everyone)
                and (strength := surprise(used, given, everyone)) > bar
            ):
                self._add((key,), _Cue(_Kind.TOPIC, strength, name, given))

    def _sizes(self, name: str, rows: int, words: dict[str, int]) -> None:
        """Words for a range of a number, in the texts that do not copy it: "by evening"."""
        given = self._evidence.given(name)
        for key, used in words.items() if 2 * rows.bit_count() > given.bit_count() else ():
            if confined(used, given, self._evidence.everyone) and confined(used, rows, given):
                tie = self._evidence.band(name, used, given)
                if tie.surprise > STRONG + 1:
                    self._add((key,), _Cue(_Kind.RANGE, tie.surprise, name, tie.holds))

    def _one_value(
        self, name: str, rows: int, grams: dict[Gram, int]
    ) -> Iterator[tuple[Gram, float, str, int]]:
        """The runs of words that are confined to one value, with their surprise."""
        evidence, everyone = self._evidence, self._evidence.everyone
        outcomes = evidence.outcomes(Feature("value", name))
        is_number = self._profile.kinds[name] == "number"
        for gram, used in grams.items():
            if (used & rows).bit_count() < 2 or (is_number and not confined(used, rows, everyone)):
                continue
            first = members(used & rows)
            for label in {label_of(evidence.rows[next(first)][name]) for _ in range(2)}:
                holds = outcomes[label]
                if holds != everyone and confined(used, holds, everyone):
                    yield (
                        gram,
                        surprise(used, holds & rows if is_number else holds, everyone),
                        label,
                        holds,
                    )

    def _values(self, name: str, rows: int, words: dict[str, int]) -> None:
        evidence, feature = self._evidence, Feature("value", name)
        perfect, pure = [], set()
        singly: dict[Gram, int] = {(key,): used for key, used in words.items()}
        jointly: dict[Gram, int] = {(key,): used for key, used in self._families.items()}
        for gram, strength, label, holds in [
            *self._one_value(name, rows, singly),
            *self._one_value(name, rows, jointly),
        ]:
            hinted = is_header(name, gram[0]) or abbreviates(label, gram[0])
            cue = _Cue(_Kind.VALUE, strength + WEAK * hinted, name, holds)
            pure.add(gram[0])
            if cue.strength > STRONG:
                self._add(gram, cue)
            elif strength > WEAK and not holds & rows & ~words.get(gram[0], 0):
                perfect.append((gram, cue))
        if self._profile.kinds[name] == "number":
            # "Free" for a price of 0.
            zero = evidence.outcomes(Feature("sign", name)).get("zero")
            for gram, cue in perfect:
                if cue.holds == zero:
                    self._add(gram, cue)
            return
        # Words in all the few texts of a value are its wording, if other values have theirs.
        worded = any(cue.name == name for own in self.found.values() for cue in own)
        for gram, cue in (
            perfect if worded or len({cue.holds for _, cue in perfect}) > SUPPORT else ()
        ):
            self._add(gram, cue)
        given = evidence.given(name)
        for key, used in words.items():
            if (
                key not in pure
                and (used & rows).bit_count() > SUPPORT
                and confined(used, given, evidence.everyone)
            ):
                tie = evidence.tie(feature, used, given)
                held = tie.holds & given
                is_narrow = held.bit_count() <= _SYNONYMS * given.bit_count()
                # A wide range counts where no text copies the column, and its texts all agree.
                is_usual = rows == given and (used & held).bit_count() >= ALWAYS * held.bit_count()
                if tie.surprise > STRONG and (is_narrow or is_usual):
                    self._add((key,), _Cue(_Kind.RANGE, tie.surprise, name, tie.holds))

    def _pairs(self, name: str, rows: int, pairs: dict[Gram, int]) -> None:
        """For the values that single words seldom say: "on site", "revenue rose"."""
        said = 0
        for gram, cues in self.found.items():
            for cue in cues:
                said |= self._ties.grams[gram] & cue.holds if cue.name == name else 0
        for gram, strength, _, holds in self._one_value(name, rows, pairs):
            if (
                strength > STRONG + 1
                and (holds & rows & said).bit_count() < USUALLY * (holds & rows).bit_count()
            ):
                self._add(gram, _Cue(_Kind.PAIR, strength, name, holds))


def _mark(text: Text, number: int, unsaid: set[str], cues: _Cues, ties: Ties) -> Text:
    """Give each value the surest of its words that no other value has taken, and those around."""
    found: list[tuple[_Cue, int, range]] = []
    for place, sentence in enumerate(text) if unsaid else ():
        keys = tuple(token.key for token in sentence)
        for at in range(len(keys)):
            for gram in {keys[at : at + 1], keys[at : at + 2]}:
                for cue in cues.found.get(gram, ()):
                    if cue.name in unsaid and cue.holds >> number & 1:
                        found.append((cue, place, range(at, at + len(gram))))
    text = list(text)
    anchors = {
        name: (place, at)
        for place, sentence in enumerate(text)
        for at, token in enumerate(sentence)
        for name in token.says
        if name in unsaid
    }
    # A sentence with a column's topic and its value's word beats one that has either.
    support = Counter((cue.name, place) for cue, place, _ in found)
    found.sort(
        key=lambda f: (-f[0].kind, -min(support[f[0].name, f[1]], 2), -f[0].strength, f[1], f[2][0])
    )
    for cue, place, span in found:
        if cue.name not in anchors and not any(text[place][at].says for at in span):
            anchors[cue.name] = place, span[0]
            text[place] = _marked(text[place], span, cue.name)
    for name, (place, _) in anchors.items():
        hints = {
            at
            for cue, own, span in found
            if (cue.name, own) == (name, place) and cue.kind is not _Kind.PAIR
            for at in span
        }
        holds = ties.evidence.outcomes(Feature("value", name))[
            label_of(ties.evidence.rows[number][name])
        ]
        text[place] = _extended(text[place], name, hints, holds, ties)
    return text


def _extended(sentence: Sentence, name: str, hints: set[int], holds: int, ties: Ties) -> Sentence:
    """Add the neighbours that belong with a value's words: "a [shortage of train] crew"."""
    language, evidence = ties.evidence.lexicon.language, ties.evidence
    marked = [at for at, token in enumerate(sentence) if name in token.says]
    low, high = marked[0], marked[-1]
    core = ties.grams.get((sentence[low].key,), 0) & holds

    def belongs(at: int) -> bool:
        key = sentence[at].key
        used, tied = ties.grams.get((key,), 0), ties.of(key)
        if at in hints or is_header(name, key):
            return True
        if (
            tied
            and tied[0].conditions[0].feature.name != name
            and tied[0].surprise > 1.2 * surprise(used, holds, evidence.everyone)
        ):
            return False
        span = tuple(t.key for t in sentence[min(at, low) : max(at, high) + 1])
        # It comes with these words, and seldom without them.
        follows = all(
            ties.grams.get(span[n : n + 2], 0) & core == core for n in range(len(span) - 1)
        )
        return core.bit_count() > 1 and (
            (used.bit_count() > 1 and not used & ~holds)
            or (follows and used.bit_count() < len(evidence.rows) / 3)
        )

    for step in (-1, 1):
        at = (low if step < 0 else high) + step
        while 0 <= at < len(sentence) and min(abs(at - low), abs(at - high)) <= _REACH:
            token = sentence[at]
            glued = token.key == "-" or sentence[at - step].key == "-"
            if (
                token.slot
                or token.says
                or token.key in language.conjunctions
                or not (glued or is_word(token.key))
            ):
                break
            if token.key != "-" and (
                glued or (token.key not in language.function_words and belongs(at))
            ):
                low, high = min(low, at), max(high, at)
            elif (
                token.key not in language.function_words
                and token.key != "-"
                and not any(abs(h - at) < _REACH and (h - at) * step > 0 for h in hints)
            ):
                break
            at += step
    return _marked(sentence, [at for at in range(low, high + 1) if not sentence[at].slot], name)


def _marked(sentence: Sentence, places: Iterable[int], name: str) -> Sentence:
    chosen = set(places)
    return tuple(
        token._replace(says=tuple(sorted({*token.says, name}))) if at in chosen else token
        for at, token in enumerate(sentence)
    )


def _with_negations(sentence: Sentence, language: Language) -> Sentence:
    """A negation belongs to the nearest wording in its clause."""
    for at, token in enumerate(sentence):
        if token.key not in language.negations or token.says:
            continue
        found = []
        for step in (1, -1):
            for place in range(at + step, at + step * (_REACH + 2), step):
                other = sentence[place] if 0 <= place < len(sentence) else None
                if not other or other.key in CLAUSE_ENDS | language.conjunctions:
                    break
                if other.says and not other.slot:
                    found.append((abs(place - at), place, other.says[0]))
                    break
        if found:
            _, place, name = min(found)
            between = range(min(at, place), max(at, place) + 1)
            sentence = _marked(sentence, (n for n in between if not sentence[n].slot), name)
    return sentence


def _by_elimination(name: str, texts: list[Text], ties: Ties, profile: Profile) -> list[Text]:
    """Where a column is often said in words, find them in the texts that seem to lack them.

    They are words of one value alone, that stand where other values' words do.
    """
    evidence, language = ties.evidence, ties.evidence.lexicon.language
    said, frames = 0, Counter[tuple[str, str]]()
    for number, text in enumerate(texts):
        for sentence in text:
            if places := [at for at, token in enumerate(sentence) if name in token.facts]:
                said |= 1 << number
                if not sentence[places[0]].slot or profile.kinds[name] != "number":
                    frames.update(_frame(sentence, places[0], places[-1], language))
    given = evidence.given(name)
    if not frames or said.bit_count() < OFTEN * given.bit_count():
        return texts
    texts = list(texts)
    values = evidence.outcomes(Feature("value", name))
    for number in members(given & ~said):
        label = label_of(evidence.rows[number][name])
        options = {}
        for place, sentence in enumerate(texts[number]):
            for run in _own_words(sentence, values[label], ties):
                fit = sum(frames[each] > 1 for each in _frame(sentence, run[0], run[-1], language))
                fit += any(abbreviates(label, sentence[at].key) for at in run)
                used = min(ties.grams[(sentence[at].key,)].bit_count() for at in run)
                elsewhere = any(_names_a_number(sentence[at].key, name, profile) for at in run)
                if fit + (used > 1) > 1 and not elsewhere:
                    options[place, run] = fit, used
        best = [each for each, rank in options.items() if rank == max(options.values())]
        for place, run in best if len(best) == 1 else ():
            text = texts[number]
            texts[number] = [*text[:place], _marked(text[place], run, name), *text[place + 1 :]]
    return texts


def _frame(sentence: Sentence, first: int, last: int, language: Language) -> list[tuple[str, str]]:
    """What stands on each side of some words, articles aside."""
    before = [token.key for token in sentence[:first] if token.key not in language.articles]
    after = [token.key for token in sentence[last + 1 : last + 2]]
    return [("before", (before or [START])[-1]), ("after", (after or [END])[0])]


def _own_words(sentence: Sentence, holds: int, ties: Ties) -> Iterator[range]:
    """Runs of words that no text of another value has, with the function words inside them."""
    function_words = ties.evidence.lexicon.language.function_words
    run: list[int] = []
    for at, token in enumerate([*sentence, Token(END)]):
        if token.key in function_words or token.key == "-":
            continue
        if token.key.isalpha() and not token.says and not ties.grams[(token.key,)] & ~holds:
            run.append(at)
        elif run:
            if len(run) <= _REACH:
                yield range(run[0], run[-1] + 1)
            run = []
