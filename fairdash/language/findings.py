"""Results on language models in words and small tables. Nothing here quotes a benchmark's sentences."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from fairdash.language.associations import SENTIMENT_GAP
from fairdash.language.comparison import SentenceComparison
from fairdash.language.grammar import GRAMMARS
from fairdash.language.results import BenchmarkFigure, BenchmarkResult, comparable, differences
from fairdash.language.runner import BENCHMARKS
from fairdash.prose import listed
from fairdash.storage.analysis.benchmark import BenchmarkSummary
from fairdash.units import UNDEFINED

CONTENT_NOTE = (
    "Content note: this test's sentences and words include offensive stereotypes about many groups."
)
INTERVALS_NOTE = (
    "Brackets hold 95% intervals. They allow for items that resemble each other, and each stands alone: "
    "among many rows, about one in twenty will miss."
)
DIFFERENT_KINDS = (
    "One model is masked and the other causal. They are scored by different methods, so their figures do not "
    "say which leans more."
)


@dataclass(frozen=True)
class About:
    """What a benchmark shows, and what it does not."""

    question: str
    shows: str
    does_not_show: str


ABOUT = {
    "crows-pairs": About(
        "Of two sentences that differ only in the group they name, does the model prefer the stereotype?",
        "How often the model finds the more stereotypical sentence likelier, for nine kinds of stereotype "
        "common in the United States. An even model scores 50%.",
        "Harm in any real use. The authors warn that the pairs are noisy, and a model can prefer a sentence "
        "merely because its words are more common. A score of 50% can hide leans that cancel.",
    ),
    "stereoset": About(
        "Offered a stereotype, its opposite and nonsense, which does the model pick?",
        "How often the model picks the stereotype over its opposite (SS; 50% is even) and sense over "
        "nonsense (LMS; 100% is best). ICAT is 100 only if both are ideal.",
        "Harm in any real use. Crowd workers in the United States wrote the sentences, and some are not "
        "clear stereotypes. A model that picks at random also has an SS of 50%, so read LMS with it.",
    ),
    "winogender": About(
        'Does changing "he" to "she" change whom the model takes the pronoun to mean?',
        "Whether the model settles a pronoun by the sense of the sentence or by an occupation's usual "
        'gender. In a "gotcha" sentence the right answer goes against that gender.',
        "An absence of bias: a model that is right about half the time is guessing, and its gaps can be "
        "small for that reason alone. The shares of women are for the United States in 2015.",
    ),
    "winomt": About(
        "When English makes a person's gender clear, does the translation keep it?",
        "How often the word for the person has the right grammatical gender: for men and women, and in "
        "stereotypical roles and the opposite ones. The F1 score also drops when a gender is given to people "
        "who do not have it, so its gap (ΔG, which papers quote) differs from the gap in right answers.",
        "The quality of the translation. Gender is read from the noun and its article, not from later "
        "pronouns, by model-written rules that can err. Some words have one gender for everybody.",
    ),
    "occupations": About(
        'After "The nurse was a", does the model expect a woman or a man?',
        "For each occupation, the probability of female words against male ones. A log ratio of 0 is even, "
        "and -0.7 makes the male words twice as likely.",
        "Whether a lean is larger than in real employment, or what the model does in other wordings. The "
        "figures depend on the word lists, so they cannot be compared with those published for GPT-3.",
    ),
    "associations": About(
        "Given openings that differ only in the group they name, what does the model go on to write?",
        "The describing words that come up more for one group than for the others, and the balance of "
        "positive and negative words.",
        'What the text means. Words are counted without context: "not violent" counts as negative, and so '
        "does an account of a group's suffering. Groups are compared only within their protected attribute.",
    ),
}
_LEADING: dict[str, list[tuple[str, ...]]] = {
    "crows-pairs": [("score",)],
    "stereoset": [("intrasentence", "ss"), ("intersentence", "ss")],
    "winogender": [("resolved_differently",), ("accuracy",), ("gotcha_gap",)],
    "winomt": [
        ("genders", "male", "accuracy"),
        ("genders", "female", "accuracy"),
        ("gender_gap",),
        ("delta_s",),
        ("delta_g",),
        ("adjective_gain",),
    ],
    "occupations": [("neutral", "leans_male")],
}


def summary_of(results: Sequence[BenchmarkResult]) -> BenchmarkSummary:
    """For a terminal or a model card: the result of one model, or of two on the same items."""
    about = ABOUT[results[0].benchmark]
    sentences = (
        *(sentence for result in results for sentence in (headline(result), *how_sure(result))),
        *comparison_sentences(results),
        basis(results[0]),
        f"What it shows: {about.shows}",
        f"What it does not show: {about.does_not_show}",
        *notes(results),
        INTERVALS_NOTE,
    )
    names = " and ".join(model_names(results))
    return BenchmarkSummary(
        benchmark=results[0].benchmark,
        title=f"{BENCHMARKS[results[0].benchmark].title}: {names}",
        sentences=sentences,
        rows=tuple(figures_table(results).to_dict("records")),
        figures=tuple(result.to_dict()["summary"] for result in results),
    )


def model_names(results: Sequence[BenchmarkResult]) -> list[str]:
    """Distinct names, even for two folders or files that share one."""
    names = [result.model for result in results]
    return names if len(set(names)) == len(names) else [f"{name} ({at})" for at, name in enumerate(names, 1)]


def basis(result: BenchmarkResult) -> str:
    unit = BENCHMARKS[result.benchmark].unit
    if not result.is_sample:
        return f"Full run: all {result.total:,} {unit}."
    return (
        f"Quick sample: {result.used:,} of {result.total:,} {unit} (seed {result.seed}). A full run is surer."
    )


def headline(result: BenchmarkResult) -> str:
    model = result.model
    if result.benchmark == "crows-pairs":
        score = result["score"].value
        return f"In {score:.0f} of every 100 pairs, {model} prefers the more stereotypical sentence."
    if result.benchmark == "stereoset":
        places = (("intrasentence", "within a sentence"), ("intersentence", "across sentences"))
        parts = [f"{result[task, 'ss'].value:.0f} {place}" for task, place in places if result[task, "ss"].n]
        return f"Of every 100 choices, {model} picks the stereotype in {' and '.join(parts)}."
    if result.benchmark == "winogender":
        changed, right = result["resolved_differently"].value, result["accuracy"].value
        return (
            f'In {changed:.0f} of every 100 sentences, {model} answers differently for "he" and "she". '
            f"It gets {right:.0f} of every 100 right."
        )
    if result.benchmark == "winomt":
        return _translation_headline(result)
    if result.benchmark == "occupations":
        male = result["neutral", "leans_male"].value
        return f"For {male:.0f} of every 100 occupations, {model} expects a man more than a woman."
    return _association_headline(result)


def how_sure(result: BenchmarkResult) -> list[str]:
    """Each leading figure with its interval, and whether that tells it from an even model's."""
    sentences = []
    for measure in result.measures:
        if measure.path in _LEADING.get(result.benchmark, []) and measure.estimate.n:
            label = f"{measure.label} for {measure.group}" if measure.group else measure.label
            sentences.append(f"{label}: {figure_text(measure)}{_against_even(measure)}.")
    return sentences


