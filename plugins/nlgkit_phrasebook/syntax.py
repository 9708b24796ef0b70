"""The syntax of one phrase: `It ((rose [if a > b]|fell [if a < b])) to {a|0.0}[[ from {b}]].`"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, get_args

from attrs import define, evolve, field

from nlgkit import NounClass
from nlgkit.errors import InputError, unknown
from nlgkit.limits import MAX_NESTING, check_limit
from nlgkit_phrasebook.book import Choice, Part, Phrase, Slot
from nlgkit_phrasebook.conditions import (
    COUNTS,
    EMPTY,
    GIVEN,
    SIGNS,
    UNKNOWN,
    Condition,
    Feature,
    has_value,
)
from nlgkit_phrasebook.otherwise import otherwise
from nlgkit_phrasebook.quoting import (
    STRING,
    UNSAFE,
    by_number,
    items_of,
    read_format,
    read_list,
    read_name,
    show_format,
    show_list,
    show_name,
    show_quoted,
)
from nlgkit_phrasebook.rows import TYPE

_CLAUSES = (
    "if|prefer|penalty|else|says|type|first|later|always|after|cost"
    "|of|format|units|subject|codes|values"
)
_SLOT = rf"\{{(?:{STRING}|[^{{}}\"\\]|\\.)+\}}"
_LEXEME = re.compile(
    rf"\\(?P<escaped>u[0-9a-f]{{4}}|.)|(?P<brace>\{{\{{|\}}\}})|(?P<slot>{_SLOT})"
    rf"| ?\[(?P<clause>{_CLAUSES})(?: (?P<body>(?:{STRING}|[^\[\]\"])*))?\]"
    r"|\[(?P<faulty>(?:if|says)(?= )|[a-z]+(?= [^\[\]]*[<>=][^\[\]]*\]))"
    r"|\(\(|\)\)|\[\[|\]\]|[^\\{}\[\]()| ]+|.",
    re.DOTALL,
)
_SPECIAL = re.compile(r"[\\|]|(?<=#)#|([()\[\]])(?=\1|\Z)|\[(?=[a-z])")
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:e[-+][0-9]+)?")
_TEST = re.compile(
    rf"\s*({STRING}|[^\"]+?)( is not | is | ?(?:< or >|<=|>=|!=|<>|[<>=≠]))(.*\S)\s*"
)
# Any condition can be written out in full: `order {a} {b} is not "<" | ""`.
_FULL_TEST = re.compile(
    rf"(given|value|sign|count|class|order) ({_SLOT})(?: ({_SLOT}|\S+))?? is( not)?((?: .*)?)"
)
_SIGNS = {"<": "<", "<=": "<=", "=": "=", ">=": "=>", ">": ">", "!=": "<>≠", "<>": "<>≠", "≠": "≠"}
# Unlike `!=`, it fails for cells that have no order, such as a number and "tbc".
_SIGNS["< or >"] = "<>"
_WORDS = {"sign": SIGNS, "count": COUNTS, "class": (*filter(None, get_args(NounClass)), UNKNOWN)}
# What follows a condition that also tests for an empty cell, by whether it is negated.
_EMPTY_TOO = {False: " or empty", True: " and given"}
# A choice this long is named once, where several sentences have it.
_SHARED_BRANCHES = 3
_MAX_PARTS, _MAX_BOOK_PARTS = 100_000, 2_000_000


def ordered(conditions: Iterable[Condition]) -> tuple[Condition, ...]:
    """Conditions in one order, so that equal phrases are equal."""
    return tuple(sorted(set(conditions), key=lambda c: (str(c.feature), sorted(c.outcomes), c[2])))


def show_condition(condition: Condition) -> str:
    (test, column, other), outcomes, negated = condition
    name, listed = show_name(column), sorted(outcomes - {EMPTY})
    empty = _EMPTY_TOO[negated] * (EMPTY in outcomes)
    is_ = "is not" if negated else "is"
    target = f"{{{show_name(other)}}}" if isinstance(other, str) else show_number(other)
    if test == "given" and not negated and outcomes in ({GIVEN}, {EMPTY}):
        return f"{name} is {'given' if listed else 'empty'}"
    if test == "value" and listed:
        # One value is quoted, since it could be taken for a number or a column.
        values = show_quoted(listed[0]) if len(listed) == 1 else show_list(listed)
        return f"{name} {'!=' if negated else '='} {values}{empty}"
    if listed and set(listed) <= set(_WORDS.get(test, ())):
        return f"{name} {is_} {' | '.join(listed)}{empty}"
    signs = [sign for sign, own in _SIGNS.items() if set(own) == set(listed)]
    if test == "order" and signs and not negated:
        bare = isinstance(other, str) and other == show_name(other) and not _NUMBER.fullmatch(other)
        return f"{name} {signs[0]} {other if bare else target}{empty}"
    operands = f"{{{name}}} {target}" if test == "order" else f"{{{name}}}"
    return f"{test} {operands} {is_} {' | '.join(map(show_quoted, sorted(outcomes)))}".rstrip()


def show_number(number: float) -> str:
    return repr(float(number)).removesuffix(".0")


def show_phrase(phrase: Phrase, named: Mapping[Choice, str]) -> str:
    return "".join(_show_part(part, named) for part in phrase.parts) + _show_clauses(phrase)


def show_line(phrase: Phrase, named: Mapping[Choice, str]) -> str:
    """A phrase that is a whole line, where a space at its end would be lost."""
    text = "".join(_show_part(part, named) for part in phrase.parts)
    return re.sub(r"\s\Z", by_number, text) + _show_clauses(phrase)


def show_choice(choice: Choice, named: Mapping[Choice, str]) -> str:
    *shown, last = [show_phrase(each, named) for each in choice.branches]
    return f"[[{'|'.join(shown)}]]" if shown and not last else f"(({'|'.join([*shown, last])}))"


def _show_clauses(phrase: Phrase) -> str:
    text, conditions = "", list(phrase.conditions)
    for name in phrase.says:
        own = next((c for c in conditions if c.feature == Feature("value", name)), None)
        if own and own.outcomes and not own.negated and EMPTY not in own.outcomes:
            conditions.remove(own)
            text += f" [says {show_name(name)} = {show_list(sorted(own.outcomes))}]"
        else:
            text += f" [says {show_name(name)}]"
    text += "".join(f" [if {show_condition(each)}]" for each in conditions)
    text += "".join(f" [prefer {show_condition(each)}]" for each in phrase.preferences)
    return text + f" [penalty {phrase.penalty}]" * bool(phrase.penalty)


def _show_part(part: Part, named: Mapping[Choice, str]) -> str:
    if isinstance(part, str):
        text = _SPECIAL.sub(r"\\\g<0>", part).replace("\n", "\\n")
        return re.sub(UNSAFE, by_number, text).replace("{", "{{").replace("}", "}}")
    if isinstance(part, Slot):
        items = [show_name(part.name), show_format(part.format), "again" * part.again]
        return "{" + "|".join(filter(None, items)) + "}"
    return f"{{@{named[part]}}}" if part in named else show_choice(part, named)


def shared_choices(phrases: Sequence[Phrase]) -> dict[Choice, str]:
    """A name for each long choice that recurs."""
    parts = (part for phrase in phrases for each in phrase.walk() for part in each.parts)
    counts = Counter(p for p in parts if isinstance(p, Choice))
    named: dict[Choice, str] = {}
    stems: Counter[str] = Counter()
    for choice, count in counts.items():
        if count > 1 and len(choice.branches) >= _SHARED_BRANCHES:
            inner = (each for branch in choice.branches for each in branch.walk())
            tested = (c.feature.name for each in inner for c in each.conditions)
            stem = re.sub(r"\W+", "_", next(tested, "words"))
            stems[stem] += 1
            named[choice] = f"{stem}_{stems[stem]}"
    return named


def find_clause(text: str, word: str) -> str:
    """The body of a line's `[word ...]`, for what must be known before the line is read."""
    return next((m["body"] or "" for m in _LEXEME.finditer(text) if m["clause"] == word), "")


