"""Tables, notes and progress bars. Results go to standard output, the rest to standard error."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from nlgkit.interfaces.domain import Domain
    from nlgkit.interfaces.learner import Progress, Section
    from nlgkit.storage.corpora import Corpus

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def note(message: str) -> None:
    click.echo(printable(message), err=True)


def printable(text: str) -> str:
    """Users' text without the control characters that a terminal would obey."""
    return _CONTROL.sub(" ", encodable(text))


def encodable(text: str) -> str:
    """JSON can hold half of a surrogate pair, and UTF-8 cannot. It keeps its JSON escape."""
    return text.encode(errors="backslashreplace").decode()


def note_sample(name: str, domain: Domain) -> None:
    """Say that the data is the bundled sample, and how to get the real thing."""
    cure = f"run `nlgkit data fetch {name}`" if domain.downloads else "pass --data"
    note(f"Using the small synthetic sample of {name}. For real data, {cure}.")


def data_label(corpus: Corpus) -> str:
    return "synthetic sample" if corpus == "sample" else "real data"


def print_sections(sections: Iterable[Section]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    console = Console(width=None if sys.stdout.isatty() else 140)
    for section in sections:
        table = Table(box=box.SIMPLE_HEAD, show_header=any(section.columns), pad_edge=False)
        for column in section.columns:
            table.add_column(Text(column), overflow="fold")
        for row in section.rows:
            table.add_row(*(Text(printable(cell)) for cell in row))
        console.print(Text(printable(section.title), "bold"))
        with console.capture() as captured:
            console.print(table)
        lines = [line.rstrip() for line in captured.get().splitlines()]
        click.echo("\n".join(filter(None, lines)) + "\n")


@contextmanager
def progress_bars() -> Iterator[Progress | None]:
    """A bar for each running task, where standard error is a terminal."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich import progress
    from rich.console import Console

    tasks: dict[str, progress.TaskID] = {}
    with progress.Progress(
        *progress.Progress.get_default_columns()[:2],
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as bars:

        def report(task: str, done: int, total: int) -> None:
            if task not in tasks:
                tasks[task] = bars.add_task(task, total=total or None)
            bars.update(tasks[task], completed=done)
            if done == total:
                bars.remove_task(tasks.pop(task))

        yield report
