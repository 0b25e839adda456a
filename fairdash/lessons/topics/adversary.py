"""An adversary pushes the group out of a network's representation."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import pandas as pd

from fairdash.analysis.analysis import Analysis, analyse
from fairdash.analysis.people import gather_people
from fairdash.analysis.source import Source
from fairdash.charts.retrain import representation
from fairdash.data.demos import DEMOS
from fairdash.data.hiring import BRACKETS, make_hiring
from fairdash.goal import Aim, Goal
from fairdash.jobs.progress import Progress, silent
from fairdash.lessons.lesson import Control, Lesson, Plot, Prediction, Scene, SlowStep
from fairdash.metrics.audit import Audit
from fairdash.metrics.rates import Estimate
from fairdash.mitigation.adversarial.probes import CHANCE, Portrait, probe
from fairdash.mitigation.adversarial.recipe import Outcomes, Recipe
from fairdash.mitigation.adversarial.sweep import sweep
from fairdash.models.network import Network
from fairdash.reports.figures import gap_text, rate_text
from fairdash.settings import Criterion
from fairdash.units import percent

_STRENGTHS = (0.1, 0.5, 2.0, 8.0)
_DOTS = 700
_PARITY = Criterion.DEMOGRAPHIC_PARITY
_SETTINGS = replace(DEMOS["hiring"].settings, holdout=0.4, lead_with=_PARITY)


@dataclass(frozen=True, eq=False)
class Trained:
    """What the lesson's retrain gave."""

    network: Network
    portrait: Portrait
    leakage: Estimate


@cache
def _source() -> Source:
    """Only the youngest and the oldest bracket, since two clouds are easier to watch than three."""
    applicants = make_hiring(6_000, label_bias=0.6, oldest_share=0.375)
    ends = applicants[applicants["age_bracket"] != BRACKETS[1]].reset_index(drop=True)
    return Source("Hiring, youngest and oldest (synthetic)", ends)


@cache
def _start() -> Analysis:
    return analyse(_source(), _SETTINGS)


def train(*, progress: Progress = silent) -> dict[float, Trained]:
    """A network for each strength, and for none."""
    taught, held = gather_people(_source(), _SETTINGS).split
    trained = {}
    for checkpoint in sweep(
        taught,
        Goal(Aim.DEMOGRAPHIC_PARITY),
        Recipe(strengths=_STRENGTHS, steps=400, threshold=0.5),
        progress=progress,
    ).checkpoints:
        learned, unseen = (checkpoint.network.represent(part.frame) for part in (taught, held))
        leakage = probe(taught, held, learned, unseen, Outcomes.ALL, seed=0).strongest
        telling = unseen @ _telling_direction(learned, taught.groups.codes == 1)
        points = np.column_stack(
            [(telling - telling.mean()) / telling.std(), checkpoint.network.score(unseen)]
        )
        drawn = Portrait(points[:_DOTS], held.groups.codes[:_DOTS])
        name = f"Network with an adversary of strength {checkpoint.strength:g}"
        network = replace(
            checkpoint.network, name=name if checkpoint.strength else "Network with no adversary"
        )
        trained[checkpoint.strength] = Trained(network, drawn, leakage)
    return trained


def _telling_direction(learned: np.ndarray, older: np.ndarray) -> np.ndarray:
    """The straight line through the representation that best follows age. The main axes can hide it."""
    return np.linalg.lstsq(learned - learned.mean(axis=0), older - older.mean())[0]


def show(strength: float, result: dict[float, Trained]) -> Scene:
    plain, chosen = result[0], result[strength]
    start = _start()
    before = replace(start, adopted=start.candidate(plain.network, trained_here=True))
    analysis = before.trying(start.candidate(chosen.network, trained_here=True))
    names = analysis.tally.names
    sides = {"None": (plain, before.audit)} | (
        {f"{strength:g}": (chosen, analysis.audit)} if strength else {}
    )
    figure = representation(chosen.portrait, names, range(len(names)))
    figure.update_layout(
        height=290,
        xaxis_title="The direction in the representation that tells most about age",
        yaxis_title="Score",
    )
    return Scene(
        picture=Plot(figure, "Held-out applicants in the network's representation, by age bracket"),
        table=pd.DataFrame(_figures(name, *side) for name, side in sides.items()),
        takeaway=_takeaway(plain.leakage, chosen.leakage, before.audit, analysis.audit, strength),
        situation=analysis,
        page="thresholds",
        tab="Who pays",
    )


def _figures(name: str, trained: Trained, audit: Audit) -> dict[str, str]:
    leakage = trained.leakage
    return {
        "Adversary": name,
        f"Age can be told ({CHANCE} is guessing)": f"{leakage.value:.2f} ({leakage.low:.2f} to {leakage.high:.2f})",
        "Parity gap": gap_text(audit.criteria[_PARITY]),
        "Accuracy": rate_text(audit.overall["accuracy"]),
    }


def _takeaway(plain: Estimate, leakage: Estimate, before: Audit, after: Audit, strength: float) -> str:
    if not strength:
        return (
            f"The network is never told age, yet a fresh probe reads it from the representation with an AUC of "
            f"{leakage.value:.2f}. Now punish the network whenever an adversary can do that."
        )
    if (leakage.high or 1) >= (plain.low or 0):
        mixing = "At this strength the groups are not clearly harder to tell apart."
    elif (leakage.value or 0) > ((plain.value or 0) + CHANCE) / 2:
        mixing = "The groups are a little harder to tell apart, but most of the signal is still there."
    elif (leakage.low or 0) > CHANCE:
        mixing = "The groups have mixed, but not fully: a fresh probe still finds some sign of age."
    else:
        mixing = "The groups have mixed so well that a fresh probe does no better than guessing."
    gaps = [100 * (audit.criteria[_PARITY].gap or 0) for audit in (before, after)]
    accuracies = [percent(audit.overall["accuracy"].value) for audit in (before, after)]
    return (
        f"{mixing} The gap went from {gaps[0]:.1f} to {gaps[1]:.1f} points, and accuracy from {accuracies[0]} to "
        f"{accuracies[1]}. That accuracy is agreement with the biased record."
    )


LESSON = Lesson(
    number=8,
    title="The adversary",
    question="Can a network be trained to forget age?",
    prediction=Prediction(
        question="A strong adversary punishes every trace of age. How well does the network then match the record?",
        options=("Better", "Somewhat worse", "No better than a coin"),
        answer="Somewhat worse",
        shown_at={"strength": _STRENGTHS[-1]},
    ),
    controls=(
        Control(
            "strength",
            "The adversary's strength",
            {0.0: "None"} | {s: f"{s:g}" for s in _STRENGTHS},
            0.0,
            True,
        ),
    ),
    show=show,
    work=SlowStep(train, "Train the networks", needed=True),
    formulas={
        "The adversary lowers its own loss in guessing the group. The network lowers this, where λ is the strength:": (
            r"L_{\text{task}} - \lambda \, L_{\text{adversary}}"
        ),
    },
    data="Synthetic applicants with a biased hiring record. Each dot is a held-out person, placed by the few "
    "numbers into which the network condenses them.",
)
