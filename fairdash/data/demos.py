"""The demo data sets, each with its roles preset."""

from dataclasses import dataclass

import pandas as pd

from fairdash.builtin import Builtin
from fairdash.paths import APP_FOLDER
from fairdash.settings import Costs, Settings, Wording


@dataclass(frozen=True)
class Demo:
    """A bundled table, with its credit and its settings."""

    title: str
    summary: str
    credit: str
    file: str
    settings: Settings

    def load(self) -> pd.DataFrame:
        return pd.read_csv(APP_FOLDER / "demo_data" / self.file, keep_default_na=False, na_values=[""])


DEMOS = {
    "hiring": Demo(
        "Hiring (synthetic)",
        "Made-up applicants by age bracket. Past hiring passed over older people, and a model learns it.",
        "Synthetic, from fairdash's own generator. MIT licence.",
        "hiring.csv",
        Settings(
            protected=("age_bracket",),
            label="hired",
            drop=("qualified",),
            builtin=Builtin.LOGISTIC,
            wording=Wording(people="applicants", decision="shortlisted", outcome="were hired in the past"),
        ),
    ),
    "care": Demo(
        "Care costs (synthetic)",
        "Made-up patients. The result is an amount: a predicted cost, which is accurate and yet underrates one "
        "group's illness.",
        "Synthetic, from fairdash's own generator. MIT licence.",
        "care.csv",
        Settings(
            protected=("group",),
            numeric=True,
            label="cost_next_year",
            other_outcome="conditions_next_year",
            drop=("conditions_next_year",),
            builtin=Builtin.LINEAR,
            wording=Wording(people="patients", outcome="cost"),
        ),
    ),
    "pay": Demo(
        "Pay (synthetic)",
        "Made-up employees. Women hold more of the lower-paid jobs, and are paid 4% less for the same work.",
        "Synthetic, from fairdash's own generator. MIT licence.",
        "pay.csv",
        Settings(
            protected=("sex",),
            numeric=True,
            score="pay",
            adverse=False,
            controls=("job", "years_of_service", "site"),
            by=("job",),
            bonus="bonus",
            percent_tolerance=5.0,
            wording=Wording(people="employees"),
        ),
    ),
    "adult": Demo(
        "Adult income",
        "Who earns over $50,000, by sex or race, in the 1994 US census.",
        "Barry Becker and Ronny Kohavi (1996), UCI Machine Learning Repository. CC BY 4.0.",
        "adult.csv",
        Settings(
            protected=("sex",),
            label="income",
            positive=(">50K",),
            drop=("fnlwgt", "race"),
            # Set-up would withhold these, but the usual models of this table learn from them.
            confirm=("marital-status", "native-country"),
            builtin=Builtin.BOOSTING,
            wording=Wording(
                people="adults",
                decision="rated as high earners",
                outcome="earn over $50,000",
                opposite="earn $50,000 or less",
            ),
        ),
    ),
    "german": Demo(
        "German credit",
        "1,000 loans by age. Small enough to show how unsure a gap can be.",
        "Hans Hofmann (1994), UCI Machine Learning Repository. CC BY 4.0. Its coding of sex is unreliable.",
        "german.csv",
        Settings(
            protected=("age",),
            bins={"age": (26.0,)},
            label="credit",
            positive=("good",),
            drop=("personal_status_code", "foreign_worker_code"),
            builtin=Builtin.LOGISTIC,
            wording=Wording(people="applicants", decision="approved", outcome="were good risks"),
        ),
    ),
    "compas": Demo(
        "COMPAS risk scores",
        "Defendants flagged as likely to reoffend, by race. Here a positive decision harms.",
        "Counts from data by Julia Angwin, Jeff Larson, Surya Mattu and Lauren Kirchner, ProPublica (2016). "
        "No licence stated.",
        "compas.csv",
        Settings(
            protected=("race",),
            label="two_year_recid",
            score="decile_score",
            count="people",
            threshold=5.0,
            adverse=True,
            features=(),
            wording=Wording(people="defendants", decision="flagged", outcome="were charged again"),
        ),
    ),
    "fico": Demo(
        "FICO credit scores",
        "Who repays a loan at each credit score, by race. The classic case of what a criterion costs.",
        "US Federal Reserve Board (2007); files by Barocas, Hardt and Narayanan. No licence stated.",
        "fico.csv",
        Settings(
            protected=("race",),
            label="repaid",
            score="score",
            count="people",
            threshold=50.0,
            costs=Costs(true_positive_value=0.18, false_positive_cost=0.82, false_negative_cost=0.0),
            wording=Wording(people="borrowers", decision="approved", outcome="repaid"),
        ),
    ),
}
