"""Leaving the protected attribute out does not stop a model from using it."""

from dataclasses import replace
from functools import cache

import pandas as pd

from fairdash.analysis.analysis import Analysis, analyse
from fairdash.analysis.comparison import Effect, effect_of
from fairdash.analysis.scoring import with_model_scores
from fairdash.analysis.setup.defaults import for_training
from fairdash.analysis.source import Source
from fairdash.data.demos import DEMOS
from fairdash.data.hiring import PROXY, make_hiring
from fairdash.diagnosis.features import proxy_candidates
from fairdash.diagnosis.proxies import rank_proxies
from fairdash.errors import InputError
from fairdash.lessons.common import about, dots, drawn_groups, not_drawn, percents, row, system_in_use
from fairdash.lessons.lesson import Control, Dots, Lesson, Prediction, Scene
from fairdash.metrics.criteria import Gap
from fairdash.metrics.decisions import threshold_selecting
from fairdash.metrics.paired import Word
from fairdash.metrics.tally import Tally
from fairdash.reports.figures import gap_text, ratio_text
from fairdash.settings import Criterion
from fairdash.units import percent, points

_PARITY = Criterion.DEMOGRAPHIC_PARITY
_APPLICANTS = 8_000
_MERITS = ("skills_test", "interview", "work_sample", "education", "referred")
_FEATURES = {"nothing": (*_MERITS, PROXY, "age_bracket"), "age": (*_MERITS, PROXY), "both": _MERITS}
_TAB = "Proxies"
_SLIP = (
    "Demographic parity is not the same as leaving the attribute out. It is about who gets selected, whatever "
    "the model reads."
)
_MOST_HIDDEN = 3


@cache
def _analysis(hidden: str, strength: float) -> Analysis:
    applicants = make_hiring(_APPLICANTS, label_bias=0.6, oldest_share=0.3, proxy_strength=strength)
    settings = replace(DEMOS["hiring"].settings, features=_FEATURES[hidden], holdout=0.5, lead_with=_PARITY)
    return analyse(Source(f"Hiring (synthetic), proxy at {strength:.0%}", applicants), settings)


def _telling(analysis: Analysis, what: str) -> pd.DataFrame:
    """The head of the table of proxies."""
    ranked = rank_proxies(
        replace(analysis.usable_rows, features=proxy_candidates(analysis)), seed=analysis.settings.seed
    )
    figures = [ratio_text(proxy.reveals) for proxy in ranked[:3]]
    return pd.DataFrame(
        [[f"Give away {what} (0.5 is guessing, 1 certain)", *figures]],
        columns=["Most telling features", *(proxy.feature for proxy in ranked[:3])],
    )


@cache
def show(hidden: str, strength: float) -> Scene:
    analysis, seeing = _analysis(hidden, strength), _analysis("nothing", strength)
    audit = analysis.audit
    rows = [row("A model that sees age selects, of 100 applicants", seeing.audit, "selection_rate")]
    if hidden != "nothing":
        without = "age" if hidden == "age" else "age and graduation year"
        rows.append(row(f"Without {without}, it selects", audit, "selection_rate"))
    gaps = (one.criteria[_PARITY] for one in (seeing.audit, audit))
    return Scene(
        picture=Dots(audit.tally.names, tuple(rows)),
        table=_telling(analysis, "age"),
        takeaway=_takeaway(hidden, *gaps),
        slip=_SLIP,
        situation=analysis,
        page="causes",
        tab=_TAB,
    )


def _takeaway(hidden: str, seeing: Gap, gap: Gap) -> str:
    if hidden == "nothing":
        return f"The model reads age, and copies the biased record: the gap is {gap_text(gap)}. Now hide age."
    found = f"The gap is {gap_text(gap)}, against {points(seeing.gap)} with age in view."
    if hidden == "age" and gap.low:
        return (
            f"{found} Hiding age did not close it: the year of graduation is a proxy that stands in for age."
        )
    if gap.low:
        return f"{found} No feature follows age now, so what is left is an accident of this sample."
    return (
        f"{found} No clear gap is left, because no feature tells the model enough about age. That is easy in "
        "made-up data with one proxy. Real data has many, and the useful features are often among them."
    )


