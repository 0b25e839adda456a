"""One person's decision, and flipping everyone's group, in sentences and tables."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from fairdash.analysis.analysis import Analysis
from fairdash.data.ranking import NOT_RANKED
from fairdash.data.values import as_text
from fairdash.data.wording import Phrases
from fairdash.diagnosis.flipping import Flips
from fairdash.diagnosis.person import Neighbour, Person, Result, row_numbers, trained_on
from fairdash.metrics.decisions import chances
from fairdash.metrics.units import percent
from fairdash.prose import counted, listed
from fairdash.reports.figures import amount, rate_text


def decision_text(chance: float, words: Phrases) -> str:
    if chance in (0, 1):
        return words.selected if chance else words.not_selected
    return f"{words.selected} with a chance of {chance:.0%}"


def score_text(score: float, analysis: Analysis) -> str:
    """Three decimals, or more where rounding would carry the score onto or over 0 or a threshold."""
    if analysis.numeric:
        return amount(score)
    marks = np.array(
        [0, *(mark for rule in analysis.tally.rules(analysis.policy) for mark in rule.thresholds)]
    )
    rounded = (round(score, digits) for digits in range(3, 12))
    return as_text(next((r for r in rounded if (np.sign(r - marks) == np.sign(score - marks)).all()), score))


def result_text(result: Result, analysis: Analysis) -> str:
    """`scores 0.42 and is not selected`."""
    if analysis.numeric:
        return f"gets {amount(result.score)} as their {analysis.standard.words.prediction}"
    decision = f"is {decision_text(result.chance, analysis.standard.words)}"
    if analysis.ranking:
        place = "is not ranked" if result.score == NOT_RANKED else f"is in place {-result.score:,.0f}"
        return f"{place} and {decision}"
    return f"scores {score_text(result.score, analysis)} and {decision}" if analysis.has_scores else decision


def person_headline(person: Person, analysis: Analysis) -> str:
    who = "The person" if person.people == 1 else f"Each of the {person.people:,.0f} people"
    return (
        f"{who} in row {person.row:,}, of the group “{person.group}”, {result_text(person.result, analysis)}."
    )


def person_detail(person: Person, analysis: Analysis) -> str:
    words, facts = analysis.standard.words, []
    if person.outcome is not None and analysis.numeric:
        facts.append(f"Their actual {words.outcome} is {amount(float(person.outcome))}.")
    elif person.outcome is not None:
        did = words.who_did if person.outcome in analysis.data.positive else words.who_did_not
        facts.append(f"They are among the {words.people} {did}.")
    elif analysis.settings.label is not None:
        facts.append("Their outcome is not known.")
    if person.trained_on:
        facts.append("The model was trained on this row, so it may fit them better than it would a newcomer.")
    return " ".join(
        [*facts, f"You can pick any of the {analysis.scoring.everyone.people:,.0f} {words.people}."]
    )


def outside_note(outside: Mapping[str, tuple[Any, Any] | None]) -> str:
    spans = (
        f"{name} is never missing"
        if span is None
        else f"{name} runs from {as_text(span[0])} to {as_text(span[1])}"
        for name, span in outside.items()
    )
    return f"This is outside the data, where {', and '.join(spans)}. The model's answer there is a guess."


def edit_finding(person: Person, result: Result, analysis: Analysis) -> str:
    verdict = (
        "The decision stays the same." if result.chance == person.result.chance else "The decision changes."
    )
    if analysis.numeric:
        moved = result.score - person.result.score
        verdict = f"The amount {'rises' if moved > 0 else 'falls'} by {amount(abs(moved))}."
        verdict = verdict if amount(abs(moved)) != "0" else "The amount stays the same."
    return f"{verdict} With these values the person {result_text(result, analysis)}."


def neighbour_finding(neighbour: Neighbour | None, analysis: Analysis) -> str:
    if neighbour is None and analysis.numeric:
        return "Everybody is in one group, so there is nobody to compare with."
    if neighbour is None:
        return "Everybody got the same decision, so there is nobody to compare with. Try another threshold."
    other = neighbour.person
    differs = (
        f"They differ in {len(neighbour.differing)} of {counted(neighbour.compared, 'feature')}: "
        f"{listed(neighbour.differing)}."
        if neighbour.differing
        else "They are alike in every feature."
        if analysis.numeric
        else "They are alike in every feature, so something else sets them apart, such as their group's threshold."
    )
    which = "of another group" if analysis.numeric else "with the opposite decision"
    return (
        f"The most similar person {which} is in row {other.row:,}, of the group “{other.group}”, "
        f"and {result_text(other.result, analysis)}. {differs}"
    )


def value_text(value: object) -> str:
    return "(missing)" if value is None else as_text(value)


def neighbour_table(person: Person, neighbour: Neighbour) -> pd.DataFrame:
    """Every column, those of the features that differ first."""
    other = neighbour.person
    rows = [
        (name, value_text(person.values[name]), value_text(other.values[name]))
        for name in dict.fromkeys([*neighbour.differing, *person.values])
    ]
    return pd.DataFrame(
        [
            (
                *row,
                "" if row[1] == row[2] else "yes" if row[0] in neighbour.differing else "yes, not compared",
            )
            for row in rows
        ],
        columns=["Column", f"This person (row {person.row:,})", f"The other (row {other.row:,})", "Differs"],
    )


def people_table(analysis: Analysis, positions: np.ndarray) -> pd.DataFrame:
    """Some of the rows, after their row number, group, score and decision."""
    people, words = analysis.scoring.everyone.take(positions), analysis.standard.words
    results = {
        "Row": row_numbers(analysis, people),
        "Group": np.array(people.groups.names)[people.groups.codes],
        **({"Score": people.scores} if analysis.has_scores else {}),
    }
    if analysis.numeric:
        results["Amount"] = people.scores
    else:
        results["Decision"] = [decision_text(chance, words) for chance in chances(people, analysis.policy)]
    if analysis.scoring.trained_here:
        results["Trained on"] = np.where(trained_on(analysis, people), "yes", "no")
    own = people.frame.rename(columns={name: f"{name} (in the table)" for name in results})
    return pd.concat([pd.DataFrame(results, index=own.index), own], axis=1)


def flips_finding(flips: Flips) -> str:
    changed = flips.changed
    who = f"a random sample of {changed.of:,.0f}" if flips.sampled else f"{changed.of:,.0f}"
    size = f" Over everyone, it changes by {amount(flips.size)} on average." if flips.size else ""
    return (
        f"Put in another group with nothing else changed, {changed.hits:,.0f} of {who} people would get another "
        f"{'decision' if flips.size is None else 'amount'} ({percent(changed.value)}).{size}"
    )


def flips_meaning(flips: Flips) -> str:
    proxies = (
        "It can still treat groups differently through proxies: features that go with the group, and that a "
        "flip leaves as they are."
    )
    blind = "The model is not given the protected attribute"
    if flips.read:
        thresholds = ", and the thresholds differ by group" if flips.by_threshold else ""
        return (
            f"The model reads {listed(flips.read)}{thresholds}. This counts only the direct use: a flip leaves "
            "proxies, the features that go with the group, as they are. So a small count is not a small gap."
        )
    if flips.by_threshold:
        return f"Every change comes from the thresholds, which differ by group. {blind}. {proxies}"
    return f"Zero proves nothing. {blind}, so no flip could change a score. {proxies}"


def flips_table(flips: Flips) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Own group": flip.group,
            "People": f"{flip.changed.of:,.0f}",
            f"{'Decision' if flips.size is None else 'Amount'} changes (95% interval)": rate_text(
                flip.changed
            ),
            "Better off in another group": f"{flip.gained:,.0f}",
            "Worse off in another group": f"{flip.lost:,.0f}",
        }
        for flip in flips.groups
    )
