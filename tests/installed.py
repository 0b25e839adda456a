"""Install fairdash into a clean environment outside the checkout, and use it there.

Run as `python -m tests.installed WHEEL`, or with `git+file://...` in place of the wheel.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

from fairdash.data.demos import DEMOS
from fairdash.ui.navigation import SECTIONS
from tests.browser.driver import ROOT, Tab, chromium, serving


def check(requirement, folder):
    venv.create(folder / "env", with_pip=True)
    programs = folder / "env" / ("Scripts" if os.name == "nt" else "bin")
    install = [
        programs / "python",
        "-m",
        "pip",
        "install",
        "--quiet",
        "--constraint",
        ROOT / "constraints.txt",
    ]
    subprocess.run([*install, requirement], check=True)
    assert next((folder / "env").glob("**/site-packages/fairdash/py.typed"), None)
    shutil.copy(ROOT / "demo_data" / "german.csv", folder)

    def run(command):
        roles = "german.csv --protected age --bins age=30 --label credit --positive good"
        arguments = [programs / "fairdash", *command.split(), *roles.split()]
        return subprocess.check_output(arguments, cwd=folder, text=True)

    assert json.loads(run("audit --builtin boosting --json"))["rows"] == 300
    assert json.loads(run("retrain --criterion demographic_parity --json"))["after"]["rows"] == 300
    run("report --builtin boosting --output card.html")
    assert "<svg" in (folder / "card.html").read_text(encoding="utf-8")

    dashboard = [programs / "fairdash", "--port", "{port}", "--no-browser"]
    with serving(dashboard, cwd=folder) as (url, _), chromium() as browser:
        tab = Tab(browser, url)
        tab.open().sees("Of every 100")
        for pages in SECTIONS.values():
            for title, _ in pages.values():
                tab.go(title)
        for demo in DEMOS.values():
            tab.go("Data and model").click(demo.title).sees(f"Demo: {demo.title}")
            tab.sees("On average" if demo.settings.numeric else "Of every 100")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        check(sys.argv[1], Path(scratch))
    print(f"{sys.argv[1]} installs, and runs the dashboard, its demos, an audit, a retrain and a report.")
