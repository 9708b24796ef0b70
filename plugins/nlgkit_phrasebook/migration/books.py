"""A format-1 chain model as a book of whole sentences."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import product
from operator import itemgetter
from typing import Literal

from attrs import evolve

from nlgkit import Example, Registry, Schema
from nlgkit.text import SENTENCE_ENDS
from nlgkit_phrasebook.book import Book, Choice, Part, Phrase, Template
from nlgkit_phrasebook.conditions import Condition
from nlgkit_phrasebook.learning.languages import choose_language
from nlgkit_phrasebook.migration.chains import (
    Chain,
    Demand,
    Links,
    Step,
    find_sentences,
    limits_of,
    link_costs,
)
from nlgkit_phrasebook.migration.members import Member, copies, members_of, repeated_columns
from nlgkit_phrasebook.migration.phrases import (
    ANY,
    Hole,
    convert_columns,
    convert_computed,
    convert_layout,
    convert_phrase,
    covered,
    holes_of,
    pieces,
)
from nlgkit_phrasebook.migration.styles import Saved, date_language
from nlgkit_phrasebook.rows import TYPE
from nlgkit_phrasebook.settings import (
    ALWAYS,
    LIST_COST,
    MOST_MIGRATED_LINKS,
    MOST_MIGRATED_SENTENCES,
    SENTENCES_PER_PHRASE,
    SUPPORT,
    UNSEEN_LINK_COST,
    UNUSUAL_COST,
)
from nlgkit_phrasebook.syntax import ordered, show_phrase

# In a link, in place of a phrase's number: the start of a text, and a phrase that was not kept.
START, UNKNOWN = -1, -2
# What a user's own sentence has for its last token.
ADDED = "(added)"
# What format 1 counted a value as, if not as itself.
_VALUE_CLASSES = frozenset(["", "(one)", "(negative)"])
_LEADING_STOP = re.compile(rf"\s*[{''.join(sorted(SENTENCE_ENDS))}]+")
_TOKEN = re.compile(r"\{[^{}]+\}|\w+|\S")


def migrate_book(state: Saved, schema: Schema, registry: Registry) -> Book:
    old = state["book"]
    # Only the table's schema tells how many numbered columns there are.
    headers = [each["name"] for each in schema.details.get("columns", {}).values()]
    repeated, order = repeated_columns(old, headers), _usual_order(old)
    members = members_of(old, repeated)
    kinds = {name: kind for kind in order for name in repeated.get(kind, [kind])}
    names = _members_in_turn(list(kinds), members)
    old = {**old, "columns": {name: old["columns"][kinds[name]] for name in names}}
    # Phrases are first tried only in the situations that the texts had them in.
    usual, loose = (
        {**old, "phrases": [_tightened(each, fully) for each in old["phrases"]]}
        for fully in (True, False)
    )
    demand, links = _demand(old, kinds), state["links"].tolist()
    costs: dict[Template, float] = {}
    used: set[int] = set()
    for book, extra in [(usual, 0.0), (loose, UNUSUAL_COST)]:
        linker = _Linker(book, repeated, members)
        most = min(MOST_MIGRATED_SENTENCES, SENTENCES_PER_PHRASE * len(linker.steps))
        chains = find_sentences(linker.links(links), demand, most)
        if len(chains) >= MOST_MIGRATED_SENTENCES:
            chains += linker.lists(names)
        for chain in sorted(chains, key=lambda chain: chain.cost):
            costs.setdefault(_template(chain), round(chain.cost + extra, 2))
        used |= linker.phrases_in(chains)
    columns = convert_columns(usual)
    places = {name: at for at, name in enumerate(columns)}

    def position(template: Template) -> tuple[bool, int]:
        phrase = template.phrase
        said = [s.name for s in phrase.slots() if not s.again]
        said += [name for each in phrase.walk() for name in each.says]
        return template.place != "first", min(map(places.__getitem__, said), default=0)

    learned = [evolve(template, cost=cost) for template, cost in costs.items()]
    unused = [
        phrase
        for number, phrase in enumerate(old["phrases"])
        if phrase.get("last") != ADDED and number not in used
    ]
    return Book(
        convert_layout(old),
        language_of(old, registry),
        columns,
        convert_computed(usual),
        templates=tuple(sorted([*_own_sentences(old, repeated), *learned], key=position)),
        capitals=has_capitals(old),
        space=old.get("space", " "),
        notes=_notes(state["book"], unused),
    )


def language_of(old_book: Saved, registry: Registry) -> str:
    for column in old_book["columns"].values():
        if code := date_language(column.get("style") or {}):
            return code
    if any({a["usual"], a["other"]} == {"a", "an"} for a in old_book.get("alternations", ())):
        return "en"
    wording = [
        " ".join(each for each in pieces(phrase["text"]) if isinstance(each, str))
        for phrase in old_book["phrases"]
        if phrase.get("count", 1)
    ]
    return choose_language([Example("", each, ()) for each in wording], "", registry).code


def has_capitals(old_book: Saved) -> bool:
    """Whether most sentences start with a capital."""
    lead = 0.0
    for phrase in filter(_starts_sentence, old_book["phrases"]):
        for first in pieces(_split_stop(phrase)[1])[:1]:
            if isinstance(first, Hole):
                style = old_book["columns"].get(first.kind, {}).get("style") or {}
                lower = not style.get("capitalised", True)
            else:
                lower = first[0].islower()
            lead += phrase.get("count", 1) * (-1 if lower else 1)
    return lead >= 0


def _tightened(phrase: Saved, fully: bool) -> Saved:
    """A phrase with conditions that were only preferences: all, or those that truth can hang on.

    Format 1 had a phrase's habits, such as `ours > theirs`, and the values that it was seen with.
    """
    kinds, tests = covered(phrase), list(phrase.get("conditions", ()))
    # "two bedrooms" could be saved as saying any number.
    is_vague = [label for _, label in phrase.get("says", ())] == [ANY] and not any(
        test in ("value", "number") and a in kinds for test, a, _ in (t["feature"] for t in tests)
    )
    for habit in phrase.get("habits", ()):
        test, a, b = habit["feature"]
        if fully or (test == "order" and b and not phrase.get("says") and {a, b} & set(kinds)):
            tests.append(habit)
    seen = list(phrase.get("classes", ()))
    is_narrow = is_vague or (fully and len(seen) < SUPPORT)
    if is_narrow and seen and _VALUE_CLASSES.isdisjoint(seen) and not phrase.get("places"):
        tests += [{"feature": ["value", kind, ""], "outcomes": seen} for kind in kinds[:1]]
    return {**phrase, "conditions": tests}


def _usual_order(old: Saved) -> list[str]:
    before = old.get("order", {})

    def lateness(kind: str) -> float:
        pairs = [
            (before.get(other, {}).get(kind, 0), before.get(kind, {}).get(other, 0))
            for other in before.keys() | before.get(kind, {}).keys()
        ]
        shares = sorted(after / (after + ahead) for after, ahead in pairs if after + ahead)
        return sum(shares) / len(shares) if shares else 1

    return sorted(old["columns"], key=lambda kind: (kind != TYPE, lateness(kind)))


def _members_in_turn(names: list[str], members: dict[str, Member]) -> list[str]:
    """`a.1, a.2, b.1, b.2` as `a.1, b.1, a.2, b.2`."""
    starts: dict[str, int] = {}
    keys = {}
    for at, name in enumerate(names):
        member = members.get(name)
        keys[name] = (starts.setdefault(member.family, at), member.number) if member else (at, 0)
    return sorted(names, key=keys.__getitem__)


def _demand(old: Saved, kinds: dict[str, str]) -> Demand:
    shapes: Counter[frozenset[str]] = Counter()
    for own in old.get("shapes", {}).values():
        shapes.update({frozenset(shape.split("\t")): count for shape, count in own.items()})
    unlisted = {TYPE, *old.get("fixed", {})}

    @cache
    def demand(names: frozenset[str]) -> float:
        wanted = {kinds[name] for name in names} - unlisted
        return sum(count for shape, count in shapes.items() if wanted <= shape)

    return demand


def _starts_sentence(phrase: Saved) -> bool:
    # What closes a sentence, such as ".</p>", stays with it.
    follows = phrase.get("first") in SENTENCE_ENDS and not re.match(
        r"[.!?]+[^\s.!?]", phrase["text"]
    )
    return bool(covered(phrase)) and (phrase.get("opens") or follows)


def _split_stop(phrase: Saved) -> tuple[str, str]:
    """The end of the sentence before a phrase, and the phrase's own text."""
    text = phrase["text"]
    if not _starts_sentence(phrase):
        return "", text
    stop = None if phrase.get("opens") else _LEADING_STOP.match(text)
    return (stop[0], text[stop.end() :].lstrip(" ")) if stop else ("", text.lstrip(" "))


