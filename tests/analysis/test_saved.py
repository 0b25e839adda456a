import json
from dataclasses import replace

import pytest

from fairdash.analysis.comparison import compare
from fairdash.analysis.saved import Saved
from fairdash.analysis.source import Source
from fairdash.errors import InputError
from fairdash.goal import Aim, Limits
from fairdash.metrics.cautions import warnings_of
from fairdash.mitigation.thresholds.optimizer import Optimizer
from fairdash.models.loading import as_model
from fairdash.policy import Rule
from fairdash.settings import Condition
from tests.reports.documents.samples import compas, policy


def test_the_version_1_file_opens_and_gives_its_numbers(fixtures):
    saved = Saved.from_json((fixtures / "analysis-v1.json").read_bytes())
    audit = saved.open(Source.of_demo("compas")).audit
    assert audit.group("African-American").rates["false_positive_rate"].value == pytest.approx(
        0.4485, abs=5e-5
    )
    assert (len(audit.groups), audit.tolerance) == (2, 0.03)
    assert not any("differs" in warning for warning in warnings_of(audit))
    assert saved.pinned["Lottery"].policy.rules[0][1] == Rule((6.0, float("inf")), (0.75, 0.25))
    assert saved.card["intended_use"] == "Teaching."


def worked_on(analysis):
    """With limits, a preset being tried, thresholds set by hand and the preset pinned, and a card."""
    analysis = analysis.with_settings(limits=Limits(max_gap=0.04, floor=0.2))
    goal = analysis.settings.goal(Aim.DEMOGRAPHIC_PARITY)
    fitted = Optimizer.of(analysis).fit(goal).candidate(analysis)
    by_hand = analysis.rethresholded(policy(analysis, (4, float("inf")))).named("É")
    return replace(analysis.pinning(by_hand).pinning(fitted).trying(fitted), card={"name": "ü"})


def test_saving_and_opening_changes_nothing():
    analysis = worked_on(
        compas(filters=(Condition(column="sex", values=("Male", None)),), recode={"race": {"Asian": "Other"}})
    )
    opened = Saved.from_json(Saved.of(analysis).to_json()).open(analysis.source)
    assert Saved.of(opened) == Saved.of(analysis)
    assert opened.full_audit.to_dict() == analysis.full_audit.to_dict()
    assert opened.current.goal == analysis.current.goal


def test_the_version_2_file_opens_and_gives_its_numbers(fixtures):
    opened = Saved.from_json((fixtures / "analysis-v2.json").read_bytes()).open(Source.of_demo("compas"))
    in_use = opened.trying(None).audit.group("African-American")
    assert in_use.rates["false_positive_rate"].value == pytest.approx(0.4485, abs=5e-5)
    assert (opened.result.held_out, opened.current.goal.floor) == (True, 0.2)
    assert [opened.out_of_date(one) for one in opened.pinned] == [None, None]


def test_other_data_or_another_model_warns_once():
    saved, source = Saved.of(compas()), compas().source
    assert saved.open(source).source.notes == ()
    other = replace(source, frame=source.frame.assign(people=source.frame["people"] + 1))
    (note,) = saved.open(saved.open(other).source).source.notes
    assert "data differs" in note
    model = as_model(lambda rows: rows["decile_score"] / 10)
    with_model = replace(saved, model="forest.onnx")
    assert "not the one" in with_model.open(replace(source, model=model)).source.notes[0]
    with pytest.raises(InputError, match=r"forest\.onnx"):
        with_model.open(source)


def test_another_seed_or_table_stops_calling_people_held_out():
    analysis = worked_on(compas())
    saved, source = Saved.of(analysis), analysis.source
    assert "held-out" in saved.open(source, replace(saved.settings, tolerance=0.1)).audit.basis
    reseeded = saved.open(source, replace(saved.settings, seed=1))
    assert (reseeded.audit.basis, "out of date" in " ".join(warnings_of(reseeded.audit))) == (
        "all 7,214 people",
        True,
    )
    assert list(compare(reseeded, reseeded.pinned).out_of_date) == ["Demographic parity"]
    other = saved.open(replace(source, frame=source.frame[1:]))
    assert "held" not in other.audit.basis
    assert any("chosen on these same people" in warning for warning in warnings_of(other.audit))


def test_other_groups_on_the_command_line_drop_the_saved_reference(cli, tmp_path):
    (tmp_path / "saved.json").write_text(Saved.of(compas(reference="Caucasian", controls=("sex",))).to_json())
    by_race, by_sex = (
        cli("audit", "--config", tmp_path / "saved.json", "--protected", name, "--json").json
        for name in ("race", "sex")
    )
    assert (by_race["reference"], by_sex["reference"]) == ("Caucasian", "Male")
    assert ("controlled" in by_race, "controlled" in by_sex) == (True, False)


def _with(**settings):
    return json.dumps({"format": "fairdash analysis", "version": 1, "settings": settings})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("race,sex\n", "not valid JSON"),
        ('{"format": "fairdash report", "version": 1}', "not a fairdash analysis"),
        ('{"format": "fairdash analysis", "version": 4}', "Upgrade"),
        (_with(treshold=0.5), "settings.treshold"),
        (_with(threshold="high"), "settings.threshold"),
        (_with(policy=5), 'at "tried"'),
        (_with(policy={"rules": [["a"]]}), 'at "tried.rules.0"'),
        (_with(filters=[{"values": ["a"]}]), 'at "settings.where.0.column", a value is missing'),
        ('{"format": "fairdash analysis", "version": 1, "settings": []}', 'at "settings"'),
        ('{"format": "fairdash analysis", "version": 3, "settings": {"strata": null}}', "key is unknown"),
        (_with(tolerance=5), "the tolerance is 5"),
        (_with(policy={"rules": [[["a"], {"thresholds": [1, 2], "chances": [0.5, 0.6]}]]}), "add up to 1"),
        (_with(policy={"rules": [[["a"], {"thresholds": [1, 2]}]]}), "with a chance"),
    ],
)
def test_a_faulty_file_is_refused_with_its_fault(text, message):
    with pytest.raises(InputError, match=message):
        Saved.from_json(text)
