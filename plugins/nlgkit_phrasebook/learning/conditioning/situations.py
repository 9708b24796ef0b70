"""The situation that a sentence was written in: what it holds in until evidence frees it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import takewhile

from nlgkit_phrasebook.conditions import EMPTY, SIGNS, UNKNOWN, Condition, Feature
from nlgkit_phrasebook.learning.conditioning.agreement import Agreement, Suspect
from nlgkit_phrasebook.learning.conditioning.relations import Relations
from nlgkit_phrasebook.learning.corpus import Corpus
from nlgkit_phrasebook.learning.evidence import surprise
from nlgkit_phrasebook.learning.grammar import VERBAL
from nlgkit_phrasebook.learning.logic import NEW
from nlgkit_phrasebook.learning.sentences import Gram, Sentence, Token, facts_of, padded
from nlgkit_phrasebook.learning.terms import DENIED
from nlgkit_phrasebook.settings import FAINT, MOST_STATUSES, SUPPORT, USUALLY, WEAK

# Marks a word that is tested against every row, wherever the feature is spoken of.
_ANY = "(any)"


class Situations:
    def __init__(self, corpus: Corpus, relations: Relations) -> None:
        self._corpus, self._evidence, self._language = corpus, corpus.evidence, corpus.language
        self._relations, self.agreement = relations, Agreement(corpus)
        # One branch may have a story of its own, and the next name is still free.
        names = {t.slot.name for each in corpus.uses for t in each if t.slot and t.tag == "name"}
        self._statuses = {
            feature: status
            for name, status in corpus.statuses.items()
            if (feature := Feature("value", name)) != self.agreement.head
            if name not in names or 2 * len(corpus.profile.labels[name]) <= MOST_STATUSES
        }
        self._notes = {name for name, flag in corpus.flags.items() if flag.kind == "note"}
        self._seldom_empty = [
            name
            for name in corpus.vocabulary.columns
            if corpus.said[name].bit_count() > USUALLY * len(corpus.texts) and corpus.slotted[name]
        ]
        self._worded = [
            name
            for name in corpus.profile.named("category")
            if corpus.said[name] & ~corpus.slotted[name] and name not in corpus.statuses
            if len(corpus.profile.labels[name]) <= MOST_STATUSES
        ]
        # The columns whose wording a stem is part of, or often beside, each with a bar.
        self._wordings: dict[str, dict[str, float]] = defaultdict(dict)
        for stem, own in corpus.beside.items():
            self._wordings[stem] = {n: WEAK for n in self._worded if own[n] > max(1, own[""] / 4)}
        for name, gram in corpus.wordings:
            for key in gram if name in self._worded else ():
                self._wordings[corpus.vocabulary.stem(key)][name] = 1
        # The values that change what a text is about, unlike a tariff that has no gas to speak of.
        self._messages = {feature: set(own.spread) for feature, own in self._statuses.items()}
        for sentence, used in corpus.uses.items():
            for token in (t for t in sentence if t.tag in VERBAL | {"adjective", ""}):
                for feature in (Feature("value", name) for name in token.facts):
                    if feature in self._statuses:
                        self._messages[feature] |= self._evidence.seen(feature, used, used)
        self._finite: dict[str, int] = defaultdict(int)
        for sentence, used in corpus.uses.items():
            for token in (each for each in sentence if each.tag == "verb"):
                self._finite[token.key] |= used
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
        found: dict[tuple[int, Gram], list[tuple[float, Condition]]] = defaultdict(list)
        for feature, at, gram, bar in self._suspects[sentence]:
            if (key := (feature, gram, bar)) not in self._known:
                self._known[key] = self._condition(*key)
            if not (condition := self._known[key]):
                continue
            if feature.test == "order" and gram[-1] != _ANY:
                found[at, gram].append((self._surprise(condition, gram), condition))
            else:
                yield at, condition
        # Where one order is known to explain a word, another needs evidence of its own.
        for (at, gram), own in found.items():
            best, first = max(own, key=lambda pair: pair[0])
            for _, each in own:
                if best < WEAK or each == first or self._surprise(each, gram, first) > WEAK - 1:
                    yield at, each
        yield from self._of_denials(sentence)
        yield from ((0, each) for each in self._of_break(sentence))

    def _scope(self, feature: Feature, gram: Gram) -> int:
        is_global = (feature.test == "value" and len(gram) == 1) or gram[-1] == _ANY
        return self._evidence.everyone if is_global else self._scopes[feature]

    def _surprise(self, condition: Condition, gram: Gram, *known: Condition) -> float:
        feature, holding = condition.feature, self._evidence.holding
        scope = self._scope(feature, gram) & holding(known)
        return surprise(self._local[feature, gram], holding([condition]), scope)

    def _suspect(self, sentence: Sentence) -> Iterator[Suspect]:
        yield from self.agreement.suspects(sentence)
        yield from self._relations.suspects(sentence)
        yield from self._of_statuses(sentence)
        yield from self._of_categories(sentence)

    def _of_statuses(self, sentence: Sentence) -> Iterator[Suspect]:
        """Any word may tell a status, a verb by its tense, and a slot by being there."""
        keys, vocabulary = padded(sentence), self._corpus.vocabulary
        for feature in self._statuses:
            # "Replaced" may go with any status, though "must be replaced" does not.
            for start, _, end, _ in self._corpus.parse(sentence).segments:
                verbs = [at for at in range(start, end) if sentence[at].tag in VERBAL]
                if len(verbs) > 1 and sentence[verbs[0]].tag == "verb":
                    group = " ".join(sentence[at].key for at in verbs[:3])
                    yield Suspect(feature, verbs[0], (group,))
            for at, token in enumerate(sentence[: len(keys) - 2]):
                if token.slot and token.slot.name == feature.name:
                    yield Suspect(feature, at, keys[at : at + 3])
                elif token.key in self._language.negations and not token.says:
                    # "Not" and "open" may each go with any status, though "not open" does not.
                    yield Suspect(feature, at, keys[at + 1 : at + 3])
                elif token.slot or (self._corpus.is_neutral(token) and token.tag != "verb"):
                    yield Suspect(feature, at, (token.key,), WEAK)
                elif vocabulary.is_content(token.key) and not token.says:
                    yield Suspect(feature, at, (token.key,))
                elif (vocabulary.is_content(token.key) and self._notes.issuperset(token.says)) or (
                    token.tag == "verb" and not token.says
                ):
                    yield Suspect(feature, at, (token.key,), WEAK)

    def _of_categories(self, sentence: Sentence) -> Iterator[Suspect]:
        keys, corpus = padded(sentence), self._corpus
        parse = corpus.parse(sentence)
        for at, token in enumerate(sentence[: parse.size]):
            is_word = corpus.vocabulary.is_content(token.key)
            is_word &= token.tag in VERBAL or not corpus.is_neutral(token)
            if (is_word or token.tag == "preposition") and not token.says:
                # "Try your hand at" may go with "beginners", and "on" with "the telephone".
                segment = parse.segment_at(at)
                near = sentence[segment.start : segment.end] if is_word else sentence[at : at + 3]
                near = near if is_word else tuple(takewhile(lambda t: not t.slot, near))
                worded = {name for t in near if not t.slot for name in t.says}
                before = sentence[segment.start : at]
                is_denied = any(t.key in self._language.negations for t in before)
                # "Collect" is the word for one way to get a parcel, wherever it stands.
                known = self._wordings.get(corpus.vocabulary.stem(token.key), {}) if is_word else {}
                for name in self._worded:
                    gram = (
                        (token.key + DENIED * is_denied,) if is_word else (token.key, f"<{name}>")
                    )
                    if name in worded or name in known:
                        # A verb of one text may suit one value alone: "noticed {pet} limping".
                        is_lone = token.tag in VERBAL and corpus.used(token.key).bit_count() == 1
                        bar = 0 if is_lone and name in worded else known.get(name, WEAK + 0.5)
                        yield Suspect(Feature("value", name), at, gram, bar)
                # So few uses may all be owed to anything that is rare.
                if (
                    is_word
                    and not corpus.is_neutral(token)
                    and (used := corpus.used(token.key)).bit_count() <= SUPPORT
                ):
                    for feature, bar in self._causes(token, used):
                        yield Suspect(feature, at, (token.key, _ANY), bar)
            yield from self._of_empty_cells(sentence, at)
            # "Parking" is about that column, whatever stands around it.
            named = corpus.vocabulary.columns_named(token.key)
            names = [n for n in named - set(token.says) if len(named) == 1 and corpus.is_answer(n)]
            if token.key in self._language.conjunctions:
                # "But" may rest on both of the answers that it joins.
                sides = [
                    {n for t in part for n in t.says if corpus.is_answer(n)}
                    for part in (sentence[:at], sentence[at:])
                ]
                names += sorted(sides[0] | sides[1]) if all(sides) else []
            yield from (Suspect(Feature("value", name), at, keys) for name in names)

    def _of_empty_cells(self, sentence: Sentence, at: int) -> Iterator[Suspect]:
        """A rare wording, or a rare pair such as "gas bill", may be owed to a rare empty cell."""
        corpus, own = self._corpus, sentence[at : at + 2]
        gram = tuple(t.key for t in own if corpus.vocabulary.is_content(t.key))
        if (
            own[0].is_wording
            and gram[:1] == (own[0].key,)
            and corpus.used(gram[0]).bit_count() == 1
        ):
            gram = gram[:1]
        elif len(gram) < 2 or facts_of(own) or not 1 < corpus.used(*gram).bit_count() <= SUPPORT:
            return
        for name in self._seldom_empty:
            if not corpus.used(*gram) & self._evidence.given(name):
                yield Suspect(Feature("given", name), at, (*gram, _ANY), WEAK)

    def _causes(self, token: Token, used: int) -> Iterator[tuple[Feature, float]]:
        """What a rare word may be owed to, each with a bar."""
        corpus, evidence = self._corpus, self._evidence
        for feature in corpus.ties.features:
            name = feature.name
            if feature.test in ("given", "sign"):
                odd = evidence.outcomes(feature).get(
                    EMPTY if feature.test == "given" else "zero", 0
                )
                yield feature, WEAK + (1.5 if used & ~odd else -0.5)
            elif feature in self._statuses and not used & corpus.said[name]:
                # It may be how its texts tell their status.
                yield from [(feature, 0)] * (token.tag in VERBAL | {"adjective"})
            elif feature.test == "value" and name in self._worded:
                # Its texts may say with it what they seem to leave out.
                is_owed = corpus.said[name].bit_count() > USUALLY * evidence.given(name).bit_count()
                is_owed &= not used & (corpus.said[name] | ~evidence.given(name))
                # "Sun" in one text may be another word for its row's `clear`.
                is_thing = used.bit_count() == 1 and token.tag in ("noun", "adjective", "")
                yield feature, 0 if is_owed else FAINT if is_thing else WEAK + 1.5
            elif feature.test == "order" and used.bit_count() == 1 and corpus.compares(token):
                yield feature, 0

    def _of_denials(self, sentence: Sentence) -> Iterator[tuple[int, Condition]]:
        """ "No reading" holds only where the cells that were empty or zero with it are so."""
        corpus, evidence = self._corpus, self._evidence
        for at, token in enumerate(sentence):
            if token.key not in self._language.negations or token.says:
                continue
            used = corpus.used(*(each.key for each in sentence[at : at + 2]))
            used = used if used.bit_count() > SUPPORT else corpus.uses[sentence]
            for name, said in corpus.slotted.items():
                if said.bit_count() > USUALLY * len(corpus.texts) and name not in corpus.computed:
                    for feature, outcome in (
                        (Feature("given", name), EMPTY),
                        (Feature("sign", name), "zero"),
                    ):
                        if not used & ~evidence.outcomes(feature).get(outcome, 0):
                            yield at, Condition(feature, frozenset([outcome]))

    def _of_break(self, sentence: Sentence) -> Iterator[Condition]:
        """A line takes over the blank line of the one before it, when that has no cell to say."""
        corpus, evidence, keys = self._corpus, self._evidence, padded(sentence)[1:4]
        if keys[0][0] != "\n":
            return
        own, other = corpus.used(*keys), corpus.used("\n" * (3 - len(keys[0])), *keys[1:])
        for feature in (Feature("given", name) for name in corpus.formats if other):
            seen = evidence.seen(feature, own, evidence.everyone)
            if seen.isdisjoint(evidence.seen(feature, other, evidence.everyone)):
                yield Condition(feature, seen)

    def _condition(self, feature: Feature, gram: Gram, bar: float) -> Condition | None:
        """The outcomes that a run of tokens was seen with, unless those free it."""
        evidence, language = self._evidence, self._language
        used, scope = self._local[feature, gram], self._scope(feature, gram)
        seen, possible = evidence.seen(feature, used, scope), set(evidence.outcomes(feature))
        has_slot = any(key[0] == "{" for key in gram)
        if feature.test == "order":
            possible |= {"=", EMPTY} | (set() if "≠" in possible else {"<", ">"})
            # A shop that opens at ten may close at two.
            if has_slot and self._corpus.profile.kinds[feature.name] == "date" and "<" in seen:
                seen |= {">"}
            # A word that goes with a rise and with a fall tells nothing of either.
            seen |= possible if seen >= {"<", ">"} and not has_slot else set()
        elif feature.test == "count":
            possible = possible - {EMPTY} | {"one", "other"}
        elif feature.test == "sign":
            possible |= set(SIGNS) if self._corpus.is_unsigned(feature.name) else set()
            seen |= possible if seen >= {"negative", "positive"} and not has_slot else set()
            # "C2" is said as 2 is.
            seen |= possible & {UNKNOWN} if "positive" in seen else set()
            # "0 degrees" is said as 5 is, though "up 0" is not.
            is_stored = feature.name not in self._corpus.computed
            if is_stored and "positive" in seen and "zero" not in evidence.outcomes(feature):
                seen |= set() if language.sense(gram[0]) == "comparing" else {"zero"}
        elif feature.test == "class":
            possible.discard(EMPTY)
            # One noun of another class is likelier to be misjudged than to be an exception.
            counts = {o: (evidence.outcomes(feature)[o] & used).bit_count() for o in seen}
            if gram[0] in language.articles and max(counts.values(), default=0) >= SUPPORT:
                seen = frozenset(o for o in seen if counts[o] > 1 or not self._is_usual(feature, o))
            if language.has_genders and gram[0] in language.agreeing:
                possible.add(NEW)
            elif not language.has_genders and seen & {"singular", UNKNOWN}:
                seen |= {"singular", UNKNOWN}
                # "A mug" is no model for "trousers", though no example has a plural.
                possible |= {"plural"} if gram[0] in language.agreeing else set()
        elif feature in self._statuses and len(gram) < 3 and gram[-1] != _ANY:
            return self._of_status(feature, used, seen, bar, self._retold(gram[0]))
        elif feature in self._statuses and len(seen) > 1 and not self._statuses[feature].silencing:
            return None  # "Raised its outlook" and "cut its outlook" leave room for "suspended".
        condition = Condition(feature, seen)
        if not seen or seen >= possible or (bar and self._surprise(condition, gram) < bar):
            return None
        return condition

    def _retold(self, group: str) -> int:
        """The examples in which the participle of a verb group is a finite verb."""
        first, last = group.partition(" ")[0], group.rpartition(" ")[2]
        if first not in self._language.auxiliaries or self._language.sense(last) == "plain":
            return 0
        return self._finite[last] if self._corpus.vocabulary.is_content(last) else 0

    def _is_usual(self, feature: Feature, outcome: str) -> bool:
        return self._evidence.outcomes(feature)[outcome].bit_count() >= SUPPORT

    def _of_status(
        self, feature: Feature, used: int, seen: frozenset[str], bar: float, retold: int
    ) -> Condition | None:
        """A word of one marked value stays there. Another is barred where it is missed.

        The examples `retold` have its verb in another tense: "are replaced", "we replace".
        """
        evidence, status = self._evidence, self._statuses[feature]
        outcomes, scope = evidence.outcomes(feature), self._scopes[feature]
        seen |= status.pooled if len(seen & status.pooled) > 1 else set()
        is_own = len(seen) == 1 and seen <= status.marked
        if is_own and (not bar or surprise(used, outcomes[min(seen)], scope) > bar):
            return Condition(feature, seen)
        held = evidence.holding([Condition(feature, seen)])

        def is_barred(outcome: str) -> bool:
            if (retold & outcomes[outcome]).bit_count() > 1:
                return True
            like = status.pooled if outcome in status.pooled and not seen & status.pooled else ()
            rows = sum(outcomes[each] for each in {outcome, *like})
            missed = surprise(used, held, scope & (held | rows))
            if outcome in status.silencing and outcome in self._messages[feature] & status.marked:
                return not bar or missed > 1
            return missed > WEAK

        barred = {each for each in outcomes.keys() - seen if is_barred(each)}
        return Condition(feature, frozenset(outcomes.keys() - barred)) if barred else None
