"""Record what a release gives: `python -m tests.released.record CHECKOUT SHARED BERT GPT`.

CHECKOUT holds the release, SHARED the public data sets, and BERT and GPT are the folders of any two such models.
`files/people.csv` is synthetic. The rest of `files/` is written here, by the release's own commands and pages.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.parse import urlsplit

import pandas as pd

from tests.browser.driver import Tab, chromium, serving
from tests.released import runs
from tests.released.runs import FILES, arguments, audit_in, figures_of, keys_of, output_of

FAIRDASH = [sys.executable, "-m", "fairdash"]
PEOPLE = "{files}/people.csv --protected group --label hired --score score --feature test --feature years"


def download(tab, button, name):
    with tab.page.expect_download() as started:
        tab.page.get_by_role("button", name=button).click()
    started.value.save_as(FILES / name)


def save(tab, name):
    download(tab.go("Report and save").click("Save or open", "tab"), "Save the analysis", name)


def fill(tab, label, text):
    tab.page.get_by_label(label).first.fill(text)
    tab.page.keyboard.press("Enter")
    return tab.settle()


def write_from_pages(browser, url):
    """Save three analyses and a network. Returns the address of a view with a fitted policy."""
    tab = Tab(browser, url).open("thresholds").click("Scenarios and export", "tab")
    tab.page.get_by_label("One threshold for all groups").uncheck()
    fill(fill(tab, "Threshold for b, typed", "0.35"), "Name for the current", "By hand")
    fill(tab.click("Equal opportunity"), "Name for the current", "Fitted")
    tab.click("Demographic parity").go("Report and save").click("Model card", "tab")
    save(fill(tab, "What is the model called", "Screening 2"), "analysis.json")

    tab = Tab(browser, url).open("retrain")
    tab.page.get_by_test_id("stMain").get_by_role("button", name="Retrain").click()
    download(tab.click("Use this network on every page"), "Download it", "model.fairdash")
    save(tab, "analysis-retrained.json")

    tab = Tab(browser, url).open("thresholds?demo=fico").click("Equal opportunity")
    address = urlsplit(tab.page.url).query
    save(tab, "analysis-demo.json")
    return address


def main(checkout, shared, bert, gpt):
    environment = {**os.environ, "PYTHONPATH": str(checkout)}

    def run(given):
        return subprocess.check_output([*FAIRDASH, *given], cwd=checkout, env=environment, text=True)

    command = [*FAIRDASH, *arguments(PEOPLE), "--no-browser", "--port", "{port}"]
    with serving(command, env=environment, cwd=checkout) as (url, _), chromium() as browser:
        address = write_from_pages(browser, url)
    run(arguments(f"optimize {PEOPLE} --criterion equalized_odds --randomize --output {{files}}/policy.json"))
    run(arguments(runs.CARD_RUN, out=FILES))

    with tempfile.TemporaryDirectory() as folder:
        out, places = Path(folder), {"shared": shared, "bert": bert, "gpt": gpt}

        def column(line, name):
            run(arguments(line, out=out))
            return pd.read_csv(out / "rows.csv")[name].tolist()

        recorded = {
            "keys": {
                name: " ".join(sorted(keys_of(output_of(run, line, out, **places))))
                for name, line in (runs.RUNS | runs.LANGUAGE_RUNS).items()
            },
            "figures": {
                name: figures_of(audit_in(output_of(run, line, out)))
                for name, line in runs.FIGURE_RUNS.items()
            },
            "address": address,
            "retrain's held-out ids": pd.read_csv(out / "retrained" / "predictions.csv")["id"].tolist(),
            "policy's decisions": column(runs.APPLY_RUN, "decision"),
            "network's scores": column(runs.SCORE_RUN, "score"),
        }
    lines = (f"{json.dumps(name)}: {json.dumps(value)}" for name, value in recorded.items())
    (FILES / "recorded.json").write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    main(*(Path(argument).resolve() for argument in sys.argv[1:]))
