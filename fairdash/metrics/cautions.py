"""Facts to know beside an audit's figures: who is left out, and what gets no verdict."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import compress
from math import isnan

import numpy as np

from fairdash.metrics.audit import Audit
from fairdash.metrics.estimators import Estimators, Method
from fairdash.metrics.intervals import SMALL_GROUP
from fairdash.metrics.standard import Standard
from fairdash.notes import Kind, Note, by_severity, with_flags
from fairdash.prose import listed, lower_first

_ERROR_RATES = ("true_positive_rate", "false_positive_rate")
SEEN_IN_TRAINING = "The model was trained on these people, so the criteria that need outcomes get no verdict."
SELECTIVE_OUTCOMES = (
    "Next to no outcomes are known for the people with one of the decisions, or at one end of the scores, so the "
    "rates and criteria that need their outcomes are undefined."
)


def cautions_of(audit: Audit) -> tuple[str, ...]:
    """All that goes with an audit, the most severe first."""
    return by_severity((*_own(audit), *audit.notes, *audit.tally.notes))


def notes_of(audit: Audit) -> tuple[str, ...]:
    """The cautions, and the notes on any controls."""
    return *cautions_of(audit), *(audit.controlled.notes if audit.controlled else ())


def warnings_of(audit: Audit) -> tuple[str, ...]:
    """For JSON and Python: each note with the flags that remedy it."""
    return with_flags(notes_of(audit))


def _own(audit: Audit) -> Iterator[Note]:
    if audit.treats_all_alike:
        yield Note(Kind.UNMEASURED, f"{all_alike(audit)}, so the gaps get no verdict.")
    if only_scores_differ(audit):
        yield Note(
            Kind.UNMEASURED,
            "The scores behind that answer do differ, and can be compared as amounts.",
            "numeric",
        )
    if audit.tally.labelled and (reason := why_outcomes_cannot_judge(audit.standard)):
        yield Note(Kind.UNMEASURED, reason)
    if audit.parity_hides_ratio:
        yield Note(
            Kind.CONTEXT,
            "Demographic parity holds, but four fifths fails. Where few get the good result, a few points can be "
            "most of a group's chance.",
        )
    if estimators := audit.of_everyone.tally.estimators:
        yield from _estimated(audit, estimators)
    yield from _unmeasured(audit)
    yield from _small(audit)
    yield from _unknown(audit)
    if audit.with_unknown is not None:
        title = audit.task.parity_rate.replace("_", " ")
        yield Note(
            Kind.ASSUMED,
            f"People with no outcome count in the {title}, and in no figure that needs outcomes.",
        )
    if audit.policy.randomized:
        yield Note(Kind.ASSUMED, "Some decisions are drawn by lottery, so these are the expected rates.")


def all_alike(audit: Audit) -> str:
    """What everyone gets, as the start of a sentence."""
    everyone = audit.standard.words.all_alike(audit.overall[audit.task.parity_rate].value)
    return f"Every case got the same answer: {lower_first(everyone)}" if audit.paired else everyone


def only_scores_differ(audit: Audit) -> bool:
    """Whether a paired test gave every case one decision, from scores that are not all alike."""
    lowest, highest = audit.tally.score_range
    return audit.paired is not None and audit.treats_all_alike and lowest < highest


def why_outcomes_cannot_judge(standard: Standard) -> str | None:
    if standard.seen_in_training:
        return SEEN_IN_TRAINING
    return SELECTIVE_OUTCOMES if standard.selective_outcomes else None


def contradicted(audit: Audit) -> str | None:
    """The groups that have no figures because those who reported theirs show the probabilities to be wrong."""
    estimators = audit.tally.estimators
    if estimators is None or not estimators.contradicted.any():
        return None
    names = listed(compress(audit.tally.names, estimators.contradicted))
    return f"The reported groups contradict the probabilities of {names}, so they get no figures. Are columns swapped?"


def _estimated(audit: Audit, estimators: Estimators) -> Iterator[Note]:
    yield Note(
        Kind.CONTEXT,
        "Nobody's group is known here, only its probability. Each figure is the average of several estimates, and its "
        "brackets span them all, with their 95% intervals. Group sizes are expected numbers.",
    )
    if vague := [group.name for group in audit.groups if group.too_vague]:
        yield Note(
            Kind.UNMEASURED, f"The probabilities are too vague to tell anything about {listed(vague)}."
        )
    if contradiction := contradicted(audit):
        yield Note(Kind.CONTEXT, contradiction)
    if Method.WITHIN_AREAS not in estimators.recipes:
        why = (
            "Nobody's probabilities differ from their neighbours'"
            if estimators.has_areas
            else "No areas are given"
        )
        yield Note(
            Kind.CONTEXT,
            f"{why}, so the range assumes that place and group do not pull the decisions in opposite directions.",
            "area",
        )


def _unmeasured(audit: Audit) -> Iterator[Note]:
    if audit.roster.known.sum() < 2:
        yield Note(Kind.UNMEASURED, "There are not two known groups, so there is nothing to compare.")
    groups = [group for group in audit.groups if group.counted]
    if empty := [group.name for group in groups if not group.n]:
        yield Note(Kind.UNMEASURED, f"Nobody from {listed(empty)} is among these people.")
    if not audit.has_usable_outcomes:
        return
    for rate in (one for one in _ERROR_RATES if one in audit.measured):
        among, title = audit.standard.words.among(rate), rate.replace("_", " ")
        if lacking := [group.name for group in groups if group.n and group.rates[rate].of == 0]:
            yield Note(
                Kind.UNMEASURED, f"There are no {among} in {listed(lacking)}, so their {title} is undefined."
            )
        counted = audit.roster.eligibility.counted(audit.by_group[rate].denominator)
        few = [
            g.name
            for g, kept in zip(audit.groups, counted, strict=True)
            if g.counted and not (kept or g.too_vague) and g.rates[rate].of > 0
        ]
        if few:
            yield Note(
                Kind.LEFT_OUT,
                f"There are under {audit.standard.min_group} {among} in {listed(few)}, so their {title} sets a gap "
                "only if it clearly fails.",
            )


def _small(audit: Audit) -> Iterator[Note]:
    least, roster = f"{audit.standard.min_group} {audit.tally.size_noun}", audit.roster
    known = [group for group, is_known in zip(audit.groups, roster.known, strict=True) if is_known]
    if small := [group.name for group in known if not (group.counted or group.too_vague or isnan(group.n))]:
        yield Note(
            Kind.LEFT_OUT,
            f"Groups of under {least} set a gap only if they clearly fail: {listed(small)}.",
            "min_group",
        )
    sizes = audit.tally.group_sizes if audit.paired else np.array([group.n for group in audit.groups])
    by_size_alone = replace(roster.eligibility, vague=False)
    if len(known) > 1 and (by_size_alone.large(sizes) | np.isnan(sizes)).sum() < 2:
        yield Note(
            Kind.UNCERTAIN,
            f"Fewer than two known groups have {least}, so all known groups are compared, and no criterion "
            "can be said to hold.",
            "min_group",
        )
    elif few := [group.name for group in known if group.counted and 0 < group.n < SMALL_GROUP]:
        yield Note(
            Kind.UNCERTAIN,
            f"Fewer than {SMALL_GROUP} people are in {listed(few)}, so their {audit.task.units.noun}s are uncertain.",
        )


def _unknown(audit: Audit) -> Iterator[Note]:
    if unknown := [
        group.name for group, known in zip(audit.groups, audit.roster.known, strict=True) if not known
    ]:
        yield Note(
            Kind.LEFT_OUT,
            f"The criteria leave out people whose group is unknown: {listed(unknown)}. They are still compared with "
            "the reference group.",
        )
