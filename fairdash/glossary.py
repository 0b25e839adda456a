"""The meaning of each term, for every tooltip, lesson and report."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Term:
    title: str
    meaning: str


_TERMS = {
    "Protected attribute": "A trait, such as sex or age, by which people should not be treated worse.",
    "Group": "The people who share a value of the protected attribute, or of each of several.",
    "Intersection": "A group defined by several attributes at once, such as women over 60.",
    "Outcome": "What really happened, as the data records it: the loan was repaid, the person was hired. "
    "Also called the label. The record can itself be biased.",
    "Positive outcome": "The outcome that a high score predicts. It can be good (repaid) or bad (reoffended).",
    "Feature": "A column that a model reads to make its score.",
    "Score": "A model's number for a person. The higher it is, the likelier the positive outcome.",
    "Threshold": "The lowest score that is selected. A score equal to the threshold is selected.",
    "Decision": "Selected (a positive decision) or not. Being selected can help, as with a loan, or harm, as "
    "with being flagged as a risk.",
    "Base rate": "The share of a group whose outcome is positive, whatever the model says.",
    "Selection rate": "The share of a group that is selected.",
    "True positive rate": "Of the people whose outcome is positive, the share who are selected.",
    "False positive rate": "Of the people whose outcome is negative, the share who are selected anyway.",
    "True negative rate": "Of the people whose outcome is negative, the share who are not selected.",
    "False negative rate": "Of the people whose outcome is positive, the share who are missed.",
    "Precision": "Of the people selected, the share whose outcome is positive.",
    "Accuracy": "The share of decisions that match the outcome.",
    "AUC": "The chance that a person with a positive outcome scores above one with a negative outcome. "
    "0.5 is guessing and 1 is perfect.",
    "Calibration": "Whether a score means the same in every group: people with the same score have a positive "
    "outcome equally often.",
    "Impact ratio": "How often a group gets the beneficial decision, divided by how often the best-off group "
    "does. 1 means equally often.",
    "Four-fifths rule": "A rule of thumb from US employment guidance: an impact ratio below 0.8 calls for a "
    "closer look. Passing it proves nothing.",
    "Demographic parity": "Every group is selected at the same rate, whatever their outcomes.",
    "Equal opportunity": "People who merit the beneficial decision get it at the same rate in every group.",
    "Equalized odds": "Both kinds of error, missing people and selecting them wrongly, happen at the same rate "
    "in every group.",
    "Conditional parity": "Demographic parity among people who are alike in a factor that may rightly matter, "
    "such as the job they applied for.",
    "Simpson's paradox": "A gap overall that shrinks or reverses among like people, because the groups are "
    "spread differently over jobs, departments or the like.",
    "Gap": "The highest group's rate minus the lowest group's, in percentage points. 0 means no difference.",
    "Interval": "The range that the true figure probably lies in, given how few people were measured. Ranges "
    "made this way hold it at least about 95 times in 100. They do not cover faults in the data.",
    "Tolerance": "The largest gap that you would accept. It is your choice, not a legal limit.",
    "Verdict": "Fails: the gap's whole interval lies above the tolerance. Holds: all of it lies within. "
    "Inconclusive: the data cannot tell. Undefined: fewer than two groups can be measured.",
    "Allowed gap": "The gap that a remedy aims for. Below the tolerance, it leaves room for noise.",
    "Held-out": "Kept aside while a model or threshold was fitted, so that it can be judged on new people.",
    "Count": "A column that says how many people each row stands for.",
    "Weight": "A survey weight: how much each person counts in a rate. Unequal weights widen the intervals.",
    "Proxy": "A feature that gives away the protected attribute, as the year of graduation gives away age.",
    "Label bias": "The recorded outcomes treat a group worse than the truth does. A model learns the record.",
    "Levelling down": "Closing a gap only by making a group worse off, with nobody better off.",
    "Lottery": "A decision made by a random draw, which some criteria need in order to be met exactly.",
    "Frontier": "The best profit or accuracy that can be had at each size of gap.",
    "Representation": "The few numbers into which a network condenses a person before it scores them.",
    "Adversary": "A second network that tries to tell a person's group from the representation. The first is "
    "trained to defeat it.",
    "Leakage": "How well a freshly trained probe can still tell the groups apart, as an AUC. 0.5 is guessing.",
    "Reweighing": "Training with weights that give every group the same base rate.",
}

GLOSSARY = {
    title.lower().replace(" ", "_").replace("-", "_").replace("'", ""): Term(title, meaning)
    for title, meaning in _TERMS.items()
}


def define(key: str) -> str:
    """The meaning of a term such as `selection_rate`."""
    return GLOSSARY[key].meaning


def search(words: str) -> list[Term]:
    """The terms that mention these words, in alphabetical order, those with them in the title first."""
    wanted = words.strip().casefold()
    found = [term for term in GLOSSARY.values() if wanted in f"{term.title} {term.meaning}".casefold()]
    return sorted(found, key=lambda term: (wanted not in term.title.casefold(), term.title.casefold()))
