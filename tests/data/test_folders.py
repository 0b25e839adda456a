"""A folder of Parquet files gives what its files give one by one."""

import numpy as np
import pandas as pd
import pytest

ROWS = pd.DataFrame({"g": ["a", "b"] * 50, "s": [1, 0, 0, 1] * 25})
ROLES = ("--protected", "g", "--score", "s", "--threshold", 0.7, "--json")


@pytest.fixture
def write(tmp_path):
    """Write tables under these names in a folder whose own name DuckDB could take for a pattern."""

    def run(tables):
        folder = tmp_path / "it's [a] folder"
        for name, table in tables.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            table.to_parquet(folder / name)
        return folder

    return run


def rates(audit):
    return {group["name"]: group["selection_rate"]["value"] for group in audit["groups"]}


@pytest.mark.slow
@pytest.mark.parametrize("first", ["int64", "bool", "float64"])
@pytest.mark.parametrize("second", ["float64", "float32"])
def test_each_file_keeps_its_own_types(cli, write, first, second):
    fractions = ROWS.assign(s=np.array([0.6, 0.7] * 50, second))[["s", "g"]].rename(columns={"g": "G"})
    folder = write({"1.parquet": ROWS.astype({"s": first}), "2.parquet": fractions})
    assert rates(cli("audit", folder, *ROLES).json) == {"a": 0.25, "b": 0.75}


def test_partitions_are_columns(cli, write):
    parts = {"007": [1] * 40, "New%20York": [0] * 40, "__HIVE_DEFAULT_PARTITION__": [0, 1] * 20}
    folder = write({f"year=2024/g={name}/0.parquet": pd.DataFrame({"s": s}) for name, s in parts.items()})
    found = rates(cli("audit", folder, *ROLES, "--where", "year>=2024").json)
    assert (found.pop("g 007"), found.pop("New York"), *found.values()) == (1, 0, 0.5)


def test_a_folder_above_does_not_replace_a_column(cli, tmp_path):
    (folder := tmp_path / "s=1" / "rows").mkdir(parents=True)
    ROWS.to_parquet(folder / "0.parquet")
    assert rates(cli("audit", folder, *ROLES).json) == {"a": 0.5, "b": 0.5}
    ROWS.to_parquet(folder.with_name("parts"), partition_cols=["g"])
    assert 'gives a value to "s"' in cli("audit", folder.with_name("parts"), *ROLES).err


def test_a_column_that_a_file_lacks_matters_only_if_it_is_used(cli, write):
    folder = write({"1.parquet": ROWS, "2.parquet": ROWS.assign(y=1)})
    assert cli("audit", folder, *ROLES).json["people"] == 200
    assert '1.parquet" lacks "y"' in cli("audit", folder, *ROLES, "--label", "y").err


@pytest.mark.parametrize(
    ("log", "kind"),
    [("_delta_log/0.json", "Delta Lake"), (".hoodie/a", "Hudi"), ("metadata/v1.metadata.json", "Iceberg")],
)
def test_a_table_with_a_log_is_refused_from_above_and_from_within(cli, write, log, kind):
    folder = write({"table/data/0.parquet": ROWS, f"table/{log}": ROWS})
    for place in (folder, folder / "table", folder / "table" / "data"):
        ran = cli("audit", place, *ROLES)
        assert (ran.status, kind in ran.err) == (2, True)


def test_a_damaged_file_is_named(cli, write):
    folder = write({"1.parquet": ROWS})
    (folder / "2.parquet").write_bytes(b"PAR1")
    assert "2.parquet" in cli("audit", folder, *ROLES).err


def people_by_month(cli, data):
    audit = cli("audit", data, *ROLES, "--by", "day").json
    return {one["segment"]["day"]: one["people"] for one in audit["segments"]}


@pytest.mark.slow
@pytest.mark.parametrize("zone", ["America/New_York", "+05:30", "UTC"])
def test_months_are_those_of_each_files_zone(cli, write, zone):
    # From 21:00 on 31 January, three hours hold 60 steps of three minutes.
    moments = pd.date_range("2024-01-31 21:00", periods=100, freq="3min")
    here, tokyo = (ROWS.assign(day=moments.tz_localize(one)) for one in (zone, "Asia/Tokyo"))
    folder = write({"1.parquet": here, "2.parquet": tokyo})
    assert people_by_month(cli, folder / "1.parquet") == {"2024-01": 60, "2024-02": 40}
    assert people_by_month(cli, folder) == {"2024-01": 120, "2024-02": 80}


@pytest.mark.slow
@pytest.mark.parametrize("frequency", ["D", "W", "M", "Q", "Y", "Q-MAR", "h"])
def test_pandas_periods_are_dates(cli, write, frequency):
    days = pd.to_datetime(["2018-01-01"] * 60 + ["2024-01-01"] * 40).to_period(frequency)
    assert people_by_month(cli, write({"1.parquet": ROWS.assign(day=days)})) == {"2018-01": 60, "2024-01": 40}
