"""The child process of a job: reads a call from standard input, and writes its progress and result back."""

import os
import pickle
import sys
import threading
import traceback
from typing import Any, BinaryIO

from fairdash.errors import InputError


def _claim(descriptor: int, mode: str, substitute: int) -> Any:
    """Take a standard stream for our own use, so that no library can read from or print into it."""
    stream = os.fdopen(os.dup(descriptor), mode)
    os.dup2(substitute, descriptor)
    return stream


def _exit_when_closed(lifeline: BinaryIO) -> None:
    """The server holds the other end open for as long as it lives, however it ends."""
    lifeline.read()
    os._exit(1)


def main() -> None:
    requests = _claim(0, "rb", os.open(os.devnull, os.O_RDONLY))
    replies = _claim(1, "wb", 2)
    if hasattr(os, "nice"):
        os.nice(10)  # Pages stay quick while a job uses every core.

    def send(kind: str, content: object) -> None:
        replies.write(pickle.dumps((kind, content)))
        replies.flush()

    def progress(fraction: float, message: str = "", **details: Any) -> None:
        send("progress", {"fraction": float(fraction), "message": message, **details})

    call = pickle.load(requests)
    threading.Thread(target=_exit_when_closed, args=(requests,), daemon=True).start()
    try:
        function, args, kwargs = pickle.loads(call)
        send("result", function(*args, progress=progress, **kwargs))
    except InputError as error:
        send("error", str(error))
    except Exception as error:
        traceback.print_exc()
        send("error", f"The work stopped on an unexpected error ({type(error).__name__}: {error}).")
    sys.stdout.flush()
    os._exit(0)


if __name__ == "__main__":
    main()
