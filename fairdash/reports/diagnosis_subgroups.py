"""Hidden subgroups in sentences and tables."""

from collections.abc import Sequence

import pandas as pd

from fairdash.data.conditions import conditions_text
from fairdash.data.wording import Phrases
from fairdash.diagnosis.subgroups.discovery import Discovery, Subgroup
from fairdash.diagnosis.subgroups.harms import Harm
from fairdash.prose import capital, counted
from fairdash.reports.figures import rate_text
from fairdash.units import percent


def harm_name(harm: Harm, words: Phrases, *, adverse: bool) -> str:
    rejected = words.selected if adverse else words.not_selected
    return {
        Harm.FALSE_POSITIVES: f"Wrongly {words.selected}",
        Harm.FALSE_NEGATIVES: f"Wrongly {words.not_selected}",
        Harm.ERRORS: "Both kinds of error",
        Harm.REJECTIONS: capital(rejected),
    }[harm]


def rule_text(subgroup: Subgroup, found: Discovery) -> str:
    return conditions_text(subgroup.conditions, found.words.column)


def harm_badge(subgroup: Subgroup, found: Discovery) -> str:
    name = harm_name(subgroup.harm, found.words, adverse=found.adverse)
    return f"{name}, in their favour" if subgroup.favoured else name


def subgroup_finding(subgroup: Subgroup, found: Discovery) -> str:
    words = found.words
    who, happened = {
        Harm.FALSE_POSITIVES: (f" {words.who_did_not}", f"{words.were_selected} anyway"),
        Harm.FALSE_NEGATIVES: (f" {words.who_did}", words.were_not_selected),
        Harm.ERRORS: ("", "got the wrong decision"),
        Harm.REJECTIONS: ("", words.were_selected if found.adverse else words.were_not_selected),
    }[subgroup.harm]
    alike = " with the same outcomes" if found.labelled and not who else ""
    return (
        f"Of its {words.people}{who}, {percent(subgroup.rate.value)} {happened}, against "
        f"{percent(subgroup.usual.value)} of others{alike}."
    )


def subgroup_facts(subgroup: Subgroup, found: Discovery) -> str:
    rate, tilt = subgroup.rate, subgroup.tilt
    facts = (
        f"{counted(subgroup.n, 'person', 'people')}, {percent(subgroup.n / found.audited)} of those audited. Confirmed "
        f"on {rate.hits:,.0f} of {rate.of:,.0f}; 95% interval {percent(rate.low)} to {percent(rate.high)}."
    )
    if subgroup.unexplained and not subgroup.favoured:
        facts += f" {_not_explained(found)}"
    if tilt:
        facts += f" “{tilt.group}” is {percent(tilt.inside)} of it and {percent(tilt.outside)} of the rest."
    return facts


def _not_explained(found: Discovery) -> str:
    words = found.words
    if not found.labelled:
        return "They fare worse than others with like scores."
    harmed, merited = (
        (words.selected, words.opposite) if found.adverse else (words.not_selected, words.outcome)
    )
    return f"Among those {harmed}, more of them {merited} than of other people."


def discovery_headline(found: Discovery) -> str:
    """Names the subgroup most harmed. Those whom the errors favour lead only if there is no other."""
    harmed = [subgroup for subgroup in found.subgroups if not subgroup.favoured]
    harms = "harmful errors or decisions" if found.labelled else "harmful decisions"
    if not harmed:
        nobody = f"No subgroup with an undue share of {harms} was confirmed."
        favoured = [
            f" Errors favour {found.words.people} whose {rule_text(one, found)}." for one in found.subgroups
        ]
        return "".join([nobody, *favoured[:1]])
    opening = "One subgroup gets" if len(harmed) == 1 else f"{len(harmed)} subgroups get"
    which = "" if len(harmed) == 1 else "first of all, "
    return f"{opening} an undue share of {harms}: {which}{found.words.people} whose {rule_text(harmed[0], found)}."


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
        f"there are few {found.words.who_did}, any useful model misses more of them; where there are many, "
        f"more of the rest are wrongly {found.words.selected}. None of these leans toward a protected group that "
        "suffers this harm more."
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
            "Subgroup": rule_text(subgroup, found),
            "People": f"{subgroup.n:,.0f}",
            "Harm": harm_badge(subgroup, found),
            "Rate (95% interval)": rate_text(subgroup.rate),
            "Other people": rate_text(subgroup.usual),
        }
        for subgroup in subgroups
    )