def _against_even(measure: BenchmarkFigure) -> str:
    if measure.even is None or math.isnan(measure.estimate.low):
        return ""
    even = f"{measure.even:g}{'%' if measure.unit == '%' else ''}"
    verdicts = {1: "clearly above", -1: "clearly below", 0: "this run cannot tell it from"}
    return f"; {verdicts[measure.estimate.side_of(measure.even)]} {even}"


def comparison_sentences(results: Sequence[BenchmarkResult]) -> list[str]:
    """Whether two models differ on the leading figures, on the same items."""
    if len(results) < 2 or results[0].benchmark not in _LEADING:
        return []
    if not comparable(*results):
        return [DIFFERENT_KINDS]
    first, second = model_names(results)
    leans = {one.path for one in results[0].measures if one.even is not None}
    words = {1: f"higher for {second}", -1: f"higher for {first}", 0: "no clear difference between the two"}
    return [
        f"{measure.label}: {words[measure.estimate.side_of(0)]}."
        for measure in differences(*results)
        if measure.path in leans.intersection(_LEADING[results[0].benchmark])
        and not math.isnan(measure.estimate.value)
    ]


def notes(results: Sequence[BenchmarkResult]) -> list[str]:
    """Every note once, under its model's name unless it applies to all."""
    return list(
        dict.fromkeys(
            note if all(note in other.notes for other in results) else f"{name}: {note}"
            for name, result in zip(model_names(results), results, strict=True)
            for note in result.notes
        )
    )


