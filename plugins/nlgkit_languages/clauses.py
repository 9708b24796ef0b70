"""The cheapest path through a sentence's readings, by Viterbi's algorithm.

A state is a finer part of speech, and a reading is one state or several: "it's" is `subject+be`.
A step's cost depends on the last state and on what the clause holds so far. The costs are set by
hand, under `[costs]` in `data/words/`.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any, NamedTuple, TypeAlias, get_args

from nlgkit import Tag

# Each reading of a word, with its cost.
Readings: TypeAlias = dict[str, float]

_FINER: dict[Tag, str] = {
    "noun": "nouns",
    # "verb" itself is the third person singular, and "verbs" any other present form.
    "verb": "verbs past imperative be have modal",
    "preposition": "of by",
    "pronoun": "subject clitic",
    "particle": "to possessive",
    # A participle that no object follows: "breakfast included".
    "participle": "passive",
    "mark": "comma colon stop bracket",
}
TAGS: dict[str, Tag] = {tag: tag for tag in get_args(Tag) if tag} | {
    state: tag for tag, states in _FINER.items() for state in states.split()
}
_AUXILIARIES = ("be", "have", "modal")
_BEFORE_VERB = ("empty", "fronted", "begun")
_BEFORE_NOUN = ("determiner", "possessive", "preposition", "of", "modifier")
# Paths that cost this much more than the best are dropped.
_BEAM = 9.0


class ClauseState(NamedTuple):
    # The last state. "modifier" is an adjective that awaits its noun, and "final" the verb that
    # ends a German or Dutch subordinate clause.
    last: str = "start"
    # "empty", "fronted" (a preposition came first), "begun" (it has a subject), "full" (it has a
    # finite verb), or the auxiliary that awaits its verb.
    clause: str = "empty"
    # The state of the last verb, once the main clause has one.
    verb: str = ""
    # Whether a subordinate clause still lacks its verb.
    owed: bool = False
    # An adverb does not become `last`: "it also costs" is read as "it costs".
    adverb: bool = False

    def rows(self) -> list[str]:
        """The rows of costs that apply here."""
        active = {
            self.last: True,
            f"in-{self.clause}": True,
            "in-owed": self.owed,
            "in-verbless": not self.verb and not self.owed,
            "in-second": bool(self.verb) and self.clause not in _BEFORE_VERB,
            f"and-{self.verb}": self.last in ("conjunction", "comma"),
            "adverb": self.adverb,
            "adjective": self.last in ("adjective", "modifier"),
        }
        return [row for row, applies in active.items() if applies]

    def after(self, state: str, verb_final: bool) -> ClauseState:
        tag = TAGS[state]
        if state in ("mark", "negation", "adverb"):
            return self._replace(adverb=self.adverb or state == "adverb")
        if state in ("colon", "stop"):
            return ClauseState()
        last, clause, verb, owed = state, self.clause, self.verb, self.owed
        if tag == "verb":
            clause = state if state in _AUXILIARIES else "full"
            last = "final" if owed and verb_final else state
            verb, owed = state if verb or not owed else "", False
        elif state == "adjective" and self.last in _BEFORE_NOUN:
            last = "modifier"
        elif state in ("subordinator", "relative"):
            clause, owed = "empty", True
        elif state in ("comma", "conjunction"):
            clause = "begun" if clause == "begun" else "empty"
        elif state in ("participle", "infinitive", "gerund") and clause in _AUXILIARIES:
            # After "has", a participle takes an object as an infinitive does.
            last = "infinitive" if clause == "have" else state
            clause, verb = clause if verb_final else "full", verb and state
        elif state == "subject" and (clause in _BEFORE_VERB or not verb_final):
            clause = clause if self.last in _AUXILIARIES else "begun"
        elif clause == "empty" and tag in ("preposition", "gerund"):
            clause = "fronted"
        elif clause == "empty" and tag in ("noun", "name", "number", "pronoun"):
            clause = "begun"
        elif clause in ("be", "have") and tag in ("noun", "number") and not verb_final:
            clause = "full"
        return ClauseState(last, clause, verb, owed)


class ClauseGrammar:
    """Each line of costs is `rows: cost, states cost, ...`. A later cost replaces an earlier one.

    A cost without states is that of every state. A tag in capitals stands for all its states.
    """

    def __init__(self, lines: Iterable[str]) -> None:
        self._costs: dict[str, dict[str, float]] = {}
        for line in lines:
            rows, _, cells = line.partition(":")
            for cell in cells.split(","):
                *names, cost = cell.split()
                costs = dict.fromkeys(_states(names) or TAGS, float(cost))
                for row in _states(rows.split()):
                    self._costs.setdefault(row, {}).update(costs)
        self.step = cache(self._step)

    def best(self, sentence: Sequence[Readings], beam: float = _BEAM) -> list[str]:
        """One reading for each word."""
        # A path is its cost and its readings, as a linked list from the last to the first.
        paths: dict[ClauseState, tuple[float, Any]] = {ClauseState(): (0.0, None)}
        step, limit = self.step, beam
        for readings in (*sentence, {"stop": 0.0}):
            extended: dict[ClauseState, tuple[float, Any]] = {}
            least = float("inf")
            for context, (so_far, path) in paths.items():
                if so_far > limit:
                    continue
                for reading, own in readings.items():
                    cost, following = step(context, reading)
                    cost += so_far + own
                    if following not in extended or cost < extended[following][0]:
                        extended[following] = cost, (reading, path)
                        if cost < least:
                            least = cost
            paths, limit = extended, least + beam
        chosen, path = [], paths[ClauseState()][1][1]
        while path:
            reading, path = path
            chosen.append(reading)
        return chosen[::-1]

    def _step(self, context: ClauseState, reading: str) -> tuple[float, ClauseState]:
        cost = 0.0
        for state in reading.split("+"):
            # A full stop and the sentence's end are one stop.
            if state != "mark" and (state != "stop" or context != ClauseState()):
                cost += sum(self._costs.get(row, {}).get(state, 0) for row in context.rows())
            context = context.after(state, "final" in self._costs)
        return cost, context


@cache
def tag_of(reading: str) -> Tag:
    """The tag of its finite verb, or else of its first state."""
    tags = [TAGS[state] for state in reading.split("+")]
    return "verb" if "verb" in tags else tags[0]


def _states(names: list[str]) -> list[str]:
    groups = ([s for s, tag in TAGS.items() if tag.upper() == name] or [name] for name in names)
    return [state for group in groups for state in group]
