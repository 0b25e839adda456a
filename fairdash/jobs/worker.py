"""The child process of a job: reads a call from standard input, and writes its progress and result back."""

import os
import pickle
import sys
import traceback
from typing import Any

from fairdash.errors import InputError
from fairdash.jobs.lifeline import receive_from_parent, take_stream


def main() -> None:
    replies = take_stream(1, "wb", 2)
    if hasattr(os, "nice"):
        os.nice(10)  # Pages stay quick while a job uses every core.

    def send(kind: str, content: object) -> None:
        replies.write(pickle.dumps((kind, content)))
        replies.flush()

    def progress(fraction: float, message: str = "", **details: Any) -> None:
        send("progress", {"fraction": float(fraction), "message": message, **details})

    call = receive_from_parent()
    try:
        function, args, kwargs = pickle.loads(call)
        send("result", function(*args, progress=progress, **kwargs))
    except InputError as error:
        send("error", error.message)
    except Exception as error:
        traceback.print_exc()
        send("error", f"The work stopped on an unexpected error ({type(error).__name__}: {error}).")
    sys.stdout.flush()
    os._exit(0)


if __name__ == "__main__":
    main()
