import numpy as np
import pandas as pd
import pytest

from fairdash.api.audit import analysis_of
from fairdash.diagnosis.intersections import cross, people_needed
from fairdash.diagnosis.levels import levels_of
from fairdash.diagnosis.representation import (
    against_population,
    base_rates,
    distribution,
    group_shares,
    missing_values,
)
from fairdash.errors import InputError
from fairdash.reports.diagnosis_data import crossing_finding, missing_finding, population_finding
from fairdash.settings import Criterion

TABLE = pd.DataFrame(
    {
        "g": ["a", "a", "b", "b", None],
        "town": ["x", "y", "x", "x", "x"],
        "pay": [10, 20, np.nan, 20, 10],
        "y": [1, 0, 1, 0, 0],
        "p": [1, 0, 1, 0, 0],
        "n": [590, 10, 100, 100, 200],
    }
)


@pytest.fixture(params=["counts", "rows"])
def analysis(request, analysed):
    if request.param == "counts":
        return analysed(TABLE, label="y", prediction="p", count="n")
    rows = TABLE.loc[TABLE.index.repeat(TABLE.n)].drop(columns="n").reset_index(drop=True)
    return analysed(rows, label="y", prediction="p")


def test_sizes_and_base_rates_count_people(analysis):
    assert [share.value for share in group_shares(analysis.usable_rows)] == pytest.approx([0.6, 0.2, 0.2])
    base = base_rates(analysis.usable_rows, analysis.standard)
    assert [rate.value for rate in base.rates] == pytest.approx([590 / 600, 0.5, 0])
    assert (base.rates[1].low, base.rates[1].high) == pytest.approx((0.4314, 0.5686), abs=1e-4)


def test_population_shares_are_set_against_the_people_whose_group_is_known(analysis):
    compared = against_population(analysis.usable_rows, {"a": 0.5, "b": 0.5})
    assert [(each.group, each.ratio, each.clear) for each in compared] == [("b", 0.5, True), ("a", 1.5, True)]
    assert population_finding(compared).startswith("“b” is under-represented: 25.0%")
    assert not against_population(analysis.usable_rows, {"b": 0.26})[0].clear
    with pytest.raises(InputError, match=r"add up to 120\.0%"):
        against_population(analysis.usable_rows, {"a": 0.6, "b": 0.6})


def test_missing_values_by_group(analysis):
    missing = missing_values(analysis.usable_rows, analysis.standard)
    assert {name: [rate.value for rate in found.rates] for name, found in missing.items()} == {
        "pay": [0, 0.5, 0]
    }
    assert '"pay" is missing for 50.0% of “b” and 0.0% of “a”' in missing_finding(
        analysis.usable_rows.groups.names, missing
    )


def test_a_distribution_keeps_its_missing_values(analysis):
    spread = distribution(analysis.usable_rows, "pay")
    assert spread.levels == ("10", "20", "(missing)")
    assert [rate.value for rate in spread.rates[1]] == [0, 0.5, 0.5]


def test_empty_and_thin_intersections_are_listed_with_what_they_lack(analysis):
    crossing = cross(analysis, "town")
    cells = {(cell.group, cell.level): cell for cell in crossing.cells}
    assert [cell.people for cell in cells.values()] == [590, 10, 200, 0, 200]
    assert cells["b", "y"].more == crossing.needed == cells["a", "y"].more + 10
    assert "Of 5 intersections, 1 is empty and 1 has fewer than 30" in crossing_finding(
        crossing, analysis.audit
    )


def test_only_audited_people_count_toward_a_verdict(hiring):
    crossing = cross(hiring)
    oldest = crossing.cells[-1]
    assert (oldest.people + oldest.more) * 0.3 == pytest.approx(crossing.needed, abs=1)


@pytest.mark.parametrize(("rate", "groups"), [(0.5, 2), (0.1, 6)])
def test_the_people_needed_are_just_enough_for_the_audit_to_say_holds(analysed, rate, groups):
    def verdict(size):
        rows = [(g, p, size * share) for g in "abcdef"[:groups] for p, share in ((1, rate), (0, 1 - rate))]
        audit = analysed(pd.DataFrame(rows, columns=["g", "p", "n"]), prediction="p", count="n").audit
        return audit.criteria[Criterion.DEMOGRAPHIC_PARITY].verdict

    needed = people_needed(rate, groups, 0.05)
    assert (verdict(needed - 1), verdict(needed)) == ("inconclusive", "holds")
    assert people_needed(rate, groups, 0) is None


def test_one_common_amount_does_not_use_up_the_bands():
    levels = levels_of(pd.Series([0.0] * 9_000 + list(range(1, 1_001))), np.ones(10_000), most=10)
    assert len(levels.cuts) >= 7
    assert np.bincount(levels.codes)[1:].max() <= 200


def test_dates_are_banded_and_named_as_dates():
    levels = levels_of(pd.Series(pd.date_range("2020-01-01", periods=400)), np.ones(400), most=2)
    assert levels.names[0].startswith("before 2020-")
    assert len(np.unique(levels.codes)) == 2


def test_base_rates_leave_small_and_unknown_groups_out_of_their_gap():
    frame = pd.DataFrame({"g": ["a"] * 40 + ["b"] * 40 + ["few", None], "y": [0, 1] * 41, "s": 0.5})
    analysis = analysis_of(frame, protected="g", label="y", score="s")
    gaps = [
        base_rates(a.usable_rows, a.standard).gap.gap for a in (analysis.with_settings(min_group=1), analysis)
    ]
    assert gaps == [0.5, 0]
