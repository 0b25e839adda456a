"""What the Python functions return: how it shows itself, and that it is what the commands give."""

import json
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest

import fairdash

ODD = "<img src=x onerror=alert(1)> $1 or $2"
ROLES = {"protected": "origin", "label": "paid", "score": "points", "threshold": 0.5}
FLAGS = [word for name, value in ROLES.items() for word in (f"--{name}", value)]


@pytest.fixture(scope="module")
def people():
    """Synthetic. In the northern office, the score says nothing."""
    random, rows = np.random.default_rng(0), 2_000
    odd, north = random.random((2, rows)) < 0.4
    income = random.normal(-0.5 * odd)
    return pd.DataFrame(
        {
            "origin": np.where(odd, ODD, "local"),
            "office": np.where(north, f"north {ODD}", "south"),
            "month": random.choice(["2024-01-15", "2024-02-15", "2024-03-15"], rows),
            "income": income.round(3),
            "screened": (income > -1).astype(int),
            "points": np.where(north, random.random(rows), 1 / (1 + np.exp(-income))).round(3),
            "paid": (income + random.normal(0, 0.3, rows) > 0).astype(int),
        }
    )


@pytest.fixture
def file(people, tmp_path):
    people.to_csv(tmp_path / "people.csv", index=False)
    return tmp_path / "people.csv"


def fitted(people, **more):
    return fairdash.optimize(people, criterion="equalized_odds", **ROLES, **more)


def trained(function, people, **more):
    roles = {"protected": "origin", "label": "paid", "feature": ["income", "office"], "builtin": "logistic"}
    return function(people, criterion="demographic_parity", **roles, **more)


RESULTS = {
    "audit": lambda rows: fairdash.audit(rows, **ROLES, within="office", control="income").at(0.4),
    "no outcome": lambda rows: fairdash.audit(rows, protected="origin", prediction="screened"),
    "segments": lambda rows: fairdash.audit(rows, **ROLES, by="office"),
    "periods": lambda rows: fairdash.audit(rows, **ROLES, by="month", period="month"),
    "funnel": lambda rows: fairdash.audit(rows, protected="origin", stage=["screened", "paid"]),
    "amounts": lambda rows: fairdash.audit(
        rows, protected="origin", label="income", score="points", numeric=True
    ),
    "ranking": lambda rows: fairdash.audit(rows, protected="origin", score="points", top=50, list="month"),
    "optimize": fitted,
    "after": lambda rows: fitted(rows).after,
    "lottery": lambda rows: fitted(rows, randomize=True, max_gap=0).policy,
    "discover": lambda rows: fairdash.discover(rows, **ROLES),
    "alternatives": lambda rows: trained(fairdash.alternatives, rows, allow="reads"),
    "retrain": lambda rows: trained(fairdash.retrain, rows, strength=1, steps=30),
    "report": lambda rows: fairdash.report(rows, **ROLES),
}


@pytest.mark.slow
@pytest.mark.parametrize("kind", RESULTS)
def test_a_result_has_a_short_repr_an_escaped_view_and_a_chart(people, kind):
    result = RESULTS[kind](people)
    assert 20 < len(repr(result)) < 330
    view = result._repr_html_()
    assert ("<img" in view, "lt;img src=x" in view) == (False, True)
    chart = result.plot()
    assert any(len(trace.x) for trace in chart.data)
    assert "<img" not in json.dumps(json.loads(chart.to_json()), ensure_ascii=False)
    assert json.dumps(result.to_dict())


def test_an_audits_chart_has_its_rates(people):
    result = fairdash.audit(people, **ROLES)
    repaid = people[people["paid"] == 1]
    expected = (repaid["points"] >= 0.5).groupby(repaid["origin"]).mean()
    assert [x for trace in result.plot("true_positive_rate").data for x in trace.x][:2] == pytest.approx(
        expected
    )
    assert repr(pickle.loads(pickle.dumps(result))) == repr(result)
    with pytest.raises(fairdash.InputError, match="selection_rate"):
        result.plot("recall")


