"""What an analysis cannot tell, and the cautions that it raised itself."""

from fairdash.analysis.analysis import Analysis
from fairdash.metrics.cautions import cautions_of
from fairdash.prose import lower_first
from fairdash.reports.thresholds import LEGAL_NOTE

_OF_A_PAIRED_TEST = (
    "Whether real people fare equally. Their cases differ between the groups, and a system can react to that too.",
    "What happens with other wordings, other cases, or a later version of the system.",
    "What a name is taken to say. It can suggest class, age or origin as well as the group.",
)


def limits(analysis: Analysis, *, outcomes: bool = True) -> tuple[str, ...]:
    """What no audit of this kind can tell. `outcomes` says whether the report uses them."""
    if analysis.audit.paired:
        return _OF_A_PAIRED_TEST
    errors, results = analysis.task.errors, f"{analysis.task.result}s"
    recorded = (
        f'Whether the outcomes in "{analysis.settings.label}" are themselves biased. If they are, the {errors} '
        "hide that bias."
        if analysis.tally.labelled
        else f"Whether the {results} are right: there are no outcomes to check them against."
    )
    return (
        "What causes a gap, or whether it is justified or lawful. Meeting a criterion does not make a system "
        "just.",
        *([recorded] if outcomes else []),
        "What happens to people unlike these, or to groups by other attributes. Intervals cover chance, not "
        "faults in the data.",
    )


def cautions(analysis: Analysis) -> tuple[str, ...]:
    """The audit's warnings, and those that matter once its figures are passed on."""
    audit, policy = analysis.audit, analysis.policy
    found = list(cautions_of(audit))
    if policy.uses_groups:
        found.append(LEGAL_NOTE)
    return tuple(found)


def cannot_tell(analysis: Analysis, *, outcomes: bool = True) -> tuple[str, ...]:
    lines = limits(analysis, outcomes=outcomes)
    return tuple(f"The data cannot tell {lower_first(line)}" for line in lines)


def caveats(analysis: Analysis) -> tuple[str, ...]:
    return (*cautions(analysis), *cannot_tell(analysis))
