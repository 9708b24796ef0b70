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
    ("de", "großer Balkon", "masculine", "ein ", "große Balkone"),
    ("de", "3-Zimmer-Wohnung", "feminine", "eine ", "3-Zimmer-Wohnungen"),
    ("de", "Reihenhaus am See", "neuter", "ein ", "Reihenhäuser am See"),
    ("de", "Schuhe", "plural", "", "Schuhe"),
    ("de", "das Zqx", "neuter", "", None),
    ("de", "Hotel Adler", "", None, None),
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
