"""Running the dashboard's server. As a program, it serves the analysis that `launch` sends it."""

import ipaddress
import socket
import time
from collections.abc import Callable
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from fairdash.errors import InputError
from fairdash.jobs.lifeline import receive_from_parent
from fairdash.paths import APP_FOLDER
from fairdash.ui.streamlit_settings import list_setting, setting

if TYPE_CHECKING:
    from fairdash.ui.workspace import Start

LOOPBACK = "127.0.0.1"
_USUAL_PORTS = range(8501, 8601)
_EVERY_ADDRESS = {"0.0.0.0": LOOPBACK, "::": "::1"}


def is_private(host: str) -> bool:
    """Whether only this computer can reach a server that listens here."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def choose_address(host: str | None, port: int | None) -> tuple[str, int]:
    """Where to listen: as given, else as Streamlit's settings say, else on loopback's first free port from 8501."""
    host = host or setting("server.address") or LOOPBACK
    port = setting("server.port") if port is None else port
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for candidate in _USUAL_PORTS if port is None else (port,):
        try:
            with socket.create_server((host, int(candidate)), family=family) as trial:
                return host, trial.getsockname()[1]
        except (OSError, OverflowError, ValueError) as error:
            cause = str(getattr(error, "strerror", None) or error).partition(" (")[0].rstrip(".")
    raise InputError(
        f'Cannot listen on "{host}", port {candidate}: {cause}. Choose another port, or an address '
        "that this computer has.",
        option=("port", "host"),
    )


def url_of(host: str, port: int) -> str:
    """The address to open on this computer."""
    host = _EVERY_ADDRESS.get(host, host)
    scheme, name = "https" if setting("server.sslCertFile") else "http", f"[{host}]" if ":" in host else host
    return f"{scheme}://{name}:{port}/{(setting('server.baseUrlPath') or '').strip('/')}".rstrip("/")


def sharing_notice(host: str, port: int) -> str:
    shared = url_of(socket.gethostname() if host in _EVERY_ADDRESS else host, port)
    lacks = "no password" if shared.startswith("https") else "no password and no encryption"
    return (
        f"Others on this network can open {shared}. There is {lacks}: they all see the data that the "
        "dashboard was started with, while each one's own uploads stay in their own tab."
    )


def wait_until_serving(host: str, port: int, *, alive: Callable[[], bool] = lambda: True) -> bool:
    """A bare connection tells, whatever the base path or the certificate."""
    while alive():
        try:
            socket.create_connection((_EVERY_ADDRESS.get(host, host), port), timeout=5).close()
        except OSError:
            time.sleep(0.1)
        else:
            return True
    return False


def allowed_hosts(host: str) -> list[str]:
    """The names under which browsers may reach the server. Refusing others stops DNS rebinding."""
    names = list_setting("server.allowedHosts")
    if not names and not is_private(host):
        return ["*"]
    public = [*list_setting("browser.serverAddress"), *list_setting("server.corsAllowedOrigins")]
    hostnames = (urlsplit(url if "//" in url else f"//{url}").hostname for url in public)
    return ["localhost", LOOPBACK, _EVERY_ADDRESS.get(host, host), *names, *filter(None, hostnames)]


def serve(start: "Start | None", *, host: str, port: int) -> None:
    """Serve from this process until it is interrupted. With nothing to start on, tabs open on a demo."""
    from streamlit.web import cli

    if start is not None:
        from fairdash.ui.state import start_on

        start_on(start)
    flags = [
        f"--server.address={host}",
        f"--server.port={port}",
        *(f"--server.allowedHosts={name}" for name in allowed_hosts(host)),
        "--server.headless=true",
        "--logger.hideWelcomeMessage=true",
    ]
    cli.main(["run", str(APP_FOLDER / "app.py"), *flags], standalone_mode=False)


def _serve_for_parent() -> None:
    start, host, port = receive_from_parent()
    serve(start, host=host, port=port)


if __name__ == "__main__":
    _serve_for_parent()
