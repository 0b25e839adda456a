"""Analyses that a release saved open whole, also after they are saved again."""

import json

import numpy as np
import pandas as pd
import pytest

import fairdash
from fairdash.analysis.saved import Saved
from fairdash.analysis.source import Source
from fairdash.api.opening import analysis_of
from fairdash.goal import Aim, Goal, Limits
from fairdash.settings import Condition, Costs, Wording
from tests.storage.rates import assert_rates


@pytest.fixture(params=["as released", "saved again"])
def reopen(request, fixtures):
    def opened(name, source):
        analysis = Saved.from_json((fixtures / name).read_bytes()).open(source)
        if request.param == "saved again":
            analysis = Saved.from_json(Saved.of(analysis).to_json()).open(source)
        assert not any("differs" in note for note in analysis.source.notes)
        return analysis

    return opened


@pytest.fixture(params=[2, 3], ids="version {}".format)
def rich(request, reopen, loans):
    return reopen(f"analysis-v{request.param}-loans.json", Source("loans.csv", loans))


@pytest.fixture(scope="module")
def people(fixtures):
    return pd.read_csv(fixtures / "people.csv")


@pytest.mark.slow
def test_a_rich_analysis_keeps_its_settings(rich):
    settings = rich.settings
    assert (settings.protected, settings.bins) == (("sex", "age"), {"age": (40,)})
    assert settings.recode == {"region": {"east": "coast", "west": "coast"}}
    assert settings.filters == (
        Condition(column="channel", values=("staff",), negated=True),
        Condition(column="age", low=22),
    )
    assert (settings.within, settings.controls) == (("region",), ("income",))
    assert settings.costs == Costs(true_positive_value=1, false_positive_cost=2, false_negative_cost=0)
    assert settings.limits == Limits(max_gap=0.04, floor=0.2)
    assert (settings.tolerance, settings.min_ratio, settings.min_group, settings.seed) == (0.08, 0.75, 20, 3)
    assert settings.wording == Wording(
        people="applicants", decision="approved", outcome="repaid", opposite="did not repay"
    )


def test_a_rich_analysis_keeps_its_text_and_its_search(rich):
    assert rich.card == {"name": "Prêt 2", "intended_use": "Small loans."}
    (search,) = rich.searches
    assert (search.goal.criterion, search.goal.max_gap, search.goal.same_rate, search.goal.allow) == (
        "demographic_parity",
        0.1,
        True,
        ("reads",),
    )
    assert [one.name for one in search.tried] == ['Scores in "score"', search.chosen]
    assert (search.tried[1].gained, search.tried[1].accuracy.value) == (26, pytest.approx(122 / 158))


@pytest.mark.slow
def test_a_rich_analysis_decides_as_it_did(rich, loans, released, fixtures):
    stored = json.loads((fixtures / "analysis-v2-loans.json").read_bytes())
    everyone = loans[(loans.channel != "staff") & (loans.age >= 22)]
    held_out = loans[released["held out by analysis-v2-loans"] == 1]

    def groups(rows):
        return rows.sex + " · " + np.where(rows.age < 40, "under 40", "40 and over")

    def check(candidate, rows, rules):
        cuts = groups(rows).map({" · ".join(group): rule["thresholds"][0] for group, rule in rules})
        shares = groups(rows).map({" · ".join(group): rule["chances"][0] for group, rule in rules})
        assert_rates(rich.trying(candidate).audit, groups(rows), (rows.score >= cuts) * shares)

    by_hand, lottery, fitted, former = rich.pinned
    assert [one.name for one in rich.pinned] == list(stored["scenarios"])
    assert [rich.out_of_date(one) for one in rich.pinned] == [None] * 4
    assert (rich.baseline.by_hand, rich.tried.goal) == (True, Goal(Aim.DEMOGRAPHIC_PARITY, 0.04, 0.2))
    assert_rates(rich.trying(None).audit, groups(everyone), everyone.score >= 0.6)
    assert_rates(rich.trying(former).audit, groups(everyone), everyone.score >= 0.5)
    check(rich.tried, held_out, stored["settings"]["policy"]["rules"])
    check(fitted, held_out, stored["scenarios"][fitted.name]["rules"])
    check(by_hand, everyone, stored["scenarios"][by_hand.name]["rules"])
    check(lottery, everyone, stored["scenarios"][lottery.name]["rules"])


