"""What a domain's glossary tells the learner: which field a number is, and what a sentence says."""

from collections.abc import Mapping

from nlgkit.glossary import Glossary, Reading
from nlgkit_phrasebook.book import Part, Phrase
from nlgkit_phrasebook.learning.evidence import Evidence
from nlgkit_phrasebook.learning.selection.mentions import Sentence, Texts, numbers_in, uses_of
from nlgkit_phrasebook.learning.selection.sentences import slot_names
from nlgkit_phrasebook.selection.inputs import POOLED


def reading_of(sentence: Sentence, glossary: Glossary) -> Reading:
    return glossary.read("".join(token.text for token in sentence))


def fitting(glossary: Glossary | None, texts: Texts) -> Glossary | None:
    """The glossary, if it reads most sentences: a domain's format can hold any subject's texts."""
    if not glossary:
        return None
    uses = uses_of(texts).items()
    read = sum(len(own) for sentence, own in uses if not reading_of(sentence, glossary).unread)
    return glossary if 2 * read > sum(map(len, texts)) else None


def number_fields(glossary: Glossary, texts: Texts) -> dict[tuple[object, ...], str]:
    """The field of each place where the glossary reads a number."""
    fields = {}
    for sentence in uses_of(texts):
        if not (reading := reading_of(sentence, glossary)).unread:
            slots = [s for each in reading.claims for s in each.slots if s[0] not in glossary.codes]
            for _, value, place in numbers_in(sentence):
                if slots and float(slots[0][1]) == value:
                    fields[place] = slots.pop(0)[0]
    return fields


def code_columns(codes: Mapping[str, Mapping[str, str]]) -> dict[object, str]:
    """The column of each word that the codes have."""
    return {w: name for name, own in codes.items() for words in own.values() for w in words.split()}


def read_phrase(parts: tuple[Part, ...], reading: Reading, everything: Evidence) -> Phrase:
    """A sentence with no preconditions: the glossary tells when it is true."""
    names = (name for name in reading.says if name not in slot_names(parts))
    pooled = (name + POOLED if everything.given(name + POOLED) else name for name in names)
    return Phrase(parts, says=tuple(filter(everything.given, pooled)))
