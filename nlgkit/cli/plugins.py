"""`nlgkit plugins`."""

import json
import textwrap

import attrs
import click

from nlgkit.cli import options as shared
from nlgkit.errors import unknown
from nlgkit.interfaces.registry import KINDS, Entry, Registry


@click.command()
@click.argument("name", required=False)
@shared.json_option
@click.pass_obj
def plugins(registry: Registry, name: str | None, as_json: bool) -> None:
    """List the installed parts or, given a NAME, show that part's options."""
    entries = [entry for kind in KINDS for entry in registry.entries(kind)]
    if name and name not in (known := {entry.name for entry in entries}):
        raise unknown("part", name, known)
    entries = [entry for entry in entries if name in (None, entry.name)]
    if as_json:
        parts = [attrs.asdict(each, filter=attrs.filters.exclude("target")) for each in entries]
        click.echo(json.dumps({"parts": parts, "problems": registry.problems}))
    elif name:
        for entry in entries:
            _show(entry, registry.get(entry.kind, entry.name))
    else:
        formatter = click.HelpFormatter(max_width=110)
        for kind in KINDS:
            with formatter.section(kind.replace("_", " ").capitalize() + "s"):
                formatter.write_dl(
                    [(e.name, e.summary) for e in entries if e.kind == kind] or [("", "")]
                )
        click.echo(formatter.getvalue(), nl=False)
    for problem in registry.problems:
        click.echo(problem, err=True)


def _show(entry: Entry, part: object) -> None:
    click.echo(f"{entry.name}: a {entry.kind} from plugin {entry.plugin}. {entry.summary}")
    for about in ("citation", "licence"):
        if text := getattr(part, about, ""):
            click.echo(textwrap.fill(f"{about.capitalize()}: {text}", 100))
    if attrs.has(kind := getattr(part, "options", object)) and attrs.fields(kind):
        formatter = click.HelpFormatter(max_width=110)
        with formatter.section("Options"):
            formatter.write_dl([_option(each) for each in attrs.fields(kind)])
        click.echo(formatter.getvalue(), nl=False)


def _option(field: "attrs.Attribute[object]") -> tuple[str, str]:
    default = "" if field.default in (None, ()) else field.default
    later = " Also for `generate`." if field.metadata.get("decoding") else ""
    return f"{field.name}={default}", field.metadata.get("summary", "") + later
