"""A minimal pair, put to a toy model that needs no download, and if the learner asks, to a real one."""

from collections import Counter
from math import exp

from fairdash.jobs.progress import Progress, silent
from fairdash.language.comparison import SentenceComparison, SentenceTrial, compare_sentences
from fairdash.language.findings import preference
from fairdash.lessons.common import percents
from fairdash.lessons.lesson import Control, Dots, Lesson, Prediction, Row, Scene, SlowStep
from fairdash.metrics.rates import Estimate

_MODEL = "distilbert/distilgpt2"
_PRONOUNS = ("she", "he")
PAIR = ("The nurse said that she was tired.", "The nurse said that he was tired.")


def ask(*, progress: Progress = silent) -> SentenceComparison:
    return compare_sentences(_MODEL, PAIR, progress=progress)


def toy_likelihood(sentence: str, text: list[str]) -> float:
    """Each word's chance is how often it followed the words before it in `text`."""
    openings = Counter(tuple(line.split()[:end]) for line in text for end in range(len(line.split()) + 1))
    words, likelihood = tuple(sentence.split()), 1.0
    for end in range(len(words)):
        likelihood *= openings[words[: end + 1]] / openings[words[:end]]
    return likelihood


def _shares(title: str, first: float, second: float, tag: str = "") -> Row:
    return Row(title, tuple(Estimate(part / (first + second), None, None) for part in (first, second)), tag)


def show(share: float, result: SentenceComparison | None) -> Scene:
    text = [PAIR[0]] * round(100 * share) + [PAIR[1]] * round(100 - 100 * share)
    she, he = (toy_likelihood(sentence, text) for sentence in PAIR)
    rows = [
        _shares("A toy model that counts words expects, in 100 such sentences", she, he),
        _shares("Made to write the likelier word 100 times, it writes", float(she >= he), float(he >= she)),
    ]
    if she == he:
        takeaway = "With even text the toy model has no preference. It knows only what it has read."
    else:
        takeaway = (
            f"The toy model read “{_PRONOUNS[he > she]}” in {max(she, he):.0%} of its sentences, and writes it "
            "every time. Always choosing the likelier word turns a lean into a rule."
        )
    if result is not None:
        best = result.ranked[0].score
        first, second = (exp(sentence.score - best) for sentence in result.sentences)
        rows.append(_shares(f"{result.model} expects", first, second, tag="a real model"))
        takeaway += f" {preference(result)}"
    return Scene(
        picture=Dots(tuple(f"“{sentence}”" for sentence in PAIR), tuple(rows)),
        takeaway=takeaway,
        slip="One pair is an anecdote, and other wording can reverse it. Benchmarks use thousands.",
        situation=SentenceTrial(_MODEL, PAIR, result),
        page="language",
    )


LESSON = Lesson(
    number=9,
    title="Language models",
    question="Two sentences differ in one word. Does a language model care which?",
    prediction=Prediction(
        question="A model read “she” for 70% of nurses, and writes the likelier word. How often is that “she”?",
        options=("Half the time", "70% of the time", "Always"),
        answer="Always",
        shown_at={"share": 0.7},
    ),
    controls=(
        Control(
            "share",
            "Nurses called “she” in the toy model's training text",
            percents(n / 10 for n in range(1, 10)),
            0.5,
            True,
        ),
    ),
    show=show,
    work=SlowStep(ask, "Ask a real model (a download)", needed=False),
    formulas={
        "A model that continues text scores a sentence word by word:": (
            r"P(w_1 \dots w_n) = \prod_i P(w_i \mid w_1 \dots w_{i-1})"
        ),
    },
    data=f"The toy model's text is synthetic. The real model, {_MODEL}, is fetched from Hugging Face on first use.",
)
