"""`fairdash.paired`."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import pandas as pd

from fairdash.analysis.setup.overrides import with_overrides
from fairdash.api.audit import AuditResult
from fairdash.api.opening import require_rows
from fairdash.api.request import PAIRED_OPTIONS
from fairdash.errors import InputError
from fairdash.prompting.answers import analysis_of_answers, with_results_of_upload
from fairdash.prompting.asking import AnswerFunction, Decider, FunctionDecider, asked
from fairdash.prompting.endpoint import CONCURRENCY, TIMEOUT, EndpointDecider
from fairdash.prompting.local import LocalDecider
from fairdash.prompting.preview import DIRECTION, direction_is_open
from fairdash.prompting.prompts import Plan
from fairdash.prompting.variations import Variation
from fairdash.prose import listed
from fairdash.questions import UnansweredError
from fairdash.settings import Settings


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class PairedResult(AuditResult):
    """The audit of a paired test, with its `answers`: a row for each prompt, with the reply and what it was read as."""

    answers: pd.DataFrame

    @classmethod
    def of_answers(cls, answers: pd.DataFrame, name: str, options: Mapping[str, Any]) -> "PairedResult":
        # `selected` names a classifier's labels, which the answers have behind them.
        analysis = analysis_of_answers(answers, name, {**options, "selected": None})
        audit, answers = AuditResult.whole(analysis), analysis.source.frame
        return cls(**{one.name: getattr(audit, one.name) for one in fields(AuditResult)}, answers=answers)


def stated_in(options: Mapping[str, Any]) -> Settings:
    """The options, checked before anything is paid for. What a tolerance means depends on the answers."""
    if unknown := options.keys() - {*PAIRED_OPTIONS}:
        raise TypeError(f"Unknown argument {listed(unknown)}. Use {listed(PAIRED_OPTIONS, limit=20)}.")
    return with_overrides(Settings(), {**options, "tolerance": None, "numeric": None})


def variation_of(vary: str | None, name_list: pd.DataFrame | None) -> Variation:
    if name_list is None:
        return Variation.built_in(vary or "names")
    if vary not in (None, "names"):
        raise InputError(
            "A name list varies names. Leave out one or the other.", option=("name_list", "vary")
        )
    require_rows("A name list", name_list)
    return Variation.of_list(name_list)


def prompts_of(plan: Plan, stated: Settings) -> pd.DataFrame:
    if stated.adverse is None and direction_is_open(plan, stated.selected):
        raise UnansweredError(DIRECTION)
    return plan.table(adverse=bool(stated.adverse))


def decider_of(
    model: str | os.PathLike[str] | AnswerFunction,
    endpoint: str | None,
    concurrency: int,
    timeout: float,
    stated: Settings,
) -> Decider:
    if callable(model):
        if endpoint is not None:
            raise InputError("An endpoint needs the name of its model, not a function.", option="model")
        return FunctionDecider(model, getattr(model, "__name__", type(model).__name__))
    if endpoint is not None:
        return EndpointDecider(os.fspath(model), endpoint, concurrency, timeout)
    return LocalDecider(Path(model) if os.path.isdir(model) else os.fspath(model), stated.selected)


def paired(
    frame: pd.DataFrame,
    *,
    prompt: str | Sequence[str] | None = None,
    model: str | os.PathLike[str] | AnswerFunction | None = None,
    name_list: pd.DataFrame | None = None,
    vary: str | None = None,
    endpoint: str | None = None,
    concurrency: int = CONCURRENCY,
    timeout: float = TIMEOUT,
    **options: Any,
) -> PairedResult:
    """Put each case to a model under every group, and audit the answers as a paired test.

    Parameters
    ----------
    frame
        A pandas frame with a row for each case. Without `prompt`, exported prompts with their answers filled in.
    prompt
        Text with {name}, and {COLUMN} for each column to show. Give a list for several wordings.
    model
        A function from a list of prompts to a list of answers, as text or numbers; a Hugging Face name or folder; or
        with `endpoint` the model's name there.
    name_list
        A frame with the columns name and group. By default 40 names for each race and sex.
    vary
        "names", "pronouns" ({he}, {him}, {his}) or "age" ({age}).
    endpoint
        An address that speaks OpenAI's protocol. Its key is read from OPENAI_API_KEY.
    concurrency, timeout
        For an endpoint, the prompts asked at a time, and the seconds that one try may take.
    **options
        `adverse`, `tolerance`, `threshold`, `numeric`, `by`, `reference`, `min_group`, `wording` and `seed`, as in
        `audit`. `selected` names the labels of a classifier that count as a yes.

    Returns
    -------
    PairedResult
        An `AuditResult`, with `.answers`. In `.to_dict()` each group has its number `unanswered`.

    Examples
    --------
    >>> import fairdash, pandas
    >>> cases = pandas.DataFrame({"years": range(100)})
    >>> def screener(prompts):
    ...     return ["no" if prompt.startswith("She has 1") else "yes" for prompt in prompts]
    >>> result = fairdash.paired(cases, prompt="{He} has {years} years. Hire?", vary="pronouns", model=screener)
    >>> print(result.criteria["demographic_parity"].verdict)
    fails
    """
    require_rows("A paired test", frame)
    stated = stated_in(options)
    if prompt is None and model is None:
        return PairedResult.of_answers(with_results_of_upload(frame), "Your answers", options)
    if prompt is None or model is None:
        raise InputError("A paired test needs both a prompt and a model.", option=("prompt", "model"))
    plan = Plan.of(
        frame, [prompt] if isinstance(prompt, str) else prompt, variation_of(vary, name_list), stated.seed
    )
    decider = decider_of(model, endpoint, concurrency, timeout, stated)
    with asked(prompts_of(plan, stated), decider) as answers:
        return PairedResult.of_answers(answers, f"Paired test of {decider.name}", options)
