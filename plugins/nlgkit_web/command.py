"""`nlgkit serve`."""

from pathlib import Path

import click

from nlgkit import Registry, load
from nlgkit.cli import options as shared
from nlgkit.errors import InputError
from nlgkit_web.forecast import Services
from nlgkit_web.forecast.command import service_options
from nlgkit_web.listening import listening_options, require_extra, run_server


@click.command()
@click.argument(
    "paths", metavar="MODEL...", nargs=-1, required=True, type=click.Path(path_type=Path)
)
@listening_options
@shared.set_option
@service_options
@click.pass_obj
def serve(
    registry: Registry,
    paths: tuple[Path, ...],
    host: str,
    port: int,
    names: tuple[str, ...],
    options: dict[str, object],
    services: Services,
) -> None:
    """Serve models as a JSON API and a page. Each goes by its file's name, less the ending."""
    require_extra()
    from nlgkit_web.api import create_app

    if len({path.stem for path in paths}) < len(paths):
        raise InputError("Two of the models have the same name. Rename one of the files.")
    models = {path.stem: load(path, options=options, registry=registry) for path in paths}
    run_server(create_app(models, hosts=(host, *names), services=services), host, port)
