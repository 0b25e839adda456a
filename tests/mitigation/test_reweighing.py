import pandas as pd
import pytest

from fairdash.data.dataset import prepare
from fairdash.mitigation.reweighing import reweigh
from fairdash.settings import Settings


def test_weights_are_expected_over_observed_and_unknown_groups_keep_theirs():
    frame = pd.DataFrame(
        {"g": ["m", "m", "f", "f", None], "y": [1, 0, 1, 0, 1], "n": [4, 1, 2, 3, 7], "w": 2}
    )
    data = reweigh(prepare(frame, Settings(protected=("g",), label="y", count="n", weight="w")))
    # Of ten people five are men and six are positive, so three positive men are expected, and four are seen.
    assert data.weights / 2 == pytest.approx([3 / 4, 2 / 1, 3 / 2, 2 / 3, 1])
