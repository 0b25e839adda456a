"""Time and peak memory to read large tables, and to refuse those over a limit. All data is synthetic."""

import argparse
import gzip
import io
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pyarrow as pa
import pyarrow.csv
import xlsxwriter

_READER = """
import sys, time
from fairdash.data.reading import read_path
from fairdash.errors import InputError
from fairdash.settings import Reading
start = time.perf_counter()
try:
    outcome = f"{len(read_path(sys.argv[1], Reading()).frame):,} rows"
except InputError:
    outcome = "refused"
print(f"{outcome} in {time.perf_counter() - start:.1f} s", end="")
"""


def people(rows: int) -> pd.DataFrame:
    random = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "sex": pd.Categorical.from_codes(random.integers(0, 2, rows), ["Female", "Male"]),
            "region": pd.Categorical.from_codes(random.integers(0, 3, rows), ["North", "Zürich", "Coast"]),
            "age": random.integers(18, 80, rows),
            "score": random.random(rows).round(6),
            "hired": random.integers(0, 2, rows),
        }
    )


def write_files(folder: Path, rows: int) -> None:
    frame = people(rows)
    pyarrow.csv.write_csv(
        pa.table(frame), plain := io.BytesIO(), pyarrow.csv.WriteOptions(quoting_style="none")
    )
    (folder / "clean.csv").write_bytes(plain.getvalue())
    european = plain.getvalue().decode().encode("cp1252").translate(bytes.maketrans(b",.", b";,"))
    (folder / "european.csv").write_bytes(b"Title\n" + european)
    frame.to_parquet(folder / "table.parquet")
    frame.head(rows // 100).to_excel(folder / "workbook.xlsx", index=False)
    (folder / "unpacks_to_10_GB.gz").write_bytes(gzip.compress(b"0" * 10**7) * 1000)
    with xlsxwriter.Workbook(folder / "far_corner.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "sex")
        sheet.write("XFD1048576", 1)


def measure(file: Path) -> str:
    with psutil.Popen([sys.executable, "-c", _READER, file], stdout=subprocess.PIPE, text=True) as child:
        peak = 0
        while child.poll() is None:
            peak = max(peak, child.memory_info().rss)
            time.sleep(0.01)
        size = file.stat().st_size / 2**20
        return f"{file.name} ({size:,.0f} MB): {child.stdout.read()}, peak {peak / 2**20:,.0f} MB"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=10_000_000)
    with tempfile.TemporaryDirectory() as scratch:
        write_files(Path(scratch), parser.parse_args().rows)
        for path in sorted(Path(scratch).iterdir()):
            print(measure(path), flush=True)
