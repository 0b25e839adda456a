import json
from dataclasses import replace

import pytest

from fairdash.analysis.analysis import analyse
from fairdash.analysis.saved import Saved
from fairdash.analysis.source import Source
from fairdash.data.demos import DEMOS
from fairdash.errors import InputError
from fairdash.policy import Policy, Rule
from fairdash.settings import Condition
from tests.reports.documents.samples import compas, policy


def test_the_version_1_file_opens_and_gives_its_numbers(fixtures):
    saved = Saved.from_json((fixtures / "analysis-v1.json").read_bytes())
    audit = analyse(saved.apply_to(Source.of_demo("compas")), saved.settings).audit
    assert audit.group("African-American").rates["false_positive_rate"].value == pytest.approx(
        0.4485, abs=5e-5
    )
    assert (len(audit.groups), audit.tolerance) == (2, 0.03)
    assert not any("differs" in warning for warning in audit.warnings)
    assert saved.scenarios["Lottery"].rules[0][1] == Rule((6.0, float("inf")), (0.75, 0.25))
    assert saved.card["intended_use"] == "Teaching."


def test_saving_and_opening_changes_nothing():
    analysis = compas(
        filters=(Condition(column="sex", values=("Male", None)),), merges={"race": {"Asian": "Other"}}
    )
    odd = Policy((((None,), Rule((-float("inf"), 0.1 + 0.2), (1 / 3, 2 / 3))),), "É", by_hand=True)
    saved = Saved.of(
        analysis.with_settings(policy=policy(analysis, (4, 6), fitted=True)), {"x": odd}, {"name": "ü"}
    )
    assert Saved.from_json(saved.to_json()) == saved


def test_other_data_or_another_model_warns_once():
    analysis = compas()
    saved, source = Saved.of(analysis, {}, {}), analysis.source
    assert saved.apply_to(source).notes == ()
    other = replace(source, frame=source.frame.assign(people=source.frame["people"] + 1))
    (note,) = saved.apply_to(saved.apply_to(other)).notes
    assert "data differs" in note
    model = analyse(Source.of_demo("german"), DEMOS["german"].settings).model
    assert (
        "not the one" in replace(saved, model="forest.onnx").apply_to(replace(source, model=model)).notes[0]
    )
    with pytest.raises(InputError, match=r"forest\.onnx"):
        replace(saved, model="forest.onnx").apply_to(source)


def test_another_seed_stops_calling_people_held_out():
    analysis = compas()
    fitted = policy(analysis, (4, 6), fitted=True)
    saved = Saved.of(analysis.with_settings(policy=fitted), {"pinned": fitted}, {})
    assert saved.with_settings(replace(saved.settings, tolerance=0.1)).scenarios == saved.scenarios
    moved = saved.with_settings(replace(saved.settings, seed=1))
    audit = analyse(analysis.source, moved.settings).audit
    assert (moved.scenarios, "held-out" in audit.basis) == ({}, False)
    assert any("chosen on these same people" in warning for warning in audit.warnings)


def _with(**settings):
    return json.dumps({"format": "fairdash analysis", "version": 1, "settings": settings})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("race,sex\n", "not valid JSON"),
        ('{"format": "fairdash report", "version": 1}', "not a fairdash analysis"),
        ('{"format": "fairdash analysis", "version": 2}', "Upgrade"),
        (_with(treshold=0.5), "settings.treshold"),
        (_with(threshold="high"), "settings.threshold"),
        (_with(tolerance=5), "The tolerance is 5"),
        (_with(policy={"rules": [[["a"], {"thresholds": [1, 2], "chances": [0.5, 0.6]}]]}), "add up to 1"),
        (_with(policy={"rules": [[["a"], {"thresholds": [1, 2]}]]}), "with a chance"),
    ],
)
def test_a_faulty_file_is_refused_with_its_fault(text, message):
    with pytest.raises(InputError, match=message):
        Saved.from_json(text)
