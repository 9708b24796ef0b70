"""`nlgkit data`."""

from pathlib import Path

import click

from nlgkit.cli.console import note, print_sections, progress_bars
from nlgkit.errors import NlgkitError
from nlgkit.interfaces.learner import Context, Section
from nlgkit.interfaces.registry import Registry
from nlgkit.storage.corpora import fetch_corpus, fetched_path, find_corpus


@click.group(invoke_without_command=True)
@click.pass_context
def data(context: click.Context) -> None:
    """List and fetch the corpora."""
    if context.invoked_subcommand is None:
        context.invoke(list_corpora)


@data.command("list")
@click.pass_obj
def list_corpora(registry: Registry) -> None:
    """Show where each domain's data would come from."""
    rows = []
    for name in registry.names("domain"):
        try:
            domain = registry.domain(name)
            path, corpus = find_corpus(name, domain)
            cure = f"; `nlgkit data fetch {name}` gets the corpus" if domain.downloads else ""
            where = str(path) if corpus == "real" else f"the synthetic sample{cure}"
            rows.append((name, where, domain.licence))
        except NlgkitError as error:
            rows.append((name, str(error), ""))
    print_sections([Section("Corpora", ("domain", "data", "licence"), rows)])


@data.command()
@click.argument("name", metavar="DOMAIN")
@click.option("--to", type=click.Path(path_type=Path, file_okay=False), help="Save it here.")
@click.pass_obj
def fetch(registry: Registry, name: str, to: Path | None) -> None:
    """Download a domain's corpus, check it, and print its folder."""
    domain = registry.domain(name)
    if to is None and fetched_path(name).exists():
        note(f"{name} is already fetched.")
        click.echo(fetched_path(name))
        return
    with progress_bars() as progress:
        path = fetch_corpus(name, domain, Context(registry, progress=progress), to)
    note(f"Cite: {domain.citation}\nLicence: {domain.licence}")
    click.echo(path)
