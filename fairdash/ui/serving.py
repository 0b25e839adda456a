"""Running the dashboard's server. As a program, it serves the analysis that `launch` sends it."""

import http.client
import ipaddress
import os
import pickle
import socket
import sys
import threading
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from fairdash.errors import InputError
from fairdash.paths import APP_FOLDER

if TYPE_CHECKING:
    from fairdash.analysis.analysis import Analysis

LOOPBACK = "127.0.0.1"
_USUAL_PORTS = range(8501, 8601)
_EVERY_ADDRESS = {"0.0.0.0": LOOPBACK, "::": "::1"}


def is_private(host: str) -> bool:
    """Whether only this computer can reach a server that listens here."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def choose_port(host: str, port: int | None) -> int:
    """`port` if it is free, or with None the first free one from 8501."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for candidate in _USUAL_PORTS if port is None else (port,):
        try:
            with socket.create_server((host, candidate), family=family) as trial:
                return trial.getsockname()[1]
        except (OSError, OverflowError) as error:
            cause = str(getattr(error, "strerror", None) or error).partition(" (")[0].rstrip(".")
    raise InputError(
        f'Cannot listen on "{host}", port {candidate}: {cause}. Choose another port (--port), or an address '
        "that this computer has (--host)."
    )


def url_of(host: str, port: int) -> str:
    """The address to open on this computer."""
    host = _EVERY_ADDRESS.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def sharing_notice(host: str, port: int) -> str:
    shared = url_of(socket.gethostname() if host in _EVERY_ADDRESS else host, port)
    return (
        f"Others on this network can open {shared}. There is no password and no encryption: they all see the "
        "data that the dashboard was started with, while each one's own uploads stay in their own tab."
    )


def wait_until_serving(host: str, port: int, *, alive: Callable[[], bool] = lambda: True) -> bool:
    while alive():
        connection = http.client.HTTPConnection(_EVERY_ADDRESS.get(host, host), port, timeout=5)
        try:
            connection.request("GET", "/_stcore/health")
            if connection.getresponse().status == 200:
                return True
        except (OSError, http.client.HTTPException):
            pass
        finally:
            connection.close()
        time.sleep(0.1)
    return False


def serve(analysis: "Analysis | None", *, host: str, port: int) -> None:
    """Serve from this process until it is interrupted. With no analysis, tabs open on a demo."""
    from streamlit.web import cli

    if analysis is not None:
        from fairdash.ui.state import start_on

        start_on(analysis)
    names = ("localhost", LOOPBACK, host) if is_private(host) else ("*",)
    flags = [
        f"--server.address={host}",
        f"--server.port={port}",
        *(f"--server.allowedHosts={name}" for name in names),
        "--server.headless=true",
        # To print its welcome, Streamlit would ask an outside service for this computer's public address.
        "--logger.hideWelcomeMessage=true",
    ]
    cli.main(["run", str(APP_FOLDER / "app.py"), *flags], standalone_mode=False)


def _serve_for_parent() -> None:
    analysis, host, port = pickle.load(sys.stdin.buffer)

    def exit_with_parent() -> None:
        os.read(sys.stdin.fileno(), 1)
        os._exit(0)

    threading.Thread(target=exit_with_parent, daemon=True).start()
    serve(analysis, host=host, port=port)


if __name__ == "__main__":
    _serve_for_parent()
