"""`fairdash [DATA]`: open the dashboard."""

import os
import threading
import webbrowser
from typing import TYPE_CHECKING, Annotated

import typer

from fairdash.cli.options import Request, with_request

if TYPE_CHECKING:
    from fairdash.ui.workspace import Start


@with_request
def command(
    request: Request,
    host: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Where to listen (default: 127.0.0.1). 0.0.0.0 lets others in."),
    ] = None,
    port: Annotated[
        int | None, typer.Option(metavar="N", help="The port (default: the first free one from 8501).")
    ] = None,
    endpoint: Annotated[
        str | None,
        typer.Option(metavar="URL", help="Let paired tests ask this endpoint. Its key is OPENAI_API_KEY."),
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open a browser tab.")] = True,
) -> None:
    """Open the dashboard, on DATA (a table or a project) or else on a demo. The word "dashboard" can be left out."""
    from fairdash.cli.output import say
    from fairdash.prompting.endpoint import environment_with
    from fairdash.ui import serving

    os.environ.update(environment_with(endpoint))
    start = None if request == Request() else _start(request)
    host, port = serving.choose_address(host, port)
    url = serving.url_of(host, port)

    def announce() -> None:
        serving.wait_until_serving(host, port)
        say(f"fairdash is running at {url}. Press Ctrl+C to stop it.")
        if not serving.is_private(host):
            say(serving.sharing_notice(host, port))
        if browser:
            webbrowser.open(url)

    threading.Thread(target=announce, daemon=True).start()
    serving.serve(start, host=host, port=port)


def _start(request: Request) -> "Start":
    from fairdash.cli.opening import opening_of
    from fairdash.ui.starting import start_of

    return start_of(opening_of(request, resume=True))
