"""Try each extra in an installation of its own, without torch: `python -m tests.extras`.

Each starts as the bare package. Its file is refused, and opens after the command that the refusal gives.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd
import uv
from lightgbm import LGBMClassifier
from skl2onnx import to_onnx
from sklearn.linear_model import LogisticRegression
from xgboost import XGBClassifier

ROOT = Path(__file__).parent.parent
ROLES = "--protected group --label hired"
USES = {
    "onnx": f"audit people.csv {ROLES} --model model.onnx --feature test --feature years",
    "xgboost": f"audit people.csv {ROLES} --model model.ubj",
    "lightgbm": f"audit people.csv {ROLES} --model model.txt",
    "duckdb": f"audit folder {ROLES} --score score",
}


def write_files():
    people = pd.read_csv(shutil.copy(ROOT / "tests/fixtures/people.csv", "."))
    features, hired = people[["test", "years"]], people["hired"]
    matrix = features.to_numpy("float32")
    Path("model.onnx").write_bytes(
        to_onnx(LogisticRegression().fit(matrix, hired), matrix).SerializeToString()
    )
    XGBClassifier(n_estimators=3).fit(features, hired).save_model("model.ubj")
    LGBMClassifier(n_estimators=3, verbose=-1).fit(features, hired).booster_.save_model("model.txt")
    Path("folder").mkdir()
    people.to_parquet("folder/people.parquet")
    Path("excluded.txt").write_text("torch")


def check(extra, line, wheel):
    programs = Path(extra).resolve() / ("Scripts" if os.name == "nt" else "bin")

    def install(requirement):
        subprocess.run(["uv", "venv", "--quiet", "--clear", "--python", sys.executable, extra], check=True)
        limits = ["--constraint", ROOT / "constraints.txt", "--excludes", "excluded.txt"]
        subprocess.run(
            ["uv", "pip", "install", "--quiet", "--python", extra, *limits, requirement], check=True
        )

    def run(status):
        ran = subprocess.run([programs / "fairdash", *line.split()], capture_output=True, text=True)
        assert ran.returncode == status, ran.stderr
        return ran.stderr

    install(wheel)
    subprocess.run(run(2).rpartition("again: ")[2], shell=True, check=True, capture_output=True)
    run(0)
    install(f"{wheel}[{extra}]")
    run(0)
    print(f"The {extra} extra works, and so does the command that adds it.", flush=True)


def main():
    os.environ.pop("PYTHONPATH", None)
    os.environ["PATH"] = f"{Path(uv.find_uv_bin()).parent}{os.pathsep}{os.environ['PATH']}"
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        write_files()
        subprocess.run(["uv", "build", "--quiet", "--out-dir", "dist", ROOT], check=True)
        for extra, line in USES.items():
            check(extra, line, next(Path("dist").resolve().glob("*.whl")))


if __name__ == "__main__":
    main()
