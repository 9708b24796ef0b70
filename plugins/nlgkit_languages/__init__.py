"""Word lists and grammar for five languages.

Each lists about 800 or more verbs, 650 adjectives, 200 adverbs and 700 words with a sense, and has
a thesaurus of 600 to 850 groups. A language model wrote the lists, which are in `data/` and are
read on first use.
"""

from nlgkit import Register, hookimpl


@hookimpl
def register_languages(register: Register) -> None:
    register("de", "nlgkit_languages.de:German", "German: gender, plurals, compounds")
    register("en", "nlgkit_languages.en:English", "English: a or an, plurals, possessives")
    register("es", "nlgkit_languages.es:Spanish", "Spanish: gender, plurals, y or e, al and del")
    register("fr", "nlgkit_languages.fr:French", "French: gender, plurals, elision, contraction")
    register("nl", "nlgkit_languages.nl:Dutch", "Dutch: de or het, plurals, possessives")