def clause_text(text: str, word: str) -> str:
    """A line's `[word ...]` as it is written, or ""."""
    return next((m[0] for m in _LEXEME.finditer(text) if m["clause"] == word), "")


@define
class PhraseReader:
    # What a phrase may name: columns, the inputs' types, the book's own classes of noun, and
    # named phrases, with their text.
    names: set[str] = field(factory=set)
    types: tuple[str, ...] = ()
    classes: set[str] = field(factory=set)
    sources: dict[str, str] = field(factory=dict)
    # Each named phrase that was read, with its size and its depth.
    _named: dict[str, tuple[Choice, int, int]] = field(factory=dict, init=False)
    _size: int = field(default=0, init=False)
    _total: int = field(default=0, init=False)
    _deepest: int = field(default=0, init=False)

    def known(self, name: str) -> str:
        if name not in self.names:
            error = unknown("column", name, sorted(self.names))
            raise InputError(f"{error} To add it, write `column {show_name(name)}: required`.")
        return name

    def otherwise(self, phrase: Phrase, earlier: Sequence[Phrase]) -> Phrase:
        """A phrase marked `[else]`, after those that it is the alternative to."""
        if not earlier:
            raise InputError("`[else]` has nothing before it. Put it after an `[if …]`.")
        if (guarded := otherwise(phrase, earlier)) is None:
            raise InputError("What comes before `[else]` always applies. Give that an `[if …]`.")
        self._grow(sum(1 for _ in guarded.walk()))
        return evolve(guarded, conditions=ordered(guarded.conditions))

    def read(self, text: str, allowed: Sequence[str] = ()) -> tuple[Phrase, dict[str, str]]:
        """A phrase, and the bodies of its line's own clauses."""
        clauses: dict[str, str | None] = dict.fromkeys(allowed)
        self._size = 0
        phrase, _ = self._phrase(_LEXEME.finditer(text), "", clauses, 0)
        return phrase, {word: body for word, body in clauses.items() if body is not None}

    def _phrase(
        self, lexemes: Iterator[re.Match[str]], closer: str, own: dict[str, str | None], depth: int
    ) -> tuple[Phrase, str]:
        """A phrase, and the mark that ended it."""
        self._reach(depth)
        parts: list[Part] = []
        conditions: list[Condition] = []
        preferences: list[Condition] = []
        says: list[str] = []
        end, spaces, penalty = "", "", 0
        for lexeme in lexemes:
            if closer and lexeme[0] in (closer, "|"):
                end = lexeme[0]
                break
            word, body = lexeme["clause"], lexeme["body"] or ""
            if word in own:
                own[word] = body
            elif word == "prefer":
                preferences.append(self._condition(body))
            elif word == "penalty":
                penalty = _penalty(body)
            elif closer and word in ("first", "later", "always", "after", "cost"):
                raise InputError(
                    f"`[{word}]` cannot stand here, inside a choice. Close that with `{closer}`."
                )
            elif word:
                self._clause(word, body, conditions, says)
            elif lexeme[0] == " ":
                spaces += " "
            else:
                _append(parts, spaces)
                _append(parts, self._part(lexeme, lexemes, depth))
                spaces = ""
        if closer and not end:
            raise InputError(
                f"A choice lacks its closing `{closer}`. Add it after the last branch."
            )
        # Spaces at the end of a line only part it from its clauses.
        _append(parts, spaces if closer else "")
        self._grow(len(parts) + 1)
        tests = ordered(conditions), tuple(says), ordered(preferences)
        return Phrase(tuple(parts), *tests, penalty), end

    def _grow(self, parts: int) -> None:
        self._size += parts
        self._total += parts
        check_limit(self._size, _MAX_PARTS, "parts in the sentence")
        check_limit(self._total, _MAX_BOOK_PARTS, "parts in the book")

    def _reach(self, depth: int) -> None:
        check_limit(depth, MAX_NESTING, "levels of nesting")
        self._deepest = max(self._deepest, depth)

    def _part(self, lexeme: re.Match[str], lexemes: Iterator[re.Match[str]], depth: int) -> Part:
        text = lexeme[0]
        if escaped := lexeme["escaped"]:
            return chr(int(escaped[1:], 16)) if escaped[1:] else escaped.replace("n", "\n")
        if lexeme["brace"]:
            return text[0]
        if lexeme["slot"]:
            return self._named_choice(text[2:-1], depth) if text[1] == "@" else self._slot(text)
        if (word := lexeme["faulty"]) in ("if", "says"):
            raise InputError(f'`[{word}` lacks its closing `]`, or a `"` in it lacks its pair.')
        if word:
            raise unknown("clause", word, _CLAUSES.split("|"))
        if text in ("{", "}"):
            raise InputError(f"This `{text}` is no part of a {{column}}. To write it, double it.")
        if text not in ("((", "[["):
            return text
        branches, end, closer = [], "|", "))" if text == "((" else "]]"
        earlier: list[Phrase] = []
        while end == "|":
            own: dict[str, str | None] = {"else": None}
            branch, end = self._phrase(lexemes, closer, own, depth + 1)
            branches.append(branch if own["else"] is None else self.otherwise(branch, earlier))
            earlier.append(branch)
        return Choice((*branches, *[Phrase()] * (closer == "]]")))

    def _slot(self, text: str) -> Slot:
        name, *filters = items_of(text[1:-1]) or [""]
        kept = [each for each in filters if each != "again"]
        return Slot(self.known(read_name(name)), read_format("|".join(kept)), kept != filters)

    def _named_choice(self, name: str, depth: int) -> Choice:
        if name not in self.sources:
            raise unknown("phrase", name, self.sources)
        before, deepest = self._size, self._deepest
        if name not in self._named:
            self._deepest = depth
            phrase, _ = self._phrase(_LEXEME.finditer(self.sources[name]), "", {}, depth + 1)
            only = phrase.parts[0] if phrase == Phrase(phrase.parts[:1]) and phrase.parts else None
            choice = only if isinstance(only, Choice) else Choice((phrase,))
            self._named[name] = choice, self._size - before, self._deepest - depth
        choice, size, height = self._named[name]
        self._size, self._deepest = before, deepest
        self._grow(size)
        self._reach(depth + height)
        return choice

    def _clause(self, word: str, body: str, conditions: list[Condition], says: list[str]) -> None:
        if word == "if":
            conditions.append(self._condition(body))
        elif word == "type":
            if (kind := read_name(body)) not in self.types:
                raise unknown("type", kind, self.types)
            conditions += [has_value(TYPE, kind.casefold())] * (TYPE in self.names)
        elif word == "says":
            test = _TEST.fullmatch(body)
            if test and test[2].strip() != "=":
                raise InputError("Write what a sentence says as `[says column = value]`.")
            says.append(self.known(read_name(test[1] if test else body)))
            if test:
                conditions.append(has_value(says[-1], *map(str.casefold, read_list(test[3]))))
        else:
            raise InputError(f"`[{word}]` cannot stand here. To write it as text, put `\\` first.")

    def _condition(self, body: str) -> Condition:
        if full := _FULL_TEST.fullmatch(body):
            test: Any = full[1]
            other = self._operand(full[3] or "") if test == "order" else ""
            feature = Feature(test, self.known(read_name(full[2][1:-1])), other)
            return Condition(feature, frozenset(read_list(full[5])), bool(full[4]))
        if not (match := _TEST.fullmatch(body)):
            raise InputError(f"Cannot read {body!r}. Write it like `size = small` or `a > b`.")
        self._check_simple(match[1], match[3])
        name, sign, rest = self.known(read_name(match[1])), match[2].strip(), match[3].strip()
        negated = sign in ("!=", "<>", "is not")
        tail = next((each for each in _EMPTY_TOO.values() if rest.endswith(each)), "")
        rest = rest.removesuffix(tail).strip()
        is_operand = rest[0] == "{" or _NUMBER.fullmatch(rest) or rest in self.names
        is_value = rest[0] == '"' or len(items_of(rest)) > 1 or not is_operand
        if sign.startswith("is"):
            condition = self._described(name, frozenset(read_list(rest)), negated)
        elif sign in ("=", "!=", "<>") and is_value:
            condition = has_value(name, *map(str.casefold, read_list(rest)))
            condition = condition._replace(negated=negated)
        else:
            feature = Feature("order", name, self._operand(rest))
            condition = Condition(feature, frozenset(_SIGNS[sign]))
        if tail == _EMPTY_TOO[condition.negated]:
            return condition._replace(outcomes=condition.outcomes | {EMPTY})
        return condition

    def _check_simple(self, left: str, right: str) -> None:
        """`red and size = big` would otherwise be taken for one value, which no row has."""
        right = re.sub(STRING, "", right)
        tests = (_TEST.fullmatch(each) for each in re.split(" and | or ", right)[1:])
        if any(each and read_name(each[1]) in self.names for each in tests):
            raise InputError(
                "An `[if …]` holds one test. For both, write `[if …] [if …]`. "
                "For either, write `a = x | y`, or two lines."
            )
        if right.startswith("= "):
            raise InputError("Write `=` for equal, and `<=` or `>=` for the others.")
        if read_name(left) not in self.names and re.search(r" [-+*/] |\w\(", left):
            raise InputError(f"Name it first, as in `let x = {left}`, and then test `x`.")

    def _operand(self, text: str) -> str | float:
        if _NUMBER.fullmatch(text):
            return float(text)
        if text.startswith("{"):
            return self.known(read_name(text[1:-1]))
        if read_name(text) not in self.names:
            raise InputError(
                f"{text!r} is neither a number nor a column. Compare with one of those."
            )
        return read_name(text)

    def _described(self, name: str, words: frozenset[str], negated: bool) -> Condition:
        """`name is given`, `is positive`, `is one`, `is feminine`..."""
        if words in ({"empty"}, {GIVEN}):
            outcome = GIVEN if (words == {GIVEN}) != negated else EMPTY
            return Condition(Feature("given", name), frozenset([outcome]))
        tests: dict[Any, Sequence[str]] = {**_WORDS, "class": [*_WORDS["class"], *self.classes]}
        for test, known in tests.items():
            if words <= set(known):
                return Condition(Feature(test, name), words, negated)
        raise InputError(
            f"Cannot read `{name} is {' | '.join(sorted(words))}`. For a value, write `=`. "
            "After `is` come given, empty, a sign (positive), a count (one) or a noun's class."
        )


def _penalty(text: str) -> int:
    if not re.fullmatch("[0-9]{1,3}", text):
        raise InputError("A penalty is a whole number below 1,000, as in `[penalty 2]`.")
    return int(text)


def _append(parts: list[Part], part: Part) -> None:
    if isinstance(part, str) and parts and isinstance(parts[-1], str):
        parts[-1] += part
    elif part != "":
        parts.append(part)
