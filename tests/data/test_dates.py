import duckdb
import numpy as np
import pandas as pd
import polars as pl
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


@pytest.mark.slow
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
    with pytest.raises(InputError, match=r'"01/02/2024" in "day".*day_first='):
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


def people_by(rows, **options):
    audit = fairdash.audit(rows, protected="g", prediction="p", by="day", **options).to_dict()
    return {one["segment"]["day"]: one["people"] for one in audit["segments"]}


def dated(days):
    return pd.DataFrame({"g": np.arange(len(days)) % 2, "p": np.arange(len(days)) % 3 == 0, "day": days})


@pytest.mark.slow
@pytest.mark.parametrize("engine", [pd.DataFrame, pl.from_pandas, duckdb.from_df])
@pytest.mark.parametrize("typed", [False, True])
def test_placeholders_are_no_months(engine, typed):
    days = pd.Series(
        ["1900-01-01", "9999-12-31", "0001-01-01", "2024-01-05", "2024-02-05", "1900-02-01"] * 20
    )
    found = people_by(engine(dated(days.to_numpy("datetime64[us]") if typed else days)))
    assert found == {"1900-02": 20, "2024-01": 20, "2024-02": 20, None: 60}


def test_a_placeholder_is_no_birth_date_but_an_open_end_lies_in_the_future():
    rows = dated(["1900-01-01", "9999-12-31", "1990-06-01", "1960-06-01"] * 40)
    audit = fairdash.audit(rows, protected="day", prediction="p", age_at="2024-12-31").to_dict()
    assert sorted(group["n"] for group in audit["groups"]) == [40, 40, 80]
    assert (
        fairdash.audit(rows, protected="p", prediction="g", where="day>=2024-01-01").to_dict()["people"] == 40
    )


@pytest.mark.parametrize("frequency", ["D", "M", "Q", "Q-MAR"])
def test_pandas_periods_are_dates_in_a_frame_and_in_parquet(frequency):
    rows = dated(pd.to_datetime(["2024-01-15", "2024-04-15", "2024-04-20", None] * 20).to_period(frequency))
    stored = read_table(rows.assign(band=pd.Interval(0, 1)).to_parquet(), "t", Reading()).frame
    for table in (rows, stored):
        assert people_by(table, period="quarter") == {"2024-Q1": 20, "2024-Q2": 40, None: 20}
    assert Encoding.fit(rows, ["day"]).transform(rows[:2]).argmax() > 0


@pytest.mark.slow
def test_months_are_those_of_the_zone_that_an_engine_has():
    # From noon on 31 January, twelve hours hold 240 steps of three minutes.
    rows = dated(pd.date_range("2024-01-31 12:00", periods=400, freq="3min", tz="America/New_York"))
    with duckdb.connect() as engine:
        engine.execute("SET TimeZone = 'America/New_York'")
        for table in (rows, pl.from_pandas(rows), pl.from_pandas(rows).lazy(), engine.from_df(rows)):
            assert people_by(table) == {"2024-01": 240, "2024-02": 160}
        notes = fairdash.audit(engine.from_df(rows), protected="g", prediction="p", by="day").warnings
    assert any("time zone, America/New_York" in note for note in notes)
