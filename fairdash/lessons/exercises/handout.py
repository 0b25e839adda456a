"""An exercise as an explorer file, which students open in a browser."""

import hashlib
import json
from dataclasses import replace

import numpy as np

from fairdash.errors import InputError
from fairdash.goal import Aim, Goal
from fairdash.lessons.exercises.exercise import Exercise, Target
from fairdash.metrics.tally import CumulativeCounts, Tally
from fairdash.mitigation.thresholds.optimizer import Optimizer
from fairdash.reports.comparison import value_digits, value_text
from fairdash.reports.drawing.scene import Plain
from fairdash.reports.explorer.contents import Contents
from fairdash.reports.explorer.file import fitting_data, render
from fairdash.storage.formats import ANSWERS
from fairdash.units import points


def handout(exercise: Exercise, contents: Contents) -> str:
    if not exercise.questions:
        raise InputError("The exercise has no questions yet. Add one.")
    questions = exercise.model_dump(mode="json") | {
        "title": exercise.title or "An exercise in fairness",
        "answersFormat": ANSWERS.wrap({}),
    }
    data = fitting_data(contents, questions)
    targets = {at: one for at, one in enumerate(exercise.questions, start=1) if isinstance(one, Target)}
    for number, target in targets.items():
        _check_reachable(number, target, contents, data["scene"])
    if targets:
        data["scene"]["criterion"] = targets[min(targets)].criterion.value
    # The title is no part of this, so correcting it does not set a class's answers apart.
    marked = json.dumps([questions["questions"], data["scene"]["before"]])
    data["exercise"]["id"] = hashlib.sha256(marked.encode()).hexdigest()[:16]
    return render(contents, data)


def _check_reachable(number: int, target: Target, contents: Contents, scene: Plain) -> None:
    """Refuse a goal that no thresholds in the file reach."""
    tally, measure = contents.baseline.whole.tally, contents.measure
    if target.criterion.definition.needs_outcomes and not tally.labelled:
        raise InputError(
            f"Question {number} needs outcomes, and this analysis has none. Change its criterion."
        )
    coarse = _at_stops(tally, scene)
    costs = replace(contents.analysis.settings.costs, capacity=None)
    solver = Optimizer(coarse, costs, standard=contents.baseline.whole.standard, start=measure.reference)
    problem = solver.problem(Goal(Aim(target.criterion.value)))
    if len(problem.constrained) < 2:
        raise InputError(
            f"Question {number} has no gap to close, since its groups are too small. Change its criterion."
        )
    found = problem.plain(target.max_gap)
    best = None if found is None else round(solver.value(problem.policy(found, "")), value_digits(measure))
    if best is None or best < target.min_value:
        limit = (
            ""
            if best is None
            else f", where {measure.name.lower()} can be {value_text(measure, best)} at most"
        )
        raise InputError(
            f"Nobody can reach the goal of question {number}. It allows a gap of {points(target.max_gap)}{limit}. "
            "Ask for less, or allow a wider gap."
        )


def _at_stops(tally: Tally, scene: Plain) -> Tally:
    """The tally with every score lowered to its group's stop."""

    def lowered(steps: CumulativeCounts, cuts: np.ndarray) -> CumulativeCounts:
        amounts = -np.diff(steps.above(cuts))
        scores = np.where(np.isfinite(cuts[:-1]), cuts[:-1], tally.score_range[0])
        return CumulativeCounts.of(scores[amounts[0] > 0], *amounts[:, amounts[0] > 0])

    stops = [np.sort(np.array([*scene["grid"], *group["extra"]], dtype=float)) for group in scene["groups"]]
    steps = [
        (lowered(no, cuts), lowered(yes, cuts)) for (no, yes), cuts in zip(tally.steps, stops, strict=True)
    ]
    with_unknown = tally.with_unknown and _at_stops(tally.with_unknown, scene)
    return replace(tally, steps=tuple(steps), by_person=None, with_unknown=with_unknown)
