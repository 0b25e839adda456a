"""No count of 1 to 4 people can be worked out from an explorer or an exercise."""

import json
import re
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import linprog

from fairdash.analysis.candidate import ScoreColumn
from fairdash.api.audit import analysis_of
from fairdash.lessons.exercises.exercise import Exercise, Target
from fairdash.lessons.exercises.handout import handout
from fairdash.policy import ThresholdPolicy
from fairdash.reports.explorer.contents import Contents
from fairdash.reports.explorer.file import to_html
from tests.reports.explorer.test_file import data_in


def applicants(seed, size=400):
    """With a group of two, and in some tables blank outcomes or whole scores."""
    random = np.random.default_rng(seed)
    score = random.beta(2, 2, size)
    people = pd.DataFrame(
        {
            "group": random.choice(["a", "b", "c"], size, p=[0.5, 0.35, 0.15]),
            "score": score.round(1 if seed % 3 == 2 else 4),
            "rival": (score + random.normal(0, 0.1, size)).round(4),
            "repaid": np.where(random.random(size) < 0.1 * (seed % 2), np.nan, random.random(size) < score),
        }
    )
    people.loc[:1, "group"] = "two"
    return people


def opened(people, **options):
    options = (
        options | {"score": "score", "threshold": 0.5}
        if "builtin" not in options
        else options | {"feature": "score"}
    )
    return analysis_of(people, protected="group", label="repaid", adverse=False, **options)


def equations_of(data, index):
    """What the file says of one group, in unknown counts by step, outcome (2 is none) and sample.

    The samples are: 0 not judged, 1 judged and not held out, 2 held out.
    """
    group = data["scene"]["groups"][index]
    cuts = np.sort(np.array([*data["scene"]["grid"], *group["extra"]], dtype=float))
    step, outcome, sample = np.array(list(product(range(-1, len(cuts)), range(3), range(3)))).T
    series = [(group["people"][kind], (outcome == kind) & (sample > 0)) for kind in (0, 1)]
    series += [(group.get("heads"), True), (group.get("qualified"), outcome == 1)]
    series += [(group.get("decided", {}).get("people"), sample > 0)]
    rows = [
        (among & (step >= at), count) for counts, among in series for at, count in enumerate(counts or ())
    ]
    for view in (option["view"] for option in data["options"]):
        if view["rules"] and view["apart"]:
            selected = sum(
                chance * (step >= cuts.searchsorted(float(cut))) for cut, chance in view["rules"][index]
            )
            counts = view["known"][index]["counts"]
            for kind in (0, 1):
                among = (outcome == kind) & (sample == 2)
                rows += [(among * selected, counts["people"][kind]), (among, counts["of"][kind])]
            if "decided" in counts:
                rows += [
                    ((sample == 2) * selected, counts["decided"][0]),
                    (sample == 2, counts["decided"][1]),
                ]
    terms, totals = (np.array(part, dtype=float) for part in zip(*rows, strict=True))
    return terms, totals, (step, outcome, sample)


def small_counts(data):
    """Every count of 1 to 4 that a linear program pins down, between neighbouring stops or in all."""
    found = []
    for index in range(len(data["scene"]["groups"])):
        terms, totals, (step, outcome, sample) = equations_of(data, index)
        one = linprog(np.zeros(len(step)), A_eq=terms, b_eq=totals).x
        assert one is not None, "The file's counts contradict each other."
        # The file gives the number in each step, so the empty ones stay empty in every solution.
        used = np.isin(step, step[one > 1e-6])
        one, step, outcome, sample = (part[used] for part in (one, step, outcome, sample))
        known = np.unique(np.column_stack([terms[:, used], totals]), axis=0)
        terms, totals = known[:, :-1], known[:, -1]
        stretches = [*(step == at for at in np.unique(step)), step >= -1]
        samples = sample == 0, sample == 1, sample == 2, sample > 0
        for stretch, kind, among in product(stretches, range(3), samples):
            cell = (stretch & (outcome == kind) & among) * 1.0
            if 1e-6 < cell @ one < 5 - 1e-6:
                least, most = (linprog(sign * cell, A_eq=terms, b_eq=totals).fun for sign in (1, -1))
                found += [least] * (most is not None and -most - least < 1e-6)
        if len(found) > 20:
            break
    return found