def test_version_1_keeps_its_preset_its_pinned_options_and_its_text(reopen, people):
    analysis = reopen("analysis-v1-people.json", Source("people.csv", people))
    by_hand, fitted = analysis.pinned
    assert (by_hand.name, fitted.name, analysis.card) == ("By hand", "Fitted", {"name": "Screening 2"})
    cuts = people.group.map({"a": 0.5, "b": 0.35})
    assert_rates(analysis.trying(by_hand).audit, people.group, people.score >= cuts)
    for candidate, thresholds in ((analysis.tried, [0.567, 0.328]), (fitted, [0.567, 0.42])):
        shown = analysis.trying(candidate)
        rows = shown.audited_rows.frame
        assert rows.group.value_counts().to_dict() == {"a": 175, "b": 125}
        cuts = rows.group.map(dict(zip("ab", thresholds, strict=True))).astype(float)
        assert_rates(shown.audit, rows.group, rows.score >= cuts)


def test_version_1_of_a_demo_holds_out_the_same_people(reopen):
    audit = reopen("analysis-v1-demo.json", Source.of_demo("fico")).audit
    assert audit.people == pytest.approx(87474.7388)
    assert audit.group("Black").rates["selection_rate"].value == pytest.approx(0.31285879)


def test_version_1_tries_its_retrained_network_on_the_same_people(people, fixtures):
    audit = fairdash.audit(
        people, config=fixtures / "analysis-v1-retrained.json", model=fixtures / "network-v1-people.fairdash"
    ).to_dict()
    assert {group["name"]: (group["n"], group["selection_rate"]["value"]) for group in audit["groups"]} == {
        "a": (113, pytest.approx(53 / 113)),
        "b": (67, pytest.approx(16 / 67)),
    }


def test_a_retrained_network_is_compared_with_the_saved_scores_or_stands_alone_on_other_data(
    people, fixtures
):
    files = {
        "config": fixtures / "analysis-v1-retrained.json",
        "model": fixtures / "network-v1-people.fairdash",
    }
    assert analysis_of(people, **files).baseline.scorer.column == "score"
    other = people[:200].drop(columns="score")
    selected = fairdash.score(other, model=files["model"]).decision
    assert_rates(fairdash.audit(other, **files), other.group, selected)


def test_a_retrained_network_opens_once_the_model_that_it_rivalled_is_named(people, fixtures, tmp_path):
    stored = json.loads((fixtures / "analysis-v1-retrained.json").read_bytes())
    stored["settings"]["score"] = None
    (tmp_path / "saved.json").write_text(json.dumps(stored))
    files = {"config": tmp_path / "saved.json", "model": fixtures / "network-v1-people.fairdash"}
    with pytest.raises(fairdash.InputError, match="builtin='boosting'"):
        fairdash.audit(people, **files)
    audit = fairdash.audit(people, **files, builtin="boosting")
    assert audit.to_frame()["selection_rate"].tolist() == pytest.approx([53 / 113, 16 / 67])


def test_a_threshold_completes_an_analysis_that_was_saved_with_none(loans, fixtures):
    audit = fairdash.audit(loans, config=fixtures / "analysis-v2-median-cutoff.json", threshold=55).to_dict()
    rates = {group["name"]: group["selection_rate"]["value"] for group in audit["groups"]}
    assert rates == pytest.approx((loans.points >= 55).groupby(loans.sex).mean().to_dict())
