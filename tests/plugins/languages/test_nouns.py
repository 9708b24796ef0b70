"""The class, article and plural of a noun phrase."""

import pytest

CASES = [
    ("en", "boots", "plural", "", "boots"),
    ("en", "glass", "singular", "", "glasses"),
    ("en", "wine glass", "singular", "a ", "wine glasses"),
    ("en", "bus", "singular", "a ", "buses"),
    ("en", "series", "singular", "a ", "series"),
    ("en", "knife", "singular", "a ", "knives"),
    ("en", "women", "plural", "", "women"),
    ("en", "free parking", "singular", "", None),
    ("en", "private healthcare", "singular", "", None),
    ("en", "two zip pockets", "plural", "", "two zip pockets"),
    ("en", "30 days' holiday", "singular", "", "30 days' holidays"),
    ("en", "company pension", "singular", "a ", "company pensions"),
    ("en", "8-year warranty", "singular", "an ", "8-year warranties"),
    ("en", "pair of jeans", "singular", "a ", "pairs of jeans"),
    ("en", "T-shirt XL", "singular", "a ", "T-shirts XL"),
    ("en", "waterproof", "", None, None),
    ("en", "up to 120 dwellings", "plural", "", "up to 120 dwellings"),
    ("de", "Wiener Straße", "feminine", "eine ", None),
    ("fr", "en ligne", "", None, None),
    ("es", "pintalabios", "masculine", "un ", "pintalabios"),
    ("de", "großer Balkon", "masculine", "ein ", "große Balkone"),
    ("de", "3-Zimmer-Wohnung", "feminine", "eine ", "3-Zimmer-Wohnungen"),
    ("de", "Reihenhaus am See", "neuter", "ein ", "Reihenhäuser am See"),
    ("de", "Schuhe", "plural", "", "Schuhe"),
    ("de", "das Zqx", "neuter", "", None),
    ("de", "Hotel Adler", "neuter", "ein ", None),
    ("fr", "grande terrasse", "feminine", "une ", "grandes terrasses"),
    ("fr", "salle de bain", "feminine", "une ", "salles de bain"),
    ("fr", "chambres d'hôtes", "feminine plural", "des ", "chambres d'hôtes"),
    ("fr", "wifi", "masculine", "du ", None),
    ("fr", "Le Nid", "masculine", "", None),
    ("es", "habitación doble", "feminine", "una ", "habitaciones dobles"),
    ("es", "aula", "feminine", "un ", "aulas"),
    ("es", "el agua", "feminine", "", None),
    ("es", "hoteles", "masculine plural", "", "hoteles"),
    ("nl", "dakterras", "neuter", "een ", "dakterrassen"),
    ("nl", "grote tuin", "common", "een ", "grote tuinen"),
    ("nl", "groot huis", "neuter", "een ", None),
    ("nl", "schoenen", "plural", "", "schoenen"),
]


@pytest.mark.parametrize(("code", "phrase", "noun_class", "article", "plural"), CASES)
def test_noun_phrases(registry, code, phrase, noun_class, article, plural):
    language = registry.language(code)
    assert language.noun_class(phrase) == noun_class
    assert language.article(phrase) == article
    assert language.plural(phrase) == plural


@pytest.mark.parametrize(
    ("code", "tag", "words"),
    [
        ("en", "verb", "is=singular aren't=plural needs=singular need=plural rose= beat= will="),
        ("de", "verb", "liegt=singular liegen=plural sind=plural kann=singular"),
        ("fr", "verb", "contient=singular coûtent=plural comptez="),
        ("fr", "participle", "situé=masculine située=feminine admis="),
        ("es", "verb", "es=singular son=plural hay= necesitas="),
        ("es", "adjective", "vegana=feminine fácil=singular fáciles=plural"),
        ("nl", "verb", "staat=singular staan=plural zijn=plural"),
    ],
)
def test_what_a_word_shows_of_its_noun(registry, code, tag, words):
    shown = dict(each.split("=") for each in words.split())
    assert {word: registry.language(code).agreement(word, tag) for word in shown} == shown
