"""Time and memory from 1M to 100M rows: `python -m benchmarks.scale`. It writes 2 GB of scratch files."""

import json
import subprocess
import sys
import tempfile
import threading
import time
import tracemalloc
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from benchmarks.peer_runs import timed
from benchmarks.people import synthetic_people
from fairdash import audit

ROLES = ["--protected", "group", "--label", "label", "--score", "score"]


@contextmanager
def peak_memory(pid: int) -> Iterator[list[float]]:
    """Yields a list whose one item is the most resident memory so far, in GB, with child processes."""
    peak, done, process = [0.0], threading.Event(), psutil.Process(pid)

    def watch() -> None:
        while not done.wait(0.01):
            with suppress(psutil.Error):
                family = (process, *process.children(recursive=True))
                peak[0] = max(peak[0], sum(member.memory_info().rss for member in family) / 1e9)

    threading.Thread(target=watch, daemon=True).start()
    yield peak
    done.set()


def in_memory(rows: int) -> tuple[float, float]:
    """An audit's seconds, and the MB that it allocates beyond the frame."""
    frame = synthetic_people(rows)
    seconds, _ = timed(lambda: audit(frame, protected="group", label="label", score="score").to_dict(), 5)
    tracemalloc.start()
    audit(frame, protected="group", label="label", score="score").to_dict()
    megabytes = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    print(f"{rows:,} rows in pandas: {seconds:.3f} s, {megabytes:.0f} MB")
    return seconds, megabytes


def beyond_memory(files: int = 20, rows: int = 5_000_000) -> None:
    with tempfile.TemporaryDirectory() as folder:
        selected = 0
        for seed in range(files):
            frame = synthetic_people(rows, seed=seed)
            frame.to_parquet(Path(folder) / f"{seed}.parquet")
            selected += int((frame["score"] >= 0.5).sum())
        start = time.perf_counter()
        command = [sys.executable, "-m", "fairdash", "audit", folder, *ROLES, "--json"]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as process, peak_memory(process.pid) as peak:
            result = json.loads(process.communicate()[0])
        seconds = time.perf_counter() - start
    assert round(result["overall"]["selection_rate"]["value"] * files * rows) == selected
    print(f"{result['rows']:,} rows through DuckDB: {seconds:.1f} s, {peak[0]:.2f} GB")


if __name__ == "__main__":
    small, large = in_memory(1_000_000), in_memory(10_000_000)
    print(f"growth: time {large[0] / small[0]:.1f}×, memory {large[1] / small[1]:.1f}×")
    beyond_memory()
