"""Spelling out the shared options in a public function's signature and docstring."""

import inspect
import re
from collections.abc import Callable
from textwrap import fill
from typing import Annotated, Any, TypeVar, get_args, get_origin

from fairdash.api.opening import Inputs
from fairdash.api.request import Request

F = TypeVar("F", bound=Callable[..., Any])
_IN_PYTHON = {
    "score": "A column of scores, or a Series that is joined by index.",
    "prediction": "A column of decisions, or a Series that is joined by index.",
    "model": "A fitted model, a function from a frame to scores, or a model's file.",
    "bins": 'Cut a number into left-closed bands, as in {"age": [25, 40]}.',
    "one_hot": 'Join 0/1 columns into one, as in {"race": ["black", "white"]}.',
    "wording": 'Your words for the people, decision or outcome, as in {"people": "applicants"}.',
    "test": "Judge on this pandas frame; train on `frame`.",
}


def with_options(function: F) -> F:
    """Name each key of `Inputs` in place of `**options`, with the words of its flag's help."""
    signature = inspect.signature(function)
    own = [one for one in signature.parameters.values() if one.kind != one.VAR_KEYWORD]
    shared = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=kind)
        for name, kind in Inputs.__annotations__.items()
    ]
    function.__signature__ = signature.replace(parameters=[*own, *shared])  # type: ignore[attr-defined]
    entries = "\n".join(f"{one.name}\n{_meaning(one.name)}" for one in shared)
    function.__doc__ = (inspect.getdoc(function) or "").replace(
        "\n\nReturns\n", f"\n{entries}\n\nReturns\n", 1
    )
    return function


def _meaning(name: str) -> str:
    described = Request.__annotations__[name]
    assert get_origin(described) is Annotated
    text = _IN_PYTHON.get(name) or get_args(described)[1].help
    text = re.sub(r"--([a-z-]+)", lambda flag: f"`{flag[1].replace('-', '_')}`", text)
    text = re.sub(r"repeat( it)?(?=[.,]| for an)", "give a list", text)
    return fill(text, 100, initial_indent="    ", subsequent_indent="    ")
