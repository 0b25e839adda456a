import numpy as np
import pytest
from fairlearn.postprocessing import ThresholdOptimizer
from sklearn.base import BaseEstimator

from fairdash.goal import Aim, Goal
from fairdash.metrics.decisions import in_lottery
from fairdash.mitigation.thresholds.optimizer import Optimizer
from fairdash.policy import Rule, ThresholdPolicy
from fairdash.settings import Costs
from fairdash.ui.state import demo_analysis
from tests.mitigation.thresholds.people import analysis, chances, gap, table


@pytest.mark.parametrize(
    ("aim", "recomputed"),
    [
        (Aim.SINGLE_THRESHOLD, 99.35),
        (Aim.EQUAL_OPPORTUNITY, 92.90),
        (Aim.EQUALIZED_ODDS, 80.42),
        (Aim.DEMOGRAPHIC_PARITY, 70.47),
    ],
)
def test_fico_profits_match_those_recomputed_for_hardt_price_and_srebro(aim, recomputed):
    fico = demo_analysis("fico")
    optimizer = Optimizer(fico.tally, fico.settings.costs)
    most = optimizer.fit(Goal(Aim.MAXIMUM_PROFIT)).value
    assert 100 * optimizer.fit(Goal(aim, 0, randomize=True)).value / most == pytest.approx(
        recomputed, abs=0.01
    )


class Scores(BaseEstimator):
    def fit(self, rows, labels):
        self.fitted_ = True
        return self

    def predict(self, rows):
        return rows[:, 0]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    ("aim", "constraint", "among"),
    [
        (Aim.DEMOGRAPHIC_PARITY, "demographic_parity", [None]),
        (Aim.EQUAL_OPPORTUNITY, "true_positive_rate_parity", [1]),
        (Aim.EQUALIZED_ODDS, "equalized_odds", [0, 1]),
    ],
)
def test_the_lottery_is_no_worse_than_fairlearn(aim, constraint, among, seed):
    frame = table(seed, groups=2 + seed, levels=[None, 5][seed % 2])
    rows, y = frame[["s"]].to_numpy(), frame.y.to_numpy()
    rival = ThresholdOptimizer(estimator=Scores(), constraints=constraint, predict_method="predict")
    theirs = rival.fit(rows, y, sensitive_features=frame.g)._pmf_predict(rows, sensitive_features=frame.g)[
        :, 1
    ]
    ours = chances(frame, Optimizer.of(analysis(frame)).fit(Goal(aim, 0, randomize=True)).policy)

    assert max(gap(frame, ours, outcome) for outcome in among) < 1e-7
    assert np.abs(ours - y).mean() <= np.abs(theirs - y).mean() + 1e-7


@pytest.mark.parametrize("adverse", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_a_lottery_keeps_the_ratio_floor_and_capacity_and_beats_plain_thresholds(seed, adverse):
    frame = table(seed, levels=12)
    optimizer = Optimizer.of(analysis(frame, weight="w", adverse=adverse, costs=Costs(capacity=150)))
    plain, drawn = (optimizer.fit(Goal(Aim.FOUR_FIFTHS, 0.05, 0.4, randomize)) for randomize in (False, True))
    selected = chances(frame, drawn.policy)
    benefit = frame.w * (1 - selected if adverse else selected)
    merit = frame.y != adverse
    rates = benefit.groupby(frame.g).sum() / frame.w.groupby(frame.g).sum()

    assert selected.sum() <= 150 + 1e-6
    assert rates.min() / rates.max() >= 0.95 - 1e-7
    assert (
        (benefit * merit).groupby(frame.g).sum() / (frame.w * merit).groupby(frame.g).sum()
    ).min() >= 0.4 - 1e-7
    assert drawn.value >= plain.value - 1e-7 or not plain.met


def test_the_lottery_takes_in_fewer_people_than_the_linear_programs_own():
    frame = table(1, size=2000, levels=None)
    optimizer, goal = Optimizer.of(analysis(frame)), Goal(Aim.EQUALIZED_ODDS, 0, randomize=True)
    problem, fit = optimizer.problem(goal), optimizer.fit(goal)
    rules = [
        Rule(tuple(curve.cuts[positions]), tuple(shares))
        for curve, (positions, shares) in zip(
            problem.candidates.curves, problem.lottery(0).mixtures, strict=True
        )
    ]
    raw = ThresholdPolicy(tuple(zip(optimizer.unconstrained.tally.keys, rules, strict=True)))
    ours, theirs = (
        ((chance > 0) & (chance < 1 - 1e-12)).sum()
        for chance in (chances(frame, fit.policy), chances(frame, raw))
    )

    assert in_lottery(optimizer.unconstrained.tally, fit.policy) == ours < theirs
    assert fit.value == pytest.approx(optimizer.value(raw))
