"""A rare bad result: its ratio, and rates that are never printed as 0."""

import pandas as pd
import pytest

import fairdash
from fairdash.metrics.rates import Estimate
from fairdash.reports.figures import gap_text, rate_text
from fairdash.reports.main_finding import main_finding
from fairdash.units import per_people, percent


def flagged(hits, size=20_000, *, harms=True, **options):
    """Groups a, b and so on, of whom so many get the bad result."""
    rows = [
        (group, int(bad == harms), n)
        for group, hit in zip("abc", hits, strict=False)
        for bad, n in ((True, hit), (False, size - hit))
    ]
    frame = pd.DataFrame(rows, columns=["g", "d", "n"])
    return fairdash.audit(frame, protected="g", prediction="d", count="n", adverse=harms, **options)


@pytest.mark.parametrize("harms", [True, False])
def test_a_tenfold_rare_harm_fails_and_leads(harms):
    audit = flagged([600, 60], harms=harms)
    criteria = audit.to_dict()["criteria"]
    assert [criteria[name]["verdict"] for name in ("demographic_parity", "four_fifths")] == ["holds"] * 2
    harm = criteria["harm_ratio"]
    assert (harm["verdict"], harm["ratio"], harm["highest"]) == ("fails", pytest.approx(10), "a")
    # Katz's interval: 10 * exp(±1.96 * sqrt(1/600 + 1/60 - 2/20000)).
    assert [harm["ratio_low"], harm["ratio_high"]] == pytest.approx([7.67, 13.03], rel=0.03)
    found = main_finding(audit.full)
    assert "in “a” are worse off. 30 and 3 of every 1,000" in found.lead
    assert "10.0 times as often" in found.context


def test_with_a_lowest_rate_of_zero_the_interval_decides():
    sure, unsure = (flagged([hits, 0]).criteria["harm_ratio"] for hits in (100, 2))
    assert (sure.ratio, sure.verdict, unsure.ratio, unsure.verdict) == (None, "fails", None, "inconclusive")
    assert gap_text(sure).startswith("no ratio (at least ")


def test_against_a_rate_of_zero_the_highest_group_is_still_the_one_named():
    assert flagged([600, 0, 60]).criteria["harm_ratio"].highest == "a"
    assert flagged([2_000, 20_000, 9_000]).criteria["four_fifths"].highest == "a"


@pytest.mark.parametrize(("min_ratio", "verdict"), [(0.8, "fails"), (0.5, "holds")])
def test_the_limit_is_the_inverse_of_the_least_ratio(min_ratio, verdict):
    assert flagged([3_000, 2_000], 200_000, min_ratio=min_ratio).criteria["harm_ratio"].verdict == verdict


def test_it_does_not_lead_where_the_bad_result_is_common():
    audit = flagged([56_000, 42_000], 200_000, tolerance=0.1)
    assert audit.criteria["harm_ratio"].verdict == "fails"
    assert main_finding(audit.full).lead.startswith("Of every 100 ")


def test_a_rate_above_zero_is_never_printed_as_zero():
    shares = 0, 0.0003, 0.0005, 0.000004, 0.25, 0.99996, 1
    assert list(map(percent, shares)) == ["0.0%", "0.03%", "0.05%", "0.0004%", "25.0%", "99.996%", "100.0%"]
    assert rate_text(Estimate(0.0003, 0.0001, 0.0007)) == "0.03% (0.01 to 0.07)"
    assert per_people(0.4, 0.25) == ("100", "40", "25")
    assert per_people(0.4, 0.0004) == ("10,000", "4,000", "4")
    assert per_people(0.998, 0.9) == ("1,000", "998", "900")
    assert per_people(0, 0) == ("100", "0", "0")
