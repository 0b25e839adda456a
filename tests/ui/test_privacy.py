"""The server keeps uploads in memory and contacts nobody. Every outgoing call here is a mock."""

import asyncio
import runpy
import socket
import tempfile
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import pytest
import requests
from starlette.formparsers import MultiPartParser
from starlette.requests import Request
from streamlit import net_util
from streamlit.web.server.server_util import is_url_from_allowed_origins

from fairdash.paths import APP_FOLDER


@pytest.fixture
def outside(monkeypatch):
    """Run app.py, as every way to serve does, and give a mock that stands for the network and the disk."""
    mock = Mock(side_effect=OSError)
    for owner, name in ((requests, "get"), (socket.socket, "connect"), (tempfile, "TemporaryFile")):
        monkeypatch.setattr(owner, name, mock)
    for owner, name in (
        (net_util, "get_external_ip"),
        (net_util, "get_internal_ip"),
        (MultiPartParser, "spool_max_size"),
    ):
        monkeypatch.setattr(owner, name, getattr(owner, name))
    runpy.run_path(str(APP_FOLDER / "app.py"))
    return mock


def test_an_unlisted_origin_is_refused_without_a_look_up(outside):
    assert not is_url_from_allowed_origins("https://unlisted.example")
    assert is_url_from_allowed_origins("http://localhost:8888")
    outside.assert_not_called()


def test_a_large_upload_stays_in_memory(outside):
    rows = b"F,1\n" * 1_000_000
    body = (
        b'--b\r\nContent-Disposition: form-data; name="file"; filename="a.csv"\r\n\r\n' + rows + b"\r\n--b--"
    )

    async def receive():
        return {"type": "http.request", "body": body}

    async def upload():
        scope = {"type": "http", "headers": [(b"content-type", b"multipart/form-data; boundary=b")]}
        async with Request(scope, receive).form() as form:
            return await form["file"].read()

    # A browser test may have left an event loop running in this thread.
    with ThreadPoolExecutor(1) as thread:
        assert thread.submit(asyncio.run, upload()).result() == rows
    outside.assert_not_called()
