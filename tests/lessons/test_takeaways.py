"""Each takeaway is read as a learner would read it, and checked against figures worked out here from the rows."""

import re
from itertools import product

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from fairdash.builtin import Builtin
from fairdash.criteria import CORE_CRITERIA
from fairdash.language.comparison import ScoredSentence, SentenceComparison, Token
from fairdash.lessons.catalog import lessons
from fairdash.metrics.decisions import chances
from fairdash.settings import Criterion


def scene(slug, result=None, **values):
    return lessons()[slug].scene(values, result)


def options(slug, key):
    return list(next(control.options for control in lessons()[slug].controls if control.key == key))


def predicted(slug, answer, result=None):
    """The scene that is meant to show that this answer is right."""
    prediction = lessons()[slug].prediction
    assert prediction.answer == answer
    return scene(slug, result, **prediction.shown_at)


def said(shown, pattern):
    """The numbers in the takeaway at the places of `#`."""
    found = re.search(pattern.replace("#", r"([\d,]+(?:\.\d+)?)"), shown.takeaway)
    assert found, shown.takeaway
    numbers = [float(text.replace(",", "")) for text in found.groups()]
    return pytest.approx(numbers if numbers[1:] else numbers[0], abs=0.051)


def dots(shown):
    return np.array([[100 * share.value for share in row.shares] for row in shown.picture.rows])


def per_cent(shown, values=None, among=1):
    """Each group's share, of its decisions unless `values` are given."""
    data = shown.situation.audited_rows
    values = chances(data, shown.situation.policy) if values is None else values
    mass = data.mass * among
    return 100 * np.bincount(data.groups.codes, mass * values) / np.bincount(data.groups.codes, mass)


def is_clear(shown):
    """Whether the interval in the takeaway leaves out 0."""
    return float(re.search(r"points \(([\d.]+) to", shown.takeaway)[1]) > 0


@pytest.mark.slow
@pytest.mark.parametrize(
    ("bias", "oldest", "kind"),
    [*product((0, 0.2, 0.8), (0.02, 0.3), ["logistic"]), (0.2, 0.02, "boosting"), (0.6, 0.02, "boosting")],
)
def test_biased_data(bias, oldest, kind):
    shown = scene("biased-data", bias=bias, oldest=oldest, kind=Builtin(kind))
    frame = shown.situation.audited_rows.frame
    truth, record = (per_cent(shown, frame[name] == "yes") for name in ("qualified", "hired"))
    model = per_cent(shown)
    assert dots(shown) == pytest.approx(np.array([truth, record, model]))
    assert [np.ptp(record), np.ptp(model)] == said(shown, "is # points in the record and # points")
    assert np.ptp(truth) < 4
    assert ("learned the recruiters' bias" in shown.takeaway) == (bias > 0 and is_clear(shown))


def test_a_model_that_is_said_to_damp_the_bias_keeps_some_and_has_the_narrower_gap():
    shown = scene("biased-data", bias=0.8, oldest=0.3, kind=Builtin.LOGISTIC)
    _, record, model = dots(shown)
    assert "learned the recruiters' bias. It damps" in shown.takeaway
    assert model[2] < model[0]
    assert np.ptp(model) < np.ptp(record)


def test_the_kind_of_model_decides_whether_bias_is_amplified():
    shown = predicted("biased-data", "Even larger")
    assert "amplifies" in shown.takeaway
    assert np.ptp(dots(shown)[2]) > np.ptp(dots(shown)[1]) + 5
    assert "amplifies" not in scene("biased-data", bias=0.6, oldest=0.3, kind=Builtin.LOGISTIC).takeaway


