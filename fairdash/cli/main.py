"""The `fairdash` program. Each command imports what it needs when it runs, so that help comes at once."""

import sys
from importlib import import_module

import typer

from fairdash.errors import InputError

COMMANDS = ("dashboard", "audit", "optimize", "retrain", "discover", "report", "apply", "score", "language")


def build_app(names: tuple[str, ...] = COMMANDS) -> typer.Typer:
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)

    @app.callback()
    def about() -> None:
        """Measure, explain and reduce gaps between groups. With no command, open the dashboard."""

    for name in names:
        app.command(name)(import_module(f"fairdash.cli.{name}").command)
    return app


def main(arguments: list[str] | None = None) -> None:
    """Exit with 0 when done, 1 when a gate fails and 2 on bad input."""
    arguments = sys.argv[1:] if arguments is None else arguments
    if not arguments or arguments[0] not in (*COMMANDS, "--help"):
        arguments = ["dashboard", *arguments]
    try:
        build_app(COMMANDS if arguments[0] == "--help" else (arguments[0],))(arguments, prog_name="fairdash")
    except InputError as error:
        from fairdash.cli.output import say

        say(f"Error: {error}", stderr=True)
        sys.exit(2)
