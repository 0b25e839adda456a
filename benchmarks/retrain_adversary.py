"""What the size, balance and outcomes of the adversary's own rows do on Adult, at one fixed strength.

python -m benchmarks.retrain_adversary
"""

from benchmarks.retrain_cases import CASES, MAX_GAP, report
from fairdash.goal import Aim, Goal
from fairdash.mitigation.adversarial.recipe import Outcomes, Recipe
from fairdash.mitigation.adversarial.sweep import sweep

SEEDS = 3
STRENGTH = 2.0
CHOICES = {
    "all rows, balanced": {},
    "2,000 rows, balanced": {"adversary_rows": 2_000},
    "500 rows, balanced": {"adversary_rows": 500},
    "all rows, unbalanced": {"balanced": False},
    "500 rows, unbalanced": {"adversary_rows": 500, "balanced": False},
    "positive outcomes only": {"outcomes": Outcomes.POSITIVE},
    "negative outcomes only": {"outcomes": Outcomes.NEGATIVE},
}


def main() -> None:
    case = CASES["adult-parity"]
    train, test = case.split(0)
    for name, choice in CHOICES.items():
        recipe = Recipe(strengths=(STRENGTH,), threshold=0.5, **choice)
        networks = [
            sweep(train, Goal(Aim.DEMOGRAPHIC_PARITY, MAX_GAP), recipe, seed=seed).checkpoints[1].network
            for seed in range(SEEDS)
        ]
        report(
            name, [case.figures(test, network.predict_proba(test.frame)[:, 1] >= 0.5) for network in networks]
        )


if __name__ == "__main__":
    main()
