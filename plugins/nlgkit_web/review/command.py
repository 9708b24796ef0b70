"""`nlgkit review`."""

from pathlib import Path

import click

from nlgkit import Registry
from nlgkit.cli import options as shared
from nlgkit_web.listening import port_option, require_extra, run_server


@click.command()
@shared.model_argument
@click.argument("rows", type=click.Path(path_type=Path, exists=True, dir_okay=False))
@click.option(
    "--most", type=click.IntRange(1), default=1000, metavar="N", help="Read N rows at most: 1,000."
)
@port_option
@shared.encoding_option
@click.pass_obj
def review(
    registry: Registry, model_path: Path, rows: Path, most: int, port: int, encoding: str
) -> None:
    """Read and edit MODEL's book in a browser, beside its texts for ROWS. Saving changes MODEL."""
    require_extra()
    from nlgkit_web.review.app import create_app
    from nlgkit_web.review.desk import Desk

    # The page writes to a file, so it is never offered to another machine.
    run_server(create_app(Desk(model_path, rows, encoding, most, registry)), "127.0.0.1", port)
