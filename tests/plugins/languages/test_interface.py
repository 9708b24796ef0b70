"""Finding a language, and the promises that every one keeps."""

import re
import sys
from pathlib import Path
from types import ModuleType, SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlgkit import InputError, Language, Registry, hookimpl
from nlgkit.testing import ConformanceError, check_language

CODES = ["de", "en", "es", "fr", "nl"]
PIECES = "a an A the de le Le l' d' à au une y e el del die het s 's ' ’ <b> </b> ** 8 İ ß - , é"
TEXTS = st.lists(st.sampled_from([*PIECES.split(), " ", " ", " "]), max_size=8).map("".join)


def test_plugins_are_listed(registry):
    assert set(CODES) <= set(registry.names("language"))


@pytest.mark.parametrize("code", [*CODES, "und", "ko", "pt-BR", "de-CH"])
def test_conformance(registry, code):
    check_language(code, registry=registry)


def test_a_language_without_a_plugin_knows_cldr(registry):
    italian = registry.language("it")
    assert type(italian) is Language
    assert italian.number_words(21)[0] == "ventuno"
    assert italian.number_words(2, ordinal=True)[0] == "secondo"
    assert registry.language("ru").plural_class(3) == "few"


def test_a_region_keeps_the_grammar_of_its_language(registry):
    british = registry.language("en-gb")
    assert (british.code, british.ordinal(2), british.number_words(2)[0]) == ("en_GB", "2nd", "two")
    assert registry.language("en").code == "en"


@pytest.mark.parametrize("code", ["", "xx", "german", "../en"])
def test_an_unknown_code_is_refused(registry, code):
    with pytest.raises(InputError, match=r"Unknown language .* These have plugins: de, en"):
        registry.language(code)


@pytest.mark.parametrize("code", CODES)
@given(left=TEXTS, right=TEXTS)
def test_any_text_is_taken(registry, code, left, right):
    language = registry.language(code)
    language.join(left, right)
    language.unjoin(left + right, [right, left])
    language.noun_class(left), language.article(left), language.plural(left)
    assert language.join(left, "") == (left, "")


def test_several_values_are_undone_in_one_text(registry):
    text = "Près d'Orneval, l'hôtel du Brévan a du wifi."
    base = registry.language("fr").unjoin(text, ["wifi", "Le Brévan", "hôtel", "Orneval"])
    assert base == "Près de Orneval, le hôtel de Le Brévan a de le wifi."


def test_the_check_finds_a_change_that_is_never_redone():
    class Forgetful(Language):
        def unjoin(self, text, values):
            return text.replace("an ", "a ")

    registry = Registry(installed=False)
    hook = hookimpl(lambda register: register("en", Forgetful("en")))
    registry.register(SimpleNamespace(register_languages=hook), "host")
    with pytest.raises(ConformanceError, match="'an egg' came back as 'a egg'"):
        check_language("en", [("an egg", "egg")], registry=registry)


def test_the_tutorial_runs(monkeypatch):
    page = (Path(__file__).parents[3] / "docs" / "languages.md").read_text(encoding="utf-8")
    plugin, check = re.findall(r"```python\n(.*?)```", page, re.DOTALL)[-2:]
    assert len(plugin.splitlines()) < 60
    monkeypatch.setitem(sys.modules, "nlgkit_italian", module := ModuleType("nlgkit_italian"))
    exec(plugin, vars(module))
    exec(check, {})
