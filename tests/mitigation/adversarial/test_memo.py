from dataclasses import replace

from fairdash.analysis.analysis import analyse
from fairdash.analysis.source import Source
from fairdash.goal import Aim
from fairdash.mitigation.thresholds.optimizer import Optimizer
from fairdash.reports.documents.markdown import to_markdown
from fairdash.reports.documents.memo import memo
from tests.mitigation.adversarial.test_retraining import retrained


def test_a_retraining_on_other_people_than_the_options_keeps_only_its_head_counts(loans, settings):
    scored = Source("loans.csv", loans.assign(score=loans.skill - (loans.district == "south")).head(1_000))
    today = analyse(scored, replace(settings, builtin=None, score="score", threshold=0))
    goal = today.settings.goal(Aim.DEMOGRAPHIC_PARITY)
    tried, result = today.trying(Optimizer.of(today).fit(goal).candidate(today)), retrained(today)
    alone, beside = (to_markdown(memo(one, retraining=result)) for one in (today, tried))
    assert "Retraining, before and after" in alone
    assert "Retraining, before and after" not in beside
    assert "Who gains and loses by retraining" in beside
