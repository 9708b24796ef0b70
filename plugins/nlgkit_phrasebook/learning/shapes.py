"""Which stretches a sentence can do without, and which can be sentences of their own."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from nlgkit_phrasebook.learning.corpus import Corpus
from nlgkit_phrasebook.learning.sentences import END, START, Gram, Sentence, Token, facts_of, padded
from nlgkit_phrasebook.tokens import CLAUSE_ENDS, CURRENCIES, is_word

_OPENERS = frozenset(",;—–(，、；")
_LONGEST_MODIFIER = 4
_BRACKETS = (("(", ")"), ("[", "]"), ("“", "”"), ("«", "»"))


def is_glued(sentence: Sentence, at: int) -> bool:
    """Whether a token is written as one with the token before it."""
    if not 0 < at < len(sentence) or sentence[at].space:
        return False
    a, b = sentence[at - 1].key, sentence[at].key
    unspaced = not (a + b).isascii() and not any(token.space for token in sentence)
    return not (b in CLAUSE_ENDS or a == "(" or "<" in (a[0], b[0]) or a[0] == "\n" or unspaced)


def is_balanced(tokens: Sequence[Token]) -> bool:
    keys = [token.key for token in tokens]
    tags = [key for key in keys if len(key) > 2 and key[0] == "<"]
    closing = sum(tag[1] == "/" for tag in tags)
    return (
        all(keys.count(a) == keys.count(b) for a, b in _BRACKETS)
        and not any(keys.count(mark) % 2 for mark in '"*_')
        and 2 * closing == len(tags)
        and not (tags and tags[0][1] == "/")
    )


def without(sentence: Sentence, start: int, end: int) -> Sentence:
    rest, first = sentence[end:], sentence[start]
    if rest and (not start or (not first.space and first.key not in CLAUSE_ENDS)):
        rest = (rest[0]._replace(space=first.space), *rest[1:])
    return sentence[:start] + rest


class Shapes:
    def __init__(self, corpus: Corpus) -> None:
        self._grams, self._subjects = corpus.ties.grams, corpus.subjects
        self._language = language = corpus.language
        self._pairs, self._kinds = corpus.pairs, corpus.profile.kinds
        self._numerals, self._proper = corpus.numerals, corpus.proper
        # Where texts speak of people, "it" is not their subject.
        self._is_personal = any(map(corpus.used, language.gendered - language.agreeing))
        self._whole: set[Gram] = set()
        self._pronouns: dict[str, list[Token]] = {}
        # The slots that end a noun phrase somewhere, and so are nouns: "a {colour} {product} in".
        self._nouns = {
            gram[1]
            for gram in self._grams
            if len(gram) == 3 and (gram[0] in language.articles or gram[0][0] == "{")
            if gram[2] in language.prepositions or gram[2] in (END, ".")
        }
        # The words that show a clause.
        self.verbs = set(language.clause_words - language.agreeing)
        for sentence in corpus.uses:
            self._whole.add(padded(sentence))
            at = self.subject_end(sentence)
            if at and at < len(sentence) and sentence[at].space and self.is_content(sentence[at]):
                self.verbs.add(sentence[at].key)
            if at == 1 and not sentence[0].slot and len(sentence) > 2:
                known = self._pronouns.setdefault(sentence[1].key, [])
                known += [sentence[0]] * all(sentence[0].key != each.key for each in known)

    def follows_number(self, sentence: Sentence, at: int) -> bool:
        slot = sentence[at - 1].slot if at else None
        return bool(
            slot and self._kinds[slot.name] == "number" and sentence[at].key not in _OPENERS
        )

    def is_content(self, token: Token) -> bool:
        return is_word(token.key) and token.key not in self._language.function_words

    def subject_end(self, sentence: Sentence) -> int:
        """Where the pronoun or name that opens a sentence ends, or 0."""
        if sentence[0].key in self._language.pronouns:
            return 1
        at = int(sentence[0].key in self._language.articles)
        slot = sentence[at].slot if at < len(sentence) else None
        return at + 1 if slot and slot.name in self._subjects else 0

    def optional(self, sentence: Sentence) -> Iterator[tuple[int, int, bool]]:
        """Stretches without which a sentence is whole, and whether the texts show such a join."""
        keys = padded(sentence)
        size = len(keys) - 2
        cuts = [at for at in range(size + 1) if not is_glued(sentence, at)]
        linkers = self._language.conjunctions | self._language.prepositions | _OPENERS
        for start in cuts:
            for end in cuts:
                if not 0 < end - start < size:
                    continue
                shown = (keys[start], keys[end + 1]) in self._grams
                if (shown and keys[: start + 1] + keys[end + 1 :] in self._whole) or (
                    end - start == 1
                    and start
                    and sentence[start].claim
                    and sentence[start - 1].slot
                    and self._ends_phrase(sentence, start)
                ):
                    fits = True
                elif end - start <= _LONGEST_MODIFIER or not start or keys[start + 1] in linkers:
                    fits = (
                        shown or self._is_plain(sentence, start, end, size)
                    ) and self._has_shape(sentence, start, end, size)
                else:
                    continue
                if fits and self._is_separable(
                    sentence[start:end], sentence[:start] + sentence[end:]
                ):
                    yield start, end, shown

    def _is_separable(self, span: Sentence, rest: Sentence) -> bool:
        """Whether a stretch parts no brackets, no two partners, and no words for one value."""
        names, left = ({t.slot.name for t in part if t.slot} for part in (span, rest))
        if any(len({a, b} & names) == 1 and len({a, b} & left) == 1 for a, b in self._pairs):
            return False
        if {n for t in span for n in t.says} & {n for t in rest for n in t.says if not t.slot}:
            return False
        denies = any(t.key in self._language.negations for t in span) and not any(
            map(self.is_content, span)
        )
        return not denies and is_balanced(span)

    def _ends_phrase(self, sentence: Sentence, at: int) -> bool:
        """Whether a word after a category is part of its noun phrase: "a {colour} [oak] table"."""
        slot, after = sentence[at - 1].slot, sentence[min(at + 1, len(sentence) - 1)]
        if (
            not slot
            or not sentence[at].space
            or sentence[at].key in self.verbs
            or not self._language.adjectives_first
        ):
            return False
        if (
            self._kinds[slot.name] == "category"
            and at > 1
            and sentence[at - 2].key in self._language.articles
        ):
            return self.is_content(after) and not after.claim
        return at > 1 and bool(sentence[at - 2].slot) and after.key == ","

    def _is_first_predicate(self, sentence: Sentence, start: int, end: int) -> bool:
        """ "It [is made of oak and] costs £9"."""
        span, rest, language = sentence[start:end], sentence[end : end + 2], self._language
        if start != self.subject_end(sentence) or span[0].key not in self.verbs or len(rest) < 2:
            return False
        links = [
            at
            for at, token in enumerate(span)
            if token.key in language.conjunctions or token.key in _OPENERS
        ]
        follows = rest[1].slot or rest[1].key in CURRENCIES | language.articles
        return (
            links == [len(span) - 1]
            and rest[0].key not in language.pro_forms
            and span[-1].key in language.conjunctions
            and (rest[0].key in self.verbs or (self.is_content(rest[0]) and bool(follows)))
        )

    def _has_shape(self, sentence: Sentence, start: int, end: int, size: int) -> bool:
        """Whether a stretch looks like an opening remark, a modifier or an adjunct."""
        span, rest = sentence[start:end], sentence[:start] + sentence[end:]
        if self.has_verb(span) and not self.has_verb(rest):
            return False
        names = {token.slot.name for token in span if token.slot}
        if start == 0:
            opening = (START, *(token.key for token in rest[:2]))
            clause = not any(t.key in self._language.conjunctions for t in span)
            return (
                span[-1].key in ",:"
                and clause
                and opening in self._grams
                and not names & self._subjects
            )
        return self._is_modifier(sentence, start, end, size) or self._is_adjunct(
            sentence, start, end, size
        )

    def _is_verb(self, key: str) -> bool:
        language = self._language
        if key in language.negations:
            return any(key.startswith(verb) for verb in language.auxiliaries if len(verb) > 1)
        return key in self.verbs and key not in language.pro_forms

    def has_verb(self, tokens: Sequence[Token]) -> bool:
        return any(token.key in self.verbs for token in tokens)

    def _is_modifier(self, sentence: Sentence, start: int, end: int, size: int) -> bool:
        """Whether a few words stand before their noun or number: "in [soft] wool"."""
        span, language = sentence[start:end], self._language
        if (
            end == size
            or len(span) > _LONGEST_MODIFIER
            or sum(bool(token.slot) for token in span) > 1
        ):
            return False
        if not all(t.slot or t.says or self.is_content(t) or t.key == "-" for t in span):
            return False
        if self.has_verb(sentence[start : end + 1]) or any(
            t.key in language.negations for t in span
        ):
            return False
        before, after = sentence[start - 1], sentence[end]
        kind = self._kinds[after.slot.name] if after.slot else ""
        if kind == "list" or not (kind or after.key in CURRENCIES or self.is_content(after)):
            return False
        # "The [second] round" is one of several, and "after [beating] {name}" needs its verb.
        is_numeral = any(self._numerals.is_number_word(token.key) for token in span)
        is_object = after.slot and after.slot.name in self._proper and not facts_of(span)
        if is_numeral or (is_object and before.key in language.prepositions):
            return (
                before.key,
                after.key,
                padded(sentence)[end + 2],
            ) in self._grams and not is_numeral
        if not kind and span[-1].slot and span[-1].key in self._nouns:
            return (before.key, after.key) in self._grams
        if before.key in language.articles:
            if kind == "number":
                return (before.key, after.key, padded(sentence)[end + 2]) in self._grams
            # Where adjectives follow their noun, the first word is the noun.
            return (
                language.adjectives_first
                or (before.key, after.key, padded(sentence)[end + 2]) in self._grams
            )
        counted = kind == "number" or after.key in CURRENCIES
        if counted and (before.key in language.prepositions or before.key in self.verbs):
            # "Has [done] 900 miles"
            is_verb = before.key in language.auxiliaries and not span[0].conditions
            shown = (before.key, after.key) in self._grams
            return len(span) == 1 and not span[0].slot and (shown or not is_verb)
        modified = before.key in language.prepositions or (
            before.slot and self._kinds[before.slot.name] != "list"
        )
        return bool(
            modified
            and kind in ("category", "string")
            and (before.key in language.prepositions or facts_of(span))
        )

    def _is_adjunct(self, sentence: Sentence, start: int, end: int, size: int) -> bool:
        span, language = sentence[start:end], self._language
        linkers = language.conjunctions | language.prepositions
        after = sentence[end].key if end < size else END
        first, lead = span[0].key, span[span[0].key in _OPENERS and len(span) > 1]
        if first == "(":
            return span[-1].key == ")"
        if first not in _OPENERS and first not in linkers:
            return False
        enclosed = first == "," and span[-1].key == "," and len(span) > 2
        if not enclosed and (
            span[-1].key in _OPENERS
            or (span[-1].key in language.function_words - language.negations and end < size)
        ):
            return False
        if not (enclosed or after == END or after in _OPENERS or after in linkers or after == ")"):
            return False
        # "With a salary of £9, a van and a pension" is one list.
        if (
            (after == "," or after in language.conjunctions)
            and end + 1 < size
            and (sentence[end + 1].slot or sentence[end + 1].key in language.articles)
            and lead.key in language.prepositions
        ):
            return False
        # "A {contract}[, full-time post], with" keeps its noun.
        keys = padded(sentence)
        shown = (*keys[start - 1 : start + 1], after) in self._grams
        bare = first == "," and keys[start - 1] in language.articles and sentence[start - 1].slot
        if not shown and bare and language.adjectives_first and lead.key not in linkers:
            return False
        inner = [t.key for t in span[1 : len(span) - enclosed]]
        facts = {name for token in span for name in token.facts}
        if lead.key in language.conjunctions or first == ";":
            # "Permanent [and at home] or from Hull": the next conjunction may join its words.
            if after in language.conjunctions and after != lead.key and not shown:
                return False
            return after not in language.prepositions and not self._ends_series(sentence, start)
        if any(key in _OPENERS or key in language.conjunctions or key == ":" for key in inner):
            return False
        if lead.key in language.prepositions:
            # A remark's verb may need it: "replied [for the visitors]".
            if not facts and first != "," and not any(t.claim for t in span):
                return False
            return (
                len(facts) <= 2
                and not self.has_verb(span)
                and (after not in linkers or self._ends_with_value(span))
            )
        if enclosed:
            return not self.has_verb(span)
        return (
            self.is_content(lead)
            and len(facts) <= 1
            and (self.has_verb(sentence[:start]) or not language.function_words)
        )

    def _ends_with_value(self, span: Sentence) -> bool:
        """Whether no more than a unit follows the last slot, so that no verb is taken along."""
        last = max((at for at, token in enumerate(span) if token.slot), default=len(span) - 1)
        if last == len(span) - 1:
            return True
        slot, unit = span[last].key, span[last + 1].key
        return (
            len(span) - last < 4
            and 4 * self._grams.get((slot, unit), 0).bit_count() > self._grams[slot,].bit_count()
        )

    def _ends_series(self, sentence: Sentence, start: int) -> bool:
        """Whether an "and" closes a series, as in "weighs 9 g, costs £5 and comes..."."""
        for at in range(start - 1, 0, -1):
            if sentence[at].key in self._language.conjunctions:
                return False
            if sentence[at].key == "," and at + 1 < start:
                following = sentence[at + 1]
                listed = following.key in self.verbs or following.slot or following.says
                return bool(listed) or following.key in self._language.articles
        return False

    def _is_plain(self, sentence: Sentence, start: int, end: int, size: int) -> bool:
        """Whether a stretch is so plainly optional that no text need show the join."""
        if not start:
            return False
        span, before, language = sentence[start:end], sentence[start - 1], self._language
        # "[600 m] from the village"
        if end < size and sentence[end].key in language.prepositions and span[0].key == ",":
            return False
        lead = span[span[0].key == "," and len(span) > 1 :]
        if span[0].key in ",(" and span[-1].key in ",)" and len(span) > 2:
            return True
        if before.key in language.articles:
            if end == size or (
                (after := sentence[end].slot) and self._kinds[after.name] == "number"
            ):
                return False
            return span[0].key not in language.function_words and span[0].key not in _OPENERS
        ends = (before.key, END) in self._grams or before.slot or self.is_content(before)
        if lead[0].key in language.conjunctions or span[0].key == ";":
            clause = len(lead) > 1 and is_word(lead[1].key) and lead[1].key not in language.articles
            return (
                bool(ends) and (clause or span[0].key in ",;") and self.has_verb(sentence[:start])
            )
        if span[0].key == "," and language.function_words:
            return bool(ends) and self.has_verb(sentence[:start])
        if span[0].key in _OPENERS and not language.function_words:
            return end == size
        return (
            bool(before.slot) and span[0].key in language.prepositions and any(t.slot for t in span)
        )

    def derived(self, sentence: Sentence, unpunctuated: bool) -> Iterator[tuple[Sentence, bool]]:
        """Other sentences that it holds, each with whether it can take this one's place."""
        start = self.subject_end(sentence)
        for end in range(start + 2, len(sentence)) if start else ():
            rest = without(sentence, start, end)
            if self._is_first_predicate(sentence, start, end) and self._is_separable(
                sentence[start:end], rest
            ):
                yield rest, True
        yield from ((each, False) for each in self._lifted(sentence, unpunctuated))

    def _lifted(self, sentence: Sentence, unpunctuated: bool) -> Iterator[Sentence]:
        """Its later clauses as sentences, and itself with a pronoun for its subject.

        Where no mark ends a sentence, a last phrase such as "on monday" can follow any.
        """
        for start, end, shown in self.optional(sentence) if unpunctuated else ():
            if shown and start and end == len(sentence) and sentence[start].space:
                yield (sentence[start]._replace(space=""), *sentence[start + 1 :])
        language, subject = self._language, self.subject_end(sentence)
        starts = [
            at + 1
            for at, token in enumerate(sentence[:-3])
            if at > 1 and (token.key in language.conjunctions or token.key in ";,")
            if is_balanced(sentence[at:]) and self.has_verb(sentence[:at])
        ]
        for start in [*starts, *[subject] * bool(subject and sentence[subject - 1].slot)]:
            tail = sentence[start:]
            if len(tail) < 2 or not tail[0].space or tail[0].key in language.conjunctions:
                continue
            if {n for t in tail for n in t.says} & {n for t in sentence[:start] for n in t.says}:
                continue
            joined = start != subject and sentence[start - 1].key != ","
            opening = (START, tail[0].key, tail[1].key)
            if joined and opening in self._grams and not tail[0].slot and self.has_verb(tail[:4]):
                yield (tail[0]._replace(space=""), *tail[1:])
            elif subject and self._is_verb(tail[0].key):
                own = [] if sentence[subject - 1].slot else [sentence[0]]
                known = self._pronouns.get(tail[0].key, [])
                known = [t for t in known if t.key in language.gendered or not self._is_personal]
                for pronoun in own or known:
                    yield (pronoun, *tail)
