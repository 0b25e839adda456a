"""Install fairdash into Python for Windows and use it under Wine: `make test-windows`.

It needs Debian's wine, wine64 and binutils, micromamba and Chromium. The installation, about 2.5 GB, is kept in
~/.cache/fairdash-windows, and a later run installs only what has changed.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
from playwright.sync_api import expect
from pypdf import PdfReader

from fairdash.ui.navigation import SECTIONS
from tests.browser import driver
from tests.browser.driver import ROOT, Tab, chromium, serving

HOME = Path.home() / ".cache" / "fairdash-windows"
PYTHON, VERSION = HOME / "python", "3.12"
WINE = shutil.which("wine64") or "/usr/lib/wine/wine64"
ROLES = "people.csv --protected town --label hired --feature test --feature years"
LAUNCH = """
import sys, pandas, fairdash
roles = {"protected": "town", "label": "hired", "score": "score", "feature": ["test", "years"]}
fairdash.launch(pandas.read_csv("people.csv"), **roles, port=int(sys.argv[1]), browser=False)
"""


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


def install():
    if not (PYTHON / "python.exe").exists():
        create = ["micromamba", "create", "--quiet", "--yes", "--platform", "win-64", "--prefix", PYTHON]
        subprocess.run([*create, "-c", "conda-forge", "--override-channels", f"python={VERSION}"], check=True)
    target = [
        "--python-platform",
        "windows",
        "--python-version",
        VERSION,
        "--target",
        PYTHON / "Lib/site-packages",
    ]
    versions = ["--constraint", ROOT / "constraints.txt", "--reinstall-package", "fairdash"]
    subprocess.run(
        [sys.executable, "-m", "uv", "pip", "install", "--quiet", *target, *versions, ROOT], check=True
    )
    # Wine 8 lacks this library, which extensions written in Rust load.
    (HOME / "prng.def").write_text(
        "LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"
    )
    for step in (
        "as -o empty.o /dev/null",
        "objcopy -O pe-x86-64 empty.o empty.obj",
        "ld -m i386pep --shared -e 0 -o python/bcryptprimitives.dll prng.def empty.obj",
    ):
        subprocess.run(step.split(), cwd=HOME, check=True)


@contextmanager
def wine():
    for name in [name for name in os.environ if name.startswith("PYTHON")]:
        del os.environ[name]
    os.environ.update(
        WINEPREFIX=str(HOME / "prefix"),
        WINEDEBUG="-all",
        WINEDLLOVERRIDES="mscoree,mshtml,wbemprox,winedbg.exe=;ucrtbase=n,b",
        WINEPATH=";".join(map(windows_path, (PYTHON, PYTHON / "Library/bin", PYTHON / "Scripts"))),
        KMP_AFFINITY="disabled",
        LANG="C.UTF-8",
    )
    try:
        if not (HOME / "prefix").exists():
            for step in (["wineboot", "--init"], ["winecfg", "-v", "win10"]):
                subprocess.run([WINE, *step], check=True, timeout=300, capture_output=True)
        yield
    finally:
        # This ends only the programs of our own prefix.
        subprocess.run([Path(WINE).resolve().with_name("wineserver"), "--kill"])


def run(line, status=0):
    """Run `fairdash LINE` in cmd with its output redirected to a file, and return that file's text."""
    command = [WINE, "cmd", "/c", f"python -m fairdash {line} > printed.txt"]
    ran = subprocess.run(command, input=b"", capture_output=True, timeout=600)
    assert ran.returncode == status, (line, ran.returncode, ran.stderr.decode(errors="replace"))
    print(f"fairdash {line}", flush=True)
    return Path("printed.txt").read_text(encoding="utf-8")


def check_commands(people):
    assert "audit" in run("--help")
    assert "Łódź" in run(f"audit {ROLES} --score score")
    assert "≥65" in run(f"audit {ROLES} --score score --fail-on demographic_parity --strict", status=1)
    run(f"audit {ROLES} --score lacking", status=2)
    rates = (people["score"] >= 0.5).groupby(people["town"]).mean()
    audit = json.loads(run(f"audit {ROLES} --score score --threshold 0.5 --json"))
    assert abs(audit["criteria"]["demographic_parity"]["gap"] - (rates.max() - rates.min())) < 1e-9
    assert "tested" in json.loads(run(f"discover {ROLES} --builtin boosting --json"))
    run(f"optimize {ROLES} --score score --criterion equal_opportunity --output policy.json")
    run("apply people.csv --policy policy.json --output decided.csv")
    run(f"retrain {ROLES} --criterion demographic_parity --strength 2 --steps 200 --output retrained")
    run("score people.csv --model retrained\\model.fairdash --output scored.csv")
    for name in ("decided.csv", "scored.csv"):
        written = pd.read_csv(name)
        assert written["town"].equals(people["town"])
        assert set(written["decision"]) == {0, 1}
    run(f"report {ROLES} --score score --output card.html")
    assert "Łódź" in Path("card.html").read_text(encoding="utf-8")
    run(f"report {ROLES} --score score --kind brief --output brief.pdf")
    assert "Łódź" in PdfReader("brief.pdf").pages[0].extract_text()


def check_dashboard():
    # Imports are slow under Wine.
    driver.PATIENCE_MS = 240_000
    expect.set_options(timeout=driver.PATIENCE_MS)
    Path("start.py").write_text(LAUNCH)
    # Python under Wine starts only if its streams are pipes.
    command = ["sh", "-c", f"true | {WINE} python start.py {{port}} 2>&1 | cat >&2"]
    with serving(command) as (url, _), chromium() as browser:
        tab = Tab(browser, url).open().sees("Łódź")
        for pages in SECTIONS.values():
            for title, *_ in pages.values():
                assert tab.go(title).page.locator("h1").count()
                print(title, flush=True)
        tab.open("retrain").page.get_by_test_id("stMain").get_by_role("button", name="Retrain").first.click()
        tab.page.get_by_text("Price against gap").first.wait_for(timeout=600_000)
        tab.open("data").page.locator("input[type=file]").first.set_input_files(ROOT / "demo_data/german.csv")
        tab.sees("1,000 rows").settle()


def main():
    install()
    people = pd.read_csv(ROOT / "tests/fixtures/people.csv")
    people = people.assign(town=people["group"].map({"a": "Łódź", "b": "≥65"}))
    with tempfile.TemporaryDirectory() as folder, wine():
        os.chdir(folder)
        people.to_csv("people.csv", index=False)
        check_commands(people)
        check_dashboard()
    print("Under Wine, the commands, every page after launch, a retrain and an upload work.")


if __name__ == "__main__":
    main()
