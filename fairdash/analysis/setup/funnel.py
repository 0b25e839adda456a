"""What a funnel's table leaves open."""

from collections.abc import Iterator

import numpy as np

from fairdash.analysis.setup.evidence import Evidence, Finding, as_it_is
from fairdash.data.outcomes import MAX_CLASSES
from fairdash.data.result_words import StageResult, meaning_of
from fairdash.data.stages import MAX_STAGES, results_of
from fairdash.data.values import categorize, column, fold_outcome
from fairdash.data.vocabulary import STAGES
from fairdash.data.working_table import with_roles_recoded
from fairdash.prose import counted, listed
from fairdash.questions import Answer, Question

_OUT_OF_ORDER = 0.2
"""Of those who passed a stage, the share that may have failed the one before, as through an appeal."""


def passing_results(evidence: Evidence) -> Iterator[Finding]:
    settings = evidence.settings
    frame = with_roles_recoded(evidence.source.frame, settings)
    named, unclear = set(map(fold_outcome, settings.passed)), dict[str, None]()
    for name in filter(None, (settings.stage_result,) if settings.stage_log else settings.stages):
        values = column(frame, name, "stage")
        if values.iloc[: 100 * MAX_CLASSES].nunique() <= MAX_CLASSES:
            words = categorize(values).names
            if not named & set(map(fold_outcome, words)):
                unclear |= dict.fromkeys(word for word in words if meaning_of(word) is None)
    if unclear:
        passing = Answer(
            "These pass, and the others fail", blank="passed", choices=(*settings.passed, *unclear)
        )
        yield Question(f"It is not clear which of {listed(unclear)} pass a stage. Which do?", (passing,))


def stage_order(evidence: Evidence) -> Iterator[Finding]:
    settings = evidence.settings
    if settings.stage_log or len(settings.stages) < 2 or evidence.confirmed(settings.stages[0]):
        return
    frame, people = evidence.frame, evidence.people(evidence.frame)
    results = np.array([results_of(frame[name], settings.passed) for name in settings.stages])
    passed = results == StageResult.PASSED
    early = np.isin(results[:-1], (StageResult.FAILED, StageResult.BLANK)) & passed[1:]
    by_size = [settings.stages[at] for at in np.argsort(-(passed @ people), kind="stable")]
    if (early @ people > _OUT_OF_ORDER * (passed[1:] @ people)).any() and by_size != list(settings.stages):
        yield Question(
            "Many people passed a stage without passing the one before. In which order do the stages come?",
            (
                Answer(", then ".join(by_size), {"stage": by_size}, instead_of=("stage",)),
                as_it_is(", then ".join(settings.stages), settings.stages[0]),
            ),
        )


def unnamed_log(evidence: Evidence) -> Iterator[Finding]:
    """Audited row by row, the stages of a log dilute each other, and one that fails can read as holding."""
    settings, frame = evidence.settings, evidence.frame
    if settings.stages or settings.person is None or settings.prediction is None:
        return
    for name in filter(STAGES.occur_in, evidence.without_role()):
        stages = categorize(evidence.sample[name])
        if not 1 < len(stages.names) <= MAX_STAGES or frame.duplicated([settings.person, name]).mean() > 0.2:
            continue
        stages = categorize(frame[name])
        sizes = np.bincount(stages.codes + 1)[1:]
        order = [stages.names[at] for at in np.argsort(-sizes, kind="stable")]
        log = {
            "stage_log": name,
            "stage_result": settings.prediction,
            "person": settings.person,
            "stage": order,
        }
        yield Question(
            f'People have a row for each value of "{name}". Are those the stages of one process?',
            (
                Answer(f"Yes: {', then '.join(order)}", log, instead_of=("prediction",)),
                as_it_is("No, each row is a decision of its own", name),
            ),
        )
        return


def stage_log(evidence: Evidence) -> Iterator[Finding]:
    settings, log = evidence.settings, evidence.source.frame
    if settings.stage_log is None or settings.person is None:
        return
    if settings.stage_result is None and not evidence.confirmed(settings.stage_log):
        others = tuple(name for name in log if name not in (settings.stage_log, settings.person))
        yield Question(
            "The log has no column of results. Did everyone with no row for the next stage fail?",
            (
                Answer("No, each row's result is in", blank="stage_result", choices=others),
                as_it_is("Yes, nobody is still in progress", settings.stage_log),
            ),
        )
    for name in settings.protected:
        if name in log and not evidence.confirmed(name):
            groups = categorize(log[name], merge=settings.recode.get(name)).codes
            known = log.loc[groups >= 0, [str(settings.person)]].assign(group=groups[groups >= 0])
            if differing := int((known.groupby(str(settings.person))["group"].nunique() > 1).sum()):
                yield Question(
                    f'The rows of {counted(differing, "person", "people")} differ in "{name}". Is '
                    f'"{settings.person}" the column that says whose a row is?',
                    (
                        Answer("No, that is", blank="person", choices=tuple(log), instead_of=("person",)),
                        as_it_is("Yes, take the group at their earliest stage", name),
                    ),
                )