@pytest.mark.slow
@pytest.mark.parametrize(("hidden", "strength"), [*product(("age", "both"), (0, 0.5, 1.0)), ("nothing", 1.0)])
def test_proxies(hidden, strength):
    shown = scene("proxies", hidden=hidden, strength=strength)
    features = shown.situation.model.features
    assert ("age_bracket" in features, "graduation_year" in features) == (
        hidden == "nothing",
        hidden != "both",
    )
    assert dots(shown)[-1] == pytest.approx(per_cent(shown))
    assert np.ptp(per_cent(shown)) == said(shown, "gap is # points")
    stands_in = hidden == "age" and strength > 0
    assert ("stands in for age" in shown.takeaway) == stands_in
    assert ("No clear gap" in shown.takeaway) == (not is_clear(shown))
    assert not stands_in or shown.table.columns[1] == "graduation_year"


def test_most_of_the_gap_stays_when_age_is_hidden():
    seeing, blind = np.ptp(dots(predicted("proxies", "Most of it stays")), axis=1)
    assert blind > 0.75 * seeing


def gaps(shown):
    labels = shown.situation.audited_rows.labels
    rates = np.array([per_cent(shown, among=among) for among in (1, labels, ~labels)])
    assert dots(shown) == pytest.approx(rates)
    spreads = np.ptp(rates, axis=1)
    return dict(zip(CORE_CRITERIA, (spreads[0], spreads[1], spreads[1:].max()), strict=True))


def accuracy(shown):
    data = shown.situation.audited_rows
    selected = chances(data, shown.situation.policy)
    return 100 * np.where(data.labels, selected, 1 - selected).mean()


@pytest.mark.slow
@pytest.mark.parametrize(("case", "criterion"), list(product(("hiring", "lending"), CORE_CRITERIA)))
def test_each_criterion_is_unmet_at_first_can_be_met_by_hand_and_has_an_optimum(case, criterion):
    first, best = (scene("criteria", case=case, criterion=criterion, optimum=one) for one in (False, True))
    assert gaps(first)[criterion] == said(first, "Not yet: the gap is # points")
    assert gaps(first)[criterion] > 5
    assert gaps(best)[criterion] == said(best, "the gap is # points")
    assert gaps(best)[criterion] < 5.0001
    assert accuracy(best) == said(best, "accuracy #%")
    for other, gap in gaps(best).items():
        assert (other.words in best.takeaway.partition("Still not met")[2]) == (gap > 5.0001)

    hand = scene("criteria", case=case, criterion=criterion, **best_on_the_sliders(first, case, criterion))
    assert gaps(hand)[criterion] == said(hand, "You met it on these people: the gap is # points")
    assert [accuracy(hand), accuracy(best)] == said(hand, "accuracy is #%, and the optimizer's #%")
    assert accuracy(hand) <= accuracy(best) + 1e-9


def best_on_the_sliders(shown, case, criterion):
    """Try every position of the three sliders."""
    data, cuts = shown.situation.audited_rows, np.array(options("criteria", f"{case}_0"))
    selected, labels = data.scores >= cuts[:, None], data.labels
    picks = np.indices([len(cuts)] * 3).reshape(3, -1)
    members = [data.groups.codes == group for group in range(3)]
    compared = {
        "demographic_parity": [True],
        "equal_opportunity": [labels],
        "equalized_odds": [labels, ~labels],
    }
    spreads = [
        np.ptp(
            [selected[:, rows & among].mean(axis=1)[pick] for rows, pick in zip(members, picks, strict=True)],
            axis=0,
        )
        for among in compared[criterion]
    ]
    right = sum(
        (selected == labels)[:, rows].sum(axis=1)[pick] for rows, pick in zip(members, picks, strict=True)
    )
    best = np.where(np.max(spreads, axis=0) <= 0.05, right, 0).argmax()
    return {f"{case}_{group}": float(cuts[pick]) for group, pick in enumerate(picks[:, best])}


def test_demographic_parity_does_not_bring_equal_opportunity():
    found = gaps(predicted("criteria", "Not necessarily"))
    assert found[Criterion.DEMOGRAPHIC_PARITY] <= 5 < 8 < found[Criterion.EQUAL_OPPORTUNITY]


