"""The parts of the documents that only their authors can write."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from fairdash.errors import InputError
from fairdash.prose import counted, listed
from fairdash.reports.blocks import Facts, Text

UNANSWERED = "Not answered"


@dataclass(frozen=True)
class DocumentField:
    """A field of a document that its author fills in."""

    section: str
    title: str
    prompt: str
    one_line: bool = False


# The keys are stored in saved analyses, all in one mapping. These are the model card's.
QUESTIONS = {
    "name": DocumentField(
        "Model details", "Model's name", "What is the model called, and which version is it?", True
    ),
    "details": DocumentField(
        "Model details", "Who made it", "Who built the model, when and how? Where can questions be sent?"
    ),
    "license": DocumentField(
        "Model details", "Licence", "On what terms may it be used? For example: mit, apache-2.0, other.", True
    ),
    "intended_use": DocumentField(
        "Intended use", "Uses and users", "Which decisions is it meant to support, and who will use it?"
    ),
    "out_of_scope": DocumentField(
        "Intended use", "Out of scope", "What should it not be used for, and on whom has it not been tried?"
    ),
    "factors": DocumentField(
        "Factors",
        "Why these groups",
        "Why were these groups chosen? Which other groups or conditions could matter but were not measured?",
    ),
    "metrics": DocumentField(
        "Metrics",
        "Why these measures",
        "Which criterion matters most for this decision? Which error harms people more? Why this threshold?",
    ),
    "evaluation_data": DocumentField(
        "Evaluation data",
        "Where it came from",
        "How and when was this data collected? Is it like the people whom the model will meet?",
    ),
    "training_data": DocumentField(
        "Training data",
        "What it learned from",
        "Which data was the model trained on? Who recorded the outcomes, and who is missing from it?",
    ),
    "ethical_considerations": DocumentField(
        "Ethical considerations",
        "Risks and safeguards",
        "Who can be harmed, and how badly? Can a person learn of a decision and contest it?",
    ),
    "recommendations": DocumentField(
        "Caveats and recommendations",
        "Recommendations",
        "What should be checked before it is used, and when will it be audited again?",
    ),
}
LL144 = {
    "employer": DocumentField("The audit", "Employer", "Which employer or agency uses the tool?", True),
    "tool": DocumentField("The audit", "Tool", "What is the tool called, and which version is it?", True),
    "auditor": DocumentField("The audit", "Independent auditor", "Who is the independent auditor?", True),
    "audit_date": DocumentField(
        "The audit", "Date of the audit", "When was the most recent bias audit?", True
    ),
    "distribution_date": DocumentField(
        "The audit", "Distribution date", "When did the employer begin to use the tool?", True
    ),
    "data_explanation": DocumentField(
        "The data",
        "Source and explanation",
        "Where does the data come from, and what does it cover? If it is test data and not historical data, why, and "
        "how was it made?",
    ),
    "exclusion_reason": DocumentField(
        "Exclusions", "The auditor's reason", "Why are the categories under 2% left out of the ratios?"
    ),
}
MEMO = {
    "author": DocumentField("About this review", "Author", "Who wrote this review?", True),
    "memo_date": DocumentField("About this review", "Date", "What is its date?", True),
    "audience": DocumentField("About this review", "Committee", "Which committee is it for?", True),
    "purpose": DocumentField(
        "About this review",
        "Purpose",
        "Which decisions does the system make, and what is the committee asked to do?",
    ),
    "controls_reason": DocumentField(
        "Controls", "Why these controls", "Why may each control rightly affect the decision?"
    ),
    "conclusion": DocumentField("Conclusion", "", "What do you conclude, and what do you recommend?"),
}
PAY = {
    "employer": DocumentField("About this report", "Employer", "Which employer is it about?", True),
    "pay_period": DocumentField(
        "About this report",
        "Period and units",
        "Which date or period does the pay cover, and in which units?",
        True,
    ),
    "pay_explanation": DocumentField(
        "The employer's explanation", "", "What lies behind these gaps, and what will be done about them?"
    ),
}
PROPOSAL = {
    "proposal": DocumentField("What we recommend", "", "Which option do you recommend, and why?"),
}

ALL_QUESTIONS = QUESTIONS | PAY | LL144 | MEMO | PROPOSAL


def answers(card: Mapping[str, str]) -> dict[str, str]:
    """The answers that are not blank."""
    if unknown := [key for key in card if key not in ALL_QUESTIONS]:
        raise InputError(
            f"There is text under {listed(unknown)}, which is no part of the card or another document. "
            f"Use {listed(ALL_QUESTIONS, limit=len(ALL_QUESTIONS))}."
        )
    return {key: text.strip() for key, text in card.items() if text.strip()}


def memo_questions(*, controls: bool) -> dict[str, DocumentField]:
    return {key: one for key, one in MEMO.items() if controls or key != "controls_reason"}


def ll144_questions(*, exclusions: bool) -> dict[str, DocumentField]:
    return {key: one for key, one in LL144.items() if exclusions or key != "exclusion_reason"}


def unanswered(questions: Mapping[str, DocumentField], card: Mapping[str, str]) -> list[str]:
    return [key for key in questions if key not in answers(card)]


def open_questions(questions: Mapping[str, DocumentField], card: Mapping[str, str]) -> Iterator[Text]:
    """A warning that the document is a draft, if it is."""
    if keys := unanswered(questions, card):
        titles = "; ".join((questions[key].title or questions[key].section).lower() for key in keys)
        yield Text(f"Draft, with {counted(len(keys), 'field')} not answered: {titles}.", "unanswered")


def short_answers(questions: Mapping[str, DocumentField], card: Mapping[str, str]) -> Facts:
    given = answers(card)
    return Facts({one.title: given.get(key, UNANSWERED) for key, one in questions.items() if one.one_line})


def written(section: str, questions: Mapping[str, DocumentField], card: Mapping[str, str]) -> Iterator[Text]:
    """The authors' paragraphs for a section. A question with no answer is shown as such."""
    given = answers(card)
    for key, question in questions.items():
        if question.section != section or question.one_line:
            continue
        if key not in given:
            yield Text(f"{UNANSWERED}: {question.prompt}", "unanswered")
            continue
        if question.title:
            yield Text(question.title, "heading")
        yield from (Text(line.strip()) for line in given[key].splitlines() if line.strip())


def signature(role: str, name: str) -> Facts:
    """Lines to fill in by hand, with room above them."""
    line = "\n" + "_" * 40
    return Facts({role: name.strip() or line, "Signature": line, "Date signed": line})
