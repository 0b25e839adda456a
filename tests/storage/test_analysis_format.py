import json
import pickle

import pytest

from fairdash.analysis.saved import Saved
from fairdash.builtin import Builtin
from fairdash.settings import Reading, Settings
from fairdash.storage.envelope import Format


def settings_in(version, settings, **more):
    return Saved.from_json(Format("analysis", version).dump({"settings": settings, **more})).settings


def written(settings):
    return json.loads(Saved(settings=settings).to_json())["settings"]


def test_only_what_was_stated_is_written():
    assert written(Settings()) == {}
    stated = Settings(adverse=False, builtin=Builtin.BOOSTING, features=(), reading=Reading(join_on="n"))
    assert written(stated) == {"adverse": False, "builtin": "boosting", "feature": [], "reading": {"id": "n"}}
    assert settings_in(3, written(stated)) == stated


def test_null_is_not_stated():
    assert settings_in(3, {"tolerance": None, "drop": None, "adverse": None}) == Settings()


def test_an_infinite_threshold_is_text():
    assert written(Settings(threshold=float("inf"))) == {"threshold": "Infinity"}
    assert settings_in(3, {"threshold": "Infinity"}).threshold == float("inf")


@pytest.mark.parametrize("name", ["settings", "loans"])
def test_version_3_keeps_every_key_and_value(fixtures, name):
    content = (fixtures / f"analysis-v3-{name}.json").read_bytes()
    assert json.loads(Saved.from_json(content).to_json()) == json.loads(content)


def test_it_can_go_to_another_process(fixtures):
    saved = Saved.from_json((fixtures / "analysis-v3-loans.json").read_bytes())
    assert pickle.loads(pickle.dumps(saved)) == saved


@pytest.mark.parametrize("version", [1, 2, 3])
def test_it_knows_the_version_that_it_was_read_from(version):
    saved = Saved.from_json(Format("analysis", version).dump({"settings": {}}))
    assert (saved.from_version, Saved.from_json(saved.to_json()).from_version) == (version, 3)


@pytest.mark.parametrize("version", [1, 2])
def test_an_older_files_defaults_are_not_stated(version):
    defaults = {"adverse": False, "builtin": "boosting", "min_group": None, "strata": None, "merges": {}}
    assert settings_in(version, defaults) == Settings()
    chosen = {"adverse": True, "builtin": "logistic", "min_group": 10, "features": []}
    assert settings_in(version, chosen) == Settings(
        adverse=True, builtin=Builtin.LOGISTIC, min_group=10, features=()
    )


def test_a_file_of_nothing_but_roles_states_nothing_else(fixtures):
    saved = Saved.from_json((fixtures / "analysis-v2-median-cutoff.json").read_bytes())
    assert saved.settings == Settings(protected=("sex",), label="repaid", score="points")


@pytest.mark.parametrize(
    ("source", "builtin"), [({}, Builtin.BOOSTING), ({"score": "s"}, None), ({"prediction": "p"}, None)]
)
def test_a_demo_keeps_the_model_that_it_trains(source, builtin):
    assert settings_in(2, {"builtin": "boosting", **source}, demo="adult").builtin == builtin


@pytest.mark.parametrize("strata", ["job", ["job"]])
def test_older_names_are_renamed(strata):
    old = {
        "strata": strata,
        "controls": ["years"],
        "features": ["test"],
        "stages": ["screened"],
        "filters": [{"column": "age", "low": 18}],
        "merges": {"sex": {"F": "Female"}},
        "list_by": "post",
        "seen_in_training": False,
        "reading": {"join_on": "n", "types": {"zip": "text"}},
    }
    assert written(settings_in(2, old)) == {
        "within": ["job"],
        "control": ["years"],
        "feature": ["test"],
        "stage": ["screened"],
        "where": [{"column": "age", "low": 18}],
        "recode": {"sex": {"F": "Female"}},
        "list": "post",
        "seen": False,
        "reading": {"id": "n", "types": {"zip": "text"}},
    }
