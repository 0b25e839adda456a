"""The slow part of a search: every remedy in turn, and the pick."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from fairdash.analysis.search_log import Method
from fairdash.errors import InputError
from fairdash.goal import AttributeUse, Goal
from fairdash.jobs.progress import Progress, part_of, silent
from fairdash.metrics.cautions import SEEN_IN_TRAINING
from fairdash.mitigation.remedies.correction import MOST_CORRECTED_GROUPS
from fairdash.mitigation.remedies.new_models import Adversarial, Refitting
from fairdash.mitigation.remedies.remedy import Fitted, Remedy, TrainingPeople
from fairdash.mitigation.remedies.same_scores import Correcting, GroupThresholds, Rivals, SingleCutOff
from fairdash.mitigation.remedies.start import Start
from fairdash.mitigation.remedies.validation import pick
from fairdash.notes import Kind, Note
from fairdash.prose import listed

REMEDIES: tuple[Remedy, ...] = (
    Refitting(),
    Correcting(),
    Adversarial(),
    GroupThresholds(),
    SingleCutOff(),
    Rivals(),
)


@dataclass(frozen=True, eq=False)
class RemedySearch:
    """What remedies made, and the choice among it. It holds no rows.

    `fitted` begins with the system in use, and `chosen` is a position in it. `gap_is_clear` and `reference` are
    as in `TrainingPeople`.
    """

    goal: Goal
    fitted: tuple[Fitted, ...]
    chosen: int
    notes: tuple[str, ...]
    gap_is_clear: bool
    reference: str | None = None

    @property
    def best_blind(self) -> int | None:
        """The position of the best candidate that neither reads nor infers the attribute, if any was fitted."""
        blind = [
            place
            for place in _competing(self.fitted, self.goal)
            if self.fitted[place].use == AttributeUse.NEITHER
        ]
        return _best(self.fitted, blind) if blind else None


def search(start: Start, goal: Goal, *, progress: Progress = silent) -> RemedySearch:
    """Fit, measure and pick on the training people alone."""
    check_search(start, goal)
    progress(0, "Scoring the validation people")
    people = TrainingPeople(start, goal)
    found, left_out = fit_remedies(REMEDIES, people, goal, part_of(progress, 0.1, 1))
    fitted, notes = (people.unchanged(), *found), [*start.notes, *_group_notes(people), *left_out]
    if start.stands_in and any(one.method == Method.STAND_IN or "stand-in" in one.name for one in fitted):
        notes.append(
            f"The system in use cannot be refitted, because {start.stands_in}. Gradient boosting on "
            f"{listed(start.features)} stands in for it, and selects as many people."
        )
    return RemedySearch(
        goal, fitted, _chosen(fitted, goal), tuple(notes), people.gap_is_clear, people.reference
    )


def check_gap(goal: Goal) -> None:
    if goal.max_gap >= 1:
        raise InputError(f"The allowed gap is {goal.max_gap:g}. Give a share from 0 to 1, such as 0.02.")


def check_search(start: Start, goal: Goal) -> None:
    """Refuse a search that cannot be made, before any work."""
    check_gap(goal)
    if not start.scored:
        raise InputError(
            f"{start.name} cover only the test file, and alternatives are fitted on the main one. Add scores to "
            "it, or load the test file alone."
        )
    if start.standard.seen_in_training and goal.criterion.definition.needs_outcomes:
        raise InputError(
            f"{SEEN_IN_TRAINING} Search for demographic parity or four fifths, or on other people."
        )
    if others := [name for name in goal.keep if name not in start.features]:
        raise InputError(
            f"A refit cannot keep {listed(others)}: it learns only from the features of the system in use, less "
            f"the protected attribute. Choose among {listed(start.features, limit=30)}.",
            option="keep",
        )


def fit_remedies(
    remedies: Sequence[Remedy], people: TrainingPeople, goal: Goal, progress: Progress
) -> tuple[list[Fitted], list[str]]:
    """The candidates that the goal allows, and a note on each remedy that could not be tried."""
    fitted: list[Fitted] = []
    notes: list[str] = []
    remedies = [remedy for remedy in remedies if set(remedy.uses) & set(goal.allow)]
    if not people.start.features:
        remedies = [remedy for remedy in remedies if not remedy.needs_features]
        notes.append(
            Note(Kind.LEFT_OUT, "With no features besides the attribute, no new model could be fitted.")
        )
    done, total = 0.0, sum(remedy.duration for remedy in remedies)
    for remedy in remedies:
        start, done = done, done + remedy.duration / total
        try:
            for one in remedy.fit(people, goal, part_of(progress, start, done)):
                if one.use in goal.allow or one.method == Method.SINGLE_CUT_OFF:
                    fitted.append(one)
        except InputError as error:
            # A remedy that these people cannot support must not cost the user the others.
            reason = error.message.rstrip(".")
            notes.append(Note(Kind.LEFT_OUT, f"{remedy.title} could not be tried: {reason}."))
    return fitted, notes


def _competing(fitted: Sequence[Fitted], goal: Goal) -> list[int]:
    """Their positions, without that of the system in use."""
    return [place for place, one in enumerate(fitted) if place and one.competes(goal)]


def _best(fitted: Sequence[Fitted], places: Sequence[int]) -> int:
    """One that ties keep far from the volume counts only if all are."""
    places = [place for place in places if not fitted[place].validated.off_volume] or places
    return places[pick([fitted[place].validated for place in places])]


def _chosen(fitted: Sequence[Fitted], goal: Goal) -> int:
    """The system in use, unless something improves on it. What reads the attribute needs all else to be barred."""
    uses = set(goal.allow) - {AttributeUse.READS} or {AttributeUse.READS}
    better = [
        at for at in _competing(fitted, goal) if fitted[at].use in uses and fitted[at].validated.improves
    ]
    return _best(fitted, better) if better else 0


def _group_notes(people: TrainingPeople) -> Iterator[str]:
    cells = people.validation.bounds.cells
    if people.reference and people.validation.bounds.reference is None:
        yield Note(
            Kind.CONTEXT,
            f"The search could not aim at the reference, “{people.reference}”. On validation it compared the "
            "other groups with the best-off of them, and only the held-out ratios are with the reference.",
        )
    if cells.exempt:
        yield Note(
            Kind.LEFT_OUT,
            f"The search did not aim at the gap for {listed(cells.exempt)}: too few training people are behind "
            "the rate, or they have no protected value.",
        )
    if (cells.table >= 0).any(axis=1).sum() > MOST_CORRECTED_GROUPS:
        yield Note(Kind.LEFT_OUT, f"A correction aims only at the {MOST_CORRECTED_GROUPS} largest groups.")
