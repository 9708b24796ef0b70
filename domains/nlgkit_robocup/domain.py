"""The RoboCup domain, tested by leaving one game out (Chen & Mooney 2008).

Selectors count each play mode as one event type, whichever side it is for, and commentary never
skips a goal. The dataset's `opposites` tell learners that `goal_l` and `goal_r`, and so on, differ
only in their side.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from pathlib import Path

from attrs import frozen

from nlgkit import (
    Dataset,
    Domain,
    Example,
    Fold,
    Gold,
    Grammar,
    InputError,
    Item,
    Labelled,
    Published,
    Record,
    RemoteFile,
    Rescoring,
    Schema,
    Scope,
    Source,
    UnsupportedError,
    option,
)
from nlgkit.errors import unknown
from nlgkit.files import UTF8
from nlgkit_robocup.games import (
    Game,
    game_names,
    opposite_playmodes,
    read_events,
    read_game,
    read_gold,
)
from nlgkit_robocup.labels import KEY, label_event

_HERE = Path(__file__).parent
_RELEASE = (
    "https://raw.githubusercontent.com/yakazimir/Stuttgart-Code/"
    "ac636f1742280c1bd8b801bfeb9497dcaf31ef6b/sportscasterCorpus/"
)
_JAVA_SCALE = "BLEU may be on its authors' scale, about 2.5 above the standard one"


@frozen
class Options:
    without: tuple[str, ...] = option(
        (), "Games to leave unread. Without a test game, the folds are its inner folds, for tuning"
    )


class RoboCup(Domain):
    options = Options
    citation = (
        "David L. Chen and Raymond J. Mooney. Learning to Sportscast: A Test of Grounded "
        "Language Acquisition. ICML 2008."
    )
    licence = "None stated"
    key = KEY
    sample = _HERE / "sample"
    downloads = tuple(
        RemoteFile(name, _RELEASE + name, checksum)
        for checksum, name in map(str.split, (_HERE / "sha256sums").read_text().splitlines())
    )
    # A reading must be likelier than not, or any text that names a goalie passes for a block.
    reader = ("wasp", {"confidence": 0.5})
    # The four curves of Chen & Mooney (ICML 2008).
    curve_panels = (
        ("matching_f1", "Matching (F1)"),
        ("parsing_f1", "Parsing (F1)"),
        ("nist", "Generation (NIST)"),
        ("selection_f1", "Selection (F1)"),
    )
    published = (
        Published(
            "Chen & Mooney 2008, best",
            {"matching_f1": 68.1, "parsing_f1": 70.2, "bleu_multi": 45.6},
        ),
        Published(
            "Liang et al. 2009", {"matching_f1": 75.7, "parsing_f1": 80.3, "bleu_multi": 45.8}
        ),
        Published(
            "Chen, Kim & Mooney 2010, best",
            {"matching_f1": 79.3, "parsing_f1": 80.3, "bleu_multi": 46.0},
        ),
        Published(
            "Kim & Mooney 2010, best", {"matching_f1": 88.5, "parsing_f1": 81.0, "bleu_multi": 47.3}
        ),
        Published("Börschinger et al. 2011", {"parsing_f1": 86.0}),
        Published("WASPER-GEN, by Angeli et al. 2010", {"bleu": 28.7}),
        Published("Angeli et al. 2010, by Konstas & Lapata", {"bleu": 28.7}, _JAVA_SCALE),
        Published("Konstas & Lapata 2012, 1-best", {"bleu": 10.79}, _JAVA_SCALE),
        Published("Konstas & Lapata 2012", {"bleu": 30.9}, _JAVA_SCALE),
        Published("Mei et al. 2016", {"bleu": 29.4}),
    )

    def read(self, source: Source) -> Dataset:
        grammar, games = _read_games(source)
        return _dataset(grammar, games)

    def gold(self, source: Source) -> Gold:
        grammar, games = _read_games(source)
        known = (each for game in games for each in read_gold(source.path, game, grammar))
        return Gold(_meanings(known))

    def folds(self, source: Source) -> Sequence[Fold]:
        protocol = _Protocol(source)
        return protocol.folds(len(protocol.games) - 1)[::-1]

    def curve_folds(self, source: Source) -> Mapping[int, Sequence[Fold]]:
        protocol = _Protocol(source)
        return {size: protocol.folds(size) for size in range(1, len(protocol.games))}

    def rescorings(self, fold: Fold, texts: Sequence[str]) -> Iterable[Rescoring]:
        comments: dict[tuple[Record, ...], dict[str, None]] = defaultdict(dict)
        for item in fold.items:
            comments[item.records].update(dict.fromkeys(item.references))
        references = [list(comments[item.records]) for item in fold.items]
        return [Rescoring("bleu_multi", "bleu", texts, references)]

    def label(self, record: Record) -> Labelled:
        return label_event(record) or super().label(record)

    def read_events(self, path: Path, schema: Schema, encoding: str = UTF8) -> Iterator[Record]:
        if schema.grammar is None:
            raise UnsupportedError("This model has no MR grammar to read events with.")
        return (event for _, event in read_events(path, schema.grammar, encoding))


class _Protocol:
    """The games with their gold answers, read once for all folds."""

    def __init__(self, source: Source) -> None:
        self.grammar, self.games = _read_games(source)
        if len(self.games) < 2:
            raise InputError("Testing needs at least two games: one is held out.")
        self.gold = {game.name: read_gold(source.path, game, self.grammar) for game in self.games}
        self.commented = {game.name: _commented(game, self.gold[game.name]) for game in self.games}
        known = (each for examples in self.gold.values() for each in examples)
        self.items = {
            each.id: Item(each.id, each.records, (each.text,), position)
            for position, each in enumerate(known)
        }

    def folds(self, size: int) -> list[Fold]:
        """A fold for each combination of `size` training games and each other game."""
        folds = []
        for seen in combinations(self.games, size):
            names = [game.name for game in seen]
            train = _dataset(self.grammar, seen)
            meanings = _meanings(each for name in names for each in self.gold[name])
            unseen = [game for game in self.games if game.name not in names]
            for game in unseen:
                known = self.gold[game.name]
                gold = Gold(meanings, {}, known, game.events, self.commented[game.name])
                name = game.name if len(unseen) == 1 else f"{game.name} from {'+'.join(names)}"
                folds.append(Fold(name, train, tuple(self.items[each.id] for each in known), gold))
        return folds


def _read_games(source: Source) -> tuple[Grammar, list[Game]]:
    names = game_names(source.path)
    without = getattr(source.options, "without", ())
    for name in without:
        if name not in names:
            raise unknown("game", name, names)
    grammar = Grammar.load(source.path / "mrl-grammar", source.encoding)
    wanted = (name for name in names if name not in without)
    return grammar, [read_game(source.path, name, grammar, source.encoding) for name in wanted]


def _dataset(grammar: Grammar, games: Sequence[Game]) -> Dataset:
    # The simulator runs ten cycles a second.
    schema = Schema(Scope.ONE, grammar, always=("goal",), seconds_per_tick=0.1)
    examples = tuple(each for game in games for each in game.examples)
    events = tuple(each for game in games for each in game.events)
    return Dataset(schema, examples, events, opposites=opposite_playmodes(grammar))


def _meanings(known: Iterable[Example]) -> dict[str, Record]:
    return {each.id: each.records[0] for each in known}


def _commented(game: Game, known: Iterable[Example]) -> frozenset[str]:
    """For each comment with a meaning, the nearest event in time that has that meaning."""
    alike: dict[Record, list[Record]] = defaultdict(list)
    for event in game.events:
        alike[event].append(event)
    return frozenset(
        _nearest(events, each.time or 0).id for each in known if (events := alike[each.records[0]])
    )


def _nearest(events: Sequence[Record], time: float) -> Record:
    return min(events, key=lambda event: max((event.time or 0) - time, time - (event.end or 0), 0))
