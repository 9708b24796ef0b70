"""What the commands that start a server share. It imports without the extra `web`."""

from __future__ import annotations

from contextlib import suppress
from importlib.util import find_spec
from typing import TYPE_CHECKING

import click

from nlgkit.cli import options as shared
from nlgkit.cli.console import note
from nlgkit.errors import UnsupportedError

if TYPE_CHECKING:
    from fastapi import FastAPI


port_option = click.option(
    "--port", type=click.IntRange(0, 65535), default=8000, help="8000, or 0 for any free port."
)


def listening_options(command: shared.Command) -> shared.Command:
    host = click.option(
        "--host", default="127.0.0.1", show_default=True, help="The address to listen on."
    )
    names = click.option(
        "--allow-host", "names", multiple=True, metavar="NAME", help="Answer to this host name too."
    )
    return host(port_option(names(command)))


def require_extra() -> None:
    if not (find_spec("fastapi") and find_spec("uvicorn")):
        raise UnsupportedError(
            "This command needs nlgkit's extra `web`. Install it with: pip install fastapi uvicorn"
        )


def run_server(app: FastAPI, host: str, port: int) -> None:
    from nlgkit_web.site import address, listen, server

    with listen(host, port) as listener, suppress(KeyboardInterrupt):
        note(f"Open {address(listener)} in a browser. Ctrl-C stops the server.")
        if not listener.getsockname()[0].startswith(("127.", "::1")):
            note("There is no password: anyone who can reach this address can use it.")
        server(app).run([listener])
