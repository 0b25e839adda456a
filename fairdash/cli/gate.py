"""The gate of `fairdash audit`: whether a criterion holds and fails nowhere, or a gap has changed."""

from collections.abc import Sequence
from enum import Enum, auto

import typer

from fairdash.api.audit import AuditResult
from fairdash.cli.options import CHANGE
from fairdash.cli.output import print_result, say
from fairdash.criteria import Criterion
from fairdash.errors import InputError
from fairdash.metrics.criteria import Verdict
from fairdash.metrics.full_audit import Look
from fairdash.prose import listed, sentences
from fairdash.reports.breakdown.over_time import is_testable
from fairdash.reports.breakdown.summary import time_finding
from fairdash.reports.certainty import how_sure
from fairdash.reports.reference import left_out_finding
from fairdash.settings import Settings
from fairdash.task import AMOUNTS, task_of

_REMEDIES = {
    "outcomes": "Name the outcome column with --label",
    "scores": "Name their column with --score",
    "each person's group": "Choose another criterion",
    "amounts": "Add --numeric",
    "decisions": f"With --numeric, choose {listed(AMOUNTS.criteria)}",
}


class Demand(Enum):
    """What a gate asks, besides that nothing fails."""

    NO_MORE = auto()
    WHOLE_HOLDS = auto()
    ALL_HOLD = auto()

    @classmethod
    def of(cls, gates: Sequence[str], *, strict: bool, allow_inconclusive: bool) -> "Demand":
        if strict and allow_inconclusive:
            raise InputError("--strict and --allow-inconclusive ask for opposite things. Leave one out.")
        if (strict or allow_inconclusive) and not gates:
            flag = "--strict" if strict else "--allow-inconclusive"
            raise InputError(f"{flag} has nothing to check. Name a criterion with --fail-on.")
        if strict:
            return cls.ALL_HOLD
        return cls.NO_MORE if allow_inconclusive else cls.WHOLE_HOLDS


def check_kind(stated: Settings, gates: Sequence[str]) -> None:
    """Refuse a gate on another kind of result, before set-up takes amounts for scores and asks for a cut-off."""
    for gate in gates:
        if gate != CHANGE and gate not in stated.task.criteria:
            raise _lacking(gate, f"{task_of(Criterion(gate)).result}s")


def _lacking(gate: str, what: str) -> InputError:
    return InputError(f"--fail-on {gate} needs {what}. {_REMEDIES[what]}.")


def print_and_gate(audit: AuditResult, gates: Sequence[str], demand: Demand, *, as_json: bool) -> None:
    """Print the audit, and exit with 1 unless it passes every gate."""
    check_gates(audit, gates)
    print_result(audit, as_json=as_json)
    passed = [passes(audit, gate, demand) for gate in gates]
    if not all(passed):
        raise typer.Exit(1)


def check_gates(audit: AuditResult, gates: Sequence[str]) -> None:
    """Refuse a gate that would measure nothing."""
    for gate in gates:
        if gate == CHANGE:
            _check_periods(audit)
        elif lacking := audit.lacks(criterion := Criterion(gate)):
            raise _lacking(gate, lacking)
        elif audit.criteria[criterion].verdict == Verdict.UNDEFINED:
            raise InputError(
                f"--fail-on {gate} has nothing to measure: {criterion.words} is undefined. "
                f"{how_sure(audit, criterion)} Run without --fail-on to see each group's counts."
            )


def _check_periods(audit: AuditResult) -> None:
    breakdown = audit.breakdown
    if not (breakdown and breakdown.timelines()):
        raise InputError("--fail-on change compares periods. Name the date with --by, or give --period.")
    if not is_testable(breakdown.timelines()[0]):
        why = time_finding(breakdown, breakdown.watched)[0]
        raise InputError(
            f"--fail-on change has nothing to measure. {why} Add data, or take a shorter --period."
        )


def passes(audit: AuditResult, gate: str, demand: Demand) -> bool:
    """Also says why, on standard error."""
    passed, outcome, why = _change(audit) if gate == CHANGE else _criterion(audit, Criterion(gate), demand)
    say(f"Gate {'passed' if passed else 'failed'}: {outcome}", stderr=True)
    say(why, stderr=True)
    return passed


def _change(audit: AuditResult) -> tuple[bool, str, str]:
    breakdown = audit.breakdown
    assert breakdown is not None
    why = sentences(*time_finding(breakdown, breakdown.watched))
    if lasting := breakdown.still_changed:
        return False, f"the gap changed in {listed(sorted({change.onset for change in lasting}))}", why
    return True, "the gap has come back" if breakdown.changes else "no clear change", why


def _criterion(audit: AuditResult, criterion: Criterion, demand: Demand) -> tuple[bool, str, str]:
    """The gate reads the very verdicts that are printed."""
    whole, *others = audit.full.looks()
    judged = [look for look in others if not look.part.withholds(criterion)]
    verdict = whole.gap(criterion).verdict
    outcome = f"{criterion} {verdict}{' for the whole' if judged else ''}"
    why = sentences(how_sure(audit, criterion), left_out_finding(audit))
    if failing := _places(judged, criterion, Verdict.FAILS):
        return False, f"{criterion} fails {failing}", f"For the whole, the verdict is “{verdict}”. {why}"
    if verdict == Verdict.FAILS:
        return False, outcome, why
    if verdict == Verdict.INCONCLUSIVE and demand != Demand.NO_MORE:
        return False, outcome, f"{why} To pass unless something clearly fails, use --allow-inconclusive."
    if unsettled := _places(judged, criterion, Verdict.INCONCLUSIVE):
        return demand != Demand.ALL_HOLD, f"{outcome}, and is not settled {unsettled}", why
    return True, outcome, why


def _places(looks: Sequence[Look], criterion: Criterion, verdict: Verdict) -> str:
    """`by "race" and in "Sales", "Support"`: where the criterion has this verdict."""
    found = [look for look in looks if look.gap(criterion).verdict == verdict]
    by, within = ([look.place for look in found if look.regroups == regroups] for regroups in (True, False))
    return " and ".join(f"{word} {listed(places)}" for word, places in (("by", by), ("in", within)) if places)
