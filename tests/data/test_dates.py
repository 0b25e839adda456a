import numpy as np
import pandas as pd
import pytest

import fairdash
from fairdash.analysis.saved import Saved
from fairdash.analysis.source import Source
from fairdash.data.dates import ambiguous_dates, as_dates, holds_dates, with_dates
from fairdash.data.reading import read_table
from fairdash.errors import InputError
from fairdash.models.encoding import Encoding
from fairdash.settings import Reading
from fairdash.storage.envelope import Format

DAYS = pd.Series(pd.to_datetime(["2024-03-04", "2023-12-25", None]))
SPELLINGS = [
    *("%Y-%m-%d", "%Y/%m/%d", "%Y-%m-%dT23:30:00-05:00", "%Y-%m-%d %H:%M:%S.%f", "%d/%m/%Y", "%m/%d/%Y"),
    *("%d.%m.%Y", "%d.%m.%y", "%d-%m-%Y", "%m/%d/%y %I:%M %p", "%d %B %Y", "%b %d, %Y", "%B %dth, %Y"),
    *("%d-%b-%y", "%d%b%Y", "%d%b%Y:%H:%M:%S", "%A, %B %d, %Y"),
]
TWO_WAYS = ["01/02/2024", "03/02/2024"]


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_the_usual_spellings_are_dates_even_in_one_row(spelling):
    frame = with_dates(pd.DataFrame({"day": DAYS.dt.strftime(spelling)}), Reading())
    assert holds_dates(frame["day"])
    assert as_dates(frame["day"]).tolist() == DAYS.tolist()
    assert as_dates(frame.iloc[[0]]["day"]).tolist() == [pd.Timestamp("2024-03-04")]


@pytest.mark.parametrize(
    "values",
    [
        ["1.2.10", "1.3.11"],
        ["20-45-67", "30-00-02"],
        ["May", "June"],
        ["2024-03-04", "pending"],
        [2024, 2025],
    ],
)
def test_other_columns_are_not_dates(values):
    assert not holds_dates(with_dates(pd.DataFrame({"x": values}), Reading())["x"])


def test_day_and_month_are_asked_for_unless_the_user_or_another_column_tells():
    frame = pd.DataFrame({"day": TWO_WAYS})
    assert ambiguous_dates(frame) == ["day"]
    with pytest.raises(InputError, match=r'"01/02/2024" in "day".*--day-first or --month-first'):
        as_dates(with_dates(frame, Reading())["day"])
    assert as_dates(with_dates(frame, Reading(day_first=True))["day"]).dt.month.tolist() == [2, 2]
    assert as_dates(with_dates(frame, Reading(day_first=False))["day"]).dt.month.tolist() == [1, 3]
    assert as_dates(with_dates(frame.assign(born="12/31/1990"), Reading())["day"]).dt.month.tolist() == [1, 3]


def test_a_cell_that_is_no_date_is_named():
    with pytest.raises(InputError, match='"31/02/2024" in data row 3'):
        as_dates(pd.Series(["25/12/2024", "n/a", "31/02/2024"], name="day"))


def test_a_table_keeps_its_date_text_and_so_its_hash_and_its_models():
    frame = pd.DataFrame({"day": ["25/12/2024", "01/02/2024"] * 5})
    read = with_dates(read_table(frame.to_csv(index=False).encode(), "t", Reading()).frame, Reading())
    assert Source("t", read).fingerprint == Source("t", frame).fingerprint
    on_text = Encoding.fit(frame, ["day"])
    assert on_text.transform(read)[:2].tolist() == [[0, 1, 0], [1, 0, 0]]


def test_a_model_learns_from_dates_once_their_order_is_known():
    random = np.random.default_rng(0)
    days = pd.to_datetime(
        {"year": random.integers(1990, 2020, 600), "month": random.integers(1, 13, 600), "day": 5}
    )
    frame = pd.DataFrame({"g": np.arange(600) % 2, "day": days.dt.strftime("%d/%m/%Y"), "y": days > "2005"})
    options = {"protected": "g", "label": "y", "builtin": "logistic"}
    with pytest.raises(InputError, match="day_first=True"):
        fairdash.audit(frame, **options)
    assert not any(
        "day" in warning for warning in fairdash.audit(frame, protected="g", prediction="y").warnings
    )
    dated = fairdash.audit(frame, day_first=True, **options)
    assert dated.overall == fairdash.audit(frame.assign(day=days), **options).overall
    assert dated.overall["accuracy"].value > 0.9


def test_a_version_1_analysis_keeps_the_model_that_took_dates_as_text():
    days = pd.Series(pd.date_range("2024-01-01", periods=300)).dt.strftime("%Y-%m-%d")
    source = Source("t", pd.DataFrame({"g": np.arange(300) % 2, "day": days, "y": days > "2024-06"}))
    settings = {"protected": ["g"], "label": "y", "builtin": "logistic", "features": ["day"]}
    old, new = (
        Saved.from_json(Format("analysis", version).dump({"settings": settings})).open(source)
        for version in (1, 2)
    )
    saved_again = Saved.from_json(Saved.of(old).to_json()).open(source)
    assert [analysis.model.dates for analysis in (old, saved_again, new)] == [(), (), ("day",)]
