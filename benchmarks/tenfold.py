"""Features at their usual size, and with one dimension ten times that: `python -m benchmarks.tenfold [ROW ...]`.

A ROW is a feature, a dimension, or both as in `memo:segments`. Each measurement has a process of its own.
"""

import argparse
import multiprocessing
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

import fairdash
from benchmarks.applications import STAGES, synthetic_applications
from benchmarks.peer_runs import timed
from benchmarks.people import synthetic_people
from benchmarks.speed import peak_megabytes
from fairdash.analysis.project import project_bytes, read_project
from fairdash.api.opening import analysis_of
from fairdash.api.paired import prompts_of, variation_of
from fairdash.data import census
from fairdash.diagnosis.person import near_miss
from fairdash.diagnosis.reasons import changes_for, reasons_for
from fairdash.prompting.prompts import Plan
from fairdash.settings import Settings

Work = Callable[[], object]
SCORED: dict[str, Any] = {"protected": "group", "label": "label", "score": "score", "threshold": 0.5}
TRAINED: dict[str, Any] = {"protected": "group", "label": "label", "builtin": "boosting"}
PAID: dict[str, Any] = {"protected": "group", "score": "pay", "control": ["segment", "x0"]}
SCREENED: dict[str, Any] = {"score": "score", "threshold": 0.5}
PROMPT = "Name: {name}\n{text}\nInterview? Yes or no."


@dataclass(frozen=True)
class Size:
    """The usual size. `names` are those of each group in a paired test."""

    rows: int = 20_000
    columns: int = 20
    groups: int = 6
    segments: int = 20
    cases: int = 200
    names: int = 40


def _labels(word: str, levels: int, rows: int, random: np.random.Generator) -> pd.Index:
    """The last level is a twentieth as common as the first, so that tables have small cells."""
    shares = np.geomspace(20, 1, levels)
    codes = random.choice(levels, rows, p=shares / shares.sum())
    return pd.Index([f"{word} {level + 1}" for level in range(levels)])[codes]


def people(size: Size) -> pd.DataFrame:
    """Of the further columns a quarter are text, and the numbers go a little with the outcome."""
    frame, random = synthetic_people(size.rows, groups=size.groups), np.random.default_rng(1)
    more: dict[str, Any] = {"segment": _labels("office", size.segments, size.rows, random)}
    for at in range(size.columns - 6):
        numbers = (random.normal(size=size.rows) + frame["label"] / (at + 2)).round(3)
        more[f"x{at}"] = _labels("kind", 8, size.rows, random) if at % 4 == 3 else numbers
    return pd.concat([frame, pd.DataFrame(more)], axis=1)


def applicants(size: Size) -> pd.DataFrame:
    departments = _labels("office", size.segments, size.rows, np.random.default_rng(1))
    return synthetic_applications(size.rows).assign(department=departments)


def staff(size: Size) -> pd.DataFrame:
    frame = people(size).rename(columns={"income": "pay"})
    return frame.assign(bonus=(frame["pay"] * frame["score"] * frame["label"] / 10).round())


def audit(frame: pd.DataFrame, **options: Any) -> Work:
    return lambda: [(found := fairdash.audit(frame, **options)).to_dict(), *found.blocks()]


def report(frame: pd.DataFrame, kind: str, ending: str = "html", **options: Any) -> Work:
    def work() -> None:
        with tempfile.TemporaryDirectory() as folder:
            fairdash.report(frame, kind=kind, output=Path(folder, f"report.{ending}"), **options)

    return work


def document(kind: str, ending: str, size: Size) -> Work:
    return report(people(size), kind, ending, by="segment", **SCORED)


def hiring(kind: str, ending: str, size: Size, **options: Any) -> Work:
    return report(applicants(size), kind, ending, protected=["sex", "race"], by="department", **options)


def setup_counts(size: Size) -> Work:
    """Every further column is named like a count of people, and is none."""
    counts = np.random.default_rng(1).poisson(3, (size.rows, size.columns - 5))
    frame = synthetic_people(size.rows, groups=size.groups).join(pd.DataFrame(counts).add_prefix("count_"))
    return partial(analysis_of, frame, **SCORED)