@pytest.mark.slow
@pytest.mark.parametrize(("seed", "options"), [(0, {}), (1, {}), (2, {}), (5, {"builtin": "logistic"})])
def test_no_small_count_follows_from_an_explorer(seed, options):
    html = to_html(Contents(opened(applicants(seed, 900 if options else 400), **options)))
    data = data_in(html)
    assert any(option["view"]["apart"] for option in data["options"])
    assert small_counts(data) == []
    assert "two (under 5)" in html
    assert not re.search(r"\b[1-4] (rows?|people|person)\b", html.split('id="data"')[0])


@pytest.mark.slow
def test_the_same_reader_finds_many_where_nothing_is_merged():
    analysis = opened(applicants(2)).with_settings(min_cell=1)
    assert len(small_counts(data_in(to_html(Contents(analysis, options=False))))) > 5


@pytest.mark.slow
def test_no_small_count_follows_from_an_exercise():
    goal = Target(text="Close it", criterion="demographic_parity", max_gap=0.2, min_value=50)
    assert small_counts(data_in(handout(Exercise(questions=(goal,)), Contents(opened(applicants(3)))))) == []


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_counts_are_true_at_every_stop_that_is_not_called_approximate_and_near_at_the_others(seed):
    people = applicants(seed)
    scene = data_in(to_html(Contents(opened(people), options=False)))["scene"]
    for group in scene["groups"]:
        own, cuts = people[people.group == group["name"]], np.array(scene["grid"], dtype=float)
        true = [[(own.score[own.repaid == kind] >= cut).sum() for cut in cuts] for kind in (0, 1)]
        off = np.abs(np.subtract(group["people"], true)).max(axis=0)
        ranges = np.array(group["approximate"], dtype=float)
        approximate = ((ranges[:, :1] <= cuts) & (cuts <= ranges[:, 1:])).any(axis=0)
        assert not off[~approximate].any()
        assert 0 < off.max() < 10


@pytest.mark.slow
def test_the_threshold_in_use_is_exact_and_has_the_audits_gap():
    analysis = opened(applicants(0, 1_000))
    (today,) = data_in(to_html(Contents(analysis, options=False)))["options"]
    assert today["approximate"] == []
    gap = today["view"]["verdicts"]["demographic_parity"]
    assert gap["high"] == analysis.audit.criteria["demographic_parity"].high


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_another_model_moves_nobody_or_at_least_five(seed):
    people = applicants(2 * seed)
    analysis = opened(people)
    analysis = analysis.pinning(analysis.candidate(ScoreColumn("rival"), ThresholdPolicy.single(0.5)))
    rival = data_in(to_html(Contents(analysis)))["options"][1]
    counts = []
    for heads in (group["heads"] for group in rival["view"]["known"]):
        for side in ("gained", "lost"):
            counts += [heads[f"{side}Qualified"], heads[side] - heads[f"{side}Qualified"]]
    assert all(count == 0 or count >= 5 for count in counts)
    assert any(counts)
    assert rival["approximate"]


def test_the_heading_gives_no_rate_that_is_only_approximate():
    rows = [("a", 0.9, 1, 60), ("a", 0.1, 0, 40), ("b", 0.9, 1, 3), ("b", 0.1, 1, 20), ("b", 0.1, 0, 27)]
    people = pd.DataFrame(rows, columns=["group", "score", "repaid", "n"])
    analysis = opened(people, count="n", lead_with="demographic_parity")
    merged, exact = (
        Contents(analysis.with_settings(min_cell=n), options=False).text["heading"] for n in (5, 1)
    )
    assert merged.startswith("The verdict on demographic parity is “fails”.")
    assert "and 6 in “b”" in exact


@pytest.mark.slow
def test_a_group_with_three_of_one_outcome_is_not_drawn():
    people = applicants(0)
    rows = people.index[people.group == "c"]
    people.loc[rows, "repaid"] = 1 * (np.arange(len(rows)) < 3)
    data = data_in(to_html(Contents(opened(people), options=False)))
    assert '"c"' not in json.dumps(data)
