"""Marking each anchor, and the words that belong with it, as saying its column."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import cache

from nlgkit_phrasebook.conditions import Condition, Feature
from nlgkit_phrasebook.learning.corpus import Corpus
from nlgkit_phrasebook.learning.evidence import surprise
from nlgkit_phrasebook.learning.grammar import VERBAL
from nlgkit_phrasebook.learning.sentences import Gram, Sentence, Text
from nlgkit_phrasebook.learning.terms import Terms
from nlgkit_phrasebook.learning.wording.anchors import find_anchors
from nlgkit_phrasebook.learning.wording.runs import Anchor, Anchors, Runs
from nlgkit_phrasebook.rows import label_of
from nlgkit_phrasebook.settings import SUPPORT, WEAK

# Words for one value lie within this many tokens of each other.
_REACH = 3


def mark_wording(
    corpus: Corpus, names: Iterable[str], settled: Mapping[str, int] | None = None
) -> list[Text]:
    """The texts, with the words marked that say these columns where no slot does.

    The examples that are `settled` for a column are left as they are.
    """
    settled = settled or {}
    unsaid = {
        name: rows
        for name in names
        if (rows := corpus.evidence.given(name) & ~corpus.implied[name] & ~settled.get(name, 0))
    }
    if not unsaid:
        return corpus.texts
    runs = Runs(corpus)
    anchors = find_anchors(unsaid, runs, corpus)
    extents = {name: _Extents(name, runs, anchors, corpus) for name in unsaid}
    texts, marked = [], cache(_marked)
    for text, terms, own, row in zip(
        corpus.texts, runs.texts, anchors, corpus.evidence.rows, strict=True
    ):
        texts.append(text := list(text))
        spans = {
            name: extents[name].of(terms[each.place], label_of(row[name]), each.start, each.end)
            for name, each in own.items()
        }
        for name, anchor in own.items():
            place = anchor.place
            rivals = [n for n, each in own.items() if each.place == place and each != anchor]
            taken = {at for other in rivals for at in range(own[other].start, own[other].end)}
            shared = {at for other in rivals for at in spans[other]}
            span = _unshared(spans[name], anchor, shared, terms[place])
            places = frozenset([*span, *anchor.more]) - taken
            # A grade's words are for that grade alone, though the next may share some.
            conditions = () if name in corpus.flags else anchor.conditions
            text[place] = marked(text[place], places, name, conditions, not anchor.is_sure)
    return list(map(_said_once, _repeated(texts, runs, anchors, corpus)))


def _said_once(text: Text) -> Text:
    """Words that another column has too do not say one that has its own elsewhere in the text."""
    text = list(text)
    for place, sentence in enumerate(text) if len(text) > 1 else ():
        shared = {name for t in sentence if t.is_wording and t.says[1:] for name in t.says}
        others = (t for each in text if each is not sentence for t in each if t.is_wording)
        spare = shared & {t.says[0] for t in others if not t.says[1:] and not t.is_guess}
        if spare and spare != shared:
            text[place] = tuple(
                t._replace(says=tuple(n for n in t.says if n not in spare)) if t.is_wording else t
                for t in sentence
            )
    return text


def _unshared(span: range, anchor: Anchor, shared: set[int], terms: Terms) -> range:
    """An extent less the words that another column's has too: "red [warning] for snow"."""
    common = [at for at in span if at in shared and at in terms.words and not terms.is_denied(at)]
    start, end = span.start, span.stop
    if before := [at for at in common if at < anchor.start]:
        start = min([anchor.start, *(at for at in terms.words if at > before[-1])])
    if after := [at for at in common if at >= anchor.end]:
        end = max([anchor.end, *(at + 1 for at in terms.words if at < after[0])])
    return range(start, end)


def _marked(
    sentence: Sentence,
    places: frozenset[int],
    name: str,
    conditions: tuple[Condition, ...] = (),
    is_guess: bool = False,
) -> Sentence:
    return tuple(
        token._replace(
            says=tuple(sorted({*token.says, name})),
            conditions=token.conditions.union(conditions),
            is_guess=is_guess and at == min(places),
        )
        if at in places and not token.slot
        else token
        for at, token in enumerate(sentence)
    )


