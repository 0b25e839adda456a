"""`fairdash.launch`: the dashboard on a frame and a model that live in Python."""

import contextlib
import html
import os
import subprocess
import sys
import tempfile
import webbrowser
from typing import Any, Unpack, cast

import cloudpickle
import pandas as pd

from fairdash.analysis.analysis import Analysis
from fairdash.api.audit import analysis_of
from fairdash.api.options import Options, settings_of
from fairdash.data.guessed_roles import guessed_roles, guesses_notice
from fairdash.errors import InputError
from fairdash.ui.serving import choose_address, is_private, sharing_notice, url_of, wait_until_serving

# A server ends when its pipe closes, so each is held here even if the caller drops what `launch` returned.
_running: set[subprocess.Popen[bytes]] = set()


class Dashboard:
    """A running dashboard at `url`. It ends with `stop()`, or with the Python that launched it."""

    def __init__(self, url: str, process: subprocess.Popen[bytes]) -> None:
        self.url, self._process = url, process

    def stop(self) -> None:
        self._process.kill()
        self._process.communicate()
        _running.discard(self._process)

    def __repr__(self) -> str:
        return f"<fairdash dashboard at {self.url}>"

    def _repr_html_(self) -> str:
        url = html.escape(self.url)
        return f'<a href="{url}" target="_blank">Open the fairdash dashboard at {url}</a>'


def launch(
    frame: Any,
    *,
    host: str | None = None,
    port: int | None = None,
    browser: bool = True,
    block: bool | None = None,
    **options: Unpack[Options],
) -> Dashboard:
    """Open the dashboard on this frame. The options are those of `fairdash.audit`.

    `model` may be anything with `predict_proba`, a torch module, or a function from a frame to scores.
    Without `protected`, the columns' roles are guessed, to be confirmed on the page "Data and model".

    `host` and `port` default to Streamlit's settings, and else to a free port that only this computer can reach.

    A script waits here until Ctrl+C, and a notebook or prompt goes on at once; `block` overrules that.
    """
    if not options.get("protected") and isinstance(frame, pd.DataFrame):
        has_model = options.get("model") is not None or options.get("builtin") is not None
        guesses = guessed_roles(frame.rename(columns=str), settings_of(options), has_model=has_model)
        encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
        print(guesses_notice(guesses).encode(encoding, "backslashreplace").decode(encoding))
        options = cast(Options, {**options, **guesses})
    dashboard = _start(analysis_of(frame, **options), host, port)
    if browser:
        webbrowser.open(dashboard.url)
    interactive = "ipykernel" in sys.modules or "marimo" in sys.modules or hasattr(sys, "ps1")
    if not interactive if block is None else block:
        print(f"fairdash is running at {dashboard.url}. Press Ctrl+C to stop it.", flush=True)
        with contextlib.suppress(KeyboardInterrupt):
            dashboard._process.wait()
        dashboard.stop()
    return dashboard


def _start(analysis: Analysis, host: str | None, port: int | None) -> Dashboard:
    host, port = choose_address(host, port)
    try:
        message = cloudpickle.dumps((analysis, host, port))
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
            env={**os.environ, "PYTHONPATH": os.pathsep.join(path or os.getcwd() for path in sys.path)},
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