def test_the_common_slips_are_corrected():
    slips = " ".join(scene("criteria", criterion=criterion).slip for criterion in CORE_CRITERIA)
    for correction in ("not the same as leaving", "is not equal accuracy", "does not make a system just"):
        assert correction in slips


def test_compas_at_every_pair_of_thresholds():
    assert dots(scene("compas")) == pytest.approx(
        np.array([[63.0, 59.1], [44.85, 23.45], [27.99, 47.72]]), abs=0.05
    )
    for first, second in product(options("compas", "first"), repeat=2):
        shown = scene("compas", first=first, second=second)
        close, _, far = shown.takeaway.partition("Far apart:")
        assert far, "all three are close"
        for name, gap in zip(
            ("precision", "false alarms", "misses"), np.ptp(dots(shown), axis=1), strict=True
        ):
            assert f"{name} ({gap:.1f} points)" in (close if gap <= 5 else far)
    assert f"{1901 / 3696:.0%} and {966 / 2454:.0%}" in shown.takeaway


def test_equal_false_alarms_pull_precision_apart():
    precision, false_alarms, _ = np.ptp(dots(predicted("compas", "It moves apart")), axis=1)
    assert false_alarms < 2 < 2 * np.ptp(dots(scene("compas"))[0]) < precision


@pytest.mark.parametrize(
    ("rule", "kept"),
    [
        ("single_threshold", 99.35),
        ("equal_opportunity", 92.9),
        ("equalized_odds", 80.42),
        ("demographic_parity", 70.47),
    ],
)
def test_cost_matches_the_published_case(rule, kept):
    shown, single = scene("cost", rule=rule), scene("cost")
    assert kept == said(shown, "keeps #%")
    data = shown.situation.audited_rows
    assert dots(shown)[-1] == pytest.approx(per_cent(shown, among=data.labels))
    if shown is single:
        assert np.ptp(dots(shown)) == said(shown, "differ by # points")
        return
    moved = data.mass * (chances(data, shown.situation.policy) - chances(data, single.situation.policy))
    gained, lost = moved.clip(min=0), -moved.clip(max=0)
    figures = [round(gained.sum()), round(lost.sum()), round(100 * gained[~data.labels].sum() / gained.sum())]
    assert figures == said(shown, "# people gain a loan and # lose one. Of those who gain, #%")


def test_levelling_down_closes_the_gap_and_helps_nobody():
    shown = predicted("cost", "Yes")
    data = shown.situation.audited_rows
    moved = data.mass * (
        chances(data, shown.situation.policy) - chances(data, scene("cost").situation.policy)
    )
    before, after = np.ptp(dots(shown), axis=1)
    assert [before, after, round(-moved.sum())] == said(shown, "from # points to # points, but # people lose")
    assert (moved.max(), after < 1, "This is levelling down" in shown.takeaway) == (0, True, True)


def test_only_the_intersection_shows_the_gap():
    for by in ("sex", "age"):
        shown = scene("intersections", by=(by,))
        assert np.ptp(per_cent(shown)) == said(shown, "gap is # points.*holds") == 0
    shown = predicted("intersections", "Perhaps far less often")
    assert np.ptp(per_cent(shown)) == said(shown, "gap is # points.*fails")
    assert shown.picture.groups[dots(shown).argmin()] in ("Women · older", "Men · younger")
    assert dots(shown)[0, shown.picture.groups.index("Women · older")] == pytest.approx(20)


def test_simpsons_paradox_reverses_the_gap():
    shown = scene("intersections", puzzle="paradox", apart=True)
    assert shown.picture.groups == ("Men", "Women")
    assert dots(shown) == pytest.approx(np.array([[52, 38], [60, 70], [20, 30]]))
    assert [14, 10] == said(shown, "Men are ahead by # points.*women are ahead, by # points")  # noqa: SIM300
    assert [80, 20] == said(shown, "#% of women but #% of men chose Medicine")  # noqa: SIM300


