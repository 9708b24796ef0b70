"""Marking the words that say a value without copying it: "no parking", "a signalling fault"."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator

from nlgkit.language import Language
from nlgkit_phrasebook.conditions import Feature
from nlgkit_phrasebook.learning.codes import abbreviates
from nlgkit_phrasebook.learning.cues import Cue, CueKind, Cues, is_header, names_a_number
from nlgkit_phrasebook.learning.evidence import bits, members, surprise
from nlgkit_phrasebook.learning.features import Profile
from nlgkit_phrasebook.learning.sentences import (
    END,
    START,
    Sentence,
    Text,
    Token,
    facts_of,
)
from nlgkit_phrasebook.learning.ties import Ties
from nlgkit_phrasebook.rows import TYPE, label_of
from nlgkit_phrasebook.settings import OFTEN
from nlgkit_phrasebook.tokens import CLAUSE_ENDS, is_word

# Words for one value lie within this many tokens of each other.
_REACH = 4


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
    cues = Cues(ties, profile, open_rows)
    texts = [_mark(text, n, unsaid[n], cues, ties) for n, text in enumerate(texts)]
    for name in open_rows:
        texts = _by_elimination(name, texts, ties, profile)
    names = {
        g[0]: [c.name for c in own if c.kind is CueKind.NAME]
        for g, own in cues.found.items()
        if len(g) == 1
    }
    return [[_with_negations(each, language) for each in text] for text in texts], names


def _mark(text: Text, number: int, unsaid: set[str], cues: Cues, ties: Ties) -> Text:
    """Give each value the surest of its words that no other value has taken, and those around."""
    found: list[tuple[Cue, int, range]] = []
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
            if (cue.name, own) == (name, place) and cue.kind is not CueKind.PAIR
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
                elsewhere = any(names_a_number(sentence[at].key, name, profile) for at in run)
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
