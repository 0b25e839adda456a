from dataclasses import replace

import pytest

from fairdash.analysis.analysis import analyse
from fairdash.analysis.project import project_bytes, read_project
from fairdash.analysis.source import Source
from fairdash.goal import Aim
from fairdash.mitigation.thresholds.optimizer import Optimizer
from fairdash.reports.documents.markdown import to_markdown
from fairdash.reports.documents.memo import memo
from fairdash.reports.retrain import saved_log
from tests.mitigation.adversarial.test_retraining import retrained

pytestmark = pytest.mark.slow


def test_a_retraining_on_other_people_than_the_options_keeps_only_its_head_counts(loans, settings):
    scored = Source("loans.csv", loans.assign(score=loans.skill - (loans.district == "south")).head(1_000))
    today = analyse(scored, replace(settings, builtin=None, score="score", threshold=0))
    goal = today.settings.goal(Aim.DEMOGRAPHIC_PARITY)
    tried, result = today.trying(Optimizer.of(today).fit(goal).candidate(today)), retrained(today)
    logs = (saved_log(result),)
    alone, beside = (to_markdown(memo(replace(one, searches=logs))) for one in (today, tried))
    assert "Retrain 1: everything tried" in alone
    assert "Held out: gap" in alone
    assert "Retrain 1: everything tried" in beside
    assert "Held out: gap" not in beside


def test_the_memo_tells_of_a_retrain_alike_after_reopening(analysis, result):
    kept = replace(analysis.pinning(result.network), searches=(saved_log(result),))
    before, after = (memo(one).sections for one in (kept, read_project(project_bytes(kept), "p").open()))
    texts = [to_markdown(replace(memo(kept), sections=sections)) for sections in (before, after)]
    assert "A fresh probe tells the groups apart" in texts[0]
    assert "It chose “New network for demographic parity”" in texts[0]
    assert texts[0] == texts[1]
