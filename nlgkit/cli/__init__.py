"""The `nlgkit` command. Each subcommand is imported only when it runs."""

import atexit
import gc
import logging
from pkgutil import resolve_name
from typing import Any, cast

import click

from nlgkit.cli.console import note, printable
from nlgkit.cli.process import clean_exit
from nlgkit.errors import NlgkitError
from nlgkit.interfaces.registry import Registry

_COMMANDS = {
    "train": "Learn from a table, or from a domain's corpus, and save the model.",
    "generate": "Write a text for each input row.",
    "check": "Check texts against their rows, whoever wrote them.",
    "gaps": "Pick the refused rows that are most worth writing a text for.",
    "parse": "Turn texts back into records.",
    "inspect": "Show what a model learned.",
    "run": "Train and test a learner, and print its scores.",
    "compare": "Set several learners side by side, with significance.",
    "score": "Score texts against references.",
    "data": "List and fetch the corpora.",
    "plugins": "List the domains, learners and other parts that are installed.",
}


class _Notes(logging.Handler):
    """Shows each of the library's notes once, on standard error."""

    def __init__(self) -> None:
        super().__init__()
        self.shown: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if (message := record.getMessage()) not in self.shown:
            self.shown.add(message)
            note(message)


class _Commands(click.Group):
    """The built-in commands and those of plugins. The context's object is the registry."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(dict.fromkeys([*_COMMANDS, *ctx.ensure_object(Registry).names("command")]))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        registry = ctx.ensure_object(Registry)
        if cmd_name in _COMMANDS:
            return cast(click.Command, resolve_name(f"nlgkit.cli.{cmd_name}:{cmd_name}"))
        if cmd_name in registry.names("command"):
            return cast(click.Command, registry.get("command", cmd_name))
        return None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        entries = ctx.ensure_object(Registry).entries("command")
        added = [(each.name, each.summary) for each in entries if each.name not in _COMMANDS]
        with formatter.section("Commands"):
            formatter.write_dl([*_COMMANDS.items(), *added])

    def main(self, *args: Any, **settings: Any) -> Any:
        with clean_exit():
            return super().main(*args, **settings)

    def invoke(self, ctx: click.Context) -> Any:
        logger, notes = logging.getLogger("nlgkit"), _Notes()
        level = logger.level
        logger.setLevel(logging.INFO)
        logger.addHandler(notes)
        try:
            return super().invoke(ctx)
        except NlgkitError as error:
            raise click.ClickException(printable(str(error))) from None
        finally:
            logger.removeHandler(notes)
            logger.setLevel(level)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="nlgkit")
def main() -> None:
    """Learn to turn data into text from examples."""
    # Training makes millions of small objects and no cycles, which the default would keep scanning.
    gc.set_threshold(100_000)
    # Nor need they be scanned as Python exits, which takes up to a fifth of a short command.
    atexit.register(gc.freeze)
