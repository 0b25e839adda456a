"""Check that a local Spark session gives pandas' answers: `python -m benchmarks.spark`. Needs pyspark and Java."""

import tempfile
from pathlib import Path
from typing import Any

import pandas as pd
from pyspark.sql import SparkSession

from benchmarks.applications import STAGES, synthetic_applications
from benchmarks.people import synthetic_people
from fairdash import audit, optimize


def compare_segments(session: SparkSession, folder: Path) -> None:
    """Departments by quarter with a funnel, from dates as text and as dates."""
    frame = synthetic_applications(100_000)
    folder.mkdir()
    frame.to_parquet(folder / "applications.parquet")
    as_text = session.read.parquet(str(folder))
    options: dict[str, Any] = {"protected": "sex", "label": "succeeded", "score": "score", "threshold": 0.5}
    options |= {"by": "department", "period": "quarter", "stage": STAGES}
    tables = frame, as_text, as_text.withColumn("applied", as_text["applied"].cast("date"))
    ours, *theirs = (audit(table, **options).breakdown for table in tables)
    for found in theirs:
        pd.testing.assert_frame_equal(found.to_frame(), ours.to_frame())
        assert (found.changed, found.funnel.contribution) == (ours.changed, ours.funnel.contribution)
    print(f"They agree on {len(ours.crossed)} segments, the changes and a funnel.")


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
        compare_segments(session, Path(folder) / "applications")
    session.stop()
    pd.testing.assert_frame_equal(*(result.to_frame() for result in audits), check_exact=True)
    pd.testing.assert_frame_equal(*(result.at(0.57).to_frame() for result in audits), check_exact=True)
    pd.testing.assert_frame_equal(*(fit.after.to_frame() for fit in fits), check_exact=True)
    print(
        f"Spark {session.version} and pandas agree exactly on {len(frame):,} rows: two audits and an optimum."
    )


if __name__ == "__main__":
    main()
