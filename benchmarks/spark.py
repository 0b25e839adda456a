"""Check that a local Spark session gives pandas' answers: `python -m benchmarks.spark`. Needs pyspark and Java."""

import tempfile
from pathlib import Path
from typing import Any

import pandas as pd
from pyspark.sql import SparkSession

from benchmarks.people import synthetic_people
from fairdash import audit, optimize


def main() -> None:
    options: dict[str, Any] = {"protected": ["group", "age"], "bins": {"age": [40]}, "label": "label"}
    frame = synthetic_people(1_000_000).assign(rounded=lambda people: people["score"].round(3))
    session = (
        SparkSession.builder.master("local[2]")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.ui.enabled", "false")
        .getOrCreate()
    )
    with tempfile.TemporaryDirectory() as folder:
        frame.to_parquet(Path(folder) / "people.parquet")
        both = (session.read.parquet(folder), frame)
        audits = [audit(data, score="score", threshold=0.123456, **options) for data in both]
        fits = [
            optimize(data, criterion="demographic_parity", holdout=0, score="rounded", **options)
            for data in both
        ]
    session.stop()
    pd.testing.assert_frame_equal(*(result.to_frame() for result in audits), check_exact=True)
    pd.testing.assert_frame_equal(*(result.at(0.57).to_frame() for result in audits), check_exact=True)
    pd.testing.assert_frame_equal(*(fit.after.to_frame() for fit in fits), check_exact=True)
    print(
        f"Spark {session.version} and pandas agree exactly on {len(frame):,} rows: two audits and an optimum."
    )


if __name__ == "__main__":
    main()