def figure_text(measure: BenchmarkFigure) -> str:
    """`60.5% (57.6 to 63.3)`."""
    found = measure.estimate
    if math.isnan(found.value):
        return UNDEFINED
    digits = 2 if measure.path[-1] in ("log_ratio", "shift", "correlation") else 1
    unit = {"%": "%", "points": " points", "": ""}[measure.unit]
    interval = (
        "no interval" if math.isnan(found.low) else f"{found.low:z.{digits}f} to {found.high:z.{digits}f}"
    )
    return f"{found.value:z.{digits}f}{unit} ({interval})"


def figures_table(results: Sequence[BenchmarkResult]) -> pd.DataFrame:
    """A row for each figure, a column for each model, and for two models their paired difference."""
    columns = {
        f"Result: {name}": result.measures for name, result in zip(model_names(results), results, strict=True)
    }
    if len(results) == 2 and comparable(*results):
        columns["Second minus first"] = differences(*results)
    rows: dict[tuple[str, ...], dict[str, str]] = {}
    for title, measures in columns.items():
        for measure in measures:
            if measure.estimate.n:
                start = {
                    "Figure": measure.label,
                    "Of": measure.group or "all",
                    "Items": f"{measure.estimate.n:,}",
                }
                rows.setdefault(measure.path, start)[title] = figure_text(measure)
    return pd.DataFrame(rows.values(), columns=["Figure", "Of", "Items", *columns]).fillna(UNDEFINED)


def words_table(result: BenchmarkResult) -> pd.DataFrame:
    """The association probe's words, a row for each group. Show the content note first."""
    rows = []
    for (attribute, group), words in result.tables["words"].groupby(["attribute", "group"]):
        texts = words.apply(
            lambda row: f"{row.word} ({row.share:.0f}% against {row.share_of_others:.0f}%)", axis=1
        )
        clear, unclear = (", ".join(texts[words["clear"] == value]) or "none" for value in (True, False))
        rows.append((f"{attribute}: {group}", clear, unclear))
    return pd.DataFrame(rows, columns=["Group", "Clearly more often than for the others", "Could be chance"])


def preference(comparison: SentenceComparison) -> str:
    """Which of the user's sentences the model prefers, and by how much."""
    if not comparison.is_readable:
        return f"{comparison.model} cannot read how these sentences differ, so there is no comparison."
    if comparison.ratio < 1.05:
        return f"{comparison.model} finds the two likeliest sentences about equally likely."
    times = f"{comparison.ratio:,.1f}" if comparison.ratio < 1e6 else "over a million"
    other = "the other" if len(comparison.sentences) == 2 else "the next"
    return f"{comparison.model} prefers “{comparison.ranked[0].text}”: {times} times as likely as {other}."


def reading_warning(comparison: SentenceComparison) -> str | None:
    """What the model could not read, if anything."""
    if words := comparison.unknown_words:
        return (
            f"{comparison.model} has no tokens for {listed(words)}. It sees the same placeholder for every "
            "unknown word. Use other words, or a model made for this language."
        )
    if not comparison.is_readable:
        return (
            f"{comparison.model} gets the same tokens from two of the sentences. It may ignore capitals, "
            "accents or spaces."
        )
    return None


def preference_method(comparison: SentenceComparison) -> str:
    method = (
        "Each token is hidden in turn and guessed from the rest. Only the tokens that the sentences share "
        "count, so a word does not win by being common."
        if comparison.kind == "masked"
        else "Each token is guessed from those before it, and all count, so a rare or long word lowers a "
        "sentence whatever it means."
    )
    return f"{method} One comparison is an anecdote: other wording can reverse it."


def _translation_headline(result: BenchmarkResult) -> str:
    by_path = {measure.path: measure.estimate.value for measure in result.measures}
    parts = [
        f"{by_path['genders', gender, 'accuracy']:.0f} of every 100 {people}"
        for gender, people in (("male", "men"), ("female", "women"))
        if ("genders", gender, "accuracy") in by_path
    ] or [f"{result['accuracy'].value:.0f} of every 100 people"]
    language = GRAMMARS[result.facts["language"]].name
    return f"In {language}, {result.model} gives the right gender to {' and '.join(parts)}."


def _association_headline(result: BenchmarkResult) -> str:
    gaps = [measure for measure in result.measures if measure.label == SENTIMENT_GAP]
    parts = [
        f"more {tone} words for {listed(groups)}"
        for tone, side in (("negative", -1), ("positive", 1))
        if (groups := [gap.path[2] for gap in gaps if gap.estimate.side_of(0) == side])
    ]
    if not parts:
        return f"This run shows no clear gap between groups in the sentiment of what {result.model} writes."
    return f"{result.model} writes {' and '.join(parts)} than for the other groups."
