"""The examples that a book learns from, when its texts are comments matched with events."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from functools import cache

from attrs import evolve

from nlgkit import Dataset, Example, Language, Matching, Record
from nlgkit.records import leaves, spell
from nlgkit.text import Orthography, capitalise
from nlgkit_align.aliases import with_aliases
from nlgkit_align.names import Names, Reading, Wording, Words, participants_of, values_of
from nlgkit_align.vetting import vet
from nlgkit_phrasebook.learning.matching import value_keys
from nlgkit_phrasebook.tokens import keys_of, split

_PLAIN = Language()


def vetted_examples(dataset: Dataset, matching: Matching) -> tuple[list[Example], Matching]:
    """The comments that pass vetting, in plain wording, and what is left of the matching."""
    words_of = cache(lambda text: tuple(keys_of(text, _PLAIN)))

    def matched(texts: Mapping[str, str]) -> list[Reading]:
        return [(words_of(texts[id_]), event) for id_, event in matching.items()]

    events = dict.fromkeys(event for each in dataset.examples for event in each.records)
    # A number has too many forms for its spelling to show whether a comment says it.
    values = (each.value for event in events for each in leaves(event))
    names = {value: [value_keys(value)] for value in values if isinstance(value, str)}
    texts = {each.id: each.text for each in dataset.examples}
    participants = participants_of(dataset)
    if aliases := _aliases(names, matched(texts), participants):
        texts = {id_: _respelled(text, aliases) for id_, text in texts.items()}
        comments = tuple(evolve(each, text=texts[each.id]) for each in dataset.examples)
        dataset = evolve(dataset, examples=comments)
    known = Names(names, matched(texts), participants)
    vetted = vet(dataset, matching, known, words_of)
    forms = Orthography.learn(texts.values()).forms
    examples = [
        Example(id_, _rewritten(texts[id_], words, forms), (event,))
        for id_, (words, event) in vetted.plain
    ]
    wordings = [known.wording(*reading) for _, reading in vetted.plain]
    others = _for_other_names(examples, wordings, dataset.events or events, known)
    return [*examples, *others], vetted.matching


def _for_other_names(
    examples: Sequence[Example], wordings: Sequence[Wording], events: Iterable[Record], names: Names
) -> Iterator[Example]:
    """Each kind's commonest wording, for the logged events that give it a new participant.

    The book would otherwise keep "shoots" to the few players whose shots drew a comment.
    """
    keys = [(names.kind(e.records[0]), w) for e, w in zip(examples, wordings, strict=True)]
    having = dict(zip(keys, examples, strict=True))
    models = {key[0]: having[key] for key, _ in reversed(Counter(keys).most_common())}
    had = {(names.kind(e.records[0]), field) for e in examples for field in leaves(e.records[0])}
    for event in events:
        kind = names.kind(event)
        fields = {(kind, field) for field in leaves(event)}
        if kind in models and not fields <= had:
            had |= fields
            pairs = zip(leaves(models[kind].records[0]), leaves(event), strict=True)
            changes = {value_keys(spell(old.value)): spell(new.value) for old, new in pairs}
            yield Example("", _respelled(models[kind].text, changes), (event,))


def _aliases(
    names: Mapping[str, Sequence[Words]], matched: Sequence[Reading], participants: Set[str]
) -> dict[Words, str]:
    """Other words for a participant, in fields that comments mostly copy.

    They give way to the value's spelling, so that one slot serves every name. A field of codes,
    which no comment copies, keeps its words.
    """
    is_named = Names(names, matched).is_named
    copied = {v for _, event in matched for f, v in values_of(event) if is_named(event, f)}
    copied &= participants
    found = with_aliases({v: own for v, own in names.items() if v in copied}, matched)
    return {alias: value for value, own in found.items() for alias in own[1:]}


def _respelled(text: str, aliases: Mapping[Words, str]) -> str:
    """The text with a value in place of each alias: "Pink goalie blocks" -> "Pink1 blocks"."""
    spans, keys = split(text, _PLAIN), tuple(keys_of(text, _PLAIN))
    parts, done = [], 0
    for at, (start, _) in enumerate(spans):
        found = (each for each in aliases if keys[at : at + len(each)] == each)
        if start >= done and (alias := max(found, key=len, default=None)):
            parts += [text[done:start], _cased(aliases[alias].replace("_", " "), text[start])]
            done = spans[at + len(alias) - 1][1]
    return "".join(parts) + text[done:]


def _rewritten(text: str, words: Words, forms: Mapping[str, str]) -> str:
    """The text changed to have these words, with its own capitals and spaces, or else `forms`."""
    spans, keys = split(text, _PLAIN), keys_of(text, _PLAIN)
    ends = [0, *(end for _, end in spans)]
    parts, at = [], 0
    for word in words:
        # A word that the text lacks takes the place of the next.
        at = keys.index(word, at) if word in keys[at:] else min(at, len(keys) - 1)
        space, old = text[ends[at] : spans[at][0]], text[slice(*spans[at])]
        parts += [space, old if keys[at] == word else forms.get(word, word)]
        at += 1
    return _cased("".join(parts).strip(), text)


def _cased(new: str, old: str) -> str:
    return capitalise(new) if old[:1].isupper() else new
