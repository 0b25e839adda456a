import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pytest

import fairdash
from fairdash import InputError

ROLES = {"protected": ["g", "age"], "bins": {"age": [30, 50.5]}, "label": "y", "score": "s"}
ENGINES = {
    "polars": pl.from_pandas,
    "lazy polars": lambda frame: pl.from_pandas(frame).lazy(),
    "duckdb": duckdb.from_df,
}


def people(size=30_000):
    """With missing values everywhere, spelling variants, and a third of the scores exactly on a cut."""
    random = np.random.default_rng(0)
    scores = random.random(size)
    scores[::3] = scores[::3].round(2)
    frame = pd.DataFrame(
        {
            "g": random.choice(["a", "a", "A ", "b", None], size),
            "age": random.uniform(18, 80, size),
            "y": (random.random(size) < scores).astype(float),
            "s": scores,
            "copies": random.integers(0, 4, size),
            "w": random.choice([0.5, 1.0, 3.0], size),
        }
    )
    for name in ("age", "y", "s"):
        frame.loc[random.random(size) < 0.01, name] = np.nan
    return frame


def assert_same(ours, theirs):
    pd.testing.assert_frame_equal(ours.to_frame(), theirs.to_frame())
    assert ours.to_dict()["rows"] == theirs.to_dict()["rows"]
    assert [w for w in ours.warnings if "rounded down" not in w] == list(theirs.warnings)


@pytest.mark.slow
@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("amounts", [{}, {"count": "copies", "weight": "w"}])
def test_an_engine_gives_pandas_answer_at_the_threshold_asked_and_on_the_grid(engine, amounts):
    frame, options = people(), {"threshold": 0.123456, **ROLES, **amounts}
    ours, theirs = fairdash.audit(ENGINES[engine](frame), **options), fairdash.audit(frame, **options)
    assert_same(ours, theirs)
    assert any("steps of 0.0001" in warning for warning in ours.warnings)
    for threshold in np.arange(101) / 100:
        np.testing.assert_allclose(ours.at(threshold).counts.weight, theirs.at(threshold).counts.weight)


@pytest.mark.slow
@pytest.mark.parametrize("engine", ["polars", "duckdb"])
def test_32_bit_scores_reach_the_cut_they_were_stored_as(engine):
    frame = people().astype({"s": "float32"})
    assert_same(*(fairdash.audit(data, threshold=0.7, **ROLES) for data in (ENGINES[engine](frame), frame)))


@pytest.mark.slow
@pytest.mark.parametrize("engine", ENGINES)
def test_few_scores_stay_exact(engine):
    frame = people(2_000)
    ours, theirs = fairdash.audit(ENGINES[engine](frame), **ROLES), fairdash.audit(frame, **ROLES)
    assert ours.warnings == theirs.warnings
    assert_same(ours.at(0.123456), theirs.at(0.123456))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"protected": "g", "label": "y"}, "Add the model's output"),
        ({"protected": "age", "score": "s"}, "limit is 200 groups"),
        ({"protected": "gg", "score": "s"}, 'Did you mean "g"'),
        ({"protected": "y", "score": "g"}, "must hold numbers"),
        ({"protected": "g", "score": "s", "count": "age"}, "must be 0 or more"),
    ],
)
def test_bad_input_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        fairdash.audit(duckdb.from_df(people(2_000)), **options)


def test_a_bad_count_is_refused_beyond_the_rows_that_set_up_sees():
    frame = people()
    frame.loc[len(frame) - 1, "copies"] = -1
    with pytest.raises(InputError, match="negative or missing"):
        fairdash.audit(duckdb.from_df(frame), count="copies", **ROLES)


@pytest.mark.slow
def test_the_command_line_reads_a_folder_of_parquet(cli, tmp_path):
    frame = people(3_000).dropna().replace("A ", "a")
    frame.to_parquet(tmp_path / "folder", partition_cols=["copies"])
    frame.to_parquet(tmp_path / "file.parquet")
    roles = ["--protected", "g", "--label", "y", "--score", "s", "--json"]
    assert (
        cli("audit", tmp_path / "folder", *roles).json == cli("audit", tmp_path / "file.parquet", *roles).json
    )
    fit = [*roles, "--criterion", "demographic_parity", "--holdout", "0"]
    folder, file = (cli("optimize", tmp_path / name, *fit).json for name in ("folder", "file.parquet"))
    assert folder["after"] == file["after"]
