"""fairdash beside Aequitas, fairlearn and error-parity on the same million rows: `python -m benchmarks.peers`.

Aequitas and error-parity are installed into environments of their own under `benchmarks/.cache`.
"""

import json
import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.peer_runs import MAX_GAP
from benchmarks.people import synthetic_people

HERE = Path(__file__).parent
OWN_ENVIRONMENT = {"aequitas": "1.1.0", "error-parity": "0.3.12"}
WORK = {
    "audit": "First audit",
    "further": "Each further threshold",
    "optimum": "Optimal thresholds",
    "frontier": "30-point frontier",
}


def interpreter(library: str) -> Path:
    if library not in OWN_ENVIRONMENT:
        return Path(sys.executable)
    folder = HERE / ".cache" / library
    python = folder / ("Scripts" if os.name == "nt" else "bin") / "python"
    if not folder.exists():
        venv.create(folder, with_pip=True)
    # error-parity pins NumPy 1, which later versions of pyarrow cannot load.
    wanted = f"{library}=={OWN_ENVIRONMENT[library]}"
    subprocess.run([python, "-m", "pip", "install", "--quiet", wanted, "pyarrow<20"], check=True)
    return python


def measure(library: str, table: Path) -> dict[str, Any]:
    one_core = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
    command = [interpreter(library), "-m", "benchmarks.peer_runs", library, table]
    output = subprocess.check_output(command, cwd=HERE.parent, env=os.environ | one_core, text=True)
    return json.loads(output.splitlines()[-1])


def check_agreement(ours: dict[str, Any], theirs: dict[str, Any]) -> None:
    """Rates must be equal. Optima are lotteries, so their decisions agree only within the draws' noise."""
    if "rates" in theirs:
        np.testing.assert_allclose(ours["rates"], theirs["rates"], atol=1e-12)
    for key, allowed in (("within_gap", MAX_GAP), ("no_gap", 0)):
        if key in theirs:
            print(f"  allowed gap {allowed}: fairdash {ours[key]}, theirs {theirs[key]}")
            assert abs(ours[key]["accuracy"] - theirs[key]["accuracy"]) < 0.002
            assert ours[key]["gap"] < allowed + 0.01


def main(peers: list[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder) / "people.parquet"
        synthetic_people(1_000_000).to_parquet(table)
        ours = measure("fairdash", table)
        for peer in peers:
            theirs = measure(peer, table)
            print(peer)
            check_agreement(ours, theirs)
            for work, seconds in theirs["seconds"].items():
                mine = ours["seconds"][work]
                print(f"  {WORK[work]}: {seconds:.3g} s against our {mine:.3g} s, {seconds / mine:.1f}×")


if __name__ == "__main__":
    main(sys.argv[1:] or ["aequitas", "error-parity", "fairlearn"])