class _Linker:
    """Gathers phrases into steps, and the links between phrases into links between steps."""

    def __init__(
        self, old: Saved, repeated: dict[str, list[str]], members: dict[str, Member]
    ) -> None:
        self._phrases: Sequence[Saved] = old["phrases"]
        self._stop = cache(lambda text: Step([Phrase((text,) if text else ())]))
        alike: dict[object, list[tuple[int, Saved]]] = defaultdict(list)
        for number, phrase in enumerate(self._phrases):
            # A count of zero marks a "Colour: red".
            if phrase.get("count", 1) and phrase.get("last") != ADDED:
                for each in copies({**phrase, "text": _split_stop(phrase)[1]}, repeated):
                    alike[_likeness(each)].append((number, each))
        # The steps of each phrase, one for each member that it can say.
        self.steps: dict[int, list[Step]] = defaultdict(list)
        self._converted: dict[int, list[Phrase]] = defaultdict(list)
        self._first: dict[Step, Saved] = {}
        self._counts: dict[Step, float] = {}
        for own in alike.values():
            own.sort(key=lambda pair: -pair[1].get("count", 1))
            first, names = own[0][1], covered(own[0][1])
            branches = [convert_phrase(old, each) for _, each in own]
            member = next((members[name] for name in names if name in members), None)
            limits, has_verb = limits_of(branches), first.get("has_verb", False)
            brackets = first["text"].count("(") - first["text"].count(")")
            distinct = list(dict.fromkeys(branches))
            step = Step(distinct, frozenset(names), limits, member, has_verb, brackets)
            if not names and distinct == self._stop(first["text"]).branches:
                step = self._stop(first["text"])
            self._first[step] = first
            self._counts[step] = sum(each.get("count", 1) for _, each in own)
            for (number, _), branch in zip(own, branches, strict=True):
                self._converted[number].append(branch)
                self.steps[number].append(step)

    def links(self, rows: Sequence[Sequence[float]]) -> Links:
        """Each row has three phrases in a run, whether a verb came before the last, and a count."""
        # Counts by the step before, and by its last token only.
        counts: dict[object, dict[Step, float]] = defaultdict(lambda: defaultdict(float))
        triples: set[tuple[Step, Step, Step]] = set()
        for earlier, last, has_verb, number, count, _ in rows:
            before, after = self.steps.get(int(last), []), self._following(int(number))
            triples.update(product(self.steps.get(int(earlier), ()), before, after))
            for left, right in product(before, after):
                counts[left, bool(has_verb)][right] += count
                counts[self._edge(left), bool(has_verb)][right] += count

        @cache
        def costs(step: Step, has_verb: bool) -> dict[Step, float]:
            alike = link_costs(counts[self._edge(step), has_verb])
            # With no verb yet, a sentence ends only where a text ended it.
            unseen = {
                e: cost + UNSEEN_LINK_COST for e, cost in alike.items() if e.names or has_verb
            }
            ranked = sorted(
                (unseen | link_costs(counts[step, has_verb])).items(), key=itemgetter(1)
            )
            return dict(ranked[:MOST_MIGRATED_LINKS] + [e for e in ranked if not e[0].names])

        starts = [
            (step, opens, cost)
            for opens in (True, False)
            for step, cost in link_costs(self._starters(opens)).items()
        ]
        return Links(starts, costs, triples)

    def lists(self, order: Sequence[str]) -> Iterator[Chain]:
        """For texts of one sentence: an opening, then any of the phrases that can follow any other.

        Queries such as "flights from A to B on Monday" have too many orders to be listed.
        """
        openers, later = self._starters(True), self._starters(False)
        if sum(later.values()) > (1 - ALWAYS) * sum(openers.values()):
            return
        by_role: dict[tuple[object, ...], list[Step]] = defaultdict(list)
        for step, phrase in sorted(self._first.items(), key=lambda pair: -self._counts[pair[0]]):
            is_free = phrase.get("free") and not _starts_sentence(phrase) and len(step.names) < 2
            if phrase.get("complete", True) and (is_free or step in openers):
                by_role[phrase.get("act"), step in openers, step.names].append(step)
        for (act, opens, _), own in by_role.items():
            endings = by_role.get((act, False, frozenset()))
            if opens and endings:
                roles = [(act, False, frozenset([n])) for n in order if n not in own[0].names]
                rest = [_either(by_role[role], Phrase()) for role in roles if role in by_role]
                yield Chain(LIST_COST, True, (_either(own), *rest, _either(endings[:1])))

    def phrases_in(self, chains: Iterable[Chain]) -> set[int]:
        steps = {step for chain in chains for step in chain.steps}
        branches = {each for step in steps for each in step.branches}
        return {number for number, own in self._converted.items() if not branches.isdisjoint(own)}

    def _starters(self, opens: bool) -> dict[Step, float]:
        return {
            step: self._counts[step]
            for step, phrase in self._first.items()
            if _starts_sentence(phrase) and phrase.get("opens", False) == opens
        }

    def _following(self, number: int) -> list[Step]:
        """What a phrase adds to the sentence before it."""
        phrase = self._phrases[number]
        if _starts_sentence(phrase):
            return [self._stop(_split_stop(phrase)[0])]
        return self.steps.get(number, [])

    def _edge(self, step: Step) -> object:
        phrase = self._first[step]
        return phrase.get("act"), phrase.get("last"), _open_end(phrase)


