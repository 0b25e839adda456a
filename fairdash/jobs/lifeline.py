"""How a child process gets its task from its parent, and ends with it."""

import os
import pickle
import threading
from typing import Any, BinaryIO


def take_stream(descriptor: int, mode: str, substitute: int) -> Any:
    """Take a standard stream for our own use, so that no library can read from or print into it."""
    stream = os.fdopen(os.dup(descriptor), mode)
    os.dup2(substitute, descriptor)
    return stream


def receive_from_parent() -> Any:
    """What the parent pickled to standard input. From then on, this process exits when that pipe closes.

    The pipe leaves descriptor 0 first: on Windows, loading SciPy hangs while a thread is reading from there.
    """
    pipe = take_stream(0, "rb", os.open(os.devnull, os.O_RDONLY))
    message = pickle.load(pipe)
    threading.Thread(target=_exit_when_closed, args=(pipe,), daemon=True).start()
    return message


def _exit_when_closed(pipe: BinaryIO) -> None:
    """The parent holds the other end open for as long as it lives, however it ends."""
    os.read(pipe.fileno(), 1)
    os._exit(1)
