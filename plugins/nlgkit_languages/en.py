"""English."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache

from nlgkit import NounClass, Tag
from nlgkit_languages import inflection
from nlgkit_languages.edges import (
    CLOSING,
    first_letters,
    is_quoted,
    last_word,
    one_article,
    split_markup,
    starts_sentence,
    undo_before,
    whole_occurrences,
    words,
)
from nlgkit_languages.lexicon import Lexicon, Noun
from nlgkit_languages.paradigms import VerbNumbers
from nlgkit_languages.phrases import Word, core_words, is_count
from nlgkit_languages.tagging import Tagging
from nlgkit_languages.vocabulary import Vocabulary

_ARTICLES = words("a an the")
_AN = words("an")
_POSSESSIVE = re.compile(rf"({CLOSING}['’])s(?!\w)")
_BARE_POSSESSIVE = re.compile(rf"{CLOSING}['’](?!\w)")
_HAS_AN = re.compile(r"\ban\s", re.IGNORECASE)
_NUMBER = re.compile(r"(?<![\w.,])(?:[$£€¥]?[18]|eight|eleven)", re.IGNORECASE)
_DIGITS = re.compile(r"[$£€¥]?(\d+)")
# No noun phrase starts so: the "a" before it is a letter, as in "A is better".
_NO_NOUN = re.compile(r"(?:and|are|as|at|if|in|is|of|on|or)(?![\w-])")
_VOWEL_SOUND = re.compile(
    r"""(?! eu(?!ler) | ewe | ewa | onc?e(?![a-z]) | one(?:s|time|off) | oui | oax
          | u(?:sb|rl|hd|[kv])\b
          | u(?:[bcdfgklrstvz][aeiou]|[aei]|kr|nanim|nary|ni(?!de|m[^o]|n|ron|ss)) )
        [aeiouàáâäåæèéêëíîòóôöøœúü]
      | heir | honest | hono[u]?r | hour | hors\b | yv | xbox | xmas | mp\d""",
    re.VERBOSE,
)
_PRONOUNCEABLE = re.compile(
    r"(?:[FHLMNRS]|F[LR]|S[CHKLMNPTW]|S[CPT]R|SQ)[AEIOUY]|U(?:[A-Z][AEIOU]|LT|N|PP|PG|R[BG]|MB)"
)
# Capitals that could be read as a word, but are read as letters.
_SPELT = words("FAQ FIA HIV LAX LED MIT MOT RAF REI ROI SAE SAS SOS SUV UAE UPS USA USAF UTI SLA")

_NUMERALS = words("""
    one two three four five six seven eight nine ten eleven twelve fifteen twenty thirty forty
    fifty sixty hundred""")
_DETERMINERS = _ARTICLES | words("""
    this these that those my your our its their his her some any no each every all both several
    many up""")
# Often inside a compound: "drop off point".
_PARTICLES = words("down off out up")
_ALSO_ENDS_PHRASE = words("without including which")
_ADJECTIVE = re.compile(r"..(?:ed|[ai]ble|less|ful|ous|proof|ly)$")

_OWN_ARTICLE = re.compile(r"(?:an?|the|some) ")
_ROUGHLY = re.compile(r"(?:up to|at least|more than|over|about|around) (?=\S+ )")
_TITLE = r"(?:Mrs?|Ms|Mx|Miss|Dr|Prof)\.?"
_NAME = r"(?: [A-Z][\w'’.-]*)"
_PEOPLE = rf"{_TITLE}(?P<couple>{_NAME}* (?:and|&) {_TITLE})?{_NAME}+"
_HAS_TITLE = re.compile(_TITLE)
_TITLED_SUBJECT = re.compile(rf"(?:^|[.!?:] |\n){_PEOPLE} ?$")
_PLURAL_VERBS = {"is": "are", "was": "were", "has": "have", "does": "do"}
_SINGULAR_VERBS = {many: one for one, many in _PLURAL_VERBS.items()}
_PLURAL_ENDINGS = {"ies": "y", "sses": "ss", "xes": "x", "ches": "ch", "shes": "sh", "s": ""}
_PRONOUNS: dict[str, NounClass] = {"it": "singular", "they": "plural"}


_LEXICON = Lexicon("en", inflection.english_plural)


@lru_cache(maxsize=1 << 12)
def _indefinite(text: str) -> tuple[bool, str]:
    """Whether a text starts with its own article, and "a" or "an" if one can stand before it."""
    phrase = split_markup(text)[1]
    is_noun = (phrase[:1].isalnum() or _DIGITS.match(phrase)) and not _NO_NOUN.match(phrase)
    article = "an" if takes_an(phrase) else "a"
    return bool(_OWN_ARTICLE.match(phrase)), article if is_noun and phrase[
        :4
    ].lower() != "the " else ""


def takes_an(phrase: str) -> bool:
    """Whether a phrase starts with a vowel sound."""
    if digits := _DIGITS.match(phrase):
        number = digits[1]
        # Eleven and eighteen, of thousands or millions too, and years such as 1890.
        teen = number[:2] in ("11", "18") and (len(number) % 3 == 2 or len(number) == 4)
        return number[0] == "8" or teen
    word = first_letters(phrase)
    if word and _is_spelt(word):
        return word[0].upper() in "AEFHILMNORSX"
    return bool(_VOWEL_SOUND.match(phrase[:12].lower()))


def _is_spelt(word: str) -> bool:
    """Whether a word is read letter by letter: "X" of "X-ray" and "MBA" are, "NASA" is not."""
    if len(word) == 1:
        return True
    if not word.isupper():
        if word[:2].isupper() and word[-1] == "s":
            return _is_spelt(word[:-1])
        vowelless = word.isascii() and not set(word.lower()) & set("aeiouy")
        return vowelless and word not in ("Mr", "Mrs", "Ms", "St", "Mt", "Ft", "sq")
    if word in _SPELT or len(word) == 2 or (len(word) == 3 and word[2] in "AIO"):
        return True
    return word[0] in "FHLMNRSUX" and not _PRONOUNCEABLE.match(word)


class English(Tagging):
    vocabulary = Vocabulary("en", inflection.english, _LEXICON)
    verb_numbers = VerbNumbers(vocabulary, "is:are was:were has:have does:do -s: -es: -ies:y")
    noun_classes = ("singular", "plural")
    adjectives_first = True
    is_borrowed_from = True
    articles = _ARTICLES
    prepositions = words("""
        aboard about above across after against along alongside amid amidst among amongst around
        as at atop before behind below beneath beside besides between beyond by despite down during
        except for from in inside into near of off on onto opposite out outside over past per since
        through throughout till to toward towards under underneath unlike until up upon versus via
        vs with within""")
    conjunctions = words("and but or so yet while whilst whereas although though plus")
    pronouns = words("it they he she")
    negations = words("""
        no not never none nor neither nothing nobody nowhere without non cannot ain't aren't can't
        couldn't didn't doesn't don't hadn't hasn't haven't isn't mightn't mustn't needn't shan't
        shouldn't wasn't weren't won't wouldn't""")
    auxiliaries = words("""
        am is are was were be been being has have had having do does did can could may might
        must shall should will would 's 'll 're 've 'd 'm""")
    pro_forms = words("""
        i me my mine myself we us our ours ourselves you your yours yourself yourselves its
        itself them their theirs themselves him his himself her hers herself this that these
        those there here which who whom whose what where when whether if than""")
    demonstratives = words("this that")
    amounts = words("""
        tomorrow yesterday weekend
        half halved halves twice thrice double doubled triple tripled dozen""")
    agreeing = words("a an it they its their them itself themselves this these those")
    neutral_possessive = "their"
    gendered = words("""
        he she him her his hers himself herself mr mrs ms miss sir madam""")
    abbreviations = words("""
        approx appt apt assn ave blvd bros ca capt cf co col corp dept dr e.g esp est etc excl ext
        fig ft gen gov hon i.e inc incl jr lt ltd mr mrs ms mt prof rd ref rev sen sgt sq sr st
        tel vol vs jan feb apr aug sep sept oct nov dec""")

    def __init__(self, code: str = "en") -> None:
        super().__init__(code)

    def join(self, left: str, right: str) -> tuple[str, str]:
        has_apostrophe = "'" in right or "’" in right
        if has_apostrophe and (match := _POSSESSIVE.match(right)) and _ends_like_plural(left):
            return left, match[1] + right[match.end() :]
        if left[-1:].isalnum() or not (edge := last_word(left, _ARTICLES)):
            # Each title starts so, and this is far quicker than a search.
            has_title = "M" in left or "Dr" in left or "Prof" in left
            return left, self._after_people(left, right) if has_title else right
        if edge.word.lower() == "the":
            return one_article(edge, right) if " " in right else (left, right)
        if edge.word[0] == "A" and not starts_sentence(edge.before):
            return left, right  # A name: "grade A eggs".
        has_own, article = _indefinite(right)
        if has_own and edge.word.islower():
            return edge.before + edge.gap.lstrip(), right
        is_written = article == edge.word and edge.gap == " "
        return edge.replaced(article) if article and not is_written else left, right

    def _after_people(self, left: str, right: str) -> str:
        """The text after a subject such as "Mr and Mrs Lee", with its verb in their number."""
        if not _HAS_TITLE.search(left):
            return right
        verb = first_letters(right.lstrip(" "))
        if not verb.islower() or not (people := _TITLED_SUBJECT.search(left, len(left) - 80)):
            return right
        shown = self.agreement(verb, "verb")
        if not shown or (shown == "plural") == bool(people["couple"]) or right == verb:
            return right
        return right.replace(verb, self.verb_numbers.other(verb, shown == "plural") or verb, 1)

    def singular(self, noun: str) -> str | None:
        if listed := super().singular(noun):
            return listed
        ending = next((each for each in _PLURAL_ENDINGS if noun.endswith(each)), "")
        is_plural = ending and self.noun_class(noun) == "plural"
        return noun.removesuffix(ending) + _PLURAL_ENDINGS[ending] if is_plural else None

    def agreement(self, word: str, tag: Tag) -> NounClass:
        if tag != "verb":
            return _PRONOUNS.get(word, "") if tag == "pronoun" else ""
        word = word.removesuffix("n't")
        if word in _PLURAL_VERBS or word in _SINGULAR_VERBS:
            return "singular" if word in _PLURAL_VERBS else "plural"
        readings = {} if word in self.function_words else self.vocabulary.listed(word)
        # "Beat" and "cost" may be past tenses, which show nothing.
        if "past" in readings:
            return ""
        return "singular" if "verb" in readings else "plural" if "verbs" in readings else ""

    def unjoin(self, text: str, values: Iterable[str]) -> str:
        values = tuple(values)
        if "'" in text or "’" in text:
            for _, end in whole_occurrences(text, values):
                match = _BARE_POSSESSIVE.match(text, end)
                if match and text[end - 1] == "s" and not is_quoted(text, end):
                    text = f"{text[: match.end()]}s{text[match.end() :]}"
        if _HAS_AN.search(text):
            for number in reversed(list(_NUMBER.finditer(text))):
                text = _with_a(text[: number.start()], "") + text[number.start() :]
            text = undo_before(text, values, _with_a)
        return text

    def noun_class(self, phrase: str) -> NounClass:
        found = self._words(phrase)
        if not found:
            return ""
        if found[0].key in ("a", "an") and len(found) > 1:
            return "singular"
        if (people := re.fullmatch(_PEOPLE, phrase)) is not None:
            return "plural" if people["couple"] else "singular"
        return _noun(found).noun_class

    def article(self, phrase: str) -> str | None:
        found = self._words(phrase)
        if not found:
            return None
        if found[0].key in _DETERMINERS or _ROUGHLY.match(phrase) or _is_quantity(found):
            return ""
        noun = _noun(found)
        if noun.mass or noun.is_plural:
            return ""
        head = found[-1].last_part.text
        # It may be a name, which takes none: "Netflix".
        is_name = not noun.listed and not head.islower() and len(found) == 1
        if is_name or not noun.noun_class:
            return None
        return "an " if takes_an(phrase.lstrip()) else "a "

    def plural(self, phrase: str) -> str | None:
        found = self._words(phrase)
        if not found or not (noun := _noun(found)).plural:
            return None
        if noun.is_plural:
            return phrase
        if found[0].key in ("a", "an", "this", "that", "each", "every", "one", "1"):
            return None
        return found[-1].last_part.replaced(phrase, noun.plural)

    def _words(self, phrase: str) -> list[Word]:
        # Spaces keep each word in its place.
        if rough := _ROUGHLY.match(phrase):
            phrase = phrase[rough.end() :].rjust(len(phrase))
        found = core_words(phrase, (self.prepositions - _PARTICLES) | _ALSO_ENDS_PHRASE)
        # "breakfast included"
        if len(found) > 1 and found[-1].key in ("included", "provided", "available"):
            found.pop()
        return found

    def ordinal(self, number: int) -> str:
        last = 0 if abs(number) % 100 in (11, 12, 13) else abs(number) % 10
        return f"{number}{({1: 'st', 2: 'nd', 3: 'rd'}).get(last, 'th')}"


