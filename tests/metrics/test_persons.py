"""Several rows for each person."""

from dataclasses import replace

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import stats

import fairdash
from fairdash.analysis.comparison import effect_of
from fairdash.api.audit import analysis_of
from fairdash.data.dataset import prepare
from fairdash.errors import InputError
from fairdash.metrics.controls import Controls
from fairdash.metrics.decisions import decided, paired_rows
from fairdash.metrics.paired import paired_changes
from fairdash.metrics.strata import stratify
from fairdash.policy import Rule, ThresholdPolicy
from fairdash.settings import Settings

ROLES = {"protected": "g", "label": "y", "score": "s", "person": "id", "threshold": 0}
RATES = {
    "selection_rate": ("p", "id >= 0"),
    "true_positive_rate": ("p", "y"),
    "false_positive_rate": ("p", "not y"),
    "precision": ("y", "p"),
    "accuracy": ("p == y", "id >= 0"),
    "base_rate": ("y", "id >= 0"),
}


def panel(sizes, likeness=0.6):
    random = np.random.default_rng(0)
    ids = np.repeat(np.arange(200), sizes)
    own, noise = random.normal(size=(2, 200))[:, ids], random.normal(size=(2, len(ids)))
    score, luck = likeness**0.5 * own + (1 - likeness) ** 0.5 * noise
    frame = pd.DataFrame({"id": ids, "g": ids % 2, "s": score.round(1), "y": score + luck > 0})
    return frame.assign(month=frame.groupby("id").cumcount()).sample(frac=1, random_state=0)


UNEVEN = panel(np.arange(200) % 7 + 1)


def size_from_rows(rows, hit):
    y, n = rows.eval(hit).groupby(rows["id"]).agg(["sum", "size"]).to_numpy().T
    p, least = y.sum() / n.sum(), n.sum() ** 2 / (n**2).sum()
    uneven = p * (1 - p) * (np.average(n, weights=n) ** 2 - n.mean() ** 2) / 2
    variance = len(n) / (len(n) - 1) * (((y - p * n) ** 2).sum() + uneven) / n.sum() ** 2
    shrink = (stats.norm.ppf(0.975) / stats.t.ppf(0.975, least - 1)) ** 2
    return np.clip(p * (1 - p) / variance, least, n.sum()) * shrink


@pytest.mark.slow
@pytest.mark.parametrize("threshold", [-0.55, 0, 0.7])
@pytest.mark.parametrize("rate", RATES)
def test_the_tally_gives_the_effective_size_that_the_rows_give(rate, threshold):
    audit = fairdash.audit(UNEVEN, **ROLES).at(threshold)
    hit, among = RATES[rate]
    rows = UNEVEN.assign(p=UNEVEN["s"] >= threshold).query(among)
    sizes = [size_from_rows(part, hit) for _, part in rows.groupby("g")]
    # Precision counts all of a group's persons in m / (m - 1), and not only those who were selected.
    assert audit.by_group[rate].effective_size == pytest.approx(
        sizes, rel=0.04 if rate == "precision" else 1e-9
    )
    assert audit.overall[rate].value == pytest.approx(rows.eval(hit).mean())


def test_twelve_copies_of_each_person_are_worth_one(cli, tmp_path):
    copies = panel(12, likeness=1)
    copies.to_csv(tmp_path / "t.csv", index=False)
    options = [part for role, name in ROLES.items() for part in (f"--{role}", name)]
    found = cli("audit", tmp_path / "t.csv", *options, "--json").json
    once = fairdash.audit(copies.query("month == 0"), **ROLES | {"person": None}).to_dict()
    assert (found["rows"], found["people"], [group["n"] for group in found["groups"]]) == (
        2400,
        200,
        [100, 100],
    )
    for rate in RATES:
        assert found["overall"][rate] == pytest.approx(once["overall"][rate], abs=0.003)
    for criterion, gap in once["criteria"].items():
        assert found["criteria"][criterion] == pytest.approx(gap, abs=0.015)


def test_a_person_column_without_repeats_changes_nothing():
    named, unnamed = (fairdash.audit(panel(1), **ROLES | {"person": name}) for name in ("id", None))
    assert (named.groups, dict(named.criteria)) == (unnamed.groups, dict(unnamed.criteria))


def test_the_scale_of_weights_and_a_lottery_between_equal_thresholds_change_nothing():
    plain = fairdash.audit(UNEVEN, **ROLES)
    lottery = ThresholdPolicy(
        tuple((key, Rule((-0.02, -0.01), (0.5, 0.5))) for key in plain.tally.keys), "Lottery"
    )
    weighted = fairdash.audit(UNEVEN.assign(w=0.01), **ROLES, weight="w").at(lottery)
    for rate in RATES:
        assert weighted.by_group[rate].effective_size == pytest.approx(plain.by_group[rate].effective_size)


