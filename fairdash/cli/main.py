"""The `fairdash` program. Each command imports what it needs when it runs, so that help comes at once."""

import atexit
import gc
import io
import sys
import traceback
from contextlib import suppress
from importlib import import_module
from typing import NoReturn

import typer

from fairdash.cli.options import StrictCommand
from fairdash.errors import InputError, flag, with_options_named
from fairdash.questions import UnansweredError, as_typed

COMMANDS = (
    "dashboard",
    "audit",
    "explain",
    "optimize",
    "alternatives",
    "retrain",
    "discover",
    "report",
    "apply",
    "score",
    "paired",
    "language",
)


def build_app(names: tuple[str, ...] = COMMANDS) -> typer.Typer:
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)

    @app.callback()
    def about() -> None:
        """Measure, explain and reduce gaps between groups. With no command, open the dashboard."""

    for name in names:
        app.command(name, cls=StrictCommand)(import_module(f"fairdash.cli.{name}").command)
    return app


def main(arguments: list[str] | None = None) -> None:
    """Exit with 0 when done, 1 when a gate fails, and 2 on bad input or any other failure."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows gives files and pipes a code page, which lacks most of the world's letters.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
    if arguments is None:
        arguments = sys.argv[1:]
        _collect_less_often()
    if not arguments or arguments[0] not in (*COMMANDS, "--help"):
        arguments = ["dashboard", *arguments]
    try:
        build_app(COMMANDS if arguments[0] == "--help" else (arguments[0],))(arguments, prog_name="fairdash")
    except SystemExit as stop:
        # Libraries exit with 1 too, as when a pipe closes. Only a gate does so by raising typer.Exit.
        if stop.code != 1 or isinstance(stop.__context__, typer.Exit):
            raise
        _fail(None)
    except UnansweredError as error:
        _fail(error.for_terminal())
    except InputError as error:
        _fail(_with_flags(error))
    except OSError as error:
        _fail(f"Reading or writing failed: {error}. Check the disk's free space and your permissions.")
    except Exception:
        _fail(f"The work stopped on an unexpected error.\n{traceback.format_exc()}")


def _collect_less_often() -> None:
    """Searching the libraries for garbage, as they load and again on the way out, takes a fifth of a command."""
    gc.set_threshold(20_000)
    atexit.register(gc.freeze)


def _with_flags(error: InputError) -> str:
    flags = list(map(flag, error.options))
    if error.example is not None:
        flags[0] += f" {as_typed(error.example)}"
    return with_options_named(error.message, flags)


def _fail(message: str | None) -> NoReturn:
    from fairdash.cli.output import say

    if message:
        with suppress(OSError, SystemExit):
            say(f"Error: {message}", stderr=True)
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            # Python would try again on its way out, and replace the status with 120.
            with suppress(OSError):
                stream.close()
    sys.exit(2)
