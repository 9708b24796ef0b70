"""The forms of words that agree with a noun."""

import pytest

from nlgkit import Registry

M, F, N, P = "masculine", "feminine", "neuter", "plural"
MP, FP = "masculine plural", "feminine plural"
REGISTRY = Registry()


# A star marks the word.
@pytest.mark.parametrize(
    ("code", "sentence", "old", "new", "expected"),
    [
        ("en", "It *has a hood", "singular", P, "have"),
        ("en", "They *carry a load", P, "singular", "carries"),
        ("de", "*Dieser Tisch ist neu", M, N, "dieses"),
        ("de", "Wir verkaufen *einen Tisch", M, F, "eine"),
        ("de", "Wir verkaufen *eine Lampe", F, M, "einen"),
        ("de", "*Eine Lampe steht hier", F, M, "ein"),
        ("de", "*Eine Lampe steht hier", F, P, None),
        ("de", "Er kommt mit einer *roten Lampe", F, N, "roten"),
        ("de", "Ein *roter Tisch steht hier", M, N, "rotes"),
        ("de", "Sie können *ihn abholen", M, N, "es"),
        ("de", "*Sie liegt im Rathaus", F, M, "er"),
        ("de", "*Sie können kommen", P, M, None),
        ("de", "*Es gibt einen Hof", N, M, None),
        ("de", "Die Lampe , *die hier steht", F, M, "der"),
        ("de", "Der Tisch *hält lange", M, P, "halten"),
        # "In dem" would have to contract.
        ("de", "Er wohnt in *der Altstadt", F, N, None),
        ("fr", "Il est *prêt", M, FP, "prêtes"),
        ("fr", "Elle est *blanche", F, MP, "blancs"),
        ("fr", "Il est *régional", M, MP, "régionaux"),
        ("fr", "Elle a été *contrôlée", F, M, "contrôlé"),
        ("fr", "*Il dispose de un parc", M, F, "elle"),
        ("fr", "*Il y a un parc", M, F, None),
        ("fr", "Il *vient demain", M, MP, "viennent"),
        ("fr", "Il est *prêt", F, M, None),
        ("es", "Está *lista", F, MP, "listos"),
        ("es", "Es *fácil", M, FP, "fáciles"),
        ("es", "Es un piso *acogedor", M, F, "acogedora"),
        ("es", "Puede *recogerla", F, M, None),
        ("es", "El plato *contiene huevo", M, MP, "contienen"),
        ("nl", "*Deze fiets is nieuw", "common", N, "dit"),
        ("nl", "De fiets *staat klaar", "common", P, "staan"),
        ("it", "*Il mare", M, F, None),
    ],
)
def test_inflect(code, sentence, old, new, expected):
    language, words = REGISTRY.language(code), sentence.replace("*", "").split()
    at = [word[0] for word in sentence.split()].index("*")
    tags = language.tag(words, [""] * len(words))
    assert language.inflect(words, tags, at, old, new) == expected


@pytest.mark.parametrize(
    ("code", "plural", "singular"),
    [
        ("en", "batteries", "battery"),
        ("en", "knives", "knife"),
        ("en", "glass", None),
        ("de", "Gängen", "Gang"),
        ("de", "Schlafzimmern", "Schlafzimmer"),
        ("fr", "chevaux", "cheval"),
        ("fr", "soupiraux", None),
        ("es", "habitaciones", "habitación"),
        ("nl", "kamers", "kamer"),
    ],
)
def test_singular(code, plural, singular):
    assert REGISTRY.language(code).singular(plural) == singular


@pytest.mark.parametrize(
    ("cell", "form"),
    [("blau", "blauer"), ("dunkel", "dunkler"), ("lila", "lila"), ("Tisch", None), ("und", None)],
)
def test_a_german_adjective_in_a_cell_takes_an_ending(cell, form):
    assert REGISTRY.language("de").adjective_forms(cell).get("er") == form


def test_a_dutch_infinitive_is_a_neuter_noun():
    dutch = REGISTRY.language("nl")
    assert [dutch.noun_class(each) for each in ("springen", "fietsen")] == [N, P]


def test_a_french_rank_agrees_with_its_subject():
    french = REGISTRY.language("fr")
    assert french.join("L'équipe est ", "1er")[1] == "1re"
    assert french.join("L'hôtel est ", "1er")[1] == "1er"
