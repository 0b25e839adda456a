"""Giving a command the options that all commands on a table share. Nothing heavy is imported here."""

import functools
import inspect
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from fairdash.criteria import Criterion
from fairdash.errors import InputError, flag
from fairdash.options.declaring import Declared, Panel
from fairdash.settings import OPTIONS

CHANGE = "change"
"""The gate that watches the periods."""
Gate = StrEnum("Gate", {name.upper(): str(name) for name in (*Criterion, CHANGE)})  # type: ignore[misc]
FailOn = Annotated[
    list[Gate] | None,
    typer.Option(
        metavar="CRITERION",
        help=f"Exit with status 1 unless this holds; repeat it. One of {', '.join(Gate)}.",
    ),
]
Strict = Annotated[bool, typer.Option("--strict", help="With --fail-on, every segment must hold too.")]
AllowInconclusive = Annotated[
    bool, typer.Option("--allow-inconclusive", help="With --fail-on, pass unless something clearly fails.")
]
AnyRate = Annotated[bool, typer.Option("--any-rate", help="Let the number selected differ from today's.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON alone on standard output.")]
Force = Annotated[bool, typer.Option("--force", help="Replace an existing file of another kind.")]


def option(text: str, metavar: str | None = None, *names: str, panel: str | None = None) -> Any:
    """A flag of a command, whose help states any default itself."""
    return typer.Option(*names, help=text, metavar=metavar, rich_help_panel=panel, show_default=False)


@dataclass(frozen=True)
class Request:
    """What the user typed: the files to read, and the other `options` as Python would give them."""

    data: Annotated[
        list[Path] | None,
        typer.Argument(help="A table, several of one layout, or a folder of Parquet files."),
    ] = None
    model: Annotated[Path | None, option("A saved model.", "FILE", panel=Panel.DECISIONS)] = None
    trust: Annotated[
        bool,
        typer.Option("--trust", help="Load a model file that can run code.", rich_help_panel=Panel.DECISIONS),
    ] = False
    test: Annotated[Path | None, option("Judge on this table; train on DATA.", "FILE", panel=Panel.FILES)] = (
        None
    )
    scores: Annotated[
        Path | None, option("A second table of scores, joined by --id.", "FILE", panel=Panel.FILES)
    ] = None
    config: Annotated[
        Path | None, option("A saved analysis; other options override it.", "FILE", panel=Panel.ANALYSIS)
    ] = None
    options: dict[str, Any] = field(default_factory=dict)

    @property
    def inputs(self) -> tuple[Path | None, ...]:
        """The tables and the model that are read."""
        return *(self.data or ()), self.test, self.scores, self.model


def flag_of(declared: Declared) -> Any:
    """The annotation that gives a command's parameter this option's flag."""
    own = declared.option
    flags = f"{declared.flag}/{flag(own.opposite)}" if own.opposite else declared.flag
    text = re.sub(r"`(\w+)`", lambda keyword: flag(keyword[1]), str(own.help))
    return Annotated[own.form.terminal_type | None, option(text, declared.metavar, flags, panel=own.panel)]


def with_options(*names: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Give a command the flags of these options, gathered in its first parameter as Python would give them."""

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @functools.wraps(command)
        def wrapper(**given: Any) -> None:
            command(_taken_from(given, names), **given)

        return _with_parameters(wrapper, [*_own_parameters(command), *_parameters_for(names)])

    return decorate


def with_request(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command all the options and files, gathered in its first parameter. Its own come first in the help."""
    data, *files, _ = inspect.signature(Request).parameters.values()

    @functools.wraps(command)
    def wrapper(**given: Any) -> None:
        options = _taken_from(given, OPTIONS)
        command(Request(**{p.name: given.pop(p.name) for p in (data, *files)}, options=options), **given)

    return _with_parameters(wrapper, [data, *_own_parameters(command), *_parameters_for(OPTIONS), *files])


def _own_parameters(command: Callable[..., None]) -> list[inspect.Parameter]:
    return list(inspect.signature(command).parameters.values())[1:]


def _parameters_for(names: Iterable[str]) -> list[inspect.Parameter]:
    kind = inspect.Parameter.KEYWORD_ONLY
    return [inspect.Parameter(name, kind, default=None, annotation=flag_of(OPTIONS[name])) for name in names]


def _taken_from(given: dict[str, Any], names: Iterable[str]) -> dict[str, Any]:
    return {
        name: OPTIONS[name].option.form.from_terminal(typed, OPTIONS[name].flag)
        for name in names
        if (typed := given.pop(name)) is not None
    }


def _with_parameters(
    wrapper: Callable[..., None], parameters: list[inspect.Parameter]
) -> Callable[..., None]:
    parameters = [p.replace(kind=inspect.Parameter.KEYWORD_ONLY) for p in parameters]
    wrapper.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    wrapper.__annotations__ = {p.name: p.annotation for p in parameters}
    return wrapper


class StrictCommand(TyperCommand):
    """A command that refuses an option given twice, where only the last would count."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _, _, given = self.make_parser(ctx).parse_args(args=list(args))
        for option in given:
            plain_switch = getattr(option, "is_flag", False) and not option.secondary_opts
            if given.count(option) > 1 and not (option.multiple or plain_switch):
                flags = " or ".join((*option.opts, *option.secondary_opts))
                raise InputError(
                    f"{flags} takes one value, but was given {given.count(option)} times. Give it once."
                )
        return super().parse_args(ctx, args)
