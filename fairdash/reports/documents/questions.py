"""The parts of a model card that only its authors can write."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from fairdash.errors import InputError, listed
from fairdash.reports.documents.parts import Text


@dataclass(frozen=True)
class Question:
    section: str
    title: str
    prompt: str
    one_line: bool = False


# The keys are stored in saved analyses.
QUESTIONS = {
    "name": Question(
        "Model details", "Model's name", "What is the model called, and which version is it?", True
    ),
    "details": Question(
        "Model details", "Who made it", "Who built the model, when and how? Where can questions be sent?"
    ),
    "license": Question(
        "Model details", "Licence", "On what terms may it be used? For example: mit, apache-2.0, other.", True
    ),
    "intended_use": Question(
        "Intended use", "Uses and users", "Which decisions is it meant to support, and who will use it?"
    ),
    "out_of_scope": Question(
        "Intended use", "Out of scope", "What should it not be used for, and on whom has it not been tried?"
    ),
    "factors": Question(
        "Factors",
        "Why these groups",
        "Why were these groups chosen? Which other groups or conditions could matter but were not measured?",
    ),
    "metrics": Question(
        "Metrics",
        "Why these measures",
        "Which criterion matters most for this decision? Which error harms people more? Why this threshold?",
    ),
    "evaluation_data": Question(
        "Evaluation data",
        "Where it came from",
        "How and when was this data collected? Is it like the people whom the model will meet?",
    ),
    "training_data": Question(
        "Training data",
        "What it learned from",
        "Which data was the model trained on? Who recorded the outcomes, and who is missing from it?",
    ),
    "ethical_considerations": Question(
        "Ethical considerations",
        "Risks and safeguards",
        "Who can be harmed, and how badly? Can a person learn of a decision and contest it?",
    ),
    "recommendations": Question(
        "Caveats and recommendations",
        "Recommendations",
        "What should be checked before it is used, and when will it be audited again?",
    ),
}


def answers(card: Mapping[str, str]) -> dict[str, str]:
    """The answers that are not blank."""
    if unknown := [key for key in card if key not in QUESTIONS]:
        raise InputError(
            f"The saved analysis has model-card text under {listed(unknown)}, which is no part of the card. "
            f"Use {listed(QUESTIONS, limit=len(QUESTIONS))}."
        )
    return {key: text.strip() for key, text in card.items() if text.strip()}


def written(section: str, card: Mapping[str, str]) -> Iterator[Text]:
    """The authors' paragraphs for a section. A question with no answer is shown as such."""
    given = answers(card)
    for key, question in QUESTIONS.items():
        if question.section != section or question.one_line:
            continue
        if key in given:
            yield Text(question.title, "heading")
            yield from (Text(line.strip()) for line in given[key].splitlines() if line.strip())
        else:
            yield Text(f"Not answered: {question.prompt}", "unanswered")
