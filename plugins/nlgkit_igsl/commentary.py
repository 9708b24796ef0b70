"""Timed commentary on a stream of events.

Chen & Mooney (ICML 2008) spoke the best sentence for each selected event. Their judges faulted the
repetition, so here the wording varies. A comment also waits for the one before it.

A comment lasts at least a second. The next waits up to a second for it, or is dropped, but an event
of a likelier type waits as long as it takes. An `always` event cuts an ordinary comment short, and
waits for one of its own rank.

The wording is drawn from the model's three best texts, and avoids the pattern last used for that
type. A text that quotes fewer of the event's values than the best one is never used.
"""

import random
from collections.abc import Collection, Iterable, Iterator, Sequence

from attrs import evolve, frozen

from nlgkit import Model
from nlgkit.errors import CannotSayError, unknown
from nlgkit.records import Record, leaves, spell
from nlgkit.text import tokenise

# Characters a second.
PACE = 17.0
# In seconds: the shortest comment, the longest wait for a turn, and how much of a comment is
# heard before an interruption.
_SHORTEST, _PATIENCE, _BREATH = 1.0, 1.0, 0.5
_WORDINGS = 3


@frozen
class Comment:
    """Times are in seconds. An event that the model cannot say has a `problem` and no text."""

    start: float
    end: float
    text: str
    event: Record
    problem: str | None = None


def commentate(
    model: Model,
    events: Iterable[Record],
    *,
    always: Collection[str] | None = None,
    pace: float = PACE,
    seed: int = 0,
) -> list[Comment]:
    """Comments on a whole stream, in order, none of which overlaps another.

    Events of the types in `always`, by default the domain's, are never skipped, and interrupt.
    """
    speaker = _Speaker(model, always, pace, seed)
    ordered = sorted(events, key=lambda e: (e.time or 0, e.event_type not in speaker.always))
    chosen = set(map(id, model.select(ordered, seed)))
    comments = (speaker.consider(event, id(event) in chosen) for event in ordered)
    return list(cut_short(filter(None, comments)))


def follow(
    model: Model,
    events: Iterable[Record],
    *,
    always: Collection[str] | None = None,
    pace: float = PACE,
    seed: int = 0,
) -> Iterator[Comment]:
    """Comments on a live stream, each before the next event is read.

    So each event is a time step of its own, and a comment's end foresees no interruption.
    """
    speaker, seeds = _Speaker(model, always, pace, seed), random.Random(seed)
    for event in events:
        chosen = any(model.select([event], seeds.getrandbits(32)))
        if comment := speaker.consider(event, chosen):
            yield comment


def cut_short(comments: Iterable[Comment]) -> Iterator[Comment]:
    """End each comment where the next interrupts it. This holds one comment back."""
    held = None
    for comment in comments:
        if comment.problem:
            yield comment
            continue
        if held:
            yield evolve(held, end=min(held.end, comment.start))
        held = comment
    if held:
        yield held


class _Speaker:
    """One voice, which remembers what it said last."""

    def __init__(
        self, model: Model, always: Collection[str] | None, pace: float, seed: int
    ) -> None:
        model.require("generate")
        model.require("select")
        assert model.selection
        for kind in always or ():
            if kind not in model.selection.probabilities:
                raise unknown("event type", kind, model.selection.probabilities)
        self.always = model.schema.always if always is None else always
        self.model, self.pace, self.random = model, pace, random.Random(seed)
        self.last: Comment | None = None
        self.patterns: dict[str, list[str]] = {}

    def consider(self, event: Record, chosen: bool) -> Comment | None:
        urgent = event.event_type in self.always
        if not (chosen or urgent):
            return None
        start = time = (event.time or 0) * self.model.schema.seconds_per_tick
        if self.last:
            interrupts = urgent and self.last.event.event_type not in self.always
            start = max(time, self.last.start + _BREATH if interrupts else self.last.end)
        if start - time > _PATIENCE and not (urgent or self._outranks_last(event)):
            return None
        try:
            text = self._word(event)
        except CannotSayError as error:
            return Comment(time, time, "", event, str(error))
        self.last = Comment(start, start + max(_SHORTEST, len(text) / self.pace), text, event)
        return self.last

    def _outranks_last(self, event: Record) -> bool:
        """A goal is worth waiting for behind the bad pass that the log puts just before it."""
        assert self.model.selection and self.last
        chances = self.model.selection.probabilities
        return chances.get(event.event_type, 0) > chances.get(self.last.event.event_type, 0)

    def _word(self, event: Record) -> str:
        """One of the best texts, in another pattern than the last of its type if there is one."""
        found = self.model.realise((event,), _WORDINGS)
        values = {token for each in leaves(event) for token in tokenise(spell(each.value))}
        texts = _trusted([each.text for each in found if each.unsaid == found[0].unsaid], values)

        def pattern(text: str) -> list[str]:
            return [token for token in tokenise(text) if token not in values]

        fresh = [t for t in texts if pattern(t) != self.patterns.get(event.event_type)] or texts
        text = self.random.choices(fresh, [3.0**-rank for rank in range(len(fresh))])[0]
        self.patterns[event.event_type] = pattern(text)
        return text


def _trusted(texts: Sequence[str], values: set[str]) -> list[str]:
    """The texts that quote every value that the best one quotes: variety must cost no fact.

    Where it quotes none, another text may be a stray comment on something else, so it must share
    most of the best one's words.
    """
    best = set(tokenise(texts[0]))
    if quoted := values & best:
        return [text for text in texts if quoted.issubset(tokenise(text))]
    return [text for text in texts if 2 * len(best.difference(tokenise(text))) <= len(best)]
