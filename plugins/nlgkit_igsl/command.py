"""`nlgkit sportscast`."""

import re
from collections.abc import Collection, Iterable, Iterator
from itertools import chain
from pathlib import Path

import click

from nlgkit import Model, Registry, load
from nlgkit.cli import options as shared
from nlgkit.cli.console import note
from nlgkit.errors import CannotSayError, InputError, unknown
from nlgkit.files import STDIN, write_text_atomically
from nlgkit.records import Record
from nlgkit_igsl import subtitles
from nlgkit_igsl.commentary import PACE, Comment, commentate, follow

_PROBLEMS_SHOWN = 10


def _seconds(_context: click.Context, _option: click.Parameter, given: str | None) -> float | None:
    if given is None:
        return None
    if not re.fullmatch(r"(\d{1,4}:\d\d:)?\d{1,12}(\.\d+)?", given):
        raise click.BadParameter("Write it in seconds, or as 14:30:00.")
    return sum(float(part) * 60.0**i for i, part in enumerate(reversed(given.split(":"))))


@click.command()
@shared.model_argument
@click.argument("events_path", metavar="EVENTS", type=shared.FILE)
@click.option("-o", "--output", type=shared.FILE, default="-", help="A .txt, .srt or .vtt file.")
@click.option(
    "--format", "kind", type=click.Choice(subtitles.FORMATS), help="By default, the file's suffix."
)
@click.option(
    "--always",
    multiple=True,
    metavar="TYPE",
    help="Never skip this type of event, and let it interrupt. It replaces the domain's "
    "defaults; --always '' leaves none.",
)
@click.option(
    "--pace",
    type=click.FloatRange(1, 1000),
    default=PACE,
    show_default=True,
    help="Characters spoken in a second.",
)
@click.option(
    "--start", metavar="TIME", callback=_seconds, help="The stream's time when the video starts."
)
@shared.set_option
@shared.encoding_option
@shared.seed_option
@click.pass_obj
def sportscast(
    registry: Registry,
    model_path: Path,
    events_path: Path,
    output: Path,
    kind: str | None,
    always: tuple[str, ...],
    pace: float,
    start: float | None,
    options: dict[str, object],
    encoding: str,
    seed: int,
) -> None:
    """Write timed commentary on EVENTS. With `-`, follow standard input line by line.

    An event that was chosen but cannot be said is reported, and the exit status is 1.
    """
    kind = kind or output.suffix.lower().lstrip(".") or "txt"
    if kind not in subtitles.FORMATS:
        raise unknown("format", kind, subtitles.FORMATS)
    shared.protect_inputs(output, events_path, model_path)
    model = load(model_path, options=options, registry=registry)
    events = _noting_new_types(model.domain.read_events(events_path, model.schema, encoding), model)
    live = not events_path.is_file()
    head = [*filter(None, [next(events, None)])] if live else list(events)
    if not head:
        raise InputError(f"{events_path} has no events.")
    if start is None:
        first = min(event.time or 0 for event in head) * model.schema.seconds_per_tick
        start = subtitles.default_origin(first)
    types = [each for each in always if each] if always else model.schema.always
    speak = follow if live else commentate
    comments = speak(model, chain(head, events), always=types, pace=pace, seed=seed)
    failed: list[Record] = []
    _write(subtitles.write(_noting_problems(comments, model, types, failed), kind, start), output)
    if failed:
        raise CannotSayError(f"{len(failed):,} chosen events could not be said.")


def _noting_new_types(events: Iterable[Record], model: Model) -> Iterator[Record]:
    known = set(model.selection.probabilities if model.selection else ())
    for event in events:
        if known and event.event_type not in known and event.event_type not in model.schema.always:
            known.add(event.event_type)
            note(f"Training had no event of type {event.event_type!r}, so none will be said.")
        yield event


def _noting_problems(
    comments: Iterable[Comment], model: Model, always: Collection[str], failed: list[Record]
) -> Iterator[Comment]:
    chances = model.selection.probabilities if model.selection else {}
    for comment in comments:
        if not comment.problem:
            yield comment
            continue
        # An event that seldom draws a comment is not owed one.
        if (kind := comment.event.event_type) not in always and chances.get(kind, 0) < 0.5:
            continue
        failed.append(comment.event)
        if len(failed) <= _PROBLEMS_SHOWN:
            note(f"{model.domain.show([comment.event], model.schema)}: {comment.problem}")


def _write(pieces: Iterable[str], output: Path) -> None:
    if output == STDIN:
        for piece in pieces:
            click.echo(piece, nl=False)
    else:
        with write_text_atomically(output) as file:
            file.writelines(pieces)