@pytest.mark.parametrize(("size", "draw"), [(10, 1), (20, 2), (100, 3), (300, 4), (3_000, 5)])
def test_small_groups(size, draw):
    shown = scene("small-groups", size=size, draw=draw)
    within, wide, failed = (np.abs(trace.x) for trace in shown.picture.figure.data)
    every = np.r_[within, wide, failed]
    assert [(every > 5 + 1e-9).sum(), len(every), every.max()] == said(
        shown, "# of # show.*widest is # points"
    )
    assert len(failed) == said(shown, "“fails” for #")
    assert len(failed) <= 5
    assert np.sqrt(np.mean(every**2)) == pytest.approx(100 * np.sqrt(0.24 / size + 0.24 / 10_000), rel=0.25)
    assert np.ptp(per_cent(shown)) == pytest.approx(every.max())
    assert ("only narrow gaps" in shown.takeaway) == (every.max() <= 5)


def test_most_firms_show_a_gap_in_a_group_of_twenty_at_every_draw():
    predicted("small-groups", "More than half")
    for draw in options("small-groups", "draw"):
        assert len(scene("small-groups", size=20, draw=draw).picture.figure.data[0].x) < 50


@pytest.mark.slow
def test_the_adversary():
    result = lessons()["adversary"].work.run()
    plain = scene("adversary", result)

    def separation(shown):
        clouds = [np.column_stack([trace.x, trace.y]) for trace in shown.picture.figure.data]
        points, groups = np.vstack(clouds), np.repeat([0, 1], list(map(len, clouds)))
        points /= points.std(axis=0)
        return roc_auc_score(groups, LogisticRegression().fit(points, groups).decision_function(points))

    assert float(re.search(r"AUC of (\d\.\d+)", plain.takeaway)[1]) == pytest.approx(
        separation(plain), abs=0.05
    )
    mixed = []
    for strength in options("adversary", "strength")[1:]:
        shown = scene("adversary", result, strength=strength)
        figures = [np.ptp(per_cent(plain)), np.ptp(per_cent(shown)), accuracy(plain), accuracy(shown)]
        assert figures == said(shown, "from # to # points, and accuracy from #% to #%")
        if "have mixed" in shown.takeaway:
            mixed.append(separation(shown))
    assert max(mixed) < separation(plain) - 0.05
    strongest = predicted("adversary", "Somewhat worse", result)
    assert "have mixed" in strongest.takeaway
    assert 70 < accuracy(strongest) < accuracy(plain) - 1


def test_the_toy_language_model_turns_a_lean_into_a_rule():
    for share in options("language", "share"):
        shown = scene("language", share=share)
        expects, writes = dots(shown)
        assert expects == pytest.approx([100 * share, 100 - 100 * share])
        if share == 0.5:
            assert ("no preference" in shown.takeaway, writes.tolist()) == (True, [50, 50])
        else:
            assert expects.max() == said(shown, f"read “{'she' if share > 0.5 else 'he'}” in #%")
            assert writes[expects.argmax()] == 100
    assert dots(predicted("language", "Always"))[1].tolist() == [100, 0]


def test_a_real_language_models_scores_are_shown_as_shares():
    pair = scene("language").situation.sentences
    scored = tuple(
        ScoredSentence(text, (Token(text, np.log(chance), False),), np.log(chance))
        for text, chance in zip(pair, (1e-9, 4e-9), strict=True)
    )
    shown = scene("language", SentenceComparison("tiny", "causal", scored))
    assert dots(shown)[2] == pytest.approx([20, 80])
    assert f"tiny prefers “{pair[1]}”: 4.0 times" in shown.takeaway


def test_few_names():
    shown = predicted("few-names", "More than half")
    assert said(shown, "yet # of 100").expected > 50
    assert said(shown, "“fails” for #").expected <= 10
    rates = shown.situation.source.frame.groupby("group")["invited"].mean()
    widest = max(np.abs(trace.x).max() for trace in shown.picture.figure.data if len(trace.x))
    assert 100 * np.ptp(rates.to_numpy()) == pytest.approx(widest)
    assert said(scene("few-names"), "yet # of 100").expected <= 15