def _repeated(
    texts: list[Text], runs: Runs, anchors: Sequence[Anchors], corpus: Corpus
) -> list[Text]:
    """Mark a clause that says a value wherever it comes again, or a text might say it twice."""
    examples = [
        (text, terms, name, anchor, label_of(row[name]))
        for text, terms, own, row in zip(
            texts, runs.texts, anchors, corpus.evidence.rows, strict=True
        )
        for name, anchor in own.items()
        if len(text) > 1
    ]
    known: dict[tuple[Gram, str, str], list[int]] = {}
    for text, terms, name, anchor, label in examples:
        gram, span = terms[anchor.place].clause_at(anchor.start)
        said = (n for n, at in enumerate(span) if name in text[anchor.place][at].says)
        known[gram, name, label] = list(said)
    for text, terms, name, anchor, label in examples:
        for place in set(range(len(text))) - {anchor.place}:
            for gram, span in terms[place].clauses:
                if own := known.get((gram, name, label)):
                    text[place] = _marked(text[place], frozenset(span[n] for n in own), name)
    return texts


class _Extents:
    """An anchor with the words that belong to it: "a [shortage of train] crew"."""

    def __init__(self, name: str, runs: Runs, anchors: Sequence[Anchors], corpus: Corpus) -> None:
        self._name, self._uses, self._corpus = name, runs.uses, corpus
        self._near: Mapping[Gram, int] = runs.near(name, anchors, _REACH)
        self.of = cache(self._of)

    def _of(self, terms: Terms, label: str, start: int, end: int) -> range:
        sentence, low, high = terms.sentence, start, end - 1
        holds = self._corpus.evidence.outcomes(Feature("value", self._name))[label]
        core = self._uses.get(tuple(terms.terms[start:end]), holds) & holds
        clause = terms.clause_at(start)[1]
        for step in (-1, 1):
            at = (low if step < 0 else high) + step
            while at in clause and (gap := min(abs(at - low), abs(at - high))) <= _REACH:
                token = sentence[at]
                glued = sentence[at - step].key == "-" and not (token.space and step > 0)
                # "[40]ft"
                glued |= step < 0 and token.key.isdecimal() and not sentence[at + 1].space
                if token.slot or token.says:
                    break
                if glued or (
                    at in terms.words and self._belongs(terms, at, start, gap, label, core)
                ):
                    low, high = min(low, at), max(high, at)
                elif at in terms.words:
                    break
                at += step
        return range(*terms.with_negation(low, high + 1))

    def _belongs(self, terms: Terms, at: int, start: int, gap: int, label: str, core: int) -> bool:
        """The anchor is at `start`, and `core` are the texts of this value that have it."""
        corpus, name, token = self._corpus, self._name, terms.sentence[at]
        holds = corpus.evidence.outcomes(Feature("value", name))[label]
        used = self._uses[gram := (terms.terms[at],)]
        if token.text in corpus.months:
            return False
        if name in terms.names[at]:
            return corpus.is_answer(name)
        status = corpus.statuses.get(name)
        if (
            status
            and label in status.marked
            and not used & ~holds
            and token.tag in {*VERBAL, "noun"}
        ):
            return True
        # "[Very] good", but not "[still] holds".
        following = [each.tag for each in terms.sentence[at + 1 : at + 2]]
        is_degree = token.tag in ("adverb", "adjective") and following == ["adjective"]
        is_degree &= all(
            name in t.conditions[0].feature.names for t in corpus.ties.of(token.key)[:1]
        )
        if gap == 1 and is_degree and corpus.compares(token):
            return True
        if token.tag == "adjective" and corpus.compares(token):
            # "A [strong] earthquake" may tell of some number.
            return surprise(used, holds, corpus.evidence.everyone) > WEAK + 1
        if used.bit_count() == 1:
            # A value with so few texts cannot show its words twice: "blew [apart]".
            is_bound = (
                at > start and token.tag != "adjective" and terms.sentence[start].tag in VERBAL
            )
            is_bound |= gap == 1 and token.tag != "adverb"
            if (
                holds.bit_count() <= SUPPORT + 1
                and gram[0].isalpha()
                and is_bound
                and not corpus.numerals.is_number_word(token.key)
            ):
                return True
            return gap == 1 == core.bit_count() and gram[0].isalpha() and token.tag != "adverb"
        # It comes with the anchor, and seldom far from the column's wording.
        strays = (used & ~holds & ~self._near.get(gram, 0)).bit_count()
        is_rare = core.bit_count() >= SUPPORT and 3 * used.bit_count() < len(corpus.texts)
        together = core.bit_count() > 1 and not core & ~used
        return not used & ~holds or (together and (is_rare or 10 * strays <= used.bit_count()))
