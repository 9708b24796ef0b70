"""Finding the words that nothing accounts for: claims that no column backs."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property
from itertools import groupby, permutations

from nlgkit.records import spell
from nlgkit_phrasebook.conditions import EMPTY, Feature
from nlgkit_phrasebook.formats.numbers import SIDES, write_duration
from nlgkit_phrasebook.learning.conditioning.lookups import Lookups
from nlgkit_phrasebook.learning.corpus import Corpus
from nlgkit_phrasebook.learning.evidence import members
from nlgkit_phrasebook.learning.grammar import VERBAL
from nlgkit_phrasebook.learning.sentences import (
    START,
    Gram,
    Sentence,
    Token,
    facts_of,
    padded,
    slots_of,
)
from nlgkit_phrasebook.rows import TYPE
from nlgkit_phrasebook.settings import (
    ALWAYS,
    MANY_TEXTS,
    NOISE,
    OFTEN,
    SUPPORT,
    SUPPORT_SHARE,
    USUALLY,
)
from nlgkit_phrasebook.tokens import CLAUSE_ENDS, is_word, keys_of

_WORD = re.compile(r"\w+")


class Claims:
    def __init__(self, corpus: Corpus, head: Feature | None, lookups: Lookups) -> None:
        """`head` is what the texts' pronouns agree with."""
        self._head, self._lookups = head, lookups
        self._corpus, self._ties, self._language = corpus, corpus.ties, corpus.language
        self._size = size = len(corpus.texts)
        self._least = max(min(2, size), min(SUPPORT, size / 30))
        # The values that belong in slots, by their first word.
        self._values: dict[str, set[Gram]] = defaultdict(set)
        for name in corpus.copied:
            kind = corpus.profile.kinds[name]
            for label in corpus.profile.labels[name] if kind != "number" else ():
                for item in label.split(", ") if kind == "list" else [label]:
                    if (keys := tuple(keys_of(item, self._language))) and not self._is_common(keys):
                        self._values[keys[0]].add(keys)
        # "Hour" with no slot before it counts something in words that were not understood.
        timed = any(
            "duration" in str(key) for key in [*corpus.formats.values(), *corpus.ties.grams]
        )
        lengths = (
            write_duration(Decimal(n), "long", " ", self._language) for n in (60, 120) * timed
        )
        self._units = {(each or "").partition(" ")[2].casefold() for each in lengths}
        # What stands in the places of numbers, and of words in a noun phrase.
        self._numerals: dict[Gram, set[str]] = defaultdict(set)
        self._modifiers: dict[Gram, Counter[str]] = defaultdict(Counter)
        self._counted: set[str] = set()
        self._numbers = corpus.profile.named("number")
        self._unrepeated = [
            name for name in corpus.profile.named("string") if not corpus.profile.repeats(name)
        ]
        # The examples that have each meaning in a verb.
        self._meanings: dict[str, int] = defaultdict(int)
        for sentence, used in corpus.uses.items():
            keys = padded(sentence)
            for at, (before, key, after) in enumerate(zip(keys, keys[1:], keys[2:], strict=False)):
                slot = sentence[at].slot
                for meaning in (
                    corpus.vocabulary.meanings(key) if sentence[at].tag in VERBAL else ()
                ):
                    self._meanings[meaning] |= used
                if self.is_numeral(key):
                    self._numerals[before, after].add(key)
                elif frame := self._noun_phrase(before, key, after):
                    self._modifiers[frame][key] += used.bit_count()
                if self.is_numeral(key) or (slot and corpus.profile.kinds[slot.name] == "number"):
                    words = (each for each in keys[at + 2 : at + 4] if is_word(each))
                    if corpus.vocabulary.is_content(unit := next(words, "")):
                        self._counted.add(corpus.vocabulary.stem(unit))

    def mark(self, sentence: Sentence, used: int) -> Sentence:
        """`used` are the examples that have it."""
        keys, claims = padded(sentence), set[int]()
        # So few rows are like this one that its words cannot be expected to recur.
        conditions = [each for token in sentence for each in token.conditions]
        relations = (
            c
            for c in conditions
            if (c.feature.test in ("order", "sign") and isinstance(c.feature.other, str))
            or (c.feature.test == "value" and c.feature.name in self._corpus.statuses)
        )
        alike = self._corpus.evidence.holding(relations)
        unusual = 0 < alike.bit_count() <= min(SUPPORT, max(self._size > 2, self._size / 5))
        if alike.bit_count() > 1 and any(self._corpus.used(t.key) == alike for t in sentence):
            unusual = False  # they have their word, so any other is a remark
        # A rare type of input has few texts for its words to recur in.
        typed = self._corpus.evidence.holding(c for c in conditions if c.feature.name == TYPE)
        support = max(self._least, SUPPORT_SHARE * typed.bit_count())
        for clause in self._clauses(sentence):
            backed = any(sentence[at].slot or sentence[at].says for at in clause)
            claims.update(clause if not backed and self._is_aside(sentence, clause) else ())
            claims.update(
                at
                for at in clause
                if self._is_claim(sentence[at], keys[at:], backed, unusual, support)
            )
        claims.update(at for at in range(len(sentence)) if self._compares_nothing(sentence, at))
        for at, is_looked_up in self._lookups.figures(sentence).items():
            # The 12 of "fast for 12 hours" is in its code, `FAST12`.
            profile, token = self._corpus.profile, sentence[at]
            is_own = any(
                profile.kinds[name] == "number" or token.key in " ".join(profile.labels[name])
                for name in token.says
            )
            if is_looked_up:
                claims.discard(at)
            elif not is_own:
                claims.add(at)
        claims.update(at for at, t in enumerate(sentence) if self._is_stray_month(t))
        claims.update(at for at, t in enumerate(sentence) if self._is_piece(t, used))
        claims.update(at for at, t in enumerate(sentence) if self._is_unlicensed(t, sentence))
        for at, token in enumerate(sentence):
            # In "low-priced", "low" is no copy of a rating.
            if token.slot and keys[at + 2 : at + 3] == ("-",) and at + 2 < len(sentence):
                head = sentence[at + 2]
                others = self._corpus.copied & set(head.says) - {token.slot.name}
                if others and not head.slot and token.slot.name not in self._corpus.computed:
                    claims.update(range(at, at + 3))
            for value in () if token.says else self._values.get(token.key, ()):
                if keys[at + 1 : at + 1 + len(value)] == value:
                    claims.update(range(at, at + len(value)))
        return tuple(t._replace(claim=True) if at in claims else t for at, t in enumerate(sentence))

    def remarks(self, sentence: Sentence) -> dict[int, bool]:
        """The words that other texts do without and no column explains, by their places.

        Each is true if it describes, and so may go even where no text shows the join.
        """
        corpus, found = self._corpus, {}
        for at, token in enumerate(sentence):
            if token.says or not corpus.vocabulary.is_content(token.key) or self._is_tied(token):
                continue
            allowed = corpus.evidence.holding(token.conditions).bit_count()
            if corpus.used(token.key).bit_count() >= ALWAYS * max(allowed, USUALLY * self._size):
                continue
            if corpus.compares(token) and token.tag not in ("adjective", "adverb"):
                continue
            # "Net" is no remark where "income" never goes without it.
            head = (
                sentence[at + 1 : at + 2]
                if self._language.adjectives_first
                else sentence[at - 1 : at]
            )
            if head and is_word(head[0].key) and self._is_collocation(token.key, head[0].key):
                continue
            # "The last sale" is not "the sale".
            pairs = (corpus.used(*pair) for t in head for pair in permutations([token.key, t.key]))
            if token.tag == "adjective" and corpus.compares(token) and sum(pairs).bit_count() > 1:
                continue
            named = corpus.vocabulary.columns_named(token.key)
            if not named.isdisjoint(facts_of(sentence)):
                continue
            start, _, end, _ = corpus.parse(sentence).segment_at(at)
            if corpus.is_label(token.key, slots_of(sentence[start:end]) - corpus.proper):
                continue
            is_unit = any(each.tag == "number" for each in sentence[max(0, at - SUPPORT) : at])
            if (
                is_unit
                and sentence[at - 1].tag != "number"
                and self._corpus.used(token.key).bit_count() > 1
            ):
                continue
            if not corpus.is_neutral(token) and self._rate(token.key) < (
                OFTEN if is_unit else ALWAYS
            ):
                tells_order = corpus.compares(token) and token.tag != "adverb"
                is_kind = token.tag == "noun" and at and sentence[at - 1].slot
                describes = token.tag in ("adjective", "adverb") or bool(is_kind)
                found[at] = describes and not (tells_order or is_unit)
        return found

    def embellishes(self, sentence: Sentence) -> bool:
        """Whether a noun that most texts do without stands between a preposition and its name."""
        words = [
            t for t in sentence if t.key not in self._language.articles or t.tag == "preposition"
        ]
        return any(
            (a.tag, noun.tag, b.tag) == ("preposition", "noun", "preposition")
            and not (noun.facts or self._ties.of(noun.key) or self._corpus.is_neutral(noun))
            and bool(name.slot and name.slot.name in self._corpus.proper)
            and self._rate(noun.key) < OFTEN
            and self._corpus.used(noun.key, b.key, name.key) == self._corpus.used(noun.key)
            for a, noun, b, name in zip(words, words[1:], words[2:], words[3:], strict=False)
        )

    def _is_tied(self, token: Token) -> bool:
        """Whether a column explains a word. The kind of input does not explain "nice"."""
        conditions = (tie.conditions[0] for tie in self._ties.of(token.key))
        if token.tag == "adjective" and TYPE in self._corpus.said and self._rate(token.key) < OFTEN:
            return any(
                c.feature.name != TYPE and EMPTY not in c.outcomes and c.feature.test != "given"
                for c in conditions
            )
        return any(conditions)

    def _is_piece(self, token: Token, used: int) -> bool:
        """Whether a name is taken from a cell that its text is not known to say: "Rao 2; Obi"."""
        corpus = self._corpus
        format = (token.slot.format or corpus.formats[token.slot.name]) if token.slot else ()
        if not ({"first", "last"} & {*format} or token.text.istitle()):
            return False
        number = next(members(used))
        row = corpus.evidence.rows[number]
        own = spell(row[token.slot.name]).split() if token.slot else [token.text]
        word = own[-1 if "last" in format else 0]
        return any(
            name in row and not corpus.said[name] & used and word in _WORD.findall(spell(row[name]))
            for name in self._unrepeated
        )

    def _is_stray_month(self, token: Token) -> bool:
        """Whether a month is named that no column gives, where other texts name others."""
        months = self._corpus.months
        return token.text in months and len(months) > 1 and not token.says

    def _is_unlicensed(self, token: Token, sentence: Sentence) -> bool:
        """Whether a word mostly says some column, and is here without it: the writer's slip."""
        names = self._telling.get(token.key)
        return bool(names) and not token.says and facts_of(sentence).isdisjoint(names or ())

    @cached_property
    def _telling(self) -> dict[str, set[str]]:
        """The columns that each word says, if many texts show that it is there for them."""
        corpus, found, worded = self._corpus, defaultdict(set), defaultdict[str, int](int)
        for (name, gram), used in corpus.wordings.items() if self._size >= MANY_TEXTS else ():
            for key in filter(corpus.vocabulary.is_content, gram):
                found[key].add(name)
                worded[key] |= used
        return {
            key: names
            for key, names in found.items()
            if worded[key].bit_count() >= USUALLY * corpus.used(key).bit_count()
        }

    def _is_aside(self, sentence: Sentence, clause: list[int]) -> bool:
        """Whether common words make a rare remark, with no verb: "What a month"."""
        own = [sentence[at] for at in clause]
        if len(own) < SUPPORT or any(t.conditions or t.tag in {*VERBAL, ""} for t in own):
            return False
        used = self._corpus.used(*(token.key for token in own[:SUPPORT]))
        return (
            own[0].tag in ("pronoun", "determiner", "relative", "adverb")
            and used.bit_count() < NOISE * self._size
        )

    def _compares_nothing(self, sentence: Sentence, at: int) -> bool:
        """Whether a word of order or degree has no figure to rest on: "came from a set [down]"."""
        token, corpus = sentence[at], self._corpus
        if token.key in self._language.negations and not (token.says or token.conditions):
            # "Missed no lesson" is not for every row, though nothing shows which it is for.
            start, _, end, _ = corpus.parse(sentence).segment_at(at)
            used = corpus.used(*(each.key for each in sentence[at : at + 2]))
            is_loose = not any(each.says or each.conditions for each in sentence[at:end])
            return is_loose and used.bit_count() < OFTEN * self._size
        if token.says or not corpus.compares(token):
            return False
        if token.tag in VERBAL:
            # "Fell from {a} to {b}", where no order of the two is known.
            start, _, end, _ = corpus.parse(sentence).segment_at(at)
            numbers = {t.slot.name for t in sentence[start:end] if t.slot and t.tag == "number"}
            paired = numbers & {name for pair in corpus.pairs for name in pair}
            is_loose = len(numbers) > 1 and not paired and not numbers & corpus.computed.keys()
            return is_loose and not token.conditions and self._rate(token.key) < OFTEN
        if token.tag == "preposition":
            # "Despite" sets two things against each other, and one text cannot show which.
            is_figure = any(each.tag == "number" for each in sentence[max(0, at - 2) : at + 3])
            return not is_figure and corpus.used(token.key).bit_count() == 1
        if token.tag not in ("adverb", "particle"):
            return False
        near = sentence[max(0, at - SUPPORT) : at + SUPPORT + 1]
        is_backed = any(each.tag == "number" or each.is_wording for each in near)
        # "[Only] takes foot passengers"
        following = (each.key for each in sentence[at + 1 : at + 2])
        is_backed |= any(self._ties.of(k) and self._is_collocation(token.key, k) for k in following)
        # "More [than]"
        is_backed |= at > 0 and corpus.compares(sentence[at - 1]) and token.tag == "adverb"
        # "Welcome [back]" is one verb.
        is_backed |= (
            at > 0
            and corpus.used(sentence[at - 1].key, token.key).bit_count() > 1
            and sentence[at - 1].tag in {*VERBAL, "adjective"}
        )
        return not (is_backed or self._ties.of(token.key) or self._rate(token.key) >= OFTEN)

    def _is_collocation(self, key: str, head: str) -> bool:
        used = self._corpus.used
        both = (used(key, head) | used(head, key)).bit_count()
        return both > 1 and both >= USUALLY * used(head).bit_count()

    def is_numeral(self, key: str) -> bool:
        language = self._language
        if key in language.function_words or key in language.number_words(1):
            return False
        return key[0].isdecimal() or self._corpus.numerals.is_number_word(key)

    def _rate(self, key: str) -> float:
        """The share of the texts that have a word, among those whose rows allow it."""
        holds = self._corpus.evidence.everyone
        for tie in self._ties.of(key):
            holds &= tie.holds
        return (self._corpus.used(key) & holds).bit_count() / (holds.bit_count() or 1)

    def _is_stray(self, token: Token) -> bool:
        """Whether a word is seldom taken to say the columns that it says here."""
        corpus = self._corpus
        return all(
            sum(
                used.bit_count()
                for (name, gram), used in corpus.wordings.items()
                if name == own and token.key in gram
            )
            < NOISE * corpus.used(token.key).bit_count()
            for own in token.says
        )

    def _is_common(self, value: Gram) -> bool:
        """Whether a value is also an ordinary word of these texts."""
        words = [key for key in value if key not in self._language.function_words and is_word(key)]
        count = self._corpus.used(*words[:1]).bit_count() if len(words) == 1 else 0
        return not words or count > min(self._size / 2, max(SUPPORT, self._size / 6))

    def _clauses(self, sentence: Sentence) -> Iterator[list[int]]:
        breaks = CLAUSE_ENDS - {":", "."} | self._language.conjunctions
        tag = self._corpus.parse(sentence).tag

        def is_break(at: int) -> bool:
            # "Nog [maar] {count}"
            is_degree = tag(at) == "conjunction" and (tag(at - 1), tag(at + 1)) == (
                "adverb",
                "number",
            )
            return sentence[at].key in breaks and not is_degree

        return (list(run) for _, run in groupby(range(len(sentence)), is_break))

    def _is_claim(
        self, token: Token, around: Gram, backed: bool, unusual: bool, support: float
    ) -> bool:
        """`around` starts with the token before this one."""
        key, language = token.key, self._language
        if token.slot and not SIDES.keys().isdisjoint(token.slot.format):
            # One figure that lies near a value may be another's.
            return self._corpus.used(key).bit_count() == 1
        if token.slot and token.slot.name in self._corpus.computed:
            # A computed value in a place where no other text has it may fit by chance.
            used = self._corpus.used
            places = used(*around[:2]) | used(*around[1:3])
            return places.bit_count() == 1 and used(key).bit_count() > 2 * SUPPORT
        if token.slot and not token.slot.again and {"first", "last"} & set(token.slot.format):
            # Where texts give a name whole, a word of it does not say it.
            whole = self._corpus.slotted[token.slot.name].bit_count()
            return self._corpus.used(key).bit_count() < NOISE * whole
        if token.slot or not is_word(key):
            return False
        ties, count = self._ties.of(key), self._corpus.used(key).bit_count()
        tied = [tie.conditions[0].feature for tie in ties]
        personal = key in language.gendered and key not in language.agreeing - language.pronouns
        # "300 ms"
        personal &= token.tag in ("pronoun", "determiner") or around[0][1:-1] not in self._numbers
        is_known = any(c.feature == self._head for c in token.conditions)
        if (
            personal
            and not is_known
            and not any(feature.test in ("value", "class") for feature in tied)
        ):
            return True
        counts = any(self._corpus.profile.kinds[name] == "number" for name in token.says)
        if key in language.amounts and not (tied or counts) and self._rate(key) < OFTEN:
            return True
        if token.says and not counts and self.is_numeral(key) and self._is_stray(token):
            return True
        if token.says and (count > 1 or not key[0].isdecimal()):
            # Among many texts, a word of one is a slip or a remark.
            return count < support / 10
        before, _, after = (*around, "", "")[:3]
        # "One of your {count} pots"
        is_part = key in language.number_words(1) and key not in language.articles
        if (
            is_part
            and after in language.prepositions
            and any(k[1:-1].partition("|")[0] in self._numbers for k in around[3:6])
        ):
            return True
        is_amount = key not in language.articles or not (before[0] == "{" or before.isdecimal())
        if (
            key in language.number_words(1)
            and is_amount
            and not (tied and key not in language.articles)
        ):
            unit = self._corpus.vocabulary.stem(after)
            return (
                unit in self._counted
                and self._corpus.used(key, after).bit_count() < OFTEN * self._size
            )
        # "Neuf" is no number where it agrees with a noun.
        if key in language.function_words or (token.tag == "number" and is_known):
            return False
        if key in self._units and before[0] != "{":
            return True
        if not backed and (count < min(2, self._size) or self._rate(key) < OFTEN):
            return True
        if backed and self._corpus.is_neutral(token) and count >= support / 10:
            return False
        # A rare verb such as "overcame" keeps to the very orders that it was seen with.
        is_ordered = any(
            c.feature.test == "order" and c.feature.other in self._corpus.said
            for c in token.conditions
        )
        tells = token.tag in VERBAL or (token.tag in ("adverb", "particle") and around[0][0] == "{")
        if backed and is_ordered and tells and self._corpus.compares(token):
            return count < support / 10
        if backed and token.tag in VERBAL and self._has_synonym(token, support):
            return False
        if count < support and not (ties and self._rate(key) > USUALLY):
            plain = before == START or (token.text.islower() and before not in language.articles)
            # "It [still] tied the poll": the verb is the word before the object.
            is_adverb = self._corpus.used(after).bit_count() < support and any(
                each in language.articles for each in around[3:4]
            )
            if not (unusual and plain) or is_adverb or self.is_numeral(key):
                return True
        if self.is_numeral(key):
            return len(self._numerals[before, after]) > 1 or self._rate(key) < OFTEN
        # What is known of one name, such as its make's usual body, is no fact of the row.
        lore = tied and tied[0].test == "value" and tied[0].name in self._corpus.proper
        if lore and language.function_words and not language.has_genders:
            return True
        rivals = self._modifiers.get(self._noun_phrase(before, key, after), Counter())
        return not ties and len(rivals) >= SUPPORT and 2 * rivals[key] < rivals.total()

    def _has_synonym(self, token: Token, support: float) -> bool:
        """Whether a rare verb's meaning recurs, in rows like those that it is kept to."""
        corpus, holds = self._corpus, self._corpus.evidence.holding(token.conditions)
        others = (self._meanings[each] for each in corpus.vocabulary.meanings(token.key))
        is_rare = corpus.used(token.key).bit_count() < support
        return is_rare and any((used & holds).bit_count() > support for used in others)

    def _noun_phrase(self, before: str, key: str, after: str) -> Gram:
        """The frame of a word inside a noun phrase, as "oak" is in "a {colour} oak table"."""
        corpus, language = self._corpus, self._language
        if key.isalpha() and key not in language.function_words and language.adjectives_first:
            if before in language.articles and after[1:-1] in corpus.copied:
                return "", after
            modified = before[1:-1] in corpus.copied - corpus.proper
            if modified and after.isalpha() and after not in language.function_words:
                return before, after
        return ()
