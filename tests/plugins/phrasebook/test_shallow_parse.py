"""Segments and phrases. The tags are given, so no tagger is tested with them."""

import pytest

from nlgkit import Registry
from nlgkit_phrasebook.learning.grammar import Parse, is_balanced
from nlgkit_phrasebook.learning.sentences import delexicalise

ENGLISH = Registry().language("en")
WORDS = {
    "determiner": "a the",
    "noun": "jug lid dog box tin shelf door rain price mug",
    "name": "ely",
    "adjective": "red calm friendly blue",
    "verb": "is has costs sold rose leaks stands",
    "preposition": "in on by from to of because",
    "conjunction": "and but",
    "subordinator": "if",
    "relative": "which",
    "pronoun": "it",
    "number": "2 8 9",
}
TAGS = {word: tag for tag, words in WORDS.items() for word in words.split()}


def parsed(text, tags=TAGS):
    tokens = delexicalise(text, [], {}, ENGLISH)
    tagged = (t._replace(tag=tags.get(t.key, "" if t.key.isalnum() else "mark")) for t in tokens)
    return Parse(tuple(tagged), ENGLISH)


def words(parse, start, end):
    return "".join(token.space + token.text for token in parse.sentence[start:end]).strip()


@pytest.mark.parametrize(
    ("text", "segments"),
    [
        ("The jug is red.", {"The jug is red": "clause"}),
        ("It is red and costs £9.", {"It is red": "clause", "and costs £9": "predicate"}),
        ("It is red, but it leaks.", {"It is red": "clause", ", but it leaks": "clause"}),
        ("It is £2 if it leaks.", {"It is £2": "clause", "if it leaks": "subordinate"}),
        ("It is a jug, which leaks.", {"It is a jug": "clause", ", which leaks": "relative"}),
        ("A box in which it stands.", {"A box": "fragment", "in which it stands": "relative"}),
        ("It has a lid, a box and a tin.",
         {"It has a lid": "clause", ", a box": "fragment", "and a tin": "fragment"}),
        ("It is a calm, friendly dog.", {"It is a calm, friendly dog": "clause"}),
        ("It is a red and blue jug.", {"It is a red and blue jug": "clause"}),
        ("A jug (it leaks, but is red).", {"A jug (it leaks, but is red)": "fragment"}),
        ("It is “Rain and Tin”.", {"It is “Rain and Tin”": "clause"}),
    ],
)  # fmt: skip
def test_segments(text, segments):
    parse = parsed(text)
    found = [(words(parse, each.start, each.end), each.kind) for each in parse.segments]
    assert found == list(segments.items())


@pytest.mark.parametrize(
    ("text", "main"),
    [
        ("If it leaks, it costs £2.", "it costs £2"),
        ("The jug, a mug, sold in Ely.", "sold in Ely"),
        ("A red jug, £9.", "A red jug"),
    ],
)
def test_the_main_segment(text, main):
    parse = parsed(text)
    assert words(parse, parse.main.body, parse.main.end) == main


@pytest.mark.parametrize(
    ("text", "phrases"),
    [
        ("The red jug has a tin lid.", ["The red jug", "a tin lid"]),
        ("The jug is red.", ["The jug"]),
        ("The price rose 2% to £9.", ["The price", "2%", "£9"]),
        ("It is “Rain on Tin”.", ["“Rain on Tin”"]),
    ],
)
def test_noun_phrases(text, phrases):
    parse = parsed(text)
    assert [words(parse, *span) for span in parse.noun_phrases] == phrases


@pytest.mark.parametrize(
    ("text", "phrases"),
    [
        ("It is on a shelf by the door.", {"on a shelf", "by the door", "on a shelf by the door"}),
        ("It sold in Ely, by the door.", {"in Ely", "by the door"}),
        ("It leaks because of the rain.", {"because of the rain"}),
        ("It is in a box (tin).", {"in a box (tin)"}),
        ("It is a jug (in a box).", set()),
        ("The rain is on.", set()),
    ],
)
def test_prepositional_phrases(text, phrases):
    parse = parsed(text)
    assert {words(parse, *span) for span in parse.prepositional} == phrases


def test_untagged_words_make_fragments_and_no_phrases():
    parse = parsed("The jug is in Ely, it leaks.", tags={})
    assert [each.kind for each in parse.segments] == ["fragment", "fragment"]
    assert parse.noun_phrases == parse.prepositional == []


@pytest.mark.parametrize("text", ["a (red) jug", "a “red” jug", "a <b>red</b> jug"])
def test_half_of_a_pair_of_marks_is_not_balanced(text):
    sentence = parsed(text).sentence
    assert is_balanced(sentence)
    assert not is_balanced(sentence[:3])
    assert not is_balanced(sentence[3:])
