"""The costliest everyday work, beside an earlier commit: `python -m benchmarks.speed [--against COMMIT] [WORK ...]`.

Each measurement has a process of its own, and uses only the public interface, so that any release can run it.
"""

import argparse
import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

import fairdash
from benchmarks.peer_runs import timed
from benchmarks.people import synthetic_people

ROOT = Path(__file__).parent.parent
ROLES = {"protected": "group", "label": "label", "score": "score", "threshold": 0.5}


def peak_megabytes() -> float:
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3


def _spin() -> None:
    while True:
        pass


def audit_cpu() -> str:
    frame = synthetic_people(200_000)
    fairdash.audit(frame, **ROLES).to_dict()
    time.sleep(1)
    start = time.process_time()
    for _ in range(50):
        fairdash.audit(frame, **ROLES).to_dict()
    return f"{(time.process_time() - start) / 50:.4f}"


def busy() -> str:
    """CPU time of an audit of 200,000 rows while every core is busy, against the same with BLAS on one thread"""
    others = [multiprocessing.Process(target=_spin, daemon=True) for _ in range(os.cpu_count() or 1)]
    for other in others:
        other.start()
    one_thread = {"OPENBLAS_NUM_THREADS": "1"}
    times = [
        [float(_in_a_process("audit_cpu", Path.cwd(), env)) for env in ({}, one_thread)] for _ in range(3)
    ]
    usual, single = np.median(times, axis=0)
    return f"{usual:.3f} s against {single:.3f} s, {usual / single:.2f} times"


def _with_jobs(rows: int, levels: int) -> pd.DataFrame:
    frame, random = synthetic_people(rows, groups=4), np.random.default_rng(1)
    jobs = random.integers(levels, size=rows)
    frame["job"], frame["years"] = (
        pd.Index([f"job {job}" for job in range(levels)])[jobs],
        random.normal(size=rows),
    )
    return frame.assign(
        score=expit(2 * frame["score"] - 1 + random.normal(0, 0.5, levels)[jobs] + frame["years"] / 2)
    )


def controls() -> str:
    """Controls of 100 levels and a number, for 500,000 rows in 4 groups"""
    frame = _with_jobs(500_000, 100)
    seconds, found = timed(lambda: fairdash.audit(frame, control=["job", "years"], **ROLES).to_dict())
    odds = found["controlled"][0]["odds_ratio"]
    return (
        f"{seconds:.2f} s, {peak_megabytes():,.0f} MB; odds ratio {odds['value']:.6f} from {odds['low']:.6f}"
    )


def controls_statsmodels() -> str:
    """The first of those three regressions, by statsmodels"""
    from statsmodels.formula.api import logit

    frame = _with_jobs(500_000, 100).query("group in ('group 1', 'group 4')")
    frame = frame.assign(selected=1 * (frame["score"] >= 0.5), member=1 * (frame["group"] == "group 1"))
    seconds, fit = timed(lambda: logit("selected ~ member + job + years", frame).fit(disp=0))
    odds, low = np.exp([fit.params["member"], fit.conf_int().loc["member", 0]])
    return f"{seconds:.2f} s, {peak_megabytes():,.0f} MB; odds ratio {odds:.6f} from {low:.6f}"


def threshold() -> str:
    """Another threshold with controls of 50 levels and a number, for 200,000 rows"""
    result = fairdash.audit(_with_jobs(200_000, 50), control=["job", "years"], **ROLES)
    result.to_dict()
    return f"{timed(lambda: result.at(0.4).to_dict(), 3)[0]:.2f} s"


def segments() -> str:
    """1,000 segments by 20 groups, of a million rows: decisions alone, and scores with outcomes"""
    frame = synthetic_people(1_000_000, groups=20)
    frame["segment"] = np.random.default_rng(1).integers(1_000, size=len(frame))

    def seconds(**roles: object) -> float:
        return timed(lambda: fairdash.audit(frame, by="segment", **roles).to_dict() is None, 3)[0]

    return f"{seconds(protected='group', prediction='label'):.1f} s and {seconds(**ROLES):.1f} s"


def command() -> str:
    """`fairdash audit` on 200 rows"""
    with tempfile.TemporaryDirectory() as folder:
        synthetic_people(200, groups=2).to_csv(table := Path(folder, "people.csv"), index=False)
        words = [sys.executable, "-m", "fairdash", "audit", table, *(f"--{k}={v}" for k, v in ROLES.items())]
        return f"{timed(lambda: subprocess.check_output(words), 5)[0]:.2f} s"


def start() -> str:
    """From the command `fairdash` to the first result in Chromium"""
    from tests.browser.driver import Tab, chromium, serving

    waits = []
    with chromium() as browser:
        for _ in range(3):
            tab, began = Tab(browser, ""), time.perf_counter()
            with serving([sys.executable, "-m", "fairdash", "--port", "{port}", "--no-browser"]) as (url, _):
                tab.page.goto(url, wait_until="commit")
                tab.page.wait_for_function("document.body?.textContent.includes('Of every 100')")
                waits.append(time.perf_counter() - began)
            tab.close()
    return f"{np.median(waits):.1f} s"


def cvs() -> str:
    """Training on 20,000 people, without and with a column of their CVs, of which a tenth came twice"""
    frame, random = synthetic_people(20_000).drop(columns="score"), np.random.default_rng(1)
    words = np.array([f"Word{number}" for number in range(5_000)])
    texts = [" ".join(random.choice(words, 400)) + ".\nRésumé" for _ in range(18_000)]
    with_cvs = frame.assign(cv=texts + texts[:2_000])

    def seconds(table: pd.DataFrame) -> float:
        return timed(
            lambda: fairdash.audit(table, protected="group", label="label", builtin="boosting").to_dict(), 5
        )[0]

    return f"{seconds(frame):.2f} s and {seconds(with_cvs):.2f} s"


WORK: dict[str, Callable[[], str]] = {
    work.__name__: work
    for work in (busy, controls, controls_statsmodels, threshold, segments, start, command, cvs)
}


def _in_a_process(name: str, source: Path, env: dict[str, str]) -> str:
    """`source` holds the fairdash to import, and the benchmarks are always these."""
    code = f"import sys; sys.path[:0] = [{str(ROOT)!r}]; import benchmarks; del sys.path[0]; "
    code += f"from benchmarks.speed import {name}; print({name}())"
    usual = {key: value for key, value in os.environ.items() if not key.endswith("_NUM_THREADS")}
    usual.pop("PYTHONDONTWRITEBYTECODE", None)
    return subprocess.check_output(
        [sys.executable, "-c", code], cwd=source, env=usual | env, text=True
    ).strip()


def checked_out(commit: str, folder: Path) -> Path:
    subprocess.run(["git", "clone", "--quiet", "--no-checkout", ROOT, folder], check=True)
    subprocess.run(["git", "checkout", "--quiet", "--detach", commit], cwd=folder, check=True)
    return folder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", nargs="*", help=", ".join(WORK))
    parser.add_argument("--against", metavar="COMMIT")
    parser.add_argument(
        "--rounds", type=int, default=1, help="Take turns so often, since a computer's speed drifts."
    )
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        sources = {"now": ROOT}
        if given.against:
            sources[given.against] = checked_out(given.against, Path(folder))
        for name in given.work or WORK:
            print(WORK[name].__doc__)
            for version, source in [*sources.items()] * given.rounds:
                print(f"  {version}: {_in_a_process(name, source, {})}", flush=True)


if __name__ == "__main__":
    main()
