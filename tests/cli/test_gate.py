"""The gate: for the whole, and with segments, strata, periods and stages."""

import pandas as pd
import pytest

PARITY = "--fail-on", "demographic_parity"
FIFTHS = "--fail-on", "four_fifths"


@pytest.fixture
def gate(cli, tmp_path):
    """Audit a table in which each part is (its name, selected in a, selected in b) of `size` people per group."""

    def run(parts, *options, size=2_000):
        cells = [
            (name, group, decision, n)
            for name, *hits in parts
            for group, selected in zip("ab", hits, strict=True)
            for decision, n in ((1, selected), (0, size - selected))
        ]
        pd.DataFrame(cells, columns=["part", "g", "d", "n"]).to_csv(tmp_path / "t.csv", index=False)
        return cli(
            "audit", tmp_path / "t.csv", "--protected", "g", "--prediction", "d", "--count", "n", *options
        )

    return run


def test_gaps_that_cancel_overall_close_the_gate_by_segment(gate):
    parts = [("north", 1200, 800), ("south", 800, 1200)]
    assert gate(parts, *PARITY).status == 0
    ran = gate(parts, *PARITY, "--by", "part")
    assert (ran.status, 'fails in "north" and "south"' in ran.err) == (1, True)
    assert "fails in 2 of 2 segments" in ran.out


@pytest.mark.parametrize("how", [(), ("--strict",), ("--allow-inconclusive",)])
@pytest.mark.parametrize(
    ("rows", "cause"),
    [(",1,40\n,0,40\n", "g"), ("a,0,500\nb,0,500\n", "Nobody is"), ("a,1,50\na,0,50\n,0,90\n", "two")],
    ids=["blank groups", "nobody selected", "one known group"],
)
def test_a_gate_that_measures_nothing_is_an_error(cli, tmp_path, rows, cause, how):
    (tmp_path / "t.csv").write_text(f"g,hired,n\n{rows}")
    roles = "--protected", "g", "--prediction", "hired", "--count", "n"
    ran = cli("audit", tmp_path / "t.csv", *roles, *PARITY, *how)
    assert (ran.status, ran.out, cause in ran.err) == (2, "", True)


def test_an_inconclusive_whole_passes_only_if_that_is_allowed(gate):
    ran = gate([("all", 8, 20)], *FIFTHS, size=40)
    assert (ran.status, "inconclusive" in ran.err, "--allow-inconclusive" in ran.err) == (1, True, True)
    assert gate([("all", 8, 20)], *FIFTHS, "--allow-inconclusive", size=40).status == 0
    assert gate([("all", 4, 36)], *PARITY, "--allow-inconclusive", size=40).status == 1
    assert gate([("all", 8, 20)], *FIFTHS, "--allow-inconclusive", "--strict", size=40).status == 2
    assert gate([("all", 8, 20)], "--allow-inconclusive", size=40).status == 2


def test_a_segment_that_is_printed_as_failing_closes_even_the_loose_gate(gate):
    ran = gate(
        [("north", 1174, 1000), ("south", 1000, 1000)], *PARITY, "--by", "part", "--allow-inconclusive"
    )
    assert (ran.status, "fails in 1 of 2 segments" in ran.out) == (1, True)


def test_a_failing_stratum_closes_the_gate(gate):
    ran = gate([("north", 1200, 800), ("south", 800, 1200)], *PARITY, "--within", "part")
    assert (ran.status, 'fails in "north" and "south"' in ran.err) == (1, True)


def test_no_gate_counts_a_segment_in_which_nobody_is_selected(gate):
    parts = [("north", 10_000, 10_000), ("south", 0, 0)]
    assert gate(parts, *PARITY, "--strict", "--by", "part", size=20_000).status == 0


@pytest.mark.parametrize(("size", "status"), [(2_000, 1), (20_000, 0)])
def test_a_strict_gate_needs_every_segment_to_hold(gate, size, status):
    parts = [("north", size // 2, size // 2), ("south", size // 2 + 40, size // 2)]
    assert gate(parts, *PARITY, "--strict", size=size).status == 0
    assert gate(parts, *PARITY, "--strict", "--by", "part", size=size).status == status


def test_a_failing_stage_closes_the_gate_although_the_whole_is_even(cli, tmp_path):
    (tmp_path / "t.csv").write_text(
        "g,one,two,n\na,0,,200\na,1,0,400\na,1,1,400\nb,0,,500\nb,1,0,100\nb,1,1,400\n"
    )
    ran = cli(
        "audit",
        tmp_path / "t.csv",
        "--protected",
        "g",
        "--count",
        "n",
        "--stage",
        "one",
        "--stage",
        "TWO",
        *PARITY,
    )
    assert (ran.status, 'fails in "one" and "two"' in ran.err) == (1, True)


@pytest.mark.slow
def test_the_change_gate_watches_the_gap_and_not_its_size(gate):
    months = [(f"2024-{month:02}-01", 1200, 800) for month in range(1, 7)]
    options = "--period", "month", "--fail-on", "change"
    assert gate(months, *options).status == 0
    ran = gate([*months, ("2024-07-31", 1200, 500)], *options)
    assert (ran.status, 'the gap changed in "2024-07"' in ran.err) == (1, True)
    clean = [(f"2025-{month:02}-01", 1200, 800) for month in range(1, 7)]
    ran = gate([*months, ("2024-07-31", 1200, 500), *clean], *options)
    assert (ran.status, "has come back" in ran.err) == (0, True)
    assert [gate(months[:1], *options, *more).status for more in ((), ("--strict",))] == [2, 2]
    ran = gate(months, "--fail-on", "change")
    assert (ran.status, "compares periods" in ran.err) == (2, True)


@pytest.mark.slow
def test_a_folder_of_parquet_files_and_a_saved_analysis_give_the_same_segments(cli, tmp_path):
    frame = pd.DataFrame({"g": list("abab") * 5, "s": range(20), "one": [1, 1, 1, 0] * 5})
    frame["day"] = pd.date_range("2024-01-01", periods=20, freq="5D")
    (tmp_path / "all").mkdir()
    frame.to_parquet(tmp_path / "all" / "t.parquet")
    options = "--protected", "g", "--score", "s", "--threshold", "7", "--period", "month", "--stage", "one"
    cli(
        "report",
        tmp_path / "all" / "t.parquet",
        *options,
        "--kind",
        "analysis",
        "--output",
        tmp_path / "saved.json",
    )
    folder = cli("audit", tmp_path / "all", *options, "--json").json
    saved = cli("audit", tmp_path / "all" / "t.parquet", "--config", tmp_path / "saved.json", "--json").json
    assert [segment["people"] for segment in saved["segments"]] == [7, 5, 7, 1]
    assert (folder["segments"], folder["stages"]) == (saved["segments"], saved["stages"])
