"""How long work reports its progress, whether it runs in a job or in the caller's process."""

from typing import Any, Protocol


class Progress(Protocol):
    """A function to which slow work reports how far it is."""

    def __call__(self, fraction: float, message: str = "", **details: Any) -> None: ...


def silent(fraction: float, message: str = "", **details: Any) -> None:
    """Report nothing."""


def part_of(progress: Progress, start: float, end: float) -> Progress:
    """For a step that takes the work from the fraction `start` to `end`."""

    def report(fraction: float, message: str = "", **details: Any) -> None:
        progress(start + fraction * (end - start), message, **details)

    return report
