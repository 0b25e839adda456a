"""Seeded random journeys through an analysis. The test keeps its own record of who took part in each fit."""

import json
import re
from contextlib import suppress
from dataclasses import replace
from random import Random

import numpy as np
import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

from fairdash.analysis.analysis import analyse
from fairdash.analysis.candidate import ScoreColumn
from fairdash.analysis.comparison import compare
from fairdash.analysis.project import project_bytes, read_project
from fairdash.analysis.rivals import rival_candidate
from fairdash.analysis.saved import Saved
from fairdash.analysis.source import Source
from fairdash.api.report import Order
from fairdash.api.request import ReportKind
from fairdash.builtin import Builtin
from fairdash.errors import InputError
from fairdash.goal import Aim, Goal
from fairdash.metrics.audit_data import audit_dict
from fairdash.mitigation.adversarial.recipe import Recipe
from fairdash.mitigation.remedies.retraining import RetrainingInput, retrain
from fairdash.mitigation.remedies.retraining_result import Retraining
from fairdash.mitigation.thresholds.optimizer import Optimizer
from fairdash.policy import Rule, ThresholdPolicy
from fairdash.reports.documents.brief import brief
from fairdash.reports.documents.card import model_card
from fairdash.reports.documents.formats import to_json
from fairdash.reports.tables import decisions_table
from fairdash.settings import Condition, Settings
from fairdash.ui.state import demo_analysis
from tests.ui.test_pages import press
from tests.ui.test_report import open_tab

SIZE = 1_200
QUICK_DOCUMENTS = (ReportKind.IMPACT, ReportKind.LL144, ReportKind.ANALYSIS)


def applicants():
    """Synthetic. Every score differs, so a score tells whose it is. A sixth have no outcome."""
    random = np.random.default_rng(0)
    sex, skill, noise = random.choice(["F", "M"], SIZE), random.normal(size=SIZE), random.normal(size=SIZE)
    hired = pd.Series((skill + 0.6 * (sex == "M") + random.normal(size=SIZE) > 0.3) * 1.0)
    return pd.DataFrame(
        {
            "sex": sex,
            "region": random.choice(["north", "south"], SIZE),
            "skill": skill,
            "noise": noise,
            "score": 1 / (1 + np.exp(-skill - 0.8 * (sex == "M") + 0.4)),
            "other": 1 / (1 + np.exp(-skill - 0.5 * noise)),
            "hired": hired.mask(random.random(SIZE) < 1 / 6),
        }
    )


FRAME = applicants()
SETTINGS = Settings(protected=("sex",), label="hired", features=("skill", "noise"), builtin=Builtin.LOGISTIC)
CHANGES = [
    {"seed": 0},
    {"seed": 1},
    {"holdout": 0.4},
    {"policy_holdout": 0.3},
    {"tolerance": 0.1},
    {"protected": ("region",)},
    {"protected": ("sex",)},
    {"features": ("skill",)},
    {"filters": (Condition(column="skill", low=-1.5),)},
    {"focus": (Condition(column="noise", low=-1),)},
    {"focus": ()},
]


def fingerprint(model):
    """The same for a model and its reopened copy."""
    return model and model.predict_proba(FRAME[list(model.features)].head(3)).round(9).tobytes()


def way_of_deciding(candidate):
    return fingerprint(
        candidate.model
    ) or candidate.scorer, candidate.policy.common_rule or candidate.policy.rules


