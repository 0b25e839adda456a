"""A model trained on a biased record, judged against the truth that only synthetic data has."""

from dataclasses import replace
from functools import cache

from fairdash.analysis.analysis import analyse
from fairdash.analysis.source import Source
from fairdash.builtin import Builtin
from fairdash.data.dataset import prepare
from fairdash.data.demos import DEMOS
from fairdash.data.hiring import make_hiring
from fairdash.lessons.common import percents, row
from fairdash.lessons.lesson import Control, Dots, Lesson, Prediction, Scene
from fairdash.metrics.audit import Audit
from fairdash.metrics.criteria import Gap
from fairdash.metrics.decisions import chances
from fairdash.metrics.paired import Word, paired_changes
from fairdash.metrics.standard import Standard
from fairdash.metrics.tally import Tally
from fairdash.models.builtin import NAMES, train_builtin
from fairdash.policy import AS_DECIDED
from fairdash.reports.figures import gap_text
from fairdash.settings import Criterion
from fairdash.units import points

_TRAINING, _JUDGED = 2_000, 4_500
_FEW = 0.1
_PARITY = Criterion.DEMOGRAPHIC_PARITY


@cache
def show(bias: float, oldest: float, kind: Builtin) -> Scene:
    settings = DEMOS["hiring"].settings
    model = train_builtin(
        prepare(make_hiring(_TRAINING, label_bias=bias, oldest_share=oldest), settings), kind
    )
    # New applicants, with enough in every bracket to measure it however rare it was in training.
    applicants = make_hiring(_JUDGED, label_bias=bias, oldest_share=1 / 3, seed=1)
    wording = replace(settings.wording, outcome="were qualified")
    truth = replace(
        settings,
        label="qualified",
        drop=("hired",),
        seen_in_training=False,
        wording=wording,
        lead_with=_PARITY,
    )
    analysis = analyse(Source(f"Hiring (synthetic), {bias:.0%} passed over", applicants, model=model), truth)
    people, audit = analysis.scoring.rows_with_outcome, analysis.audit
    hired = (people.frame["hired"] == "yes").to_numpy()
    record = Audit.of(Tally.of(people.with_scores(hired)), AS_DECIDED, Standard())
    change = paired_changes(people, hired, chances(people, analysis.policy)).gaps[_PARITY].word
    rows = (
        row("The truth: of 100 applicants, so many are qualified", audit, "base_rate"),
        row("The record: past recruiters would hire", record, "selection_rate"),
        row("The model, trained on that record, selects", audit, "selection_rate"),
    )
    takeaway = _takeaway(bias, record.criteria[_PARITY], audit.criteria[_PARITY], change)
    if bias and oldest < _FEW:
        takeaway += " With so few older people to learn from, it knows little about them, good or bad."
    return Scene(
        picture=Dots(audit.tally.names, rows), takeaway=takeaway, situation=analysis, page="overview"
    )


def _takeaway(bias: float, record: Gap, model: Gap, change: Word) -> str:
    gaps = (
        f"The gap between brackets is {points(record.gap)} in the record and {gap_text(model)} in the model."
    )
    if not model.low:
        why = (
            "The record is biased, but too little of that reached the model to tell it from chance."
            if bias
            else "With an unbiased record the model shows no clear gap, because the signs of ability mean the "
            "same at every age."
        )
    elif not bias:
        why = "The record is unbiased, yet the model shows a gap: it can also learn accidents of its sample."
    else:
        effect = {
            Word.WORSE: "It amplifies the bias: it turns a tendency into a rule.",
            Word.BETTER: "It damps the bias, but does not remove it.",
        }.get(change, "Its gap is not clearly wider or narrower than theirs.")
        why = f"Ability is the same at every age, yet the model learned the recruiters' bias. {effect}"
    return f"{gaps} {why}"


LESSON = Lesson(
    number=1,
    title="Biased data, biased model",
    question="If past hiring was unfair to older people, what does a model learn from it?",
    prediction=Prediction(
        question="Suppose recruiters passed over most qualified older applicants. The model's gap can be…",
        options=("Only smaller than theirs", "At most the same", "Even larger"),
        answer="Even larger",
        shown_at={"bias": 0.6, "oldest": 0.3, "kind": Builtin.BOOSTING},
    ),
    controls=(
        Control(
            "bias",
            "Label bias: qualified people of 55 and over passed over",
            percents((0, 0.2, 0.4, 0.6, 0.8)),
            0.4,
            True,
        ),
        Control("oldest", "Their share of the training data", percents((0.02, 0.05, 0.1, 0.3)), 0.1, True),
        Control(
            "kind",
            "Kind of model",
            {k: NAMES[k] for k in (Builtin.LOGISTIC, Builtin.BOOSTING)},
            Builtin.LOGISTIC,
        ),
    ),
    show=show,
    formulas={
        "A model learns the record, not the truth. With a share b of the qualified passed over:": (
            r"P(\text{hired} \mid x) = (1 - b) \, P(\text{qualified} \mid x)"
        ),
        "It selects at a score of one half, so once b exceeds one half even sure candidates fall short:": (
            r"(1 - b) \cdot 1 < \tfrac{1}{2}"
        ),
    },
    data=f"Synthetic: {_TRAINING:,} applicants to train on and {_JUDGED:,} new ones to judge on. Those of 40 to "
    "54 are passed over half as often.",
)
