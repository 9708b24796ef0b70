"""Parts of speech, stems and senses."""

from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlgkit_languages.clauses import TAGS, ClauseState
from nlgkit_languages.en import English

# Only the words with a /tag are checked. An underscore is a space, and ! presets a tag.
SENTENCES = {
    "en": [
        "The/determiner ticket/noun costs/verb £/mark 5/number ./mark",
        "Running costs/noun are/verb low/adjective .",
        "Tarn_Bridge/!name beat/verb Kelby/!name 2 - 1 at/preposition home .",
        "The shop sold/verb 40/!number lamps/noun , which/relative were sold/participle by post .",
        "Sold/participle with a warranty .",
        "We left after/preposition the match/noun .",
        "We left/verb after/subordinator the match ended/verb .",
        "It's/verb late , but/conjunction we'll/verb call/infinitive you/pronoun .",
        "It 's/verb Berg 's/particle turn/noun to/particle play/infinitive .",
        "Please bring/verb this/determiner letter to/preposition the desk .",
        "It comes in dark_blue/adjective with a chest_strap/noun .",
        "A hard/adjective -/mark wearing/adjective coat , weighing/gerund 2 kg .",
        "It leaves/verb at 7.42 am/noun because/preposition of/preposition a fault .",
        "THE TICKET COSTS/verb 5 POUNDS/noun",
    ],
    "de": [
        "Karten/noun kosten/verb 28 Euro , die/determiner Kosten/noun steigen/verb .",
        "Das Haus , das/relative im/preposition Wald liegt/verb , ist verkauft/participle .",
        "Der Zug kommt/verb am 5 . März an/particle , weil/subordinator es schneit/verb .",
        "Die bestellte/adjective Ware kann abgeholt/participle werden/infinitive .",
        "Wir bitten/verb Sie/pronoun , das Paket abzuholen/infinitive .",
        "Während/preposition der Fahrt gibt/verb es großen_Kuchen/noun .",
    ],
    "fr": [
        "La/determiner place/noun coûte/verb 5 € , et/conjunction on la/pronoun réserve/verb .",
        "Situé/participle au/preposition port , le gîte que/relative vous louez/verb est calme .",
        "Nous savons/verb que/subordinator le train partira/verb à l' heure .",
        "Servez/verb - le/pronoun avec une sauce légère/adjective .",
        "Il n'/negation a/verb pas pu/participle venir/infinitive .",
    ],
    "es": [
        "La/determiner cuenta/noun incluye/verb el vino/noun del/preposition mes .",
        "Cuenta/verb con una sala que/relative está reformada/participle .",
        "Para/preposition reservarla/infinitive , traiga/verb su tarjeta sanitaria/adjective .",
        "Le recordamos/verb que/subordinator el precio subió/verb ayer/adverb .",
    ],
    "nl": [
        "De fietsen/noun kosten/verb 5 euro , en/conjunction wij fietsen/verb graag/adverb .",
        "Je kunt/verb je/determiner fiets morgen ophalen/infinitive .",
        "Het huis dat/relative we huren/verb is verkocht/participle .",
        "We melden/verb dat/subordinator de weg dicht is/verb .",
        "De trein komt/verb om/preposition 5 uur aan/particle .",
    ],
}
SENSES = {
    "en": {
        "plain": "costs Weighing took included prices approximately lasts",
        "comparing": "rose fallen cheaper biggest won than only last but",
        "": "sunny cancelled waterproof the zqx",
    },
    "de": {
        "plain": "beträgt wog Preise kostet angeboten",
        "comparing": "stieg gesunken größeren gutem nur zurückgegangen",
        "": "sonnig storniert nahm",
    },
    "fr": {
        "plain": "coûtent pèse comprend située prix",
        "comparing": "baissé battu meilleures chère déjà",
        "": "ensoleillé annulé",
    },
    "es": {
        "plain": "cuesta mide incluyen precios tuvo",
        "comparing": "subió pierde baratas mejores solo",
        "": "soleado cancelado",
    },
    "nl": {
        "plain": "kost bedraagt woog prijzen",
        "comparing": "steeg gedaald grotere goedkope slechts toegenomen",
        "": "zonnig geannuleerd nam",
    },
}


@pytest.mark.parametrize(
    ("code", "sentence"), [(code, each) for code, group in SENTENCES.items() for each in group]
)
def test_tags(registry, code, sentence):
    tokens = [token.partition("/") for token in sentence.split()]
    words = [word.replace("_", " ") for word, _, _ in tokens]
    known = [tag[1:] if tag.startswith("!") else "" for _, _, tag in tokens]
    tags = registry.language(code).tag(words, known)
    found = [tag if token[2] else "" for token, tag in zip(tokens, tags, strict=True)]
    assert found == [tag.lstrip("!") for _, _, tag in tokens]


def test_the_base_language_tags_by_shape(registry):
    words = ["Costa", "3,50", "€", "<b>", "a", "Roma", "!"]
    tags = registry.language("it").tag(words, ["", "", "", "", "", "name", ""])
    assert tags == ["", "number", "mark", "mark", "", "name", "mark"]


@pytest.mark.parametrize("code", SENTENCES)
@given(st.lists(st.sampled_from([*"-.,(:'\n 5aİ", "", "'s", "de", "a b", "- -", "<b>", "up_to"])))
def test_any_tokens_get_tags(registry, code, words):
    tags = registry.language(code).tag(words, [""] * len(words))
    assert len(tags) == len(words)
    assert all(tags)


READINGS = st.dictionaries(st.sampled_from(sorted(TAGS)), st.integers(0, 4), min_size=1, max_size=3)


@given(st.lists(READINGS, max_size=5))
def test_without_a_beam_the_path_is_the_cheapest(sentence):
    grammar = English.vocabulary.grammar

    def cost(path):
        total, context = sum(each[r] for each, r in zip(sentence, path, strict=True)), ClauseState()
        for reading in (*path, "stop"):
            step, context = grammar.step(context, reading)
            total += step
        return total

    assert cost(grammar.best(sentence, beam=1000)) == min(map(cost, product(*sentence)))


@pytest.mark.parametrize(
    ("code", "one", "other"),
    [
        ("en", "Renewals", "renew"),
        ("de-CH", "gutem", "gut"),
        ("fr", "chambres", "chambre"),
        ("es", "rojas", "rojo"),
        ("nl", "kamers", "kamer"),
        ("it", "rosse", "rosso"),
        ("nb", "bilene", "bil"),
    ],
)
def test_forms_share_a_stem(registry, code, one, other):
    language = registry.language(code)
    assert language.stem(one) == language.stem(other) != language.stem("hotel")


@pytest.mark.parametrize("code", ["und", "ko"])
def test_without_a_stemmer_a_word_is_its_own_stem(registry, code):
    assert registry.language(code).stem("renewals") == "renewals"


@pytest.mark.parametrize("code", SENSES)
def test_senses(registry, code):
    expected = {word: sense for sense, words in SENSES[code].items() for word in words.split()}
    assert {word: registry.language(code).sense(word) for word in expected} == expected