def test_a_person_in_two_groups_counts_once_overall():
    copies = panel(2, likeness=1)
    spread, apart = (fairdash.audit(frame, **ROLES) for frame in (copies.assign(g=copies["month"]), copies))
    assert vars(spread.overall["selection_rate"]) == pytest.approx(vars(apart.overall["selection_rate"]))


def test_strata_of_the_same_people_add_no_certainty():
    analysis = analysis_of(panel(12, likeness=1), **ROLES)
    decisions = decided(analysis.scoring.rows_with_outcome, analysis.policy)
    months = prepare(decisions.frame, Settings(protected=("month",), bins={"month": ()})).groups
    gap, overall = (
        stratify(decisions, months, analysis.standard).gap,
        analysis.audit.criteria["demographic_parity"],
    )
    assert gap.high >= overall.high * 0.99


def test_controls_are_as_sure_as_with_one_row_for_each_person():
    copies = panel(12, likeness=1).assign(x=lambda frame: frame["id"] % 3)
    found, once = (
        Controls(analysis_of(frame, **ROLES).scoring.rows_with_outcome, Settings(controls=("x",)))
        .adjust(ThresholdPolicy.single(0), 0)
        .groups[0]
        for frame in (copies, copies.query("month == 0"))
    )
    assert found.people == pytest.approx(200)
    assert found.adjusted.odds_ratio.to_dict() == pytest.approx(once.adjusted.odds_ratio.to_dict(), rel=0.02)


def test_paired_changes_are_as_sure_as_with_one_row_for_each_person():
    copies, limits = panel(12, likeness=1), []
    for frame in (copies, copies.query("month == 0")):
        analysis = analysis_of(frame, **ROLES)
        effect = effect_of(analysis, analysis.rethresholded(ThresholdPolicy.single(0.5)))
        pair = paired_rows(
            analysis.scoring.rows_with_outcome,
            analysis.scoring.rows_with_outcome,
            analysis.policy,
            effect.candidate.policy,
        )
        for changes in (effect.changes, paired_changes(pair.data, pair.before, pair.after)):
            gap = changes.gaps["equalized_odds"]
            limits.append([changes.accuracy.low, gap.low, gap.high, effect.lost, pair.people.sum()])
    assert np.array(limits) == pytest.approx(np.array([limits[-1]] * 4))


def test_people_in_both_the_main_and_the_test_file_are_not_learnt_from(cli, tmp_path):
    UNEVEN.query("id < 150").to_csv(tmp_path / "main.csv", index=False)
    UNEVEN.query("id >= 140").to_csv(tmp_path / "test.csv", index=False)
    options = ["--protected", "g", "--label", "y", "--person", "id", "--builtin", "logistic", "--json"]
    audit = cli("audit", tmp_path / "main.csv", "--test", tmp_path / "test.csv", *options).json
    left_out = (
        f"Left out: {len(UNEVEN.query('140 <= id < 150'))} rows with a person who is also in the test file"
    )
    assert (audit["people"], any(left_out in text for text in audit["warnings"])) == (60, True)


def test_splits_keep_a_person_together_however_the_rows_are_sorted():
    settings = Settings(protected=("g",), label="y", person="id")
    rest, held = prepare(UNEVEN, settings).split(0.3, 0)
    assert (rest.people, held.people, set(rest.frame["id"]) & set(held.frame["id"])) == (140, 60, set())
    assert set(prepare(UNEVEN[::-1], settings).split(0.3, 0)[1].frame["id"]) == set(held.frame["id"])
    assert "id" not in rest.features
    shared = replace(rest, counts=np.full(len(rest), 0.5)).split(0.5, 0)
    assert [part.people for part in shared] == [70, 70]


@pytest.mark.parametrize(
    ("frame", "options", "words"),
    [
        (pl.from_pandas(UNEVEN).lazy(), {}, "cannot be kept together"),
        (UNEVEN.assign(n=2), {"count": "n"}, "either the count"),
        (UNEVEN.assign(id=UNEVEN["id"].where(UNEVEN["id"] != 0)), {}, "must name its person"),
    ],
)
def test_what_cannot_be_counted_by_person_is_refused(frame, options, words):
    with pytest.raises(InputError, match=words):
        fairdash.audit(frame, **ROLES, **options)