class Journey:
    def __init__(self, seed, render, end_jobs):
        self.render, self.end_jobs = render, end_jobs
        self.random, self.took_part = Random(seed), {}
        score = self.random.choice(["score", None])
        self.analysis = analyse(
            Source("applicants.csv", FRAME), replace(SETTINGS, score=score, threshold=0.55)
        )
        self._trained(self.analysis.scorer if score is None else None)
        self.baseline = way_of_deciding(self.analysis.baseline)

    def _trained(self, model):
        self.took_part.setdefault(
            fingerprint(model), set(self.analysis.training_rows.frame.index) if model else set()
        )

    def set_up(self):
        score, threshold = self.random.choice(["score", "other", None]), self.random.choice([0.45, 0.6])
        self._change(score=score, threshold=threshold)

    def change_a_setting(self):
        self._change(**self.random.choice(CHANGES))

    def _change(self, **changes):
        old = self.analysis
        with suppress(InputError):
            self.analysis = old.with_settings(**changes)
        self._trained(self.analysis.as_set_up.model)
        # Describing another system at set-up is asking for another baseline.
        if (self.analysis.scorer, self.analysis.settings.threshold) != (old.scorer, old.settings.threshold):
            self.baseline = way_of_deciding(self.analysis.as_set_up)

    def drag(self):
        cuts = [round(self.random.uniform(0.3, 0.7), 4) for _ in range(self.random.choice([1, 2]))]
        rules = tuple((key, Rule((cut,))) for key, cut in zip(self.analysis.tally.keys, cuts, strict=False))
        self.analysis = self.analysis.with_policy(
            ThresholdPolicy(rules) if cuts[1:] else ThresholdPolicy.single(cuts[0])
        )
        self.took_part[way_of_deciding(self.analysis.current)] = set(FRAME.index)

    def preset(self):
        optimizer, judged = Optimizer.of(self.analysis), self.analysis.scoring.rows_with_outcome
        seen = np.concatenate([cell.scores for pair in optimizer.unconstrained.tally.steps for cell in pair])
        aim = self.random.choice([Aim.DEMOGRAPHIC_PARITY, Aim.SINGLE_THRESHOLD])
        candidate = optimizer.fit(Goal(aim)).candidate(self.analysis)
        self.took_part[way_of_deciding(candidate)] = set(judged.frame.index[np.isin(judged.scores, seen)])
        self.analysis = self.analysis.trying(candidate)

    def pin(self):
        self.analysis = self.analysis.pinning(self.analysis.current)

    def retrain(self):
        run = retrain(
            RetrainingInput.of(self.analysis),
            Goal(Aim.DEMOGRAPHIC_PARITY),
            Recipe(strengths=(1,), steps=20, threshold=0.5),
        )
        self._try_new(Retraining.of_run(run, self.analysis).network)

    def switch_model(self):
        usable = [one for one in self.analysis.pinned if not self.analysis.out_of_date(one)]
        choice = self.random.choice([None, Builtin.LOGISTIC, ScoreColumn("other"), *usable])
        if isinstance(choice, Builtin | ScoreColumn):
            self._try_new(rival_candidate(self.analysis, choice))
        else:
            self.analysis = self.analysis.trying(choice)

    def _try_new(self, candidate):
        self._trained(candidate.model)
        self.analysis = self.analysis.pinning(candidate).trying(candidate)

    def adopt(self):
        self.baseline = way_of_deciding(self.analysis.current)
        self.analysis = self.analysis.adopting(self.analysis.current)

    def shape_the_tables(self):
        self._change(**{self.random.choice(["scoring_rate", "exclude_small"]): self.random.random() < 0.7})

    def open_a_wrong_file(self):
        content = self.random.choice(
            [project_bytes(self.analysis)[:-9], project_bytes(demo_analysis("fico"))]
        )
        app = open_tab(self.render("report", self.analysis), "Save or open")
        app.file_uploader[0].upload("wrong.fairdash-project", content, "application/zip")
        if not open_tab(app, "Save or open").error:
            press(app, "Back to applicants")
        assert app.session_state["workspace"].analysis is self.analysis

    def leave_a_job_running(self):
        starter = AppTest.from_string(START_A_JOB, default_timeout=120)
        app = self.render("glossary", self.analysis)
        space = starter.session_state["workspace"] = app.session_state["workspace"]
        assert not starter.run().exception
        self.end_jobs()
        assert not app.run().exception
        assert len(space.analysis.pinned) == len(self.analysis.pinned) + 1
        self.analysis = space.analysis
        self._trained(self.analysis.pinned[-1].model)

    def save_and_reopen(self, kinds=QUICK_DOCUMENTS):
        before, saved = story(self.analysis), Saved.of(self.analysis)
        written = {kind: document(kind, self.analysis) for kind in kinds}
        if saved.is_whole and self.random.random() < 0.5:
            self.analysis = Saved.from_json(saved.to_json()).open(Source("applicants.csv", FRAME.copy()))
        else:
            self.analysis = read_project(project_bytes(self.analysis), "project").open()
        assert story(self.analysis) == before
        assert [kind for kind in kinds if document(kind, self.analysis) != written[kind]] == []

    def check(self):
        analysis = self.analysis
        assert way_of_deciding(analysis.baseline) == self.baseline
        comparison = compare(analysis, analysis.options)
        called = [
            one
            for one in (analysis.result, *(e.new for e in comparison.effects))
            if "held-out" in one.audit.basis
        ]
        for judged in called:
            candidate = judged.candidate
            fitters = self.took_part.get(fingerprint(candidate.model), set())
            fitters = fitters | self.took_part.get(way_of_deciding(candidate), set())
            assert fitters.isdisjoint(judged.audited_rows.frame.index), candidate.name
        return len(called)


