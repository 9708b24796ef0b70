"""Reading the files of one game."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TypeVar
from xml.etree.ElementTree import Element

from attrs import evolve, frozen

from nlgkit import Example, Grammar, InputError, Record
from nlgkit.files import located, read_lines, read_xml
from nlgkit.records import spell
from nlgkit.text import one_line

T = TypeVar("T")


@frozen
class Game:
    """Ids are the game's name and a 0-based line number: "2001final:17"."""

    name: str
    events: tuple[Record, ...]
    examples: tuple[Example, ...]
    # The time of every comment, with those that have no candidates.
    times: Mapping[int, float]


def game_names(folder: Path) -> list[str]:
    names = sorted(path.name.removesuffix("-train") for path in folder.glob("training/*-train"))
    if not names:
        raise InputError(
            f"{folder} is not a RoboCup corpus: it has no file training/GAME-train. "
            "`nlgkit data fetch robocup` downloads the corpus."
        )
    return names


def read_game(folder: Path, name: str, grammar: Grammar, encoding: str) -> Game:
    events_path = folder / "events" / f"{name}-processed-events"
    events = dict(read_events(events_path, grammar, encoding, f"{name}:"))
    comments_path = folder / "nl" / f"{name}-comments"
    times = {}
    for index, (time, _) in _rows(comments_path, encoding, "time | comment"):
        with located(f"{comments_path}, line {index + 1}"):
            times[index] = _time(time)
    examples = []
    path = folder / "training" / f"{name}-train"
    for element in read_xml(path).iter("example"):
        with located(f"{path}, example {element.get('id')}"):
            ids = element.findtext("semid", "").split()
            candidates = tuple(_look_up(events, each, "event") for each in ids)
            examples.append(_example(element, name, times, candidates))
    return Game(name, tuple(events.values()), tuple(examples), times)


def read_gold(folder: Path, game: Game, grammar: Grammar) -> tuple[Example, ...]:
    """The comments that have a meaning, each with that meaning, less their final punctuation."""
    path = folder / "gold" / f"{game.name}-gold"
    parse = lru_cache(maxsize=None)(grammar.parse)
    examples = []
    for element in read_xml(path).iter("example"):
        with located(f"{path}, example {element.get('id')}"):
            meaning = _with_topic(parse(element.findtext("mrl", "")))
            example = _example(element, game.name, game.times, (meaning,))
            examples.append(evolve(example, text=re.sub(r"\s*[.!?]$", "", example.text)))
    return tuple(examples)


def read_events(
    path: Path, grammar: Grammar, encoding: str, prefix: str = ""
) -> Iterator[tuple[int, Record]]:
    """Each event as it arrives, with its 0-based line number."""
    return _with_winners(_logged_events(path, grammar, encoding, prefix))


def _with_winners(events: Iterable[tuple[int, Record]]) -> Iterator[tuple[int, Record]]:
    """A steal names the player who won the ball, but the log of 2004 has the one who lost it.

    The turnover in the same cycle tells which is which, so a steal waits for it.
    """
    held: list[tuple[int, Record]] = []
    for index, event in events:
        if held and (event.type in ("steal", "turnover") or event.time != held[0][1].time):
            (place, steal), *between = held
            yield place, _won(steal, event)
            yield from between
            held = []
        if held or event.type == "steal":
            held.append((index, event))
        else:
            yield index, event
    yield from held


def _won(steal: Record, following: Record) -> Record:
    at_once = following.type == "turnover" and following.end == steal.end
    if at_once and len(following.fields) == 2 and steal.fields == following.fields[:1]:
        return evolve(steal, fields=(evolve(steal.fields[0], value=following.fields[1].value),))
    return steal


def _logged_events(
    path: Path, grammar: Grammar, encoding: str, prefix: str
) -> Iterator[tuple[int, Record]]:
    parse = lru_cache(maxsize=4096)(lambda text: _with_topic(grammar.parse(text)))
    for index, (start, end, meaning) in _rows(path, encoding, "start | end | MR"):
        with located(f"{path}, line {index + 1}"):
            event = evolve(parse(meaning), id=f"{prefix}{index}", time=_time(start), end=_time(end))
        yield index, event


def opposite_playmodes(grammar: Grammar) -> tuple[tuple[Record, Record], ...]:
    """Each play mode for the left side, with the same for the right."""
    modes = [each.rhs[0] for each in grammar.productions if each.lhs == "Playmode"]
    both = (mode[:-2] for mode in modes if mode.endswith("_l") and f"{mode[:-2]}_r" in modes)
    return tuple(
        (grammar.parse(f"playmode ( {mode}_l )"), grammar.parse(f"playmode ( {mode}_r )"))
        for mode in both
    )


def _with_topic(event: Record) -> Record:
    """Each play mode is a type of event, whichever side it is for."""
    if event.type != "playmode" or not event.fields:
        return event
    return evolve(event, topic=re.sub(r"_[lr]$", "", spell(event.fields[0].value)))


def _example(
    element: Element, game: str, times: Mapping[int, float], records: tuple[Record, ...]
) -> Example:
    number = element.get("id", "").strip()
    time = _look_up(times, number, "comment")
    if not (text := one_line(element.findtext("nl", ""))):
        raise InputError("It has no text. Put one in <nl>.")
    return Example(f"{game}:{int(number)}", text, records, time)


def _look_up(lines: Mapping[int, T], number: str, what: str) -> T:
    try:
        return lines[int(number)]
    except (KeyError, ValueError):
        raise InputError(
            f"There is no {what} {number[:20]!r}. Ids are 0-based line numbers of the {what}s file."
        ) from None


def _rows(path: Path, encoding: str, layout: str) -> Iterator[tuple[int, Sequence[str]]]:
    bars = layout.count("|")
    for index, line in enumerate(read_lines(path, encoding)):
        if line.count("|") >= bars:
            yield index, line.split("|", bars)
        elif line.strip():
            raise InputError(f"{path}, line {index + 1}: a line must look like `{layout}`.")


def _time(text: str) -> float:
    try:
        time = float(text)
    except ValueError:
        time = math.nan
    if not math.isfinite(time):
        raise InputError(f"The time {text.strip()[:20]!r} is not a number.")
    return time