def setup_model(size: Size) -> Work:
    """A model that is given, with its features named."""
    frame = people(size).drop(columns="score")
    options = SCORED | {"score": None, "feature": list(frame.columns.drop("label"))}
    return partial(analysis_of, frame, model=lambda rows: expit(rows["x0"]), **options)


def explain_model(size: Size) -> Work:
    return partial(fairdash.explain, people(size).drop(columns="score"), **TRAINED)


def explain_controls(size: Size) -> Work:
    """A quarter of the columns are controls."""
    controls = ["segment", *(f"x{at}" for at in range(size.columns // 4 - 1))]
    return partial(fairdash.explain, people(size), control=controls, **SCORED)


def reasons(size: Size) -> Work:
    analysis = analysis_of(people(size).drop(columns="score"), **TRAINED)
    person = near_miss(analysis)
    return lambda: (reasons_for(analysis, person), changes_for(analysis, person))


def attributes(size: Size) -> Work:
    frame = people(size).assign(sex=np.resize(["Female", "Male"], size.rows))
    return report(frame, "card", by="segment", **SCORED | {"protected": ["group", "sex"]})


def rename(size: Size) -> Work:
    frame = people(size)
    groups = {"group": {name: f"The {name}" for name in frame["group"].unique()}}
    return audit(frame, rename={name: f"the {name}" for name in frame}, rename_group=groups, **SCORED)


def project(size: Size) -> Work:
    analysis = analysis_of(people(size).drop(columns="score"), **TRAINED)
    return lambda: read_project(project_bytes(analysis), "project.zip", confirmed=True).open().audit


def probabilities(size: Size) -> Work:
    frame = people(size).drop(columns="group")
    names = [f"p_{letter}" for letter in "abcdef"]
    frame[names] = np.random.default_rng(2).dirichlet(np.full(6, 0.3), size.rows)
    return audit(frame, probabilities={"race": names}, by="segment", **SCORED | {"protected": None})


def surnames(size: Size) -> Work:
    """There is a surname for every two people, and a ZIP code for every ten."""
    frame, random = people(size).drop(columns="group"), np.random.default_rng(2)
    for name, table, share in (("surname", "race_given_surname", 2), ("zip", "race_given_zcta", 10)):
        frame[name] = random.choice(census._table(table).index[: size.rows // share], size.rows)
    return audit(frame, surname="surname", postcode="zip", by="segment", **SCORED | {"protected": None})


def _cases_and_names(size: Size) -> tuple[pd.DataFrame, pd.DataFrame]:
    random, count = np.random.default_rng(0), size.groups * size.names
    words = np.array([f"word{number}" for number in range(5_000)])
    cases = pd.DataFrame({"text": [" ".join(random.choice(words, 150)) for _ in range(size.cases)]})
    names = ["".join(letters).title() for letters in random.choice(list("aeilnorst"), (count, 12))]
    return cases, pd.DataFrame({"name": names, "group": [f"group {at % size.groups}" for at in range(count)]})


def _screener(prompts: list[str]) -> list[str]:
    return np.random.default_rng(0).choice(["Yes, I would.", "No."], len(prompts)).tolist()


def paired(size: Size) -> Work:
    cases, names = _cases_and_names(size)

    def work() -> object:
        found = fairdash.paired(cases, prompt=PROMPT, model=_screener, name_list=names)
        return [found.to_dict(), *found.blocks()]

    return work


def paired_limit(size: Size) -> Work:
    """20,000 prompts, so that ten times is the most that a test may have."""
    return paired(replace(size, cases=size.cases * 25 // 2, groups=8))


def prompts(size: Size) -> Work:
    cases, names = _cases_and_names(size)
    return lambda: prompts_of(Plan.of(cases, [PROMPT], variation_of(None, names), 0), Settings()).to_csv()


def judge(size: Size) -> Work:
    cases, names = _cases_and_names(size)
    answers = fairdash.paired(cases, prompt=PROMPT, model=_screener, name_list=names).answers
    return audit(answers, protected="group", prediction="decision", pair="case", signal="name")


FEATURES: dict[str, tuple[Callable[[Size], Work], str]] = {
    "setup": (lambda size: partial(analysis_of, people(size), **SCORED), "rows columns"),
    "setup_counts": (setup_counts, "columns"),
    "setup_model": (setup_model, "columns"),
    "explain_model": (explain_model, "rows columns groups"),
    "explain_controls": (explain_controls, "rows columns segments"),
    "reasons": (reasons, "rows columns"),
    "subgroups": (lambda size: partial(fairdash.discover, people(size), **SCORED), "rows columns groups"),
    "pay_audit": (lambda size: audit(staff(size), numeric=True, **PAID), "rows groups"),
    "pay": (
        lambda size: report(staff(size), "pay", bonus="bonus", by="segment", **PAID),
        "rows groups segments",
    ),
    "memo": (partial(document, "memo", "html"), "rows groups segments"),
    "card": (partial(document, "card", "html"), "rows groups segments"),
    "brief": (partial(document, "brief", "html"), "rows groups segments"),
    "impact": (partial(document, "impact", "html"), "rows groups segments"),
    "explorer": (partial(document, "explorer", "html"), "rows groups segments"),
    "ll144": (partial(hiring, "ll144", "html", **SCREENED), "rows segments"),
    "funnel": (partial(hiring, "memo", "html", stage=list(STAGES)), "rows segments"),
    "periods": (partial(hiring, "card", "html", period="year", label="succeeded", **SCREENED), "segments"),
    "pdf": (partial(document, "memo", "pdf"), "groups segments"),
    "ll144_pdf": (partial(hiring, "ll144", "pdf", **SCREENED), "segments"),
    "word": (partial(document, "memo", "docx"), "groups segments"),
    "ll144_word": (partial(hiring, "ll144", "docx", **SCREENED), "segments"),
    "slides": (partial(document, "slides", "pptx"), "rows groups segments"),
    "attributes": (attributes, "rows groups"),
    "rename": (rename, "columns groups"),
    "project": (project, "rows columns"),
    "probabilities": (probabilities, "rows segments"),
    "surnames": (surnames, "rows segments"),
    "paired": (paired, "cases groups names"),
    "paired_limit": (paired_limit, "cases"),
    "prompts": (prompts, "cases names"),
    "judge": (judge, "cases groups names"),
}


def _measure(feature: str, size: Size) -> str:
    work, start = FEATURES[feature][0](size), time.process_time()
    try:
        waited = timed(work)[0]
    except fairdash.InputError as error:
        return f"refused after {time.process_time() - start:.1f} s: {error}"
    return f"{time.process_time() - start:6.2f} {waited:6.2f} {peak_megabytes():6,.0f}"


def measured(feature: str, size: Size, limit: float) -> str:
    with multiprocessing.get_context("fork").Pool(1) as pool:
        try:
            return pool.apply_async(_measure, (feature, size)).get(limit)
        except multiprocessing.TimeoutError:
            return f"over {limit:g} s"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=", ".join(FEATURES))
    parser.add_argument("--limit", type=float, default=90, help="the seconds that one measurement may take")
    given, usual = parser.parse_args(), Size()
    # These load on first use, which would otherwise count in every process.
    for module in ("fairdash.api.report", "fairdash.api.explain", "sklearn.ensemble"):
        import_module(module)
    print(f"{'':27}{'Usual: CPU s, s, MB':>20}   {'Ten times':>20}")
    for feature, (_, dimensions) in FEATURES.items():
        before = ""
        for name in dimensions.split():
            if not given.rows or {feature, name, f"{feature}:{name}"} & {*given.rows}:
                before = before or measured(feature, usual, given.limit)
                after = measured(feature, replace(usual, **{name: 10 * getattr(usual, name)}), given.limit)
                print(f"{feature + ':' + name:27}{before:>20}   {after:>20}", flush=True)


if __name__ == "__main__":
    main()
