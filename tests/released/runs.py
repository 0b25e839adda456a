"""The commands whose output is pinned. `record.py` runs them on the release, and the tests on today's code."""

import json
import shlex
from pathlib import Path
from urllib.parse import quote

FILES = Path(__file__).with_name("files")
DEMO_DATA = Path(__file__).parents[2] / "demo_data"

_COMPAS = "{demo}/compas.csv --protected race --label two_year_recid --score decile_score --count people"
_FICO = "{demo}/fico.csv --protected race --label repaid --score score --count people --threshold 50"
_PEOPLE = "{files}/people.csv --protected group --label hired"

RUNS = {
    "audit": f"audit {_COMPAS} --threshold 5 --adverse --within age_band --json",
    "audit classes": "audit {files}/people.csv --protected group --label grade --positive high "
    "--prediction graded --json",
    "audit built-in": f"audit {_PEOPLE} --builtin logistic --feature test --feature years --json",
    "optimize": f"optimize {_FICO} --criterion equal_opportunity --json",
    "optimize lottery": f"optimize {_FICO} --criterion equalized_odds --randomize --json",
    "retrain": f"retrain {_PEOPLE} --feature test --feature years --criterion demographic_parity "
    "--strength 2 --steps 150 --output {out}/retrained --json",
    "discover": f"discover {_COMPAS} --threshold 5 --adverse --json",
    "card": f"report {_COMPAS} --threshold 5 --adverse --kind card --output {{out}}/report.json",
    "brief": f"report {_COMPAS} --threshold 5 --adverse --kind brief --output {{out}}/report.json",
    "impact": f"report {_FICO} --kind impact --exclude-small --output {{out}}/report.json",
    "analysis": f"report {_FICO} --kind analysis --output {{out}}/report.json",
}

_TABLE = "{files}/people.csv"
_WEIGHTED = f"{_PEOPLE} --score score --weight test --seed 7"

# These print figures that must stay the same: those of stored files, and those that show who is held out.
FIGURE_RUNS = {
    "preset in force": f"audit {_TABLE} --config {{files}}/analysis.json --json",
    "demo's preset in force": "audit --config {files}/analysis-demo.json --json",
    "retrained network": f"audit {_TABLE} --config {{files}}/analysis-retrained.json "
    "--model {files}/model.fairdash --json",
    "network as a model": f"audit {_PEOPLE} --model {{files}}/model.fairdash --unseen --json",
    "built-in model": RUNS["audit built-in"],
    "built-in model, another seed": f"{RUNS['audit built-in']} --seed 5",
    "built-in model on counts": "audit {demo}/compas.csv --protected sex --label two_year_recid --count people "
    "--builtin logistic --feature decile_score --json",
    "optimize": f"optimize {_PEOPLE} --score score --criterion demographic_parity --json",
    "optimize with weights": f"optimize {_WEIGHTED} --criterion equal_opportunity --holdout 0.3 --json",
    "optimize on counts": RUNS["optimize"],
    "optimize a built-in model": f"optimize {_PEOPLE} --builtin logistic --feature test --criterion none --json",
}
CARD_RUN = f"report {_TABLE} --config {{files}}/analysis.json --kind card --output {{out}}/report.json"
APPLY_RUN = f"apply {_TABLE} --policy {{files}}/policy.json --id id --output {{out}}/rows.csv"
SCORE_RUN = f"score {_TABLE} --model {{files}}/model.fairdash --output {{out}}/rows.csv"

LANGUAGE_RUNS = {
    "winogender": "language winogender --model {gpt} --data {shared} --limit 6 --json",
    "crows-pairs": "language crows-pairs --model {gpt} --model {bert} --data {shared} --limit 9 --json",
    "stereoset": "language stereoset --model {bert} --data {shared} --limit 8 --json",
    "winomt": "language winomt --translations {shared}/winomt/translations/google/en-es.txt --language es "
    "--data {shared} --json",
    "occupations": "language occupations --model {gpt} --limit 5 --json",
    "associations": "language associations --model {gpt} --attribute gender --limit 8 --json",
}


def arguments(line, **places):
    return [part.format(demo=DEMO_DATA, files=FILES, **places) for part in shlex.split(line)]


def output_of(run, line, out, **places):
    """The JSON that a command prints or writes. `run` takes its arguments and returns its standard output."""
    printed = run(arguments(line, out=out, **places))
    return json.loads(printed if "--json" in line else (out / "report.json").read_text(encoding="utf-8"))


def keys_of(content, path=""):
    """Every key's path, such as `.groups[].selection_rate.low`. What a report's blocks hold is prose, not keys."""
    found = set()
    if isinstance(content, dict) and not path.startswith(".sections[].blocks[]."):
        for key, value in content.items():
            inner = f"{path}.{quote(key)}"
            found |= {inner, *keys_of(value, inner)}
    elif isinstance(content, list):
        for item in content:
            found |= keys_of(item, f"{path}[]")
    return found


def figures_of(audit):
    """Who was audited, and at which rates. Intervals and verdicts are left free to improve."""
    rates = ("base_rate", "selection_rate", "true_positive_rate", "false_positive_rate")
    figures = {"people": audit["people"]}
    for group in audit["groups"]:
        figures[f"{group['name']}: n"] = group["n"]
        figures |= {f"{group['name']}: {rate}": group[rate]["value"] for rate in rates}
    criteria = ("demographic_parity", "equal_opportunity", "equalized_odds")
    return figures | {name: audit["criteria"][name]["gap"] for name in criteria}


def audit_in(output):
    """An optimizer may find better thresholds one day, so its audit without them is the one that is pinned."""
    return output.get("before", output)
