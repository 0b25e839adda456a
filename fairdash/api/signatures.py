"""Spelling out the shared options in a public function's signature and docstring."""

import inspect
import re
from collections.abc import Callable
from textwrap import fill
from typing import Any, TypeVar

from fairdash.options.declaring import Option
from fairdash.settings import OPTIONS

F = TypeVar("F", bound=Callable[..., Any])


def _in_python(option: Option) -> str:
    text = option.in_python or str(option.help)
    return re.sub(r"repeat( it)?(?=[.,]| for an)", "give a list", text)


KEYWORDS = {
    **{name: _in_python(one.option) for name, one in OPTIONS.items() if one.option.for_frames},
    "model": "A fitted model, a function from a frame to scores, or a model's file.",
    "test": "Judge on this pandas frame; train on `frame`.",
    "config": "A saved analysis; other options override it.",
}
"""The keywords that every function on a frame takes, with their meanings."""


def with_options(function: F) -> F:
    """Name each of the `KEYWORDS` in place of `**options`."""
    signature = inspect.signature(function)
    own = [one for one in signature.parameters.values() if one.kind != one.VAR_KEYWORD]
    shared = [inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None) for name in KEYWORDS]
    function.__signature__ = signature.replace(parameters=[*own, *shared])  # type: ignore[attr-defined]
    entries = "\n".join(
        f"{name}\n{fill(meaning, 100, initial_indent='    ', subsequent_indent='    ')}"
        for name, meaning in KEYWORDS.items()
    )
    function.__doc__ = (inspect.getdoc(function) or "").replace(
        "\n\nReturns\n", f"\n{entries}\n\nReturns\n", 1
    )
    return function
