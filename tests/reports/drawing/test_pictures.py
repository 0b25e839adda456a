import pytest

from fairdash.metrics.criteria import Gap, Verdict
from fairdash.reports.drawing.pictures import gauge, gauge_end
from fairdash.units import SHARES


@pytest.mark.parametrize(
    ("highs", "tolerance", "end"), [((0.21, 0.34, None), 0.05, 0.4), ((0.01,), 0, 0.1), ((0.1,), 0.6, 1)]
)
def test_the_scale_holds_every_interval_and_the_tolerance(highs, tolerance, end):
    assert gauge_end([Gap(high=high) for high in highs], tolerance, SHARES) == end


def test_a_gauge_says_in_words_what_it_draws():
    drawn = gauge(Gap(Verdict.FAILS, gap=0.2, low=0.1, high=0.3), 0.05, 0.4)
    assert "--gap: 0.2; --low: 0.1; --high: 0.3; --limit: 0.05; --end: 0.4" in drawn
    assert "Gap of 20.0 points (10.0 to 30.0), against a tolerance of 5" in drawn
