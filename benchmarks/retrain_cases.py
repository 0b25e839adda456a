"""The data sets on which retraining is measured, and the figures taken on their held-out people."""

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from fairdash.analysis.people import gather_people
from fairdash.analysis.source import Source
from fairdash.data.dataset import Dataset
from fairdash.data.demos import DEMOS
from fairdash.metrics.audit import Audit
from fairdash.metrics.standard import Standard
from fairdash.metrics.tally import Tally
from fairdash.policy import AS_DECIDED
from fairdash.settings import Criterion, Settings

SHARED = Path(__file__).parents[2] / "shared" / "data"
MAX_GAP = 0.02
_ADULT = Settings(protected=("sex",), label="income", positive=(">50K",))
_COMPAS = Settings(
    protected=("race",),
    label="two_year_recid",
    adverse=True,
    features=(
        "sex",
        "age",
        "juv_fel_count",
        "juv_misd_count",
        "juv_other_count",
        "priors_count",
        "c_charge_degree",
    ),
)


@cache
def source(name: str) -> Source:
    if name == "adult":
        names = list(DEMOS["adult"].load().columns)
        train, test = (
            pd.read_csv(
                SHARED / "adult" / file, names=names, skipinitialspace=True, comment="|", na_values="?"
            )
            for file in ("adult.data", "adult.test")
        )
        return Source(name, train, test)
    if name == "compas":
        frame = pd.read_csv(SHARED / "compas" / "compas-scores-two-years.csv")
        return Source(name, frame[frame["race"].isin(["African-American", "Caucasian"])])
    return Source.of_demo(name)


@dataclass(frozen=True)
class Case:
    source: str
    settings: Settings
    criterion: Criterion = Criterion.DEMOGRAPHIC_PARITY

    def split(self, seed: int) -> tuple[Dataset, Dataset]:
        """Adult's standard split, or else the seed's own."""
        return gather_people(source(self.source), replace(self.settings, seed=seed)).split

    def figures(self, test: Dataset, decisions: np.ndarray) -> dict[str, float]:
        audit = Audit.of(Tally.of(test.with_scores(decisions)), AS_DECIDED, Standard.of(self.settings))
        found = {"accuracy": audit.overall["accuracy"].value, "gap": audit.criteria[self.criterion].gap}
        found["parity gap"] = audit.criteria[Criterion.DEMOGRAPHIC_PARITY].gap
        found["opportunity gap"] = audit.criteria[Criterion.EQUAL_OPPORTUNITY].gap
        if "qualified" in test.frame:
            found["unbiased accuracy"] = np.mean(decisions == (test.frame["qualified"] == "yes"))
        return found


CASES = {
    "adult-parity": Case("adult", _ADULT),
    "adult-odds": Case("adult", _ADULT, Criterion.EQUALIZED_ODDS),
    "compas": Case("compas", _COMPAS, Criterion.EQUAL_OPPORTUNITY),
    "hiring": Case("hiring", DEMOS["hiring"].settings),
    "german": Case("german", DEMOS["german"].settings),
    "adult-race": Case("adult", replace(_ADULT, protected=("race",))),
    "adult-sex-race": Case("adult", replace(_ADULT, protected=("sex", "race"))),
}


def report(title: str, runs: list[dict[str, float]]) -> None:
    """Print each figure's mean and range over the seeds."""
    print(f"{title} ({len(runs)} seeds)")
    for name, values in pd.DataFrame(runs).items():
        print(f"    {name:<18} {values.mean():.4f}  ({values.min():.4f} to {values.max():.4f})", flush=True)
