"""Gaps that appear, vanish or reverse with the way people are grouped."""

from functools import cache

import pandas as pd

from fairdash.analysis.analysis import Analysis, analyse
from fairdash.analysis.source import Source
from fairdash.lessons.common import row
from fairdash.lessons.lesson import Control, Dots, Lesson, Prediction, Scene
from fairdash.reports.figures import gap_text
from fairdash.settings import Criterion, Settings
from fairdash.units import percent

# For each sex and each value of a second column: the applicants, and how many of them were selected.
_HIRING = {
    ("Men", "younger"): (2_000, 400),
    ("Men", "older"): (2_000, 1_200),
    ("Women", "younger"): (2_000, 1_200),
    ("Women", "older"): (2_000, 400),
}
_ADMISSIONS = {
    ("Men", "Engineering"): (4_000, 2_400),
    ("Men", "Medicine"): (1_000, 200),
    ("Women", "Engineering"): (1_000, 700),
    ("Women", "Medicine"): (4_000, 1_200),
}
_PARITY = Criterion.DEMOGRAPHIC_PARITY


def _analysis(
    name: str, cells: dict[tuple[str, str], tuple[int, int]], second: str, settings: Settings
) -> Analysis:
    rows = [
        (*key, decision, people)
        for key, (applied, selected) in cells.items()
        for decision, people in (("yes", selected), ("no", applied - selected))
    ]
    return analyse(Source(name, pd.DataFrame(rows, columns=["sex", second, "selected", "people"])), settings)


@cache
def show(puzzle: str, by: tuple[str, ...], apart: bool) -> Scene:
    return _intersection(by) if puzzle == "intersection" else _paradox(apart)


def _intersection(by: tuple[str, ...]) -> Scene:
    settings = Settings(protected=by, prediction="selected", count="people")
    analysis = _analysis("Hiring by sex and age (synthetic)", _HIRING, "age", settings)
    audit = analysis.audit
    gap = audit.criteria[_PARITY]
    found = f"By {' and '.join(by)} the gap is {gap_text(gap)}, so demographic parity {gap.verdict}."
    why = (
        "That says nothing about smaller groups inside these. Look at both attributes at once."
        if len(by) == 1
        else "The same decisions show no gap by either attribute alone, because opposite gaps cancel out."
    )
    picture = Dots(audit.tally.names, (row("Hired, of 100 applicants", audit, "selection_rate"),))
    return Scene(picture=picture, takeaway=f"{found} {why}", situation=analysis, page="overview")


def _paradox(apart: bool) -> Scene:
    settings = Settings(protected=("sex",), prediction="selected", count="people", by=("department",))
    analysis = _analysis("Admissions (synthetic)", _ADMISSIONS, "department", settings)
    audit = analysis.audit
    rows = [row("Admitted, of 100 applicants to the whole university", audit, "selection_rate")]
    overall = audit.criteria[_PARITY]
    takeaway = f"{overall.highest} are ahead by {gap_text(overall)}."
    if apart:
        breakdown = analysis.full_audit.breakdown
        assert breakdown is not None
        assert breakdown.pooled is not None
        within = {part.name: part.audit for part in breakdown.segments}
        pooled = breakdown.pooled.gap(_PARITY)
        rows += [row(f"Of 100 who applied to {name}", one, "selection_rate") for name, one in within.items()]
        hard = within["Medicine"]
        women, men = (percent(hard.group(name).n / audit.group(name).n) for name in ("Women", "Men"))
        takeaway += (
            f" Yet in each department {str(pooled.highest).lower()} are ahead, by {gap_text(pooled)} on "
            f"average. This is Simpson's paradox: {women} of women but {men} of men chose Medicine, which is "
            "harder to get into."
        )
    else:
        takeaway += " Before you blame the departments, look at each of them."
    slip = "Explaining a gap is not excusing it. Ask why the places are scarcest where women apply."
    return Scene(
        picture=Dots(audit.tally.names, tuple(rows)),
        takeaway=takeaway,
        slip=slip if apart else "",
        situation=analysis,
        page="metrics" if apart else "overview",
        tab="Like with like" if apart else None,
    )


LESSON = Lesson(
    number=6,
    title="Intersections and Simpson's paradox",
    question="Can the same decisions look even or uneven, depending on how you group people?",
    prediction=Prediction(
        question="A firm hires both sexes equally often, and both age groups too. So older women are hired…",
        options=("As often as anyone", "Perhaps far less often"),
        answer="Perhaps far less often",
        shown_at={"puzzle": "intersection", "by": ("sex", "age")},
    ),
    controls=(
        Control(
            "puzzle",
            "Puzzle",
            {"intersection": "An intersection", "paradox": "Simpson's paradox"},
            "intersection",
        ),
        Control(
            "by",
            "Group the applicants by",
            {("sex",): "Sex", ("age",): "Age", ("sex", "age"): "Sex and age together"},
            ("sex",),
            when={"puzzle": "intersection"},
        ),
        Control(
            "apart",
            "Look at",
            {False: "The whole university", True: "Each department too"},
            False,
            when={"puzzle": "paradox"},
        ),
    ),
    show=show,
    formulas={
        "A group's rate is an average over its parts s, weighted by where its people are. Equal averages can "
        "hide unequal parts, and unequal weights can reverse their order:": (
            r"P(D = 1 \mid a) = \sum_s P(s \mid a) \, P(D = 1 \mid a, s)"
        ),
    },
    data="Synthetic counts, made up to show each effect clearly.",
)
