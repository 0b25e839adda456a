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
