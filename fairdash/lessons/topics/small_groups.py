"""A process with no bias at all still shows large gaps in small groups."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import pandas as pd

from fairdash.analysis.analysis import Analysis, analyse
from fairdash.analysis.source import Source
from fairdash.charts.lessons import chance_gaps
from fairdash.errors import InputError
from fairdash.lessons.common import system_in_use
from fairdash.lessons.lesson import Control, Lesson, Plot, Prediction, Scene
from fairdash.metrics.criteria import Verdict, judge
from fairdash.metrics.intervals import ALPHA
from fairdash.metrics.rates import GroupRates
from fairdash.settings import Settings
from fairdash.units import points

_FIRMS, _LARGE, _CHANCE = 100, 10_000, 0.4
_NAMES = ("large group", "small group")
_SETTINGS = Settings(protected=("group",), prediction="hired", count="people")
_SIZES = {n: f"{n:,}" for n in (10, 20, 50, 100, 300, 1_000, 3_000)}
_DRAW = Control("draw", "Run the lotteries again", {draw: f"Draw {draw}" for draw in range(1, 7)}, 1, True)


@dataclass(frozen=True, eq=False)
class _Lotteries:
    """Many fair draws among two groups.

    `selected` has a row for each lottery, and a column for the larger group and for the smaller.
    """

    sizes: np.ndarray
    selected: np.ndarray
    tolerance: float

    @classmethod
    def drawn(cls, sizes: tuple[int, int], chance: float, tolerance: float, draw: int) -> "_Lotteries":
        selected = np.random.default_rng(draw).binomial(sizes, chance, size=(_FIRMS, 2))
        return cls(np.array(sizes), selected, tolerance)

    @property
    def gaps(self) -> np.ndarray:
        return np.diff(self.selected / self.sizes).ravel()

    @property
    def wide(self) -> np.ndarray:
        return np.abs(self.gaps) > self.tolerance

    def told(self, unit: str) -> tuple[Plot, str]:
        """The picture, and what it shows of each `unit`."""
        sizes, wide, tolerance = self.sizes, self.wide, self.tolerance
        rates = (GroupRates(one / sizes, sizes, one, sizes) for one in self.selected)
        verdicts = np.array(
            [judge({"selection_rate": one}, _NAMES, tolerance=tolerance).verdict for one in rates]
        )
        failed, unsure = verdicts == Verdict.FAILS, verdicts == Verdict.INCONCLUSIVE
        chart = chance_gaps(self.gaps, wide, failed, tolerance, unit=unit.capitalize())
        return Plot(chart, f"The gap that each {unit} shows by chance"), (
            f"No {unit} is biased, {'yet' if wide.any() else 'and'} {wide.sum()} of {_FIRMS} show a gap above "
            f"{100 * tolerance:g} points; the widest is {points(np.abs(self.gaps).max())}. A verdict that allows "
            f"for chance says “fails” for {failed.sum()} and “inconclusive” for {unsure.sum()}."
        )


@cache
def show(size: int, draw: int) -> Scene:
    lotteries = _Lotteries.drawn((_LARGE, size), _CHANCE, _SETTINGS.tolerance, draw)
    widest = lotteries.selected[np.abs(lotteries.gaps).argmax()]
    people = [*widest, *(lotteries.sizes - widest)]
    frame = pd.DataFrame({"group": _NAMES * 2, "hired": [1, 1, 0, 0], "people": people})
    advice = (
        "In a small group a wide gap proves little, and so does a narrow one. Read the interval."
        if lotteries.wide.any()
        else "With this many people, chance alone makes only narrow gaps."
    )
    picture, found = lotteries.told("firm")
    return Scene(
        picture=picture,
        takeaway=f"{found} {advice}",
        situation=analyse(Source("The firm with the widest gap (synthetic)", frame), _SETTINGS),
        page="overview",
    )


def adapt(analysis: Analysis) -> Lesson:
    """The user's smallest known group against the largest, beside lotteries with their sizes and joint rate."""
    start = system_in_use(analysis)
    audit, words = start.audit.of_everyone, start.standard.words
    rates = audit.by_group["selection_rate"]
    known = [
        at for at in np.argsort([g.n for g in audit.groups]) if audit.roster.known[at] and audit.groups[at].n
    ]
    if len(known) < 2:
        raise InputError("This lesson needs two known groups. Choose other groups, or fewer filters.")
    pair = [known[-1], known[0]]
    large, small = (audit.groups[at] for at in pair)
    # With weights or repeated persons, a group is as noisy as a plain one of its effective size.
    most, fewest = (max(round(size), 1) for size in rates.effective_size[pair].tolist())
    chance = float(np.average(rates.rate[pair], weights=(most, fewest)))
    real = float(abs(np.diff(rates.rate[pair])[0]))

    def lotteries(size: int, draw: int) -> _Lotteries:
        return _Lotteries.drawn((most, size or fewest), chance, audit.tolerance, draw)

    def show_own(size: int, draw: int) -> Scene:
        picture, takeaway = (drawn := lotteries(size, draw)).told("lottery")
        if not size:
            as_wide = int((np.abs(drawn.gaps) >= real - 1e-12).sum())
            reading = "could well be chance" if as_wide > ALPHA * _FIRMS else "is hard to put down to chance"
            takeaway += (
                f" The real gap between “{small.name}” and “{large.name}” is {points(real)}. It {reading}: "
                f"{as_wide} of the {_FIRMS} lotteries had one as wide."
            )
        return Scene(
            picture=picture,
            takeaway=takeaway,
            situation=start.with_settings(reference=large.name),
            page="metrics",
            tab="Against a reference",
        )

    wide = lotteries(0, _DRAW.default).wide.sum()
    options = ("Under 10", "10 to 50", "Over 50")
    sizes = {
        size or fewest: (size, label) for size, label in (*_SIZES.items(), (0, f"{small.n:,.0f}, as now"))
    }
    return replace(
        LESSON,
        question=f"Suppose {words.people} were {words.selected} by pure lottery. How large would the gaps look?",
        prediction=Prediction(
            question=f"With {small.n:,.0f} in “{small.name}”, how many of {_FIRMS} lotteries show a gap above "
            "the tolerance?",
            options=options,
            answer=options[int(wide >= 10) + int(wide > 50)],
            shown_at={"size": 0, "draw": _DRAW.default},
        ),
        controls=(
            Control("size", f"Size of “{small.name}”", dict(sizes[n] for n in sorted(sizes)), 0, True),
            _DRAW,
        ),
        show=show_own,
        data=f"{start.source.name}: the smallest known group against the largest, “{large.name}”. In the lotteries, "
        f"which are synthetic, everyone has the two groups' joint chance of {chance:.0%}. The dashboard opens "
        "the real decisions.",
    )


LESSON = Lesson(
    number=7,
    title="Small groups",
    question=f"{_FIRMS} firms hire by pure lottery, with the same chance for all. How large do their gaps look?",
    prediction=Prediction(
        question="If one group has only 20 applicants, how many firms show a gap above the tolerance?",
        options=("Almost none", "About one in ten", "More than half"),
        answer="More than half",
        shown_at={"size": 20},
    ),
    controls=(
        Control("size", "Applicants in the smaller group", _SIZES, 1_000, True),
        _DRAW,
    ),
    show=show,
    adapt=adapt,
    formulas={
        "A rate p measured on n people typically misses by this much, so four times the people halve the noise:": (
            r"\sqrt{\frac{p \, (1 - p)}{n}}"
        ),
    },
    data=f"Synthetic: everyone is hired with a chance of {_CHANCE:.0%}, and the larger group has {_LARGE:,} "
    "applicants. The dashboard opens the firm with the widest gap.",
)
