"""Set-up as a page leads it: questions are put, answered, and followed by any that the answers raise."""

from collections.abc import Callable
from typing import Any, TypeAlias

from fairdash.analysis.setup.describe import Description, answered
from fairdash.questions import Answer, Question
from fairdash.settings import Settings

Reply: TypeAlias = tuple[Answer, Any] | None
"""The answer chosen, with the value for its blank; None while there is none."""


def interview(
    stated: Settings, describe: Callable[[Settings], Description], ask: Callable[[Question], Reply]
) -> tuple[Settings, Description]:
    """What is stated once the replies so far are added, and its description. Each question is put once.

    Describing again after each reply drops the questions that it has made needless.
    """
    description, put = describe(stated), set[str]()
    while question := next((one for one in description.questions if one.text not in put), None):
        put.add(question.text)
        if (reply := ask(question)) is not None:
            stated = answered(stated, *reply)
            description = describe(stated)
    return stated, description
