"""`fairdash.launch`: the dashboard on a frame and a model that live in Python."""

import contextlib
import html
import os
import subprocess
import sys
import tempfile
import webbrowser
from typing import Any

import cloudpickle

from fairdash.api.opening import opening_of
from fairdash.api.signatures import with_options
from fairdash.errors import InputError
from fairdash.prompting.endpoint import environment_with
from fairdash.ui.serving import choose_address, is_private, sharing_notice, url_of, wait_until_serving
from fairdash.ui.starting import start_of
from fairdash.ui.workspace import Start

# A server ends when its pipe closes, so each is held here even if the caller drops what `launch` returned.
_running: set[subprocess.Popen[bytes]] = set()


class Dashboard:
    """A running dashboard at `url`. It ends with `stop()`, or with the Python that launched it."""

    def __init__(self, url: str, process: subprocess.Popen[bytes]) -> None:
        self.url, self._process = url, process
        self._shown_in: object = None

    def stop(self) -> None:
        self._process.kill()
        self._process.communicate()
        _running.discard(self._process)

    def __repr__(self) -> str:
        return f"<fairdash dashboard at {self.url}>"

    def _repr_html_(self) -> str:
        url = html.escape(self.url)
        # Uploads need a cookie, which a frame gets only under its page's host name, and Jupyter's is localhost.
        framed = url.replace("//127.0.0.1:", "//localhost:")
        return (
            f'<p><a href="{url}" target="_blank">Open the fairdash dashboard at {url}</a></p>'
            f'<iframe src="{framed}" title="fairdash" style="width: 100%; height: 760px; border: 0"></iframe>'
        )

    def _ipython_display_(self) -> None:
        """Once in a cell, although `launch` shows it and the cell may also end with it."""
        ipython = sys.modules["IPython"]
        # A cell's count goes up while it runs, but its request stays the same.
        cell = getattr(ipython.get_ipython(), "parent_header", None)
        if cell is None or cell != self._shown_in:
            self._shown_in = cell
            ipython.display.display({"text/html": self._repr_html_(), "text/plain": repr(self)}, raw=True)


@with_options
def launch(
    frame: Any,
    *,
    host: str | None = None,
    port: int | None = None,
    endpoint: str | None = None,
    browser: bool | None = None,
    block: bool | None = None,
    **options: Any,
) -> Dashboard:
    """Open the dashboard on this frame. A notebook shows it under the cell.

    Without `protected` it opens on the page "Data and model". Any other open question is asked on the page.

    Parameters
    ----------
    frame
        A pandas, Polars, DuckDB or Spark frame.
    host, port
        By default Streamlit's settings, and else a free port that only this computer can reach.
    endpoint
        Let paired tests ask this address, which speaks OpenAI's protocol. Its key is read from OPENAI_API_KEY.
    browser
        Open a browser tab. By default, everywhere but in a Jupyter notebook.
    block
        Wait here until Ctrl+C. By default a script waits, and a notebook or prompt goes on at once.

    Returns
    -------
    Dashboard
        With `.url` and `.stop()`.

    Examples
    --------
    >>> import fairdash, pandas
    >>> loans = pandas.read_csv("demo_data/fico.csv")
    >>> dashboard = fairdash.launch(loans, protected="race", score="score", threshold=50, browser=False, block=False)
    >>> dashboard.stop()
    """
    dashboard = _start(
        start_of(opening_of(frame, None, options, resume=True)), host, port, environment_with(endpoint)
    )
    in_jupyter = "ipykernel" in sys.modules and sys.modules["IPython"].get_ipython() is not None
    if in_jupyter:
        dashboard._ipython_display_()
    if not in_jupyter if browser is None else browser:
        webbrowser.open(dashboard.url)
    interactive = "ipykernel" in sys.modules or "marimo" in sys.modules or hasattr(sys, "ps1")
    if not interactive if block is None else block:
        print(f"fairdash is running at {dashboard.url}. Press Ctrl+C to stop it.", flush=True)
        with contextlib.suppress(KeyboardInterrupt):
            dashboard._process.wait()
        dashboard.stop()
    return dashboard


def _start(start: Start, host: str | None, port: int | None, variables: dict[str, str]) -> Dashboard:
    host, port = choose_address(host, port)
    try:
        message = cloudpickle.dumps((start, host, port))
    except Exception as error:
        raise InputError(
            f"The model cannot be copied to the dashboard's process ({error}). Put its scores in a column of "
            "the frame, and pass that column's name as `score`."
        ) from error
    # A notebook's streams are not files that a child could write to.
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", "fairdash.ui.serving"],
            stdin=subprocess.PIPE,
            stdout=log,
            stderr=log,
            env={
                **os.environ,
                **variables,
                "PYTHONPATH": os.pathsep.join(path or os.getcwd() for path in sys.path),
            },
            # Interrupting a notebook cell must not end the dashboard. Windows ignores this.
            start_new_session=True,
        )
        assert process.stdin is not None
        with contextlib.suppress(OSError):
            process.stdin.write(message)
            process.stdin.flush()
        if not wait_until_serving(host, port, alive=lambda: process.poll() is None):
            log.seek(0)
            cause = log.read().decode(errors="replace").strip().rpartition("\n")[2]
            raise InputError(
                f"The dashboard did not start ({cause}). If the model is the cause, put its scores in a column "
                "of the frame, and pass that column's name as `score`."
            )
    _running.add(process)
    if not is_private(host):
        print(sharing_notice(host, port))
    return Dashboard(url_of(host, port), process)
