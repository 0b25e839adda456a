"""The three criteria, met by hand and then by the optimizer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from math import floor, isfinite, log10
from typing import Any

from fairdash.analysis.analysis import Analysis
from fairdash.criteria import CORE_CRITERIA
from fairdash.data.hiring import BRACKETS
from fairdash.glossary import GLOSSARY, define
from fairdash.goal import Aim, Goal, Limits
from fairdash.lessons.common import (
    NOT_JUST,
    about,
    by_hand,
    demo,
    dots,
    drawn_groups,
    not_drawn,
    row,
    system_in_use,
)
from fairdash.lessons.lesson import Control, Lesson, Prediction, Scene
from fairdash.metrics.audit import Audit
from fairdash.metrics.decisions import threshold_selecting
from fairdash.mitigation.thresholds.optimizer import Optimizer
from fairdash.policy import threshold_text
from fairdash.prose import capital
from fairdash.reports.figures import gap_text
from fairdash.settings import Costs, Criterion
from fairdash.units import percent


@dataclass(frozen=True)
class _Case:
    """One of the data sets that the lesson can be taken on."""

    demo: str
    settings: dict[str, Any]
    threshold: float
    groups: tuple[str, ...]
    rows: tuple[str, str, str]


_CASES = {
    "hiring": _Case(
        "hiring",
        {},
        0.5,
        BRACKETS,
        (
            "Selected, of 100 applicants",
            "Of 100 whom the record calls good hires",
            "Of 100 whom it calls poor hires",
        ),
    ),
    "lending": _Case(
        "german",
        {"holdout": 0.5, "bins": {"age": (26.0, 40.0)}},
        0.7,
        ("under 26", "26 to 39", "40 and over"),
        ("Given a loan, of 100 applicants", "Of 100 who would repay", "Of 100 who would not repay"),
    ),
}
_RATES = ("selection_rate", "true_positive_rate", "false_positive_rate")
_THRESHOLDS = {step / 20: f"{step / 20:.2f}" for step in range(1, 20)}
_STEPS = 40
_CHOICES = (
    Control("criterion", "Criterion", {c: GLOSSARY[c].title for c in CORE_CRITERIA}, CORE_CRITERIA[0]),
    Control("optimum", "Thresholds", {False: "By hand", True: "Reveal the optimum"}, False),
)


@dataclass(frozen=True, eq=False)
class _Puzzle:
    """The optimizer sees the same people as the learner does, so that their results can be compared."""

    start: Analysis
    rows: Sequence[str]
    groups: Sequence[int]
    optimum: Callable[[Criterion], Analysis]

    @classmethod
    def of(cls, analysis: Analysis, rows: Sequence[str], groups: Sequence[int]) -> "_Puzzle":
        limits = Limits(max_gap=analysis.settings.tolerance, any_rate=True)
        start = analysis.with_settings(policy_holdout=0.0, costs=Costs(), limits=limits)
        return cls(start, rows, groups, cache(partial(_optimum, start)))

    def scene(self, criterion: Criterion, thresholds: Sequence[float] | None) -> Scene:
        """Without thresholds, the optimum."""
        tried = self.optimum(criterion) if thresholds is None else by_hand(self.start, thresholds)
        analysis = tried.with_settings(lead_with=criterion)
        audit, judged = analysis.audit, self.among_drawn(analysis.audit)
        compared = criterion.rates(adverse=audit.adverse)
        rows = (
            row(title, audit, rate, "make these equal" if rate in compared else "")
            for title, rate in zip(self.rows, _RATES, strict=True)
        )
        if judged.criteria[criterion].gap is None:
            result = (
                "It cannot be measured here, since no two groups have people of the kind that it compares."
            )
        elif thresholds is None:
            result = self._optimum_words(audit, judged, criterion)
        else:
            result = self._hand_words(judged, criterion)
        return Scene(
            picture=dots(audit, rows, self.groups),
            takeaway=f"{GLOSSARY[criterion].title}: {define(criterion).lower()} {result}"
            + not_drawn(audit, self.groups),
            slip=self._slip(audit, criterion),
            situation=analysis,
            page="thresholds",
            tab="Who pays",
        )

    def among_drawn(self, audit: Audit) -> Audit:
        """The criteria without the groups that have no slider, which they leave out as if those were unknown."""
        keys = tuple(
            key if at in self.groups else (None,) * len(key) for at, key in enumerate(audit.tally.keys)
        )
        return replace(
            audit, tally=replace(audit.tally, keys=keys), standard=replace(audit.standard, reference=None)
        )

    def _hand_words(self, audit: Audit, criterion: Criterion) -> str:
        gap, aim = gap_text(audit.criteria[criterion]), f"{100 * audit.tolerance:g} points"
        if not _within(audit, criterion):
            return f"Not yet: the gap is {gap}. Move the thresholds until it is at most {aim}."
        yours, best = (one.overall["accuracy"].value for one in (audit, self.optimum(criterion).audit))
        return (
            f"You met it on these people: the gap is {gap}. Your accuracy is {percent(yours)}, and the "
            f"optimizer's {percent(best)}. {_others(audit, criterion)}"
        )

    def _optimum_words(self, audit: Audit, judged: Audit, criterion: Criterion) -> str:
        rules = audit.tally.rules(audit.policy)
        cuts = ", ".join(threshold_text(rules[at].thresholds[0]) for at in self.groups)
        how = "draws lots between thresholds" if audit.policy.randomized else f"has thresholds of {cuts}"
        short = (
            "" if _within(judged, criterion) else " It falls short, since it leaves very small groups alone."
        )
        return (
            f"The optimum {how}: the gap is {gap_text(judged.criteria[criterion])} and accuracy "
            f"{percent(audit.overall['accuracy'].value)}.{short} {_others(judged, criterion)}"
        )

    def _slip(self, audit: Audit, criterion: Criterion) -> str:
        if criterion == Criterion.DEMOGRAPHIC_PARITY:
            return (
                "Demographic parity is not the same as leaving the attribute out. It is about who gets what."
            )
        if criterion == Criterion.EQUAL_OPPORTUNITY:
            return f"{NOT_JUST} This one trusts the recorded outcomes, which can be biased themselves."
        accuracies = ", ".join(percent(audit.groups[at].rates["accuracy"].value) for at in self.groups)
        return (
            "Equalized odds is not equal accuracy. It compares each kind of error apart, while accuracy (here "
            f"{accuracies}) mixes them by each group's base rate."
        )


def _optimum(start: Analysis, criterion: Criterion) -> Analysis:
    optimizer, goal = Optimizer.of(start), Goal(Aim(criterion), start.settings.tolerance)
    fit = optimizer.fit(goal)
    return start.trying((fit if fit.met else optimizer.fit(replace(goal, randomize=True))).candidate(start))


def _within(audit: Audit, criterion: Criterion) -> bool:
    # The margin is the optimizer's own, whose answers sit on the limit.
    gap = audit.criteria[criterion].gap
    return gap is not None and gap <= audit.tolerance + 1e-7


def _others(audit: Audit, criterion: Criterion) -> str:
    if audit.treats_all_alike:
        return "But everybody gets the same decision, which meets any criterion and decides nothing."
    missed = [other.words for other in CORE_CRITERIA if other != criterion and not _within(audit, other)]
    return f"Still not met: {' and '.join(missed)}." if missed else "The other two are met as well."


@cache
def _puzzle(name: str) -> _Puzzle:
    case = _CASES[name]
    return _Puzzle.of(
        demo(case.demo, policy_holdout=0.0, **case.settings), case.rows, range(len(case.groups))
    )


def show(case: str, criterion: Criterion, optimum: bool, **thresholds: float) -> Scene:
    chosen = [thresholds[f"{case}_{at}"] for at in range(len(_CASES[case].groups))]
    return _puzzle(case).scene(criterion, None if optimum else chosen)


def adapt(analysis: Analysis) -> Lesson:
    """With more groups than sliders, only the largest count in the puzzle's gaps."""
    start = system_in_use(analysis, outcomes=True, scores=True)
    if start.baseline.tuned_on:
        # Its thresholds were judged on a part of the people, and the learner's are judged on all.
        start = replace(start, adopted=replace(start.baseline, tuned_on=None, goal=None, by_hand=True))
    groups = drawn_groups(start.audit)
    words, names = start.standard.words, start.tally.names
    rows = [f"{capital(words.selected)}, of 100 {words.among(rate)}" for rate in _RATES]
    puzzle = _Puzzle.of(start, rows, groups)
    in_use = [rule.thresholds[0] for rule in start.tally.rules(start.policy)]
    cuts = sorted({*_round_cuts(start), *in_use})
    labels = {step: threshold_text(cut) for step, cut in enumerate(cuts)}

    def show_own(criterion: Criterion, optimum: bool, **steps: int) -> Scene:
        chosen = [cuts[steps[f"group_{at}"]] if at in groups else cut for at, cut in enumerate(in_use)]
        return puzzle.scene(criterion, None if optimum else chosen)

    by_hand_only = {"optimum": False}
    sliders = (
        Control(f"group_{at}", f"Threshold: {names[at]}", labels, cuts.index(in_use[at]), True, by_hand_only)
        for at in groups
    )
    follows = _within(
        puzzle.among_drawn(puzzle.optimum(Criterion.DEMOGRAPHIC_PARITY).audit), Criterion.EQUAL_OPPORTUNITY
    )
    merit = words.who_did_not if start.settings.adverse else words.who_did
    return replace(
        LESSON,
        question="“Treat the groups alike” can mean three things. Can you meet each?",
        prediction=replace(
            LESSON.prediction,
            question=f"About the same share of each group is {words.selected}. Do those {merit} then have "
            "equal chances too?",
            options=("Here, yes", "Not here"),
            answer="Here, yes" if follows else "Not here",
            shown_at={"criterion": Criterion.DEMOGRAPHIC_PARITY, "optimum": True},
        ),
        controls=(*_CHOICES, *sliders),
        show=show_own,
        data=f"{about(start)} Only the groups drawn count, and the optimum is the most accurate. Thresholds are "
        "chosen on the people shown, so gaps may be wider on new ones.",
    )


