"""The gate of `fairdash audit`: whether a criterion fails anywhere, or a gap has changed."""

from collections.abc import Sequence
from dataclasses import replace

from fairdash.cli.options import CHANGE
from fairdash.cli.output import say
from fairdash.criteria import AMOUNT_CRITERIA, Criterion
from fairdash.errors import InputError, counted, listed
from fairdash.metrics.audit import Audit
from fairdash.metrics.breakdown.parts import Part
from fairdash.metrics.criteria import Verdict
from fairdash.reports.breakdown.over_time import is_testable
from fairdash.reports.breakdown.summary import sentences, time_finding
from fairdash.reports.certainty import how_sure
from fairdash.reports.reference import left_out_finding
from fairdash.settings import Settings

_REMEDIES = {
    "outcomes": "Name the outcome column with --label",
    "scores": "Name their column with --score",
    "amounts": "Add --numeric",
    "decisions": f"With --numeric, choose {listed(AMOUNT_CRITERIA)}",
}


def check_kind(stated: Settings, gates: Sequence[str]) -> None:
    """Refuse a gate on amounts before set-up takes them for scores and asks for their cut-off."""
    for gate in gates:
        if gate in AMOUNT_CRITERIA and not stated.numeric:
            raise _lacking(gate, "amounts")


def _lacking(gate: str, what: str) -> InputError:
    return InputError(f"--fail-on {gate} needs {what}. {_REMEDIES[what]}.")


def check_gates(audit: Audit, gates: Sequence[str]) -> None:
    """Refuse a gate that these columns could never close."""
    for gate in gates:
        if gate == CHANGE:
            if not (audit.breakdown and audit.breakdown.timelines()):
                raise InputError(
                    "--fail-on change compares periods. Name the date with --by, or give --period."
                )
        elif lacking := audit.lacks(Criterion(gate)):
            raise _lacking(gate, lacking)


def passes(audit: Audit, gate: str, *, strict: bool) -> bool:
    """Also says why, on standard error."""
    passed, outcome, why = (
        _change(audit, strict) if gate == CHANGE else _criterion(audit, Criterion(gate), strict)
    )
    say(f"Gate {'passed' if passed else 'failed'}: {outcome}", stderr=True)
    say(why, stderr=True)
    return passed


def _change(audit: Audit, strict: bool) -> tuple[bool, str, str]:
    breakdown = audit.breakdown
    assert breakdown is not None
    why = sentences(*time_finding(breakdown, breakdown.watched))
    if breakdown.changed:
        return False, f"the gap changed in {listed(breakdown.changed)}", why
    if not is_testable(breakdown.timelines()[0]):
        return not strict, "change is undefined", why
    return True, "no clear change", why


def _criterion(audit: Audit, criterion: Criterion, strict: bool) -> tuple[bool, str, str]:
    whole = Part((), "", audit)
    kinds = [[("the whole", whole)], *(audit.breakdown.looks() if audit.breakdown else ())]
    looks = [(place, part) for kind in kinds for place, part in kind if not part.withholds(criterion)]
    alone = whole.gap(criterion).verdict
    why = sentences(how_sure(audit, criterion), left_out_finding(audit))
    if strict and audit.treats_all_alike:
        return (
            False,
            f"{criterion} {alone}, but everyone gets the same {'amount' if audit.numeric else 'decision'}",
            why,
        )
    if len(looks) == 1:
        return (
            alone == Verdict.HOLDS if strict else alone != Verdict.FAILS,
            f"{criterion} {alone}",
            why,
        )

    def shared(part: Part) -> Verdict:
        """Each kind's verdicts allow for its own looks. The gate must allow for the other kinds too."""
        stricter = part.audit.judged_by(part.audit.standard.shared_among(len(kinds)))
        return replace(part, audit=stricter).gap(criterion).verdict

    verdicts = [(place, shared(part)) for place, part in looks]
    allowing = f"allowing for {counted(len(looks), 'look')}"
    why = f"For the whole: {why}"
    if failing := [place for place, verdict in verdicts if verdict == Verdict.FAILS]:
        return False, f"{criterion} fails in {listed(failing)}, {allowing}", why
    if nearly := [place for place, part in looks if part.gap(criterion).verdict == Verdict.FAILS]:
        why += f" The verdict is “fails” in {listed(nearly)}, but not once every other look is allowed for."
    if unsettled := [place for place, verdict in verdicts if verdict != Verdict.HOLDS]:
        return (
            not strict,
            f"{criterion} shows no clear failure, {allowing}. It is not settled in {listed(unsettled)}",
            why,
        )
    return True, f"{criterion} holds everywhere, {allowing}", why
