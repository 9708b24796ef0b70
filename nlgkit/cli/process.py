"""The command as a process: its standard output, and the signals that end it."""

import errno
import io
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

import click

_WRITE_FAILURES = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.EBADF)


@contextmanager
def clean_exit() -> Iterator[None]:
    """However the command ends, it shows no traceback and leaves no partial file or worker."""
    try:
        _prepare_output()
        if threading.excepthook is threading.__excepthook__:
            threading.excepthook = _on_thread_error
        with _unwinding_on_signals():
            yield
    except OSError as error:
        if error.errno not in _WRITE_FAILURES:
            raise
        click.ClickException(f"Cannot write the output: {error.strerror}.").show()
        # Python would try again to flush it on exit, and complain.
        with suppress(OSError):
            sys.stdout.close()
        sys.exit(1)


def _prepare_output() -> None:
    if sys.stdout is None:  # closed, as by `>&-`
        sys.stdout = open(os.devnull, "w")  # noqa: PTH123, SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A pipe or a file gets UTF-8, as any file does. Windows would choose cp1252.
        encoding = None if sys.stdout.isatty() else "utf-8"
        sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")


def _on_thread_error(failure: threading.ExceptHookArgs) -> None:
    # loky kills its workers and forgets their tasks, and then looks up one that was just sent.
    finish = getattr(failure.thread, "join_executor_internals", None)
    if finish and failure.exc_type is KeyError:
        finish()
    else:
        threading.__excepthook__(failure)


@contextmanager
def _unwinding_on_signals() -> Iterator[None]:
    """By default these signals end Python on the spot, and no `finally` runs."""
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    with ExitStack() as restore:
        for number in numbers if threading.current_thread() is threading.main_thread() else ():
            if signal.getsignal(number) is signal.SIG_DFL:
                signal.signal(number, lambda number, _: sys.exit(128 + number))
                restore.callback(signal.signal, number, signal.SIG_DFL)
        yield
