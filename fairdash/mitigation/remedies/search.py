"""The slow part of a search: every method in turn, and the pick."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from fairdash.analysis.search_log import AttributeUse, Method, SearchGoal
from fairdash.errors import InputError, listed, without_flags
from fairdash.jobs.progress import Progress, part_of, silent
from fairdash.metrics.cautions import SEEN_IN_TRAINING
from fairdash.mitigation.remedies.correction import MOST_GROUPS
from fairdash.mitigation.remedies.methods import Fitted, Methods
from fairdash.mitigation.remedies.start import Start
from fairdash.mitigation.remedies.validation import pick
from fairdash.notes import Kind, Note


@dataclass(frozen=True, eq=False)
class Search:
    """`fitted` begins with the system in use, and `chosen` is a position in it. It holds no rows.

    `reference` names the chosen group that a search for four fifths compares with.
    """

    goal: SearchGoal
    fitted: tuple[Fitted, ...]
    chosen: int
    notes: tuple[str, ...]
    reference: str | None = None


@dataclass(frozen=True)
class _Step:
    """`share` is of the time that a whole search takes. It runs if any of its `uses` is allowed."""

    title: str
    run: Callable[[Methods, Progress], Iterator[Fitted]]
    share: float
    uses: tuple[AttributeUse, ...]


_STEPS = (
    _Step("Refits", Methods.refits, 0.5, (AttributeUse.NEITHER,)),
    _Step("Corrections", Methods.corrections, 0.14, (AttributeUse.INFERS,)),
    _Step("The adversarial network", Methods.networks, 0.34, (AttributeUse.NEITHER,)),
    _Step("Thresholds by group", Methods.thresholds, 0.01, (AttributeUse.READS,)),
    _Step("Rivals", Methods.rivals, 0.01, tuple(AttributeUse)),
)


def search(start: Start, goal: SearchGoal, *, progress: Progress = silent) -> Search:
    """Fit, measure and pick on the training people alone."""
    if start.standard.seen_in_training and goal.criterion.definition.needs_outcomes:
        raise InputError(
            f"{SEEN_IN_TRAINING} Search for demographic parity or four fifths, or on other people."
        )
    progress(0, "Scoring the validation people")
    methods = Methods(start, goal)
    fitted, notes = [methods.unchanged()], [*start.notes, *_group_notes(methods)]
    steps = [step for step in _STEPS if set(step.uses) & set(goal.allow)]
    if not start.features:
        steps = [step for step in steps if AttributeUse.READS in step.uses]
        notes.append(
            Note(Kind.LEFT_OUT, "With no features besides the attribute, no new model could be fitted.")
        )
    done, total = 0.1, sum(step.share for step in steps) / 0.9
    for step in steps:
        try:
            for one in step.run(methods, part_of(progress, done, done + step.share / total)):
                fitted += [one] if one.use in goal.allow else []
        except InputError as error:
            # A method that these people cannot support must not cost the user the others.
            reason = without_flags(error).rstrip(".")
            notes.append(Note(Kind.LEFT_OUT, f"{step.title} could not be tried: {reason}."))
        done += step.share / total
    if start.stands_in and any(one.method == Method.STAND_IN or "stand-in" in one.name for one in fitted):
        notes.append(
            f"The system in use cannot be refitted, because {start.stands_in}. Gradient boosting on "
            f"{listed(start.features)} stands in for it, and selects as many people."
        )
    return Search(goal, tuple(fitted), _chosen(fitted, goal), tuple(notes), methods.reference)


def simple_alternatives(start: Start, goal: SearchGoal, *, progress: Progress = silent) -> tuple[Fitted, ...]:
    """One of each quick method, for a retrained network to beat. One that the people cannot support is left out."""
    found: dict[Method, Fitted] = {}
    steps = (Methods.simple_refits, Methods.corrections, Methods.thresholds)
    with suppress(InputError):
        methods = Methods(start, goal)
        for done, step in enumerate(steps):
            with suppress(InputError):
                for one in step(methods, part_of(progress, done / len(steps), (done + 1) / len(steps))):
                    found.setdefault(one.method, one)
    return tuple(found.values())


def _chosen(fitted: Sequence[Fitted], goal: SearchGoal) -> int:
    """What reads the attribute is chosen only if nothing else is allowed. The system in use is the fallback."""
    uses = set(goal.allow) - {AttributeUse.READS} or {AttributeUse.READS}
    eligible = [place for place, one in enumerate(fitted) if one.use in uses and one.validated.sound]
    if uses == {AttributeUse.READS} or fitted[0].use == AttributeUse.NEITHER or not eligible:
        eligible = sorted({0, *eligible})
    return eligible[pick([fitted[place].validated for place in eligible])]


def _group_notes(methods: Methods) -> Iterator[str]:
    cells = methods.validation.bounds.cells
    if methods.reference and methods.validation.bounds.reference is None:
        yield Note(
            Kind.CONTEXT,
            f"The search could not aim at the reference, “{methods.reference}”. On validation it compared the "
            "other groups with the best-off of them, and only the held-out ratios are with the reference.",
        )
    if cells.exempt:
        yield Note(
            Kind.LEFT_OUT,
            f"The search did not aim at the gap for {listed(cells.exempt)}: too few training people are behind "
            "the rate, or they have no protected value.",
        )
    if (cells.table >= 0).any(axis=1).sum() > MOST_GROUPS:
        yield Note(Kind.LEFT_OUT, f"A correction aims only at the {MOST_GROUPS} largest groups.")