def _round_cuts(analysis: Analysis) -> list[float]:
    """Thresholds that select evenly spaced shares of the people, to three figures of their spread."""
    found = (threshold_selecting(analysis.tally.pooled, step / _STEPS) for step in range(1, _STEPS + 1))
    cuts = [cut for cut in found if isfinite(cut)]
    digits = 2 - floor(log10(max(cuts) - min(cuts) or 1))
    return [*(round(cut, digits) for cut in cuts), float("inf")]


LESSON = Lesson(
    number=3,
    title="Three criteria",
    question="“Treat the age groups alike” can mean three things. Can you meet each?",
    prediction=Prediction(
        question="We hire the same share of every age bracket. Do good hires then have equal chances too?",
        options=("Yes, that follows", "Not necessarily"),
        answer="Not necessarily",
        shown_at={"case": "hiring", "criterion": Criterion.DEMOGRAPHIC_PARITY, "optimum": True},
    ),
    controls=(
        Control("case", "Decision", {"hiring": "Hiring", "lending": "Lending"}, "hiring"),
        *_CHOICES,
        *(
            Control(
                f"{name}_{at}",
                f"Lowest score selected: {group}",
                _THRESHOLDS,
                case.threshold,
                True,
                {"case": name, "optimum": False},
            )
            for name, case in _CASES.items()
            for at, group in enumerate(case.groups)
        ),
    ),
    show=show,
    adapt=adapt,
    formulas={
        "Demographic parity, for the decision D and any groups a and b:": r"P(D = 1 \mid a) = P(D = 1 \mid b)",
        "Equal opportunity, where Y is the outcome:": r"P(D = 1 \mid Y = 1, a) = P(D = 1 \mid Y = 1, b)",
        "Equalized odds asks that for both outcomes:": r"P(D = 1 \mid Y = y, a) = P(D = 1 \mid Y = y, b)",
    },
    data="Hiring is synthetic; lending is the German credit data. Thresholds are chosen on the people shown, so "
    "gaps may be wider on new ones.",
)
