import datetime

import openpyxl
import pandas as pd
import pytest

from fairdash.mitigation.thresholds.policy_file import PolicyFile
from fairdash.models.saved_policy import GroupRule

ODD = ["+44 20 7946 0958", "-5%", "-$12.00", "#N/A", "=1+1"]
ROWS = pd.DataFrame(
    {
        "id": ["007", "008", "009", "010", "011"],
        "odd": ODD,
        "change": "-5%",
        "g": "a",
        "s": [0.9, 0.1, 0.5, 0.4, 1],
    }
)
DECIDED = ROWS.assign(decision=[1, 0, 1, 0, 1]).to_dict("list")


@pytest.fixture
def apply(cli, tmp_path):
    rule = GroupRule({"g": "a"}, (0.5,), (1.0,))
    PolicyFile(name="Half", protected=("g",), rules=(rule,), score="s").save(tmp_path / "policy.json")
    ROWS.to_csv(tmp_path / "in.csv", index=False)

    def run(output, *options, data="in.csv"):
        return cli(
            "apply",
            tmp_path / data,
            "--policy",
            tmp_path / "policy.json",
            "--output",
            tmp_path / output,
            *options,
        )

    return run


def sheet(path):
    return {
        name: list(values) for name, *values in zip(*openpyxl.load_workbook(path).active.values, strict=True)
    }


def test_cells_come_back_as_they_came_in_xlsx_and_parquet(apply, tmp_path):
    assert [apply(name).status for name in ("out.xlsx", "out.parquet")] == [0, 0]
    assert (
        sheet(tmp_path / "out.xlsx") == pd.read_parquet(tmp_path / "out.parquet").to_dict("list") == DECIDED
    )
    assert {cell.data_type for cell in openpyxl.load_workbook(tmp_path / "out.xlsx").active["B"]} == {"s"}


def test_csv_counts_the_cells_it_marks_and_exact_marks_none(apply, tmp_path):
    def written():
        return pd.read_csv(tmp_path / "out.csv", dtype=str, keep_default_na=False)["odd"].tolist()

    assert "before 9 cells" in apply("out.csv").out
    assert written() == ["'+44 20 7946 0958", "'-5%", "'-$12.00", "#N/A", "'=1+1"]
    assert "apostrophe" not in apply("out.csv", "--exact").out
    assert written() == ODD


def test_stored_types_survive(apply, tmp_path):
    day = datetime.datetime(2024, 3, 1, 9, 30)
    rows = pd.DataFrame({"g": "a", "s": [0.9, 0.1], "code": ["12", "13"], "day": day, "key": [2**60, 1]})
    rows.assign(zoned=rows["day"].dt.tz_localize("UTC")).to_parquet(tmp_path / "in.parquet")
    rows.drop(columns="key").to_excel(tmp_path / "in.xlsx", index=False)
    for data, output in (("in.parquet", "a.parquet"), ("in.parquet", "a.xlsx"), ("in.xlsx", "b.xlsx")):
        assert apply(output, data=data).status == 0
    assert pd.read_parquet(tmp_path / "a.parquet")[list(rows)].to_dict("list") == rows.to_dict("list")
    assert sheet(tmp_path / "a.xlsx")["key"] == [str(2**60), "1"]
    assert sheet(tmp_path / "a.xlsx")["day"] == sheet(tmp_path / "b.xlsx")["day"] == [day, day]


@pytest.mark.parametrize(
    ("output", "words"), [("out.txt", ".csv, .xlsx or .parquet"), ("in.csv/out.csv", "Cannot write")]
)
def test_the_output_is_checked_before_anything_is_read(apply, output, words):
    ran = apply(output, data="absent.csv")
    assert (ran.status, words in ran.err) == (2, True)
