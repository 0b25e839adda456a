"""One person's decision, and flipping everyone's group, in sentences and tables."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from fairdash.analysis.analysis import Analysis
from fairdash.data.values import as_text
from fairdash.diagnosis.flipping import Flips
from fairdash.diagnosis.person import Neighbour, Person, PersonResult, row_numbers, trained_on
from fairdash.prose import counted, listed
from fairdash.reports.figures import rate_text
from fairdash.reports.person_words import person_words
from fairdash.units import amount, percent


def person_headline(person: Person, analysis: Analysis) -> str:
    who = "The person" if person.people == 1 else f"Each of the {person.people:,.0f} people"
    result = person_words(analysis).result(person.result)
    return f"{who} in row {person.row:,}, of the group “{person.group}”, {result}."


def person_detail(person: Person, analysis: Analysis) -> str:
    words, facts = analysis.standard.words, []
    if person.outcome is not None:
        facts.append(person_words(analysis).outcome(person.outcome))
    elif analysis.settings.label is not None:
        facts.append("Their outcome is not known.")
    if person.trained_on:
        facts.append("The model was trained on this row, so it may fit them better than it would a newcomer.")
    return " ".join(
        [*facts, f"You can pick any of the {analysis.scoring.all_rows.people:,.0f} {words.people}."]
    )


def outside_note(outside: Mapping[str, tuple[Any, Any] | None]) -> str:
    spans = (
        f"{name} is never missing"
        if span is None
        else f"{name} runs from {as_text(span[0])} to {as_text(span[1])}"
        for name, span in outside.items()
    )
    return f"This is outside the data, where {', and '.join(spans)}. The model's answer there is a guess."


def edit_finding(person: Person, result: PersonResult, analysis: Analysis) -> str:
    words = person_words(analysis)
    return f"{words.change(person.result, result)} With these values the person {words.result(result)}."


def neighbour_finding(neighbour: Neighbour | None, analysis: Analysis) -> str:
    words = person_words(analysis)
    if neighbour is None:
        return words.no_neighbour
    other, differing, differs = neighbour.person, neighbour.differing, words.alike
    if differing:
        differs = f"They differ in {len(differing)} of {counted(neighbour.compared, 'feature')}: {listed(differing)}."
    return (
        f"The most similar person {words.neighbour} is in row {other.row:,}, of the group “{other.group}”, "
        f"and {words.result(other.result)}. {differs}"
    )


def value_text(value: object) -> str:
    return "(missing)" if value is None else as_text(value)


def neighbour_table(person: Person, neighbour: Neighbour) -> pd.DataFrame:
    """Every column, those of the features that differ first."""
    other = neighbour.person
    rows = []
    for name in dict.fromkeys([*neighbour.differing, *person.values]):
        own, others, differs = value_text(person.values[name]), value_text(other.values[name]), ""
        if own != others:
            differs = "yes" if name in neighbour.differing else "yes, not compared"
        rows.append((name, own, others, differs))
    columns = ["Column", f"This person (row {person.row:,})", f"The other (row {other.row:,})", "Differs"]
    return pd.DataFrame(rows, columns=columns)


def people_table(analysis: Analysis, positions: np.ndarray) -> pd.DataFrame:
    """Some of the rows, after their row number, group, score and decision."""
    people = analysis.scoring.all_rows.take(positions)
    results = {
        "Row": row_numbers(analysis, people),
        "Group": np.array(people.groups.names)[people.groups.codes],
        **({"Score": people.scores} if analysis.has_scores else {}),
    }
    results[analysis.task.result.capitalize()] = person_words(analysis).column(people)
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
