"""The decorator for compiled inner loops. Importing this module imports numba.

numba's cache goes stale when a kernel calls one in another file, and never hits when a kernel is
an argument. So kernels take arrays and integers, and kernels that call each other share a file.
"""

import linecache
import logging
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
from numba.core.types.misc import unliteral

Function = TypeVar("Function", bound=Callable[..., Any])

_NO_ENTRY = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile a function on first use, and keep the compiled code on disk."""
    # numba unpickles an old cache before it sees that it is stale, and fails if a type has gone.
    # It names the cache after the function, so each version of the source gets a name of its own.
    function.__qualname__ += f"_{_checksum(function.__code__.co_filename):08x}"
    compiled = numba.njit(nogil=True, no_cfunc_wrapper=True)(function)
    # It fails if neither the install nor the home folder is writable.
    with suppress(RuntimeError):
        if compiled is not function:  # NUMBA_DISABLE_JIT
            compiled._cache = _QuickCache(function)
    return cast(Function, compiled)


def inner_kernel(function: Function) -> Function:
    """A kernel for other kernels to call. It makes no arrays, and is inlined, so calls are free.

    It is compiled with no entry from Python, which would take as long as its body to compile.
    Python code that calls it runs it uncompiled.
    """
    compiled = numba.njit(forceinline=True, _nrt=False, **_NO_ENTRY)(function)
    if compiled is function:  # NUMBA_DISABLE_JIT
        return function
    template = compiled.get_call_template
    compiled.get_call_template = lambda args, named: template(tuple(map(_widened, args)), named)
    # numba's type refers to the compiled function only weakly.
    vars(function).update(_numba_type_=numba.typeof(compiled), _compiled=compiled)
    return function


def _widened(argument: Any) -> Any:
    """Or a kernel would be compiled again for each constant, and each size of integer."""
    plain = unliteral(argument)
    return numba.int64 if plain in (numba.int32, numba.uint32) else plain


class _QuickCache(FunctionCache):  # type: ignore[misc]
    """numba's own first imports the whole compiler and scipy.linalg, which takes 0.3 s."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Compiled code needs only the allocator.
        rtsys.initialize(context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)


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
