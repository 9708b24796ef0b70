"""Making sentences of a sentence's later parts: "…, and costs £9" gives "It costs £9"."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from nlgkit_phrasebook.learning.corpus import Corpus
from nlgkit_phrasebook.learning.generalisation.cutting import Cuts
from nlgkit_phrasebook.learning.grammar import VERBAL, Parse, Segment, is_balanced
from nlgkit_phrasebook.learning.sentences import START, Gram, Sentence, Token, facts_of, padded


class Lifts:
    def __init__(self, corpus: Corpus, cuts: Cuts) -> None:
        self._corpus, self._language, self._cuts = corpus, corpus.language, cuts
        # What later sentences call the subject, by the verb that follows.
        self._pronouns: dict[str, dict[str, Token]] = defaultdict(dict)
        self._verbs: set[str] = set()
        self._names: dict[str, Token] = {}
        # How the sentences with no verb open.
        self._labels: set[Gram] = set()
        self._openers = {each[0].key for each in corpus.uses if each[0].tag == "pronoun"}
        for sentence in corpus.uses:
            parse, first = corpus.parse(sentence), sentence[0]
            if parse.main.kind == "fragment":
                self._labels.add(padded(sentence)[1:3])
            if parse.subject_end(parse.segments[0]) != 1:
                continue
            if first.slot:
                self._verbs.add(sentence[1].key)
            if first.slot and first.slot.again:
                self._names.setdefault(first.slot.name, first)
            elif first.key in self._language.pronouns:
                known = self._pronouns[sentence[1].key].setdefault(first.key, first)
                if first.conditions < known.conditions:
                    self._pronouns[sentence[1].key][first.key] = first
        # Where texts speak of people, "it" is not their subject.
        self._is_personal = any(map(corpus.used, self._language.gendered & self._language.pronouns))

    def of(self, sentence: Sentence) -> Iterator[Sentence]:
        parse = self._corpus.parse(sentence)
        if not self._corpus.punctuated:
            # With no mark to end a sentence, a last phrase such as "on monday" can follow any.
            for cut in self._cuts.of(sentence):
                is_tail = cut.start and cut.end == len(sentence) and not cut.rest
                if is_tail and sentence[cut.start].space and self._cuts.is_shown(sentence, cut):
                    yield _opening(sentence[cut.start :])
        for number, segment in enumerate(parse.segments):
            # It takes along the segments that hang on it.
            ends = (
                each.start
                for each in parse.segments[number + 1 :]
                if each.kind == "clause" or (each.kind != "relative" and segment.kind == "fragment")
            )
            end = next(ends, parse.size)
            for each in self._lifted(parse, segment, end):
                said = {n for t in sentence[: segment.body] + sentence[end:] for n in t.says}
                if is_balanced(each) and not said & {n for t in each for n in t.says}:
                    yield _opening((*each, *sentence[parse.size :]))

    def _lifted(self, parse: Parse, segment: Segment, end: int) -> Iterator[Sentence]:
        sentence, main = parse.sentence, parse.main
        own, subject = sentence[segment.body : end], parse.subject_end(main)
        if len(own) < 2 or not facts_of(own):
            return
        is_opening = self._corpus.used(START, own[0].key, own[1].key)
        if segment == main:
            if subject and not main.start and sentence[subject - 1].slot:
                yield from self._with_subject(sentence[:subject], sentence[subject:end])
        elif segment.start < main.start:
            return
        elif segment.kind in ("clause", "subordinate") and not self._is_object(own[0]):
            verb = parse.subject_end(segment)
            # Where a subordinate clause puts its verb last, it is no sentence.
            in_order = segment.kind == "clause" or (verb and verb + 1 < segment.end)
            # "It" may stand for something in the part that is left behind.
            refers = own[0].key in self._language.pronouns and not is_opening
            refers |= own[0].tag == "number" and (len(own) < 3 or not is_opening)
            refers |= own[0].tag == "preposition" and own[-1].tag in VERBAL and not is_opening
            refers |= own[0].tag == "gerund"
            if (
                in_order
                and not refers
                and (segment.kind == "clause" or "," in parse.links(segment))
            ):
                yield own
        elif segment.kind in ("predicate", "clause"):
            between = [e for e in parse.segments if main.start < e.start < segment.start]
            if is_opening:
                yield own
            elif subject and all(each.kind in ("fragment", "predicate") for each in between):
                yield from self._with_subject(sentence[main.body : subject], own)
        elif segment.kind == "fragment":
            plain = parse.tag(segment.body) in ("noun", "adjective", "participle", "number")
            compares = any(self._corpus.compares(token) for token in own)
            labelled = any(self._corpus.vocabulary.is_content(token.key) for token in own)
            labelled &= parse.tag(segment.body) != "number" or parse.main.kind == "fragment"
            closes = parse.links(segment) <= {",", ";", "conjunction"} and labelled and not compares
            closes &= not any(len(self._corpus.operands.get(n, ())) > 1 for n in facts_of(own))
            is_label = (own[0].key, own[1].key) in self._labels
            if (
                closes
                and self._corpus.is_telegraphic
                and (is_label or (plain and parse.links(segment) == {","}))
            ):
                yield own

    def _is_object(self, token: Token) -> bool:
        """Whether a pronoun never opens a sentence, and so may be the next verb's object."""
        clitics = not self._language.adjectives_first
        return clitics and token.tag == "pronoun" and token.key not in self._openers

    def _with_subject(self, subject: Sentence, predicate: Sentence) -> Iterator[Sentence]:
        if predicate[0].tag not in ("verb", "adverb", "pronoun") or not predicate[0].space:
            return
        if not facts_of(subject):
            yield *subject, *predicate
            return
        names = [t.slot.name for t in subject if t.slot and t.slot.name in self._corpus.subjects]
        pronouns = self._pronouns.get(predicate[0].key) or self._singular()
        for pronoun in pronouns.values() if names else ():
            if pronoun.key in self._language.gendered or not self._is_personal:
                yield pronoun, *predicate
        if len(names) == 1 and names[0] in self._names:
            yield self._names[names[0]], *predicate

    def _singular(self) -> dict[str, Token]:
        """The pronouns that take the verbs that a name does, where none is a plural."""
        tokens = {
            k: t for verb in sorted(self._verbs) for k, t in self._pronouns.get(verb, {}).items()
        }
        classes = (c for t in tokens.values() for c in t.conditions if c.feature.test == "class")
        return {} if any("plural" in each.outcomes for each in classes) else tokens


def _opening(tokens: Sentence) -> Sentence:
    return tokens[0]._replace(space=""), *tokens[1:]