def _either(steps: list[Step], *more: Phrase) -> Step:
    return Step([*(each for step in steps for each in step.branches), *more])


def _open_end(phrase: Saved) -> str | None:
    """The last token of a phrase that cannot end a clause."""
    return None if phrase.get("complete", True) else "".join(_TOKEN.findall(phrase["text"])[-1:])


def _likeness(phrase: Saved) -> object:
    """All that decides where a phrase can stand."""
    flags = [phrase.get(key) for key in ("act", "opens", "last", "has_verb")]
    first = _TOKEN.search(phrase["text"])
    lead = phrase["text"][: first.end()].casefold() if first else ""
    repeats = tuple(hole.kind for hole in holes_of(phrase["text"]) if hole.again)
    return *flags, _starts_sentence(phrase), lead, _open_end(phrase), *covered(phrase), repeats


def _template(chain: Chain) -> Template:
    parts: list[Part] = []
    conditions: list[Condition] = []
    for step in chain.steps:
        first, *others = step.branches
        # Words that say a value stay apart, so that their span is their own.
        if others or first.says:
            parts.append(Choice(tuple(step.branches)))
        else:
            parts += first.parts
            conditions += first.conditions
    phrase = Phrase(_merged(parts), ordered(conditions))
    return Template(phrase, "first" if chain.opens else "later")


