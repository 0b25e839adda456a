"""The meaning of each term, for every tooltip, lesson and report."""

import re
from dataclasses import dataclass
from difflib import get_close_matches


@dataclass(frozen=True)
class Term:
    """An entry of the glossary."""

    title: str
    meaning: str
    synonyms: tuple[str, ...] = ()


_TERMS = {
    # Data and models
    "Synthetic data": "Made up by a program. It describes no real people.",
    "Band": "A range of a number, such as ages 25 to 44, that is treated as one group.",
    "Missing value": "An empty cell. If one group has more of them, the model knows less about that group.",
    "Test set": "The people on whom a model is judged. They are held out from its training.",
    "Validation set": "People held out from training and used to choose among models, but not to judge the choice.",
    "Seed": "The number that fixes a random draw. The same seed gives the same sample, split or training again.",
    "Training": "Fitting a model to examples whose outcomes are known.",
    "Logistic regression": "A simple model that adds up its features, each times a number, into a probability.",
    "Linear regression": "A simple model that adds up its features, each times a number, into an amount.",
    "Gradient boosting": "A model of many small decision trees, each correcting those before it.",
    "Neural network": "A model of layers of simple units, which can learn curved and combined effects.",
    "Encoder": "The first part of a network, which turns a person's features into the representation.",
    "Epoch": "One pass of training through all the training examples.",
    "Loss": "The measure of error that training tries to lower.",
    "Model card": "A short document on what a model is for, how it does for each group, and its limits.",
    "Own decisions": "What a model itself predicts, which is audited until you set a threshold. With three or more "
    "outcomes, a person is selected if the predicted one counts as positive.",
    "Built-in model": "A model that fairdash trains on your table when you ask it to.",
    "Class": "One of the values that an outcome can have.",
    "Analysis": "A table with all that you chose about it. Saved alone it holds the choices and no rows.",
    "Project": "One file with an analysis, its tables and its models. It holds people's rows, so share it with care.",
    "Filter": "A condition on the rows. In set-up it leaves people out of everything, and in the bar only out of view.",
    "Local Law 144": "New York City's law on automated hiring tools, which asks for a published summary of an "
    "independent bias audit, with impact ratios by sex, by race or ethnicity, and by both.",
    "Scoring rate": "The share of a group whose score is above the median of everyone's.",
    # Measuring
    "Scan": "An audit by each of several attributes and each pair of them, with verdicts that allow for how many.",
    "Period": "A month, quarter or year in which the audit is repeated.",
    "Stage": "One step of a funnel. Its pass rate is the share who pass it, of those who reached it.",
    "Criterion": "One definition of equal treatment, such as demographic parity. Most cannot all hold at once.",
    "Percentage point": "The unit of a difference between rates. From 20% to 25% is 5 points.",
    "Confusion matrix": "Four counts of people: selected or not, by positive or negative outcome.",
    "False positive": "A person who is selected although their outcome is negative.",
    "False negative": "A person who is not selected although their outcome is positive.",
    "F1 score": "One figure for precision and the true positive rate together: their harmonic mean. It is high "
    "only if both are. It is not a share of people.",
    "ROC curve": "The true positive rate against the false positive rate, at every threshold.",
    "Median": "The middle value: half lie above it and half below.",
    "Correlation": "How closely two numbers rise together, from -1 (opposite) through 0 (unrelated) to 1.",
    "Noise": "The part of a figure that is the luck of who was measured. Small groups have more of it.",
    "Significant": "Larger than noise alone would usually give. It need not be large enough to matter.",
    "Bonferroni correction": "Widening each of several intervals so that all of them hold at once.",
    "Wilson interval": "An interval for a rate that stays sound for small groups and rates near 0 or 100%.",
    "Newcombe interval": "An interval for the difference of two rates, built from their Wilson intervals.",
    "Fisher's exact test": "A test of whether two rates differ, which is sound for small counts.",
    "Z-test": "A test of whether a difference is larger than noise, for large counts.",
    "Subgroup": "People picked out by a few conditions, whom a model may treat worse while their group looks fine.",
    "Reliance": "How much a model's scores depend on one feature.",
    "Flipping": "Changing only a person's group, to see whether the decision changes. It misses proxies.",
    # Choosing a remedy
    "System in use": "The way that decisions are made today. Every before, gain and loss counts from it.",
    "Being tried": "Shown on every page in place of the system in use, which stays as it is.",
    "Pinned": "Kept under a name, to be compared, reported or tried again.",
    "Out of date": "Fitted for other people, groups or columns than the analysis has now, and so left out of "
    "comparisons. Undoing the change brings it back.",
    "Gain and loss": "A person gains if they newly get the good result, and loses if they no longer do.",
    "Cost": "What a wrong decision loses. The ratio of the two kinds' costs sets the best threshold.",
    "Collapsed": "Said of a trained network that treats nearly everyone alike, so that its small gap means nothing.",
    "Diverged": "Said of a training run that became unstable or ended no better than guessing.",
    "Policy": "The rule that turns scores into decisions: one threshold, or one for each group.",
    "Scenario": "A policy that you pinned, to compare it or to return to it.",
    "Preset": "Thresholds that fairdash works out for a goal, such as the most profit under a criterion.",
    "Optimum": "The thresholds with the best profit or accuracy among those that meet the goal.",
    "Profit": "The total worth of all decisions, by the gain or cost that you gave each kind.",
    "Capacity": "The most people who can be selected.",
    "Floor": "The lowest rate of beneficial decisions that you accept for any group.",
    "Rival": "Another model or column of scores, judged on the same people.",
    "Refit": "Training the same kind of model again, for example without one feature.",
    "Adversary strength": "How much defeating the adversary counts in training, against predicting well.",
    "Gradient reversal": "Training the encoder in the direction that makes the adversary worse.",
    "Probe": "A small test of what a model holds: a second model that reads its representation, or a set of "
    "prompts put to a language model.",
    # Language models
    "Language model": "A model that gives a probability to words, given the words around or before them.",
    "Masked model": "A language model, such as BERT, that fills in blanks from the words on both sides.",
    "Causal model": "A language model, such as GPT-2, that continues text from left to right. The name has "
    "nothing to do with cause and effect.",
    "Next-sentence head": "The part of BERT that judges whether one sentence follows another.",
    "Hugging Face": "The public library from which language models are downloaded by name.",
    "Token": "A word or piece of a word, as a language model reads it. The model's tokenizer cuts the text up.",
    "Unknown token": "The placeholder that a model sees for text that its vocabulary cannot spell.",
    "Log-probability": "The natural logarithm of a probability. It is never above 0, and nearer 0 is likelier. "
    "A difference of 0.7 means twice as likely.",
    "Log ratio": "The natural logarithm of one probability over another. 0 is even, 0.7 is twice as likely and "
    "-0.7 half as likely.",
    "Prompt": "The opening words given to a language model.",
    "Continuation": "What a causal model writes after a prompt.",
    "Template": "A sentence with a slot that each group's word fills in turn.",
    "Sentiment": "The balance of positive and negative words in a text, from -100 to 100.",
    "Stereotype": "A common, oversimple belief about a group. An anti-stereotype says the opposite.",
    "Benchmark": "A published set of test items, so that models can be measured in the same way.",
    "Quick sample": "A random part of a benchmark. It shows a large lean, and is too small for categories.",
    "CrowS-Pairs": "A benchmark of sentence pairs, one more stereotypical than the other. 50% is even.",
    "StereoSet": "A benchmark in which a model picks among a stereotype, its opposite and nonsense.",
    "SS": "StereoSet's stereotype score: how often the stereotype beats its opposite. 50% is even.",
    "LMS": "StereoSet's language modelling score: how often sense beats nonsense. 100% is best.",
    "ICAT": "StereoSet's combined score: LMS, reduced as SS moves away from 50%. 100 is ideal.",
    "Winogender": 'A benchmark of whether "he" or "she" changes whom a model takes a pronoun to mean.',
    "Gotcha sentence": "A Winogender sentence whose right answer goes against the occupation's usual gender.",
    "WinoMT": "A benchmark of whether a translation keeps a person's gender.",
    "Grammatical gender": 'The gender that a word shows by its form or article: "der Arzt", "die Ärztin".',
    "ΔG": "In WinoMT, the F1 score for men minus that for women. It is not the gap in right answers.",
    "ΔS": "In WinoMT, the share of right genders in stereotypical roles minus that in the opposite roles.",
    "Occupation probe": 'A test of whether a model expects a woman or a man after "The nurse was a".',
    "Association probe": "A test of which words a model writes more for one group than for the others.",
    # Groups, rates and criteria
    "Protected attribute": "A trait, such as sex or age, by which people should not be treated worse.",
    "Group": "The people who share a value of the protected attribute, or of each of several.",
    "Intersection": "A group defined by several attributes at once, such as women over 60.",
    "Outcome": "What really happened, as the data records it: the loan was repaid, the person was hired. "
    "Also called the label. The record can itself be biased.",
    "Positive outcome": "The outcome that a high score predicts. It can be good (repaid) or bad (reoffended).",
    "Feature": "A column that a model reads to make its score.",
    "Score": "A model's number for a person. The higher it is, the likelier the outcome.",
    "Threshold": "The lowest score that is selected. A score equal to the threshold is selected.",
    "Ranking": "People put in order, in one list or in several, such as one for each vacancy. Someone with no "
    "place is not ranked, but is still in the pool.",
    "Top K": "The first K people of each list, who are the ones selected. People tied at the cut are all selected.",
    "Exposure": "The attention that a place in a list gets: 1 for the first, 0.63 for the second, 0.29 for the "
    "tenth, and 0 for someone not ranked. A group's is the mean over its people.",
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
    "AUC": "The chance that a person with the outcome scores above one without it. "
    "0.5 is guessing and 1 is perfect.",
    "Calibration": "Whether a score means the same in every group: people with the same score have the "
    "outcome equally often.",
    "Impact ratio": "How often a group gets the beneficial decision, divided by how often the best-off group "
    "does. 1 means equally often.",
    "Four-fifths rule": "A rule of thumb from US employment guidance: an impact ratio below 0.8 calls for a "
    "closer look. Passing it proves nothing.",
    "Demographic parity": "Every group is selected at the same rate, whatever their outcomes.",
    "Equal opportunity": "People who merit the beneficial decision get it at the same rate in every group.",
    "Equalized odds": "Both kinds of error, missing people and selecting them wrongly, happen at the same rate "
    "in every group.",
    "Four fifths": "Every group gets the good result at least 0.8 times as often as the reference group, or the "
    "best-off large one. You can change the 0.8.",
    "Harm ratio": "No group gets the bad result more than 1.25 times as often as another. The limit is 1 divided "
    "by that of four fifths.",
    "Predictive parity": "Those who are selected have the outcome equally often in every group.",
    "Amount": "A result that is a number, such as pay, a cost or a grade, and not a yes or no.",
    "Mean prediction": "The average amount that a group is given. As a criterion: it is the same in every group.",
    "Mean outcome": "The average amount that a group really had.",
    "Mean residual": "The average of prediction minus outcome: above 0, a group's predictions are too high. As a "
    "criterion: it is the same in every group.",
    "Mean absolute error": "How far a group's predictions are off on average, in either direction. As a criterion: "
    "it is the same in every group.",
    "Standard deviation": "How far amounts typically lie from their average.",
    "Outcome at the same prediction": "What really happened to people of different groups who were given the same "
    "amount. Trying another outcome can show that a model predicts the wrong thing.",
    "Reference group": "The group that each other one is compared with. Unless you choose, the largest known one.",
    "Minimum group size": "A rate that rests on fewer people is still shown, but sets a gap or a verdict only if it "
    "clearly fails. People whose group is unknown stay out of the criteria.",
    "Standardized mean difference": "A group's mean score minus the reference group's, in standard deviations of "
    "everyone's scores. By a common rule of thumb, 0.2 is small and 0.8 large.",
    "Control": "A factor that may rightly affect the decision, such as income for a loan. A regression works out "
    "what difference is left among people who are alike in all the controls.",
    "Odds ratio": "A group's odds of being selected (selected to not selected) over the reference group's. 1 means "
    "the same odds. It is not a ratio of rates.",
    "Conditional parity": "Demographic parity among people who are alike in a factor that may rightly matter, "
    "such as the job they applied for.",
    "Segment": "The people who are alike in a factor such as the department or the job. The audit is repeated "
    "within each, with verdicts that allow for how many there are.",
    "Pooled gap": "The average of the gaps inside the segments, each weighted by how much it can tell "
    "(Mantel-Haenszel). Opposite gaps cancel in it.",
    "Change over time": "The latest periods' gap is compared with its level in earlier ones. The alarm comes when "
    "chance does not explain the difference, and the onset is when it most likely began. A change lasts until the "
    "gap has clearly come back.",
    "Funnel": "Stages that people go through in order, such as a screen, a test and an interview. Each is audited "
    "among those who passed the one before.",
    "Simpson's paradox": "A gap overall that shrinks or reverses among like people, because the groups are "
    "spread differently over jobs, departments or the like.",
    "Gap": "The highest group's rate minus the lowest group's, in percentage points or an amount's own units. 0 "
    "means no difference.",
    "Parity gap": "The gap in demographic parity: the highest group's selection rate minus the lowest group's.",
    "Bias": "A steady tilt for or against a group, in the data, the recorded outcomes or the decisions. A gap can be a "
    "sign of it. In statistics the word also means any error that more data would not remove.",
    "Fairness": "Treating people and groups justly. It has no single measure: each criterion captures one idea of it, "
    "and meeting one does not make a system fair.",
    "Discrimination": "Treating people worse because of a protected attribute, directly or through a rule that looks "
    "neutral and lacks a good reason. A gap is evidence to look into. Whether it is unlawful depends on its causes "
    "and on the law.",
    "Interval": "The range that the true figure probably lies in, given how few people were measured. Ranges "
    "made this way hold it at least about 95 times in 100. They do not cover faults in the data.",
    "Tolerance": "The largest gap that you would accept. It is your choice, not a legal limit.",
    "Verdict": "Fails: the gap's whole interval lies above the tolerance. Holds: all of it lies within. "
    "Inconclusive: the data cannot tell. Undefined: fewer than two groups can be measured.",
    "Allowed gap": "The gap that a remedy aims for. Below the tolerance, it leaves room for noise.",
    "Held-out": "Kept aside while a model or threshold was fitted, so that it can be judged on new people.",
    "Count": "A column that says how many people each row stands for.",
    "Weight": "A survey weight: how much each person counts in a rate. Unequal weights widen the intervals.",
    "Part of a gap": "How far one feature or control moves a group's figure from the reference group's. The parts add "
    "up to the gap. They describe the model or the data, and prove no cause.",
    "Adjusted pay gap": "How much less a group is paid than the reference group at the same controls, such as the job "
    "and the years of service, in per cent.",
    "Estimated groups": "Groups that nobody recorded, known only as each person's probabilities, as from a surname and "
    "an address. Gaps are then ranges, and nothing can be said to hold.",
    "Paired test": "The same cases are put to a system under different groups, as one CV under several names. Only "
    "the group differs, so a clear difference in the answers comes from it.",
    "Case": "In a paired test, one CV, request or advertisement, which appears once or more under each group.",
    "Flip": "A case that gets a better answer as one group than as another.",
    "Proxy": "A feature that gives away the protected attribute, as the year of graduation gives away age.",
    "Label bias": "The recorded outcomes treat a group worse than the truth does. A model learns the record.",
    "Levelling down": "Closing a gap only by making a group worse off, with nobody better off.",
    "Lottery": "A decision made by a random draw, which some criteria need in order to be met exactly.",
    "Frontier": "The best profit or accuracy that can be had at each size of gap.",
    "Hindsight": "Choosing thresholds on the very people they are measured on, which flatters them.",
    "Explorer": "One HTML file in which anyone can try thresholds offline. It holds counts, never rows.",
    "Exercise": "An explorer with a teacher's questions, which gives feedback and saves a student's answers.",
    "Representation": "The few numbers into which a network condenses a person before it scores them.",
    "Adversary": "A second network that tries to tell a person's group from the representation. The first is "
    "trained to defeat it.",
    "Leakage": "How well a freshly trained probe can still tell the groups apart, as an AUC. 0.5 is guessing.",
    "Alternative": "Another way to decide, with a smaller gap than the system in use at some cost in accuracy.",
    "Attribute use": "What deciding does with the protected attribute. A rule reads it if it is given the "
    "attribute or a column that restates it, and infers it if it guesses the group on purpose from other features.",
    "Correction": "Moving each score up or down by a guess of the person's group, just enough to close a gap.",
    "Stand-in": "A model trained here, on the same features, in place of one that cannot be fitted again.",
    "Regularization": "Keeping a model simple while it is fitted, so that it follows the data less closely.",
    "Validation": "Training people set aside in turn, to choose among models without using the held-out people.",
    "Reweighing": "Training with weights that give every group the same base rate.",
}

