"""Notes: clauses with no value in them that the texts always have for rows of some kind.

"Please feed" goes with every hive that is low on stores. It becomes a computed flag, which is owed
as a column is.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import reduce
from operator import or_
from typing import NamedTuple

from nlgkit_phrasebook.conditions import EMPTY, Condition, Feature
from nlgkit_phrasebook.expressions import compile_expression, quote
from nlgkit_phrasebook.formats.filters import quoted
from nlgkit_phrasebook.learning.corpus import Corpus
from nlgkit_phrasebook.learning.evidence import Tie, bits, confined, members, surprise
from nlgkit_phrasebook.learning.sentences import Sentence, Text, facts_of, opening_of
from nlgkit_phrasebook.settings import ALWAYS, STRONG, SUPPORT, USUALLY
from nlgkit_phrasebook.syntax import show_number

# The root of every negation of a verb.
_NOT = "¬"
_OF_SIGN = {"negative": "<", "zero": "==", "positive": ">"}


class Note(NamedTuple):
    name: str
    # The expression that gives "yes" where it is owed, and those examples.
    source: str
    holds: int
    # The root of the word that shows it.
    root: str
    # The column that it is owed to, if that is for one of its values.
    column: str


class Notes:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus, self._evidence = corpus, corpus.evidence
        # The examples that have each root, and those in which it says a column already.
        self._used: dict[str, int] = defaultdict(int)
        self._taken: dict[str, int] = defaultdict(int)
        # The examples that have it in a segment with no fact, and its spellings.
        self._bare: dict[str, int] = defaultdict(int)
        self._words: dict[str, Counter[str]] = defaultdict(Counter)
        for sentence, used in corpus.uses.items():
            for _, body, end, _ in corpus.parse(sentence).segments:
                is_bare = not facts_of(sentence[body:end])
                for at, root in self._roots(sentence, range(body, end)):
                    self._used[root] |= used
                    self._taken[root] |= used * bool(sentence[at].says)
                    self._bare[root] |= used * is_bare
                    self._words[root][sentence[at].key] += 1
        self.found = self._find()

    def marked(self) -> list[Text]:
        """The texts, with the words of each note marked as saying it."""
        texts = [list(text) for text in self._corpus.texts]
        for note in self.found:
            for number in members(note.holds & self._used[note.root]):
                place = self._place(number, note.root)
                texts[number][place] = self._marked(texts[number][place], note)
        return texts

    def _roots(self, sentence: Sentence, places: range) -> Iterator[tuple[int, str]]:
        vocabulary = self._corpus.vocabulary
        for at in places:
            if vocabulary.is_content(sentence[at].key):
                yield at, vocabulary.root(sentence[at].key)
            elif sentence[at].key in vocabulary.language.negations and self._is_verbal(
                sentence, at
            ):
                yield at, _NOT

    def _is_verbal(self, sentence: Sentence, at: int) -> bool:
        """Whether a negation denies what its clause tells, and not some column's value."""
        says = self._corpus.statuses.keys() >= set(sentence[at].says)
        return says and "verb" in (each.tag for each in sentence[max(0, at - 1) : at + 2])

    def _place(self, number: int, root: str) -> int:
        """The last sentence of an example that has a root."""
        return max(
            place
            for place, sentence in enumerate(self._corpus.texts[number])
            if root in dict(self._roots(sentence, range(len(sentence)))).values()
        )

    def _find(self) -> list[Note]:
        options = [
            (tie, root)
            for root, used in self._used.items()
            if root.isalpha() and used.bit_count() >= SUPPORT
            if 2 * self._taken[root].bit_count() < used.bit_count()
            for tie in [max(self._ties(used), key=lambda each: each.surprise, default=Tie(0))]
            if tie.surprise > STRONG
            if (used & tie.holds).bit_count() > USUALLY * tie.holds.bit_count()
            if 2 * self._bare[root].bit_count() >= used.bit_count() or self._defines(root, tie)
        ]
        found = list(self._denials())
        for tie, root in sorted(options, key=lambda each: -each[0].surprise):
            source = _source(tie.conditions[0], self._corpus)
            is_new = not any(self._joins(root, each) for each in found)
            if is_new and self._gives(source) == tie.holds and not self._is_heading(root):
                name = f"note: {self._words[root].most_common(1)[0][0]}"
                feature = tie.conditions[0].feature
                column = feature.name if feature.test == "value" else ""
                found.append(Note(name, source, tie.holds, root, column))
        return [*found, *self._verdicts(found)]

    def _verdicts(self, notes: list[Note]) -> Iterator[Note]:
        """ "Failed" goes with any of several notes, and so with no one column."""
        for root, used in self._used.items():
            own = [each for each in notes if not each.holds & ~used]
            holds = reduce(or_, (each.holds for each in own), 0)
            is_new = all(each.holds != holds for each in own) and not self._taken[root]
            is_told = holds.bit_count() >= max(2 * SUPPORT, ALWAYS * used.bit_count())
            if is_new and is_told and used != self._evidence.everyone and self._opens(root):
                name = f"note: {self._words[root].most_common(1)[0][0]}"
                yield Note(name, " or ".join(each.source for each in own), holds, root, "")
                return

    def _opens(self, root: str) -> bool:
        texts = self._corpus.texts
        return all(self._place(n, root) == opening_of(texts[n]) for n in members(self._used[root]))

    def _denials(self) -> Iterator[Note]:
        """Where every text of a rare status says what did not happen, a new one must."""
        used, everyone = self._used[_NOT], self._evidence.everyone
        for name, status in self._corpus.statuses.items():
            outcomes = self._evidence.outcomes(Feature("value", name))
            denied = sorted(each for each in status.marked if not outcomes[each] & ~used)
            holds = sum(outcomes[each] for each in denied)
            if holds.bit_count() > SUPPORT and surprise(used, holds, everyone) > STRONG:
                others = ", ".join(quoted(each) for each in sorted(outcomes) if each not in denied)
                source = f"has({quote(name)}, {quoted(denied[0])})"
                source = f"besides({quote(name)}, {others})" if denied[1:] else source
                word = self._words[_NOT].most_common(1)[0][0]
                yield Note(f"note: {word}", source, holds, _NOT, "")
                return

    def _defines(self, root: str, tie: Tie) -> bool:
        """Whether every text of a code has a word, and no other text: "did not [start]"."""
        test, name, _ = tie.conditions[0].feature
        corpus = self._corpus
        is_worded = test == "value" and corpus.said[name] & ~corpus.slotted[name] & tie.holds
        is_label = any(map(corpus.vocabulary.columns_named, self._words[root]))
        return bool(is_worded) and self._used[root] == tie.holds and not is_label

    def _ties(self, used: int) -> Iterator[Tie]:
        evidence, everyone = self._evidence, self._evidence.everyone
        for feature in self._corpus.ties.features:
            is_name = feature.test == "value" and feature.name in self._corpus.proper
            if feature.test not in ("class", "count") and not is_name:
                for outcome, own in evidence.outcomes(feature).items():
                    if confined(used, own, everyone):
                        condition = Condition(feature, frozenset([outcome]))
                        # Among equals, the plainer feature explains better.
                        luck = 0.01 * (feature.test == "value")
                        yield Tie(surprise(used, own, everyone) - luck, (condition,), own)
        for name in self._corpus.profile.named("number"):
            if not used & ~evidence.given(name):
                tie = evidence.band(name, used, everyone)
                # A threshold is free to fall anywhere, so it fits by chance more easily.
                yield from [tie._replace(surprise=tie.surprise - 2)] * (len(tie.conditions) == 1)

    def _gives(self, source: str) -> int:
        rows = enumerate(self._evidence.rows if source else ())
        return bits(n for n, row in rows if compile_expression(source).evaluate(row))

    def _is_heading(self, root: str) -> bool:
        """Whether it comes before a text's first fact, where house style puts it."""
        texts = self._corpus.texts
        return any(self._place(n, root) < opening_of(texts[n]) for n in members(self._used[root]))

    def _joins(self, root: str, note: Note) -> bool:
        """Whether a word mostly stands in a note's sentence."""
        both = members(self._used[root] & self._used[note.root])
        count = sum(self._place(n, root) == self._place(n, note.root) for n in both)
        return 2 * count > self._used[root].bit_count()

    def _marked(self, sentence: Sentence, note: Note) -> Sentence:
        """Other words belong to it if they recur, and only for its rows."""
        places = {
            at
            for at, root in self._roots(sentence, range(len(sentence)))
            for used in [self._used[root]]
            if not sentence[at].says or root == note.root == _NOT
            if root == note.root
            or (note.root != _NOT and used.bit_count() > 1 and not used & ~note.holds)
        }
        # Beside that value's wording, they are more of it.
        worded = any(note.column in token.says for token in sentence if token.is_wording)
        is_bare = 2 * self._bare[note.root].bit_count() >= self._used[note.root].bit_count()
        name = note.column if worded and not is_bare else note.name
        return tuple(
            token._replace(says=(*token.says, name)) if at in places else token
            for at, token in enumerate(sentence)
        )


def _source(condition: Condition, corpus: Corpus) -> str:
    """An expression for a condition, or "" if there is none."""
    (test, name, other), outcomes, _ = condition
    outcome = min(outcomes)
    if outcome == EMPTY:
        return f"missing({quote(name)})" if test != "order" else ""
    if test == "value" and corpus.profile.kinds[name] == "number":
        return f"{quote(name)} == {outcome}"
    if test == "value":
        return f"has({quote(name)}, {quoted(outcome)})"
    if test == "given":
        return f"given({quote(name)})"
    if corpus.profile.kinds[name] != "number":
        return ""
    if test == "sign":
        return f"{quote(name)} {_OF_SIGN[outcome]} 0" if outcome in _OF_SIGN else ""
    if isinstance(other, str):
        return f"{quote(name)} {outcome.replace('=', '==')} {quote(other)}" * (outcome != "≠")
    return f"{quote(name)} {'>=' if '>' in outcomes else '<='} {show_number(other)}"
