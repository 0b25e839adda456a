import pytest

from tests.language.conftest import bert_folder, build, gpt_folder  # noqa: F401
from tests.released.runs import LANGUAGE_RUNS, keys_of, output_of


@pytest.fixture
def places(request, shared, tmp_path, monkeypatch):
    monkeypatch.setenv("FAIRDASH_CACHE", str(tmp_path))
    return {"shared": shared} | {name: request.getfixturevalue(f"{name}_folder") for name in ("bert", "gpt")}


@pytest.mark.parametrize("name", LANGUAGE_RUNS)
def test_every_json_key_remains(run, recorded, places, tmp_path, name):
    output = output_of(run, LANGUAGE_RUNS[name], tmp_path, **places)
    assert set(recorded["keys"][name].split()) - keys_of(output) == set()