def story(analysis):
    comparison = compare(analysis, analysis.options)
    effects = [(e.candidate.name, e.to_dict(), audit_dict(e.after)) for e in comparison.effects]
    return analysis.full_audit.to_dict(), effects, comparison.out_of_date, analysis.settings


def document(kind, analysis):
    """Its text, or why it cannot be made."""
    try:
        content = Order(kind, None, None, {}).of(analysis).content
    except InputError as error:
        return str(error)
    return content if isinstance(content, str) else to_json(content)


START_A_JOB = """
from fairdash.analysis.rivals import rival_candidate
from fairdash.settings import Builtin
from fairdash.ui import candidates, jobs, state

def pin(candidate):
    candidates.pin(candidate.named(state.analysis().unused_name("From a job")))

jobs.start("rival", rival_candidate, state.analysis(), Builtin.LOGISTIC, keep=pin)
"""
STEPS = {
    Journey.set_up: 1,
    Journey.change_a_setting: 6,
    Journey.drag: 3,
    Journey.preset: 4,
    Journey.pin: 4,
    Journey.retrain: 0.7,
    Journey.switch_model: 3,
    Journey.adopt: 1,
    Journey.shape_the_tables: 1.5,
    Journey.open_a_wrong_file: 0.5,
    Journey.leave_a_job_running: 0.5,
    Journey.save_and_reopen: 2,
}


@pytest.mark.parametrize("seed", range(4))
def test_every_view_tells_one_story_and_nobody_held_out_took_part(seed, render, ends_later, cli, tmp_path):
    journey, held_out = Journey(seed, render, ends_later), 0
    for step in journey.random.choices(list(STEPS), list(STEPS.values()), k=40):
        step(journey)
        held_out += journey.check()
    assert held_out
    journey.save_and_reopen(list(ReportKind))
    if journey.analysis.out_of_date(journey.analysis.current):
        # Documents would rightly leave out any option on these scores.
        journey.analysis = journey.analysis.trying(rival_candidate(journey.analysis, ScoreColumn("score")))
    journey.random.choice([journey.drag, journey.preset])()
    analysis = journey.analysis

    rows = decisions_table(analysis)
    gained, lost = (
        int(moved.sum())
        for moved in (rows.decision > rows.decision_before, rows.decision < rows.decision_before)
    )
    (tmp_path / "work.fairdash-project").write_bytes(project_bytes(analysis))
    cli("report", tmp_path / "work.fairdash-project", "--output", tmp_path / "card.json")
    from_command = json.loads((tmp_path / "card.json").read_bytes())["results"]
    position = next(
        at
        for at, one in enumerate(compare(analysis, analysis.options).effects)
        if one.candidate.decides_as(analysis.current)
    )
    for results in (brief(analysis).results, model_card(analysis).results, from_command):
        groups = results["options"][position]["groups"]
        assert [sum(group[side] for group in groups) for side in ("gained", "lost")] == [gained, lost]
    assert from_command["audit"] == cli("audit", tmp_path / "work.fairdash-project", "--json").json
    in_use = analysis.trying(None).full_audit.to_dict()
    assert from_command["audit"] == in_use | {"warnings": from_command["audit"]["warnings"]}
    assert {*in_use["warnings"]} < {*from_command["audit"]["warnings"]}
    page = " ".join(block.value for block in render("thresholds", analysis).markdown).replace("\\", "")
    assert re.search(rf"Newly \w+: {gained:,} \w+\. No longer \w+: {lost:,}\.", page)
