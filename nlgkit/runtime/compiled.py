"""The decorator for compiled inner loops. Importing this module imports numba.

numba's cache goes stale when a kernel calls one in another file, and never hits when a kernel is
an argument. So kernels take arrays and integers, and kernels that call each other share a file.
"""

import linecache
import logging
import zlib
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.core.types.misc import unliteral

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile a function on first use, and keep the compiled code on disk."""
    return _compile(function)


def inner_kernel(function: Function) -> Function:
    """A kernel that makes no arrays. It is inlined and counts no references, so calls are free."""
    compiled: Any = _compile(function, forceinline=True, _nrt=False)
    # Or it would be compiled again for each constant that a caller passes.
    template = compiled.get_call_template
    compiled.get_call_template = lambda args, named: template(tuple(map(unliteral, args)), named)
    return cast(Function, compiled)


def _compile(function: Function, **options: bool) -> Function:
    # numba unpickles an old cache before it sees that it is stale, and fails if a type has gone.
    # It names the cache after the function, so each version of the source gets a name of its own.
    function.__qualname__ += f"_{_checksum(function.__code__.co_filename):08x}"
    try:
        return cast(
            Function, numba.njit(cache=True, nogil=True, no_cfunc_wrapper=True, **options)(function)
        )
    except RuntimeError:
        # Neither the install nor the home folder is writable.
        return cast(Function, numba.njit(nogil=True, **options)(function))


@cache
def _checksum(source: str) -> int:
    return zlib.crc32("".join(linecache.getlines(source)).encode())


class _CompileNote(event.Listener):  # type: ignore[misc]
    def on_start(self, started: Any) -> None:
        if started.data["dispatcher"].py_func.__module__.startswith("nlgkit"):
            logging.getLogger("nlgkit").info("Compiling inner loops. Later runs reuse them.")

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _CompileNote())
