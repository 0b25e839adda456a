"""Hidden subgroups in sentences and tables."""

from collections.abc import Sequence

import pandas as pd

from fairdash.diagnosis.subgroups.discovery import Discovery, Subgroup
from fairdash.diagnosis.subgroups.harms import Harm
from fairdash.errors import counted
from fairdash.reports.figures import percent, rate_text


def harm_name(harm: Harm, *, adverse: bool) -> str:
    return {
        Harm.FALSE_POSITIVES: "False positives",
        Harm.FALSE_NEGATIVES: "False negatives",
        Harm.ERRORS: "Both kinds of error",
        Harm.REJECTIONS: "Flags" if adverse else "Rejections",
    }[harm]


def _harm_words(harm: Harm, *, adverse: bool) -> tuple[str, str]:
    """Who can suffer it, and what happens to them."""
    selected = "flagged" if adverse else "selected"
    return {
        Harm.FALSE_POSITIVES: (" with a negative outcome", f"are {selected} anyway"),
        Harm.FALSE_NEGATIVES: (" with a positive outcome", f"are not {selected}"),
        Harm.ERRORS: ("", "get the wrong decision"),
        Harm.REJECTIONS: ("", "are flagged" if adverse else "are rejected"),
    }[harm]


def subgroup_finding(subgroup: Subgroup, found: Discovery) -> str:
    who, happens = _harm_words(subgroup.harm, adverse=found.adverse)
    alike = " with the same outcomes" if found.labelled and not who else ""
    return (
        f"Of its people{who}, {percent(subgroup.rate.value)} {happens}, against {percent(subgroup.usual.value)} of "
        f"other people{alike}."
    )


def subgroup_facts(subgroup: Subgroup, found: Discovery) -> str:
    rate, tilt = subgroup.rate, subgroup.tilt
    facts = (
        f"{counted(subgroup.n, 'person', 'people')}, {percent(subgroup.n / found.audited)} of those audited. Confirmed "
        f"on {rate.hits:,.0f} of {rate.of:,.0f}; 95% interval {percent(rate.low)} to {percent(rate.high)}."
    )
    if tilt:
        facts += f" “{tilt.group}” is {percent(tilt.inside)} of it and {percent(tilt.outside)} of the rest."
    return facts


def discovery_headline(found: Discovery) -> str:
    harms = f"errors or {'flags' if found.adverse else 'rejections'}"
    if not found.subgroups:
        return f"No subgroup with an undue share of {harms} was confirmed."
    first, count = found.subgroups[0], len(found.subgroups)
    opening = "One subgroup gets" if count == 1 else f"{count} subgroups get"
    which = "people" if count == 1 else "first of all, people"
    return f"{opening} an undue share of {harms}: {which} whose {first.description}."


def how_it_was_searched(found: Discovery) -> str:
    merged = (
        f" {counted(found.merged, 'near-duplicate')} also passed." if found.merged and found.subgroups else ""
    )
    proof = (
        ""
        if found.subgroups
        else " That is no proof that there is none: small subgroups are hard to confirm."
    )
    return (
        f"A search of {counted(found.searched, 'person', 'people')} proposed {counted(found.tested, 'rule')} of up to "
        f"three conditions. They were tested on {found.confirming:,.0f} other people, allowing for the number "
        f"tested.{merged}{proof}"
    )


def why_expected(found: Discovery) -> str:
    if not found.labelled:
        return "These only show the model using its own inputs, and none leans toward a group that is rejected more."
    return (
        "The outcomes of these people really differ from other people's, and the decisions follow them. Where "
        "positive outcomes are rare, any useful model misses more of them; where they are common, it wrongly selects "
        "more. None of these leans toward a protected group that suffers this harm more."
    )


def discovery_cautions(found: Discovery) -> tuple[str, ...]:
    left_out = tuple(
        f'"{name}" was not searched, because it {reason}.' for name, reason in found.left_out.items()
    )
    if found.labelled:
        return left_out
    return (
        "With no outcome column only rejections are searched, and nothing says whether they are deserved.",
        *left_out,
    )


def subgroups_table(subgroups: Sequence[Subgroup], found: Discovery) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Subgroup": subgroup.description,
            "People": f"{subgroup.n:,.0f}",
            "Harm": harm_name(subgroup.harm, adverse=found.adverse),
            "Rate (95% interval)": rate_text(subgroup.rate),
            "Other people": rate_text(subgroup.usual),
        }
        for subgroup in subgroups
    )