def _noun(found: list[Word]) -> Noun:
    word = found[-1]
    # "A parking space", but "storage space".
    if len(found) > 1 and (pair := _LEXICON.find(f"{found[-2].key}_{word.key}")).listed:
        return pair._replace(plural=pair.plural and pair.plural.partition("_")[2])
    if (noun := _LEXICON.find(word.key)).listed and "-" in word.key:
        return noun
    text, key = word.last_part.text, word.last_part.key
    noun = _LEXICON.find(key)
    if noun.listed or noun.noun_class:
        return noun
    if not key.isalpha() or _ADJECTIVE.search(key):
        return Noun()
    if key.endswith("s") and not key.endswith(("ss", "us", "is")):
        # "GPS" is one thing, and "TVs" are several.
        return Noun() if text.isupper() and len(text) < 5 else Noun("plural", plural=key)
    return Noun("singular", plural=inflection.english_plural(key))


def _is_quantity(found: list[Word]) -> bool:
    """True of "two pockets" and "30 days' holiday", but not of "40 litre tank"."""
    if not is_count(found[0], _NUMERALS):
        return False
    if len(found) < 3 or found[0].key in ("one", "1") or found[0].key.endswith(("x", "×")):
        return True
    return found[1].key.rstrip("'").endswith("s")


def _ends_like_plural(left: str) -> bool:
    """True of "Rovers" and "<b>Rovers</b>", but "the glass" keeps its 's."""
    stem = re.sub(rf"{CLOSING}$", "", left[-40:], count=1)
    return stem.endswith("s") and not stem.endswith("ss")


def _with_a(left: str, _: str) -> str:
    edge = last_word(left, _AN)
    # A capital A inside a sentence would be taken for a letter, and never be joined again.
    if not edge or (edge.word[0] == "A" and not starts_sentence(edge.before)):
        return left
    return edge.replaced("a")
