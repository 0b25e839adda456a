import pytest

from fairdash.mitigation.thresholds.optimizer import Fit
from fairdash.reports.drawing.trade_off import useful_part


@pytest.mark.parametrize(
    ("values", "kept"),
    [
        ([50, 51, 78, 79, 80, 80.5], [78, 79, 80, 80.5]),
        ([70, 79, 79.5, 80], [79, 79.5, 80]),
        ([70, 75, 78, 80], [70, 75, 78, 80]),
        ([40, 45], [45]),
        ([], []),
    ],
)
def test_only_a_plunge_at_the_start_is_cut_from_the_curve(values, kept):
    fits = [Fit(None, None, value, None, gap=index**2 / 100) for index, value in enumerate(values)]
    assert [fit.value for fit in useful_part(fits, alike=50)] == kept