def _merged(parts: Iterable[Part]) -> tuple[Part, ...]:
    merged: list[Part] = []
    for part in parts:
        if isinstance(part, str) and merged and isinstance(merged[-1], str):
            merged[-1] += part
        else:
            merged.append(part)
    return tuple(merged)


def _own_sentences(old: Saved, repeated: dict[str, list[str]]) -> list[Template]:
    """Format 1 kept a user's sentence twice: to open a text, and to follow another."""
    places: dict[Phrase, Literal["first", "later", "any"]] = {}
    for saved in (each for each in old["phrases"] if each.get("last") == ADDED):
        place: Literal["first", "later"] = "first" if saved.get("opens") else "later"
        text = _split_stop(saved)[1] + old.get("stop", ".")
        for each in copies({**saved, "text": text}, repeated):
            phrase = convert_phrase(old, each)
            places[phrase] = place if places.get(phrase, place) == place else "any"
    return [Template(phrase, place) for phrase, place in places.items()]


def _notes(old: Saved, unused: list[Saved]) -> tuple[str, ...]:
    phrases = (convert_phrase(old, {**each, "text": _split_stop(each)[1]}) for each in unused)
    shown = dict.fromkeys(filter(None, (show_phrase(each, {}).strip() for each in phrases)))
    heading = 'These phrases of format 1 are in no sentence. To use one, write it into a "+" line.'
    return (heading, *shown) if shown else ()
