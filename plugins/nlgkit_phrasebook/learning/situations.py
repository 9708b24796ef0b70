"""The situation that a sentence was written in: what it holds in until evidence frees it."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator

from nlgkit_phrasebook.conditions import EMPTY, SIGNS, UNKNOWN, Condition, Feature
from nlgkit_phrasebook.learning.agreement import Agreement, Suspect
from nlgkit_phrasebook.learning.corpus import Corpus
from nlgkit_phrasebook.learning.evidence import surprise
from nlgkit_phrasebook.learning.logic import NEW
from nlgkit_phrasebook.learning.sentences import Gram, Sentence, Token, padded
from nlgkit_phrasebook.rows import TYPE
from nlgkit_phrasebook.settings import MOST_STATUSES, STRONG, WEAK
from nlgkit_phrasebook.tokens import header_words, is_word

# The words this near an unsigned number may give its sign.
_SIGN_REACH = 3


def statuses(corpus: Corpus) -> dict[Feature, frozenset[str]]:
    """The values that change which other columns a text says, as "cancelled" does."""
    evidence, found = corpus.evidence, {}
    everyone, size = evidence.everyone, len(evidence.rows)
    usual = {name: own for name, own in corpus.said.items() if 2 * own.bit_count() > size}

    def silences(name: str, rows: int) -> bool:
        others = (
            own
            for other, own in usual.items()
            if other != name and not own & rows
            if other not in corpus.computed or evidence.given(other) & rows
        )
        strengths = (surprise(rows, everyone & ~own, everyone) for own in others)
        return rows.bit_count() > 1 and sum(s for s in strengths if s > WEAK) > STRONG + WEAK

    for name in (
        set(corpus.profile.named("category")) - corpus.proper if TYPE not in corpus.said else ()
    ):
        outcomes = evidence.outcomes(feature := Feature("value", name))
        if len(outcomes) <= MOST_STATUSES and 4 * evidence.given(name).bit_count() > size:
            found[feature] = frozenset(o for o, rows in outcomes.items() if silences(name, rows))
    return {feature: found[feature] for feature in sorted(found) if found[feature]}


class Situations:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus, self._evidence, self._language = corpus, corpus.evidence, corpus.language
        self._agreement = Agreement(corpus)
        self._messages = self._message_features()
        self._statuses = {f: own for f, own in statuses(corpus).items() if f not in self._messages}
        paired = {name for pair in corpus.pairs for name in pair}
        # `home_scorers` is related to `home_goals`.
        self._namesakes = {
            name: {other for other in paired if header_words(other)[:1] == header_words(name)[:1]}
            for name in corpus.profile.kinds
        }
        self._suspects = {sentence: list(self._suspect(sentence)) for sentence in corpus.uses}
        # The examples in which a feature is spoken of, and those of each run of tokens there.
        self._scopes: dict[Feature, int] = defaultdict(int)
        self._local: dict[tuple[Feature, Gram], int] = defaultdict(int)
        for sentence, used in corpus.uses.items():
            for feature, _, gram, _ in self._suspects[sentence]:
                self._scopes[feature] |= used
                self._local[feature, gram] |= used
        self._known: dict[tuple[Feature, Gram, float], Condition | None] = {}

    def conditions(self, sentence: Sentence) -> Iterator[tuple[int, Condition]]:
        for feature, at, gram, bar in self._suspects[sentence]:
            if (key := (feature, gram, bar)) not in self._known:
                self._known[key] = self._condition(*key)
            if condition := self._known[key]:
                yield at, condition

    def relations(self, names: set[str]) -> list[Feature]:
        """The order and the signs of some values, their operands and their partners."""
        corpus = self._corpus
        names = names.union(*(corpus.operands.get(name, ()) for name in names))
        orders = [Feature("order", a, b) for a, b in corpus.pairs if a in names or b in names]
        names = names.union(*(feature.names for feature in orders))
        # The sign of a difference is the order of its pair.
        ordered = {frozenset(feature.names) for feature in orders}
        signed = (n for n in sorted(names) if frozenset(corpus.operands.get(n, ())) not in ordered)
        signs = (Feature("sign", name) for name in signed)
        return orders + [f for f in signs if f in corpus.ties.features or self._is_unsigned(f.name)]

    def _is_unsigned(self, name: str) -> bool:
        """Whether only the words around a number can tell its sign."""
        corpus = self._corpus
        worked_out = (
            corpus.profile.kinds[name] == "number" and len(corpus.operands.get(name, ())) > 1
        )
        return worked_out or "size" in corpus.formats.get(name, ())

    def _message_features(self) -> list[Feature]:
        """Features that shape several sentences of a text, as an order's status does."""
        corpus, language = self._corpus, self._language
        neutral = language.function_words | language.gendered
        spoken = {
            sentence: {Feature("value", name) for t in sentence if not t.slot for name in t.says}
            | {
                tie.conditions[0].feature
                for token in sentence
                if token.key not in neutral
                for tie in corpus.ties.of(token.key)[:1]
            }
            for sentence in corpus.uses
        }
        counts: Counter[Feature] = Counter()
        for text in corpus.texts:
            spread = Counter(feature for sentence in text for feature in spoken[sentence])
            counts.update(feature for feature, count in spread.items() if count > 1)

        def is_status(feature: Feature) -> bool:
            name = feature.name
            if (
                feature.test != "value"
                or name == TYPE
                or name in corpus.proper | corpus.subjects
                or feature == self._agreement.head
            ):
                return False
            everywhere = self._evidence.given(name) == self._evidence.everyone
            few = len(corpus.profile.labels[name]) <= MOST_STATUSES
            return (
                few
                and corpus.profile.kinds[name] != "number"
                and (everywhere or TYPE not in corpus.said)
            )

        enough = max(2, len(corpus.texts) / 5)
        ranked = sorted(
            (f for f in counts if counts[f] >= enough), key=lambda f: (-counts[f], str(f))
        )
        return [
            f for f in ranked if is_status(f) or (f.test == "order" and isinstance(f.other, str))
        ][:2]

    def _suspect(self, sentence: Sentence) -> Iterator[Suspect]:
        yield from self._agreement.suspects(sentence)
        kinds = self._corpus.profile.kinds
        names = {name for t in sentence for name in ((t.slot.name,) if t.slot else t.says)}
        kin = names.union(*(self._namesakes[name] for name in names))
        # Two names are compared only where the sentence is about both.
        related = [
            feature
            for feature in self.relations(kin)
            if kinds[feature.name] == "number"
            or all(n in kin or n[0] == "(" for n in feature.names)
        ]
        spoken = [f for f in self.relations(names) if kinds[f.name] == "number"]
        for feature in dict.fromkeys([*spoken, *self._messages, *related]):
            loose = (
                spoken
                and feature not in [*spoken, *self._messages]
                and kinds[feature.name] == "number"
            )
            yield from self._throughout(sentence, feature, WEAK - 1 if loose else 0)
        yield from self._of_categories(sentence)

    def _throughout(self, sentence: Sentence, feature: Feature, bar: float) -> Iterator[Suspect]:
        """Any word may tell a sign, an order or a status."""
        keys, corpus, language = padded(sentence), self._corpus, self._language
        # A zero changes the words beside it. Other outcomes may change any.
        is_zero = feature.test == "sign" and "negative" not in self._evidence.outcomes(feature)
        is_relation = feature.test in ("order", "sign") and not is_zero
        slots = [(at, token.slot.name) for at, token in enumerate(sentence) if token.slot]
        # Which side stands where tells the order, and so do the words near a number with no sign.
        telling = {
            place
            for at, name in slots
            if name in feature.names or (feature.test == "order" and name in corpus.proper)
            for place in (at - 1, at)
        }
        for at, name in slots if is_relation else ():
            if self._is_unsigned(name) and {name, *corpus.operands.get(name, ())} >= set(
                feature.names
            ):
                telling.update(range(at - _SIGN_REACH, at + _SIGN_REACH))
        for at, token in enumerate(sentence[: len(keys) - 2]):
            if token.says and not token.slot and not set(token.says) & set(feature.names):
                continue
            if self._is_content(token) or (is_relation and token.key in language.prepositions):
                yield Suspect(
                    feature, at, (token.key,), bar or (WEAK - 1) * (not self._is_content(token))
                )
            for first in () if bar else (at - 1, at):
                if first in telling or not is_zero:
                    yield Suspect(
                        feature, at, keys[first + 1 : first + 3], WEAK * (first not in telling)
                    )

    def _is_content(self, token: Token) -> bool:
        language = self._language
        return is_word(token.key) and (
            token.key not in language.function_words or token.key in language.negations
        )

    def _of_categories(self, sentence: Sentence) -> Iterator[Suspect]:
        keys, corpus = padded(sentence), self._corpus
        worded = {
            n
            for t in sentence
            if not t.slot
            for n in t.says
            if corpus.profile.kinds[n] == "category"
        }
        for at, token in enumerate(sentence[: len(keys) - 2]):
            if self._is_content(token) and not token.says:
                yield from (Suspect(feature, at, (token.key,)) for feature in self._statuses)
                if token.key in self._language.negations:
                    # "Not" and "open" may each go with any status, though "not open" does not.
                    denied = (keys[at : at + 2], keys[at + 1 : at + 3])
                    yield from (Suspect(f, at, gram) for f in self._statuses for gram in denied)
                # "Try your hand at" may go with "beginners".
                few = (n for n in sorted(worded) if len(corpus.profile.labels[n]) <= MOST_STATUSES)
                yield from (Suspect(Feature("value", n), at, (token.key,), WEAK + 0.5) for n in few)
            # "Parking" is about that column, whatever stands around it.
            names = [name for name in corpus.topics.get(token.key, ()) if name not in token.says]
            if token.key in self._language.conjunctions:
                # "But" may rest on both of the answers that it joins.
                sides = [
                    {n for t in part for n in t.says if corpus.is_answer(n)}
                    for part in (sentence[:at], sentence[at:])
                ]
                names += sorted(sides[0] | sides[1]) if all(sides) else []
            yield from (Suspect(Feature("value", name), at, keys) for name in names)

    def _condition(self, feature: Feature, gram: Gram, bar: float) -> Condition | None:
        """The outcomes that a run of tokens was seen with, unless those free it."""
        evidence, language = self._evidence, self._language
        used, scope = self._local[feature, gram], self._scopes[feature]
        seen, possible = evidence.seen(feature, used, scope), set(evidence.outcomes(feature))
        has_slot = any(key[0] == "{" for key in gram)
        if feature.test == "order":
            possible |= {"=", EMPTY} | (set() if "≠" in possible else {"<", ">"})
            # A word that goes with a rise and with a fall tells nothing of either.
            seen |= possible if seen >= {"<", ">"} and not has_slot else set()
        elif feature.test == "count":
            possible = possible - {EMPTY} | {"one", "other"}
        elif feature.test == "sign":
            possible |= set(SIGNS) if self._is_unsigned(feature.name) else set()
            seen |= possible if seen >= {"negative", "positive"} and not has_slot else set()
        elif feature.test == "class":
            possible.discard(EMPTY)
            if language.has_genders and gram[0] in language.agreeing:
                possible.add(NEW)
            elif not language.has_genders and seen & {"singular", UNKNOWN}:
                seen |= {"singular", UNKNOWN}
        elif feature in self._statuses and len(gram) == 1 and not bar:
            seen |= possible - self._statuses[feature] if seen else set()
        elif feature in self._messages:
            possible.add(NEW)
        condition = Condition(feature, seen)
        if (
            not seen
            or seen >= possible
            or (bar and surprise(used, evidence.holding([condition]), scope) < bar)
        ):
            return None
        return condition
