import numpy as np
import pandas as pd
import pytest

from fairdash.errors import InputError
from fairdash.models.encoding import Amount, Category, Encoding


def test_numbers_fill_their_stretches_and_a_missing_one_is_typical_and_flagged():
    encoding = Encoding((Amount("x", (0.0, 10.0, 30.0), typical=20.0),))
    matrix = encoding.transform(pd.DataFrame({"x": [-99, 5, 15, 1e300, None]}))
    assert matrix.tolist() == [[0, 0, 0], [0.5, 0, 0], [1, 0.25, 0], [1, 1, 0], [1, 0.5, 1]]


def test_categories_ignore_case_and_type_and_an_unseen_one_is_neutral():
    encoding = Encoding((Category("x", ("1", "cook")),))
    matrix = encoding.transform(pd.DataFrame({"x": [" COOK", 1.0, None, "pilot"]}))
    assert matrix.tolist() == [[0, 1, 0], [1, 0, 0], [0, 0, 1], [0, 0, 0]]


def test_one_common_value_does_not_use_up_the_edges():
    frame = pd.DataFrame({"gain": np.r_[np.zeros(9_000), np.arange(1, 1_001)]})
    assert len(Encoding.fit(frame, ["gain"]).parts[0].edges) > 20


def test_ids_constants_and_empty_columns_add_next_to_nothing():
    frame = pd.DataFrame({"id": [f"p{n}" for n in range(50)], "same": 3, "empty": np.nan})
    assert Encoding.fit(frame, list(frame)).transform(frame).tolist() == [[0, 0, 1]] * 50


def test_counts_act_like_repeated_rows():
    frame = pd.DataFrame({"x": [1, 2, 3, 4, 9, 12], "job": list("aabbcd")})
    counts = np.array([40, 10, 3, 25, 6, 4])
    repeated = frame.loc[frame.index.repeat(counts)]
    assert Encoding.fit(frame, ["x", "job"], counts) == Encoding.fit(repeated, ["x", "job"])


def test_dates_score_the_same_when_they_come_back_as_text():
    frame = pd.DataFrame({"day": pd.to_datetime(["2020-01-01", "2021-06-01", None, "2024-12-31"])})
    encoding = Encoding.fit(frame, ["day"])
    assert encoding.width == 3
    assert (encoding.transform(frame.astype("str")) == encoding.transform(frame)).all()
    with pytest.raises(InputError, match=r'must hold dates.*"soon"'):
        encoding.transform(pd.DataFrame({"day": ["soon"]}))


@pytest.mark.parametrize(
    ("frame", "message"), [({"y": [1]}, 'needs "x"'), ({"x": ["ten"]}, '"ten" in data row 1')]
)
def test_rows_that_do_not_fit_are_refused(frame, message):
    with pytest.raises(InputError, match=message):
        Encoding((Amount("x", (0.0, 1.0), 0.5),)).transform(pd.DataFrame(frame))
