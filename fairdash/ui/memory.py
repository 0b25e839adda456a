"""The server's memory budget. Past it, closed tabs are dropped and then new files refused. Open tabs lose nothing."""

import ctypes
import gc
import os
import platform
import threading
from contextlib import suppress
from math import inf
from time import monotonic

import psutil
import pyarrow

from fairdash.errors import InputError
from fairdash.ui.workspaces import CLOSED_WITH_CACHE, WORKSPACES

VARIABLE = "FAIRDASH_MEMORY_GB"
GIGABYTE = 2**30
SHARE_OF_COMPUTER = 0.75
# A CSV file, its table and its analysis take about this many times the file's size.
GROWTH = 4
# So long an admitted file may take to be read, and so to show in the memory in use.
READING_SECONDS = 20

_arriving: list[tuple[float, int]] = []
_lock = threading.Lock()


def budget() -> float:
    """In bytes."""
    text = os.environ.get(VARIABLE)
    if not text:
        return SHARE_OF_COMPUTER * psutil.virtual_memory().total
    try:
        if 0 < (gigabytes := float(text)) < inf:
            return gigabytes * GIGABYTE
    except ValueError:
        pass
    raise InputError(f'{VARIABLE} is "{text}". Set it to a number of gigabytes above 0, such as 8.')


def in_use() -> int:
    return psutil.Process().memory_info().rss


def admit(size: int) -> None:
    """Set memory aside for a file of `size` bytes that has just come, or raise InputError."""
    needed, limit, now = GROWTH * size, budget(), monotonic()
    with _lock:
        _arriving[:] = [(since, amount) for since, amount in _arriving if now - since < READING_SECONDS]
        promised = sum(amount for _, amount in _arriving)
        allowed = limit - promised - needed
        if in_use() > allowed:
            WORKSPACES.empty_caches()
            _release_unused()
            # Nobody's work is dropped for a file that would be refused all the same.
            if in_use() - GROWTH * sum(space.size for space in WORKSPACES.closed().values()) <= allowed:
                _drop_down_to(allowed)
        if (free := limit - in_use() - promised) < needed:
            raise InputError(
                f"The upload was not opened: it needs about {_megabytes(needed)} of memory, and only "
                f"{_megabytes(free)} of fairdash's budget of {limit / GIGABYTE:.3g} GB is free. All open work is "
                f"unchanged. Try a smaller file, or again later. Whoever starts fairdash can raise the budget "
                f"with {VARIABLE}."
            )
        _arriving.append((now, needed))


def make_room() -> None:
    """For a tab that opens: bring the memory in use within the budget, as far as closed tabs can."""
    WORKSPACES.empty_caches(sparing=CLOSED_WITH_CACHE)
    # A faulty budget is reported at the first upload.
    with _lock, suppress(InputError):
        if in_use() > budget() and WORKSPACES.closed():
            WORKSPACES.empty_caches()
            _release_unused()
            _drop_down_to(budget())


def _drop_down_to(allowed: float) -> None:
    while (excess := in_use() - allowed) > 0 and WORKSPACES.drop(excess / GROWTH):
        _release_unused()


def _release_unused() -> None:
    """Allocators keep freed memory for later, and it would count as in use."""
    gc.collect()
    pyarrow.default_memory_pool().release_unused()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


def _megabytes(size: float) -> str:
    return f"{max(size, 0) / 2**20:,.1f} MB"
