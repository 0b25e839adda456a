"""Printing to a terminal. Users' text is never read as markup."""

import json
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from rich import box
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn
from rich.table import Table

from fairdash.jobs import progress as protocol
from fairdash.notes import with_flags

if TYPE_CHECKING:
    import pandas as pd

    from fairdash.api.results import Result


def _console(*, stderr: bool = False) -> Console:
    # In a pipe or a log nothing limits the width, and wrapped cells would be hard to search.
    width = None if (sys.stderr if stderr else sys.stdout).isatty() else 200
    return Console(stderr=stderr, width=width, markup=False, highlight=False, emoji=False)


def _printable(text: object) -> str:
    """Without control characters, which a terminal would obey."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "\N{REPLACEMENT CHARACTER}", str(text))


def say(text: str = "", *, bold: bool = False, stderr: bool = False) -> None:
    _console(stderr=stderr).print(_printable(text), style="bold" if bold else None, soft_wrap=True)


def print_json(content: Any) -> None:
    print(json.dumps(content, indent=2, allow_nan=False), flush=True)


def print_table(frame: "pd.DataFrame") -> None:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    for name in frame.columns:
        table.add_column(_printable(name), overflow="fold")
    for row in frame.itertuples(index=False):
        table.add_row(*map(_printable, row))
    _console().print(table)


def print_warnings(warnings: Iterable[str]) -> None:
    for warning in with_flags(warnings):
        say(f"Note: {warning}")


def print_result(result: "Result", *, as_json: bool) -> None:
    from fairdash.reports import blocks

    if as_json:
        print_json(result.to_dict())
        return
    for block in blocks.without_pictures(result.blocks()):
        match block:
            case blocks.Text(tone="lead" | "heading"):
                say(f"\n{block.text}", bold=True)
            case blocks.Text() if block.text:
                say(block.text)
            case blocks.Bullets() | blocks.Facts():
                print_warnings(block.lines)
            case blocks.Table():
                say(f"\n{block.title}:")
                print_table(block.shown)


@contextmanager
def progress_bar() -> Iterator[protocol.Progress]:
    """A progress callback that draws a bar on standard error, if that is a terminal."""
    console = _console(stderr=True)
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
    with Progress(
        *columns, TimeRemainingColumn(), console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("", total=1, visible=False)

        def report(fraction: float, message: str = "", **details: Any) -> None:
            bar.update(task, completed=fraction, description=_printable(message), visible=True)

        yield report