def adapt(analysis: Analysis) -> Lesson:
    """The user's own model cannot be trained again, so built-in ones stand in. They select as many people."""
    start = system_in_use(analysis, outcomes=True)
    start.task.require_own_results("This lesson")
    settings, words = start.settings, start.standard.words
    roles = (settings.label, settings.score, settings.prediction, settings.count, settings.weight)
    features = tuple(name for name in proxy_candidates(start) if name not in roles)
    if not features:
        raise InputError(
            "This lesson needs features to train on, and the analysis has only decisions and groups. "
            "Use a table that has them."
        )
    attribute, share = " and ".join(settings.protected), start.audit.overall["selection_rate"].value or 0
    # Ranked on the training people, so that the held-out ones have no say in what is hidden.
    ranked = [
        p.feature for p in rank_proxies(replace(start.training_rows, features=features), seed=settings.seed)
    ]
    source = replace(start.source, model=None)
    undecided = replace(settings, score=None, prediction=None, selected=(), threshold=None)
    plain = for_training(replace(undecided, drop=(), lead_with=_PARITY))

    @cache
    def trained(hidden: int) -> Analysis:
        """0 sees everything, 1 loses the attribute, and each further step the most telling feature left."""
        kept = (
            (*features, *settings.protected)
            if hidden == 0
            else (n for n in features if n in ranked[hidden - 1 :])
        )
        fitted = analyse(source, replace(plain, features=tuple(kept)))
        assert fitted.model is not None
        scores = Tally.of(with_model_scores(fitted.training_rows, fitted.model))
        return fitted.with_settings(threshold=threshold_selecting(scores.pooled, share))

    def effect(hidden: int) -> Effect:
        return effect_of(
            trained(0),
            trained(0).candidate(trained(hidden).scorer, trained(hidden).policy, trained_here=True),
        )

    @cache
    def show_own(hidden: int) -> Scene:
        change = effect(hidden)
        gaps = [audit.criteria[_PARITY] for audit in (change.before, change.after)]
        title = f"A model that sees {attribute}: {words.selected}, of 100 {words.people}"
        rows = [row(title, change.before, "selection_rate")]
        if hidden:
            rows.append(row(f"Without {labels[hidden]}", change.after, "selection_rate"))
        groups = drawn_groups(change.after, *gaps)
        return Scene(
            picture=dots(change.after, rows, groups),
            table=_telling(trained(hidden), "the group"),
            takeaway=_own_takeaway(change, attribute, hidden) + not_drawn(change.after, groups),
            slip=_SLIP,
            situation=trained(hidden),
            page="causes",
            tab=_TAB,
        )

    steps = range(1, min(len(ranked), _MOST_HIDDEN + 1) + 1)
    labels = {0: "Nothing"} | {step: ", ".join([attribute, *ranked[: step - 1]]) for step in steps}
    return replace(
        LESSON,
        title="Does hiding the attribute help?",
        question=f"Can a model treat {words.people} unequally by {attribute} if it is never told it?",
        prediction=Prediction(
            question=f"We hide {attribute} and train again. Is a clear gap left?",
            options=("Yes", "No"),
            answer="Yes" if effect(1).after.criteria[_PARITY].low else "No",
            shown_at={"hidden": 1},
        ),
        controls=(Control("hidden", "Hide from the model", labels, 0),),
        show=show_own,
        data=f"{about(start)} Built-in models are trained for this lesson, and select about as many {words.people} "
        f"as the system in use. They are measured on {trained(0).audit.basis}.",
    )


def _own_takeaway(change: Effect, attribute: str, hidden: int) -> str:
    seeing, gap = (audit.criteria[_PARITY] for audit in (change.before, change.after))
    if change.after.treats_all_alike:
        return "This model gives everybody the same decision, so its gap of 0 means nothing."
    if not hidden:
        clear = "" if gap.low else ", which could be chance"
        return f"With {attribute} in view, the gap is {gap_text(gap)}{clear}. Now hide it."
    if not gap.low:
        why = "No clear gap is left." if seeing.low else "Neither is clearly more than chance."
    elif change.changes.gaps[_PARITY].word == Word.BETTER:
        why = (
            "Hiding narrowed it, but did not close it: the features that are left differ between the groups."
        )
    else:
        why = "Hiding did not clearly narrow it: the features that are left differ between the groups."
    was, now = (percent(audit.overall["accuracy"].value) for audit in (change.before, change.after))
    return (
        f"The gap is {gap_text(gap)}, against {points(seeing.gap)} with {attribute} in view. {why} "
        f"Accuracy goes from {was} to {now} ({change.changes.accuracy.word})."
    )


LESSON = Lesson(
    number=2,
    title="Hiding age does not help",
    question="Can a model discriminate by age if it is never told anyone's age?",
    prediction=Prediction(
        question="We delete the age column and train again. What happens to the gap?",
        options=("It disappears", "It halves", "Most of it stays"),
        answer="Most of it stays",
        shown_at={"hidden": "age", "strength": 1.0},
    ),
    controls=(
        Control(
            "hidden",
            "Hide from the model",
            {"nothing": "Nothing", "age": "Age", "both": "Age and graduation year"},
            "nothing",
        ),
        Control(
            "strength",
            "Applicants whose graduation year follows their age",
            percents((0, 0.25, 0.5, 0.75, 1.0)),
            1.0,
            True,
        ),
    ),
    show=show,
    adapt=adapt,
    formulas={
        "Leaving the attribute A out says only that the decision D comes from the other features X:": "D = f(X)",
        "Demographic parity asks for something else, which fails if X depends on A:": (
            r"P(D = 1 \mid A = a) = P(D = 1 \mid A = b)"
        ),
    },
    data=f"Synthetic: {_APPLICANTS:,} applicants, equally able at every age, with a biased record. Half "
    "are held out.",
)
