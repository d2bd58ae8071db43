"""Decorators that compile the parsers' inner loops with Numba, and cache the machine code between runs.

A kernel is a compiled function that only other compiled functions call.
"""

import gc
import hashlib
import os
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, wraps
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite.binding import get_host_cpu_name
from numba.core import config as numba_config

F = TypeVar("F", bound=Callable[..., Any])

PACKAGE = Path(__file__).parent

_njit: Any = numba.njit
# No fastmath: it reorders sums to suit the processor, and a seed must repeat on any machine.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "no_cfunc_wrapper": True}

int64 = cast(Callable[[Any], int], np.int64)
"""Cast an argument to a 64-bit integer.

Without the cast, Numba compiles the called function again for each integer width and each literal.
"""


def kernel(function: F) -> F:
    """Compile a function that only other compiled functions call.

    Reference counting is off, so the function may neither allocate nor return an array.
    """
    return _njit(function, _nrt=False, no_cpython_wrapper=True, **_OPTIONS)


def allocating_kernel(function: F) -> F:
    """Compile a function that only other compiled functions call, and that may allocate arrays."""
    return _njit(function, _nrt=True, no_cpython_wrapper=True, **_OPTIONS)


def entry_point(function: F) -> F:
    """Wrap a function that Python calls, so that it is compiled on first use and cached on disk.

    The kernels that the function calls are compiled and cached with it.
    """
    folder = cache_folder()
    if folder:
        # Numba files machine code under its source's path and time of change, which differ with each install.
        source = _cached_source(Path(function.__code__.co_filename), folder)
        function.__code__ = function.__code__.replace(co_filename=str(source))
    config: Any = numba_config
    usual = config.CACHE_DIR
    config.CACHE_DIR = str(folder or "")
    try:
        compiled = _njit(function, cache=folder is not None, **_OPTIONS)
    finally:
        config.CACHE_DIR = usual
    name = f"{function.__module__}.{function.__name__}"

    @wraps(function)
    def call(*arguments: Any) -> Any:
        if folder and not (done := folder / f"{name}.done").exists():
            from filelock import FileLock

            # Of the trials that start together, one compiles and the others load its work.
            with FileLock(folder / f"{name}.lock"):
                with _no_collection():
                    compiled.compile(tuple(map(numba.typeof, arguments)))
                done.touch()
        return compiled(*arguments)

    return cast(F, call)


def _cached_source(source: Path, folder: Path) -> Path:
    """Return the copy of a source file in the cache folder, which the first process to ask writes.

    If it cannot be written, return the source itself.
    """
    copy = folder / source.name
    try:
        if not copy.exists():
            from filelock import FileLock

            with FileLock(copy.with_suffix(".lock")):
                if not copy.exists():
                    shutil.copyfile(source, copy.with_suffix(".part")).replace(copy)
    except OSError:
        return source
    return copy


@contextmanager
def _no_collection() -> Iterator[None]:
    """Pause garbage collection, which only wastes time on the millions of live objects of a compilation."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


@cache
def cache_folder() -> Path | None:
    """Return the first writable folder for compiled code, or None, in which case every process compiles."""
    # Numba watches a function's own file but not its callees', so the name covers all the sources.
    digest = hashlib.sha256(f"{sys.version} {numba.__version__} {get_host_cpu_name()}".encode())
    for source in sorted(PACKAGE.glob("*.py")):
        digest.update(source.read_bytes())
    user_cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111
    # Never inside the package: pip would leave that folder behind, where it hides a later editable install.
    places = (os.environ.get("NUMBA_CACHE_DIR"), Path(user_cache, "learnability"))
    for place in filter(None, places):
        folder = Path(place, f"compiled-{digest.hexdigest()[:16]}").absolute()
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            TemporaryFile(dir=folder).close()
            return folder
    return None