def test_within_gives_the_commands_strata_at_any_threshold_and_from_any_engine(people, file, cli):
    expected = cli("audit", file, *FLAGS, "--within", "office", "--json").json
    assert fairdash.audit(people, **ROLES, within="office").to_dict() == expected
    assert (
        fairdash.audit(people, **ROLES | {"threshold": 0.7}, within=["office"]).at(0.5).to_dict() == expected
    )
    counted = fairdash.audit(pl.from_pandas(people), **ROLES, within="office")
    assert counted.to_dict()["strata"] == expected["strata"]


def test_discover_gives_the_commands_subgroups(people, file, cli):
    found = fairdash.discover(people, **ROLES)
    assert found.to_dict() == cli("discover", file, *FLAGS, "--json").json
    assert found.to_frame()["description"].str.contains("north").any()


def test_config_reopens_a_saved_analysis_and_other_options_override_it(people, file, cli, tmp_path):
    saved = tmp_path / "saved.json"
    fairdash.report(people, kind="analysis", output=saved, **ROLES, tolerance=0.1)
    assert (
        fairdash.audit(people, config=saved).to_dict() == cli("audit", file, "--config", saved, "--json").json
    )
    expected = (people["points"] >= 0.7).groupby(people["origin"]).mean().tolist()
    for frame in (people, pl.from_pandas(people).lazy()):
        result = fairdash.audit(frame, config=saved, threshold=0.7)
        assert (result.to_frame()["selection_rate"].tolist(), result.tolerance) == (
            pytest.approx(expected),
            0.1,
        )
    with pytest.raises(fairdash.InputError, match=r"saved\.json"):
        fairdash.report(people, config=saved, output=saved)


def test_a_test_table_is_who_is_judged(people):
    roles = {"protected": "origin", "label": "paid", "feature": "income", "builtin": "logistic"}
    assert fairdash.audit(people[:1_500], test=people[1_500:], **roles).people == 500


@pytest.mark.slow
def test_a_report_has_the_commands_figures(people, file, cli, tmp_path):
    cli("report", file, *FLAGS, "--kind", "impact", "--scoring-rate", "--output", tmp_path / "impact.json")
    made = fairdash.report(people, kind="impact", scoring_rate=True, **ROLES)
    assert made.to_dict()["results"] == json.loads((tmp_path / "impact.json").read_bytes())["results"]
    with pytest.raises(fairdash.InputError, match="HTML file"):
        fairdash.report(people, kind="explorer", **ROLES).save(tmp_path / "explorer.docx")


@pytest.mark.slow
def test_a_retrained_network_decides_alike_before_and_after_saving(people, tmp_path):
    result = RESULTS["retrain"](people[:1_000])
    result.save(tmp_path / "model.fairdash")
    new = people[1_000:].drop(columns=["origin", "paid"])
    pd.testing.assert_frame_equal(result.score(new), fairdash.score(new, model=tmp_path / "model.fairdash"))
    assert result.after.to_dict() == result.to_dict()["after"]


@pytest.mark.slow
def test_a_result_names_the_options_that_it_leaves_aside(people):
    def aside(result):
        return [note.split("(")[1].split(")")[0] for note in result.warnings if "leaves aside" in note]

    options = {**ROLES, "by": "office", "control": "income"}
    assert aside(fairdash.optimize(people, criterion="demographic_parity", **options).after) == ["--by"]
    assert aside(fairdash.report(people, kind="brief", **options)) == ["--by, --control"]
    assert aside(fairdash.report(people, kind="ll144", **options)) == ["--control"]
    assert aside(fairdash.report(people, kind="brief", **ROLES)) == []


def test_like_with_like_can_be_saved(people, tmp_path):
    fairdash.report(people, kind="analysis", within="office", **ROLES).save(tmp_path / "saved.json")
    reopened = fairdash.audit(people, config=tmp_path / "saved.json").to_dict()
    assert reopened["strata"] == fairdash.audit(people, within="office", **ROLES).to_dict()["strata"]


def test_a_threshold_overrides_a_saved_top(people, tmp_path):
    roles = {"protected": "origin", "score": "points"}
    fairdash.report(people, kind="analysis", top=10, **roles).save(tmp_path / "saved.json")
    result = fairdash.audit(people, config=tmp_path / "saved.json", threshold=0.5)
    assert result.overall["selection_rate"].value == pytest.approx((people["points"] >= 0.5).mean())