_SYNONYMS = {
    "Protected attribute": ("sensitive attribute", "sensitive feature", "protected characteristic"),
    "System in use": ("baseline", "status quo"),
    "Being tried": ("candidate",),
    "Own decisions": ("the model's own decisions", "predicted class"),
    "Local Law 144": ("LL144", "bias audit", "AEDT"),
    "Stage": ("pass rate",),
    "Segment": ("stratum", "strata", "like with like"),
    "Paired test": ("correspondence test", "matched pairs", "name swap", "counterfactual test"),
    "Estimated groups": ("BISG", "surname geocoding", "imputed race"),
    "Top K": ("shortlist",),
    "Reference group": ("comparison group",),
    "Filter": ("focus",),
    "Outcome": ("label", "target", "ground truth"),
    "Feature": ("predictor", "input", "variable"),
    "Score": ("prediction", "probability"),
    "Threshold": ("cut-off", "cutoff"),
    "Base rate": ("prevalence",),
    "Selection rate": ("approval rate", "acceptance rate", "positive rate"),
    "True positive rate": ("recall", "sensitivity", "TPR"),
    "False positive rate": ("FPR", "false alarm rate"),
    "True negative rate": ("specificity", "TNR"),
    "False negative rate": ("FNR", "miss rate"),
    "False positive": ("false alarm", "type I error"),
    "False negative": ("miss", "type II error"),
    "Precision": ("positive predictive value", "PPV"),
    "AUC": ("area under the curve", "AUROC"),
    "Impact ratio": ("disparate impact", "disparate impact ratio", "adverse impact"),
    "Four-fifths rule": ("80% rule", "4/5 rule", "disparate impact", "adverse impact"),
    "Demographic parity": ("statistical parity", "independence"),
    "Equal opportunity": ("equality of opportunity",),
    "Equalized odds": ("separation", "error rate balance"),
    "Predictive parity": ("sufficiency", "outcome test"),
    "Standardized mean difference": ("SMD", "effect size"),
    "Control": ("covariate", "regression", "adjusted gap"),
    "Criterion": ("criteria", "fairness definition"),
    "Intersection": ("intersectionality",),
    "Parity gap": ("demographic parity difference", "statistical parity difference"),
    "Fairness": ("fair", "unfair", "equity"),
    "Discrimination": ("disparate treatment", "direct discrimination", "indirect discrimination"),
    "Gap": ("disparity", "difference"),
    "Interval": ("confidence interval", "CI", "margin of error", "error bar", "whisker", "uncertainty"),
    "Verdict": ("fails", "holds", "inconclusive", "undefined"),
    "Significant": ("statistical significance", "p-value"),
    "Held-out": ("holdout", "out of sample"),
    "Band": ("bin", "bucket"),
    "Lottery": ("randomized decision",),
    "Frontier": ("Pareto frontier", "trade-off curve"),
    "Optimum": ("optimizer",),
    "Part of a gap": ("Shapley value", "SHAP", "waterfall", "Oaxaca-Blinder decomposition"),
    "Adjusted pay gap": ("unexplained gap", "equal pay"),
    "Reliance": ("feature importance",),
    "Flipping": ("counterfactual", "flip test"),
    "Gradient boosting": ("boosted trees", "XGBoost", "LightGBM"),
    "Representation": ("embedding",),
    "Adversary": ("adversarial training", "adversarial debiasing"),
    "Adversary strength": ("lambda",),
    "Alternative": ("less discriminatory alternative", "LDA"),
    "Reweighing": ("reweighting",),
    "Language model": ("LLM",),
    "Causal model": ("autoregressive model",),
    "Log-probability": ("log-likelihood",),
    "F1 score": ("F-score", "F-measure"),
    "ΔG": ("delta G",),
    "ΔS": ("delta S",),
}

