"""Whether a span can leave its sentence, and whether it joins the words of another."""

from __future__ import annotations

from nlgkit_phrasebook.learning.corpus import Corpus
from nlgkit_phrasebook.learning.grammar import VERBAL, Parse
from nlgkit_phrasebook.learning.sentences import Sentence, facts_of


def is_detachable(parse: Parse, start: int, end: int) -> bool:
    """Whether a span means the same elsewhere: not "ne sont [pas prêts]", or "[Got a dog]?"."""
    sentence, segment = parse.sentence, parse.segment_at(start)
    beside = sentence[segment.body : start] + sentence[end : segment.end]
    is_question = sentence[-1].key == "?" and not start
    return not (is_question or (_denies(sentence[start:end]) and _denies(beside)))


def object_of(parse: Parse, start: int, end: int, corpus: Corpus) -> str:
    """The value that a span's last verb goes on to: "[repair] the {part}"."""
    sentence = parse.sentence
    words = [t for t in sentence[start:end] if corpus.vocabulary.is_content(t.key) or t.slot]
    if not words or words[-1].tag not in VERBAL or parse.tag(end) not in ("determiner", "noun"):
        return ""
    return min(facts_of(sentence[end : parse.noun_phrase_end(end, parse.size)]), default="")


def fits(parse: Parse, start: int, end: int, other: Sentence, corpus: Corpus) -> bool:
    """Whether another span leaves a sentence whole, in place of one of its own."""
    sentence, segment = parse.sentence, parse.segment_at(start)
    span, following = sentence[start:end], parse.segment_at(end)
    leads = {span[0].tag, other[0].tag}
    # "A false alarm in Ely" is a heading, and "To a fire in Ely" is not.
    is_heading = start == segment.body and segment.kind == "fragment" and not start
    if len(leads) > 1 and ("particle" in leads or (is_heading and "preposition" in leads)):
        return False
    # "A [high price] range" is not "a [cheap] range".
    named = [corpus.vocabulary.columns_named(t.key) for t in (span[-1], *sentence[end : end + 1])]
    if end < parse.size and named[0] & named[1] and other[-1].key != span[-1].key:
        return False
    # "[Six] o'clock" is not "[noon] o'clock".
    if (
        parse.tag(end) in ("noun", "adverb")
        and span[-1].key.isdecimal() != other[-1].key.isdecimal()
        and not (span[-1].slot or other[-1].slot)
    ):
        return False
    slot = sentence[start - 1].slot if start else None
    if not facts_of(span) or (slot and corpus.is_unsigned(slot.name) and corpus.compares(span[0])):
        # "£9 more than the target" cannot become "£9 of the target".
        return any(map(corpus.compares, other)) or not any(map(corpus.compares, span))
    if end != following.start or end >= parse.size:
        return True
    # In "no experience and a licence", the negation takes in the licence.
    if _denies(other) and not _denies(span) and parse.is_nominal(following):
        return "conjunction" not in parse.links(following)
    # What follows has the span's subject: "[He works well] and hands in his work".
    if start == segment.body and segment.kind == "clause" and _has_predicate_after(parse, end):
        return [t.tag for t in span[:1]] == [t.tag for t in other[:1]] and (
            span[0].tag != "determiner" or span[1:2] == other[1:2]
        )
    return True


def _has_predicate_after(parse: Parse, at: int) -> bool:
    kinds = (each.kind for each in parse.segments if each.start >= at and each.kind != "fragment")
    return next(kinds, "") == "predicate"


def _denies(tokens: Sentence) -> bool:
    return any(token.tag == "negation" for token in tokens)
