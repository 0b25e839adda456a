"""Giving a command the options that all commands on a table share. Nothing heavy is imported here."""

import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any

import typer

from fairdash.api.request import Request

CHANGE = "change"
"""The gate that watches the periods."""
Json = Annotated[bool, typer.Option("--json", help="Print JSON alone on standard output.")]


def with_request(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command these options, gathered in its first parameter. Its own options come first in the help."""
    data, *shared = inspect.signature(Request).parameters.values()
    own = list(inspect.signature(command).parameters.values())[1:]
    parameters = [p.replace(kind=inspect.Parameter.KEYWORD_ONLY) for p in (data, *own, *shared)]

    @functools.wraps(command)
    def wrapper(**given: Any) -> None:
        command(Request(**{p.name: given.pop(p.name) for p in (data, *shared)}), **given)

    wrapper.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    wrapper.__annotations__ = {p.name: p.annotation for p in parameters}
    return wrapper