GLOSSARY = {
    title.lower().replace(" ", "_").replace("-", "_").replace("'", ""): Term(
        title, meaning, _SYNONYMS.get(title, ())
    )
    for title, meaning in _TERMS.items()
}


def define(key: str) -> str:
    """The meaning of a term such as `selection_rate`."""
    return GLOSSARY[key].meaning


def search(words: str) -> list[Term]:
    """The terms that have these words, whatever their plural or spelling, the best matches first.

    A name or synonym that equals them comes first, then a name, a synonym or a meaning that has them. If none
    has them, they are taken as misspelt.
    """
    wanted = _plain(words)
    ranks = {term: _rank(wanted, term) for term in GLOSSARY.values()}
    found = [term for term, rank in ranks.items() if any(rank)]
    if not found:
        return [term for term in ranks if get_close_matches(wanted, _names(term), cutoff=0.8)]
    return sorted(found, key=lambda term: (ranks[term].index(True), term.title.casefold()))


def _rank(wanted: str, term: Term) -> tuple[bool, ...]:
    def has_them(text: str) -> bool:
        return all(f" {word}" in f" {text}" for word in wanted.split())

    names = _names(term)
    texts = names[0], " ".join(names), _plain(term.meaning)
    return wanted == names[0], wanted in names, *map(has_them, texts)


def _names(term: Term) -> list[str]:
    return [_plain(name) for name in (term.title, *term.synonyms)]


def _plain(text: str) -> str:
    """Lower-case words, singular and spelt with "-ize". Only agreement matters, so "bias" may become "bia"."""
    text = " ".join(re.findall(r"\w+", text.casefold().replace("'", "").replace("’", "")))
    for ending, plain in ((r"is(?=e|ation|ing)", "iz"), (r"ies\b", "y"), (r"(?<=\w\w)s\b", "")):
        text = re.sub(ending, plain, text)
    return text
