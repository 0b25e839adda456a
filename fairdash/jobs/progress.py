"""How long work reports its progress, whether it runs in a job or in the caller's process."""

from typing import Any, Protocol


class Progress(Protocol):
    def __call__(self, fraction: float, message: str = "", **details: Any) -> None: ...


def silent(fraction: float, message: str = "", **details: Any) -> None:
    """Report nothing."""
