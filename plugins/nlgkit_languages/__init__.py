"""Word lists and grammar for five languages."""

from nlgkit import Register, hookimpl


@hookimpl
def register_languages(register: Register) -> None:
    register("de", "nlgkit_languages.de:German", "German: gender, plurals, compounds")
    register("en", "nlgkit_languages.en:English", "English: a or an, plurals, possessives")
    register("es", "nlgkit_languages.es:Spanish", "Spanish: gender, plurals, y or e, al and del")
    register("fr", "nlgkit_languages.fr:French", "French: gender, plurals, elision, contraction")
    register("nl", "nlgkit_languages.nl:Dutch", "Dutch: de or het, plurals, possessives")
