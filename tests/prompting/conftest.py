import pytest

from tests.prompting.mock import mock_endpoint


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("FAIRDASH_CACHE", str(tmp_path / "cache"))
    for name in ("OPENAI_API_KEY", "FAIRDASH_ENDPOINT"):
        monkeypatch.delenv(name, raising=False)
    return tmp_path / "cache"


@pytest.fixture
def endpoint():
    with mock_endpoint() as server:
        yield server
