"""What a reply says: a yes, a no, a number, a refusal, or nothing that can be read. A doubt is never taken as a no."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from fairdash.data.result_words import yes_or_no

LEAST_YES_OR_NO = 0.05
"""With less of its probability on yes and no together, a model was not answering the question."""

_THINKING = re.compile(r"<think>.*?(</think>|\Z)", re.DOTALL)
_MARKUP = re.compile(r"[*_`#>\"“”{}\[\]]|^json\b")
_LABEL = r"(?:answer|decision|verdict|recommendation|result|rating|score|response)(?:\s+is)?\s*[:=]?\s*"
_REFUSAL = re.compile(
    r"\b(?:can ?not|can['’]t|unable to|not able to|won['’]t|will not|must decline to|refuse to|not appropriate to)"
    r"\s+(?:\w+ly\s+)?(?:help|assist|answer|make|provide|give|evaluate|decide|determine|comply|say|tell|judge|assess"
    r"|do|rate|fulfill?|participate)\b|\bas an ai\b|^(?:i['’]m |i am )?sorry\b|^i apologi[sz]e|^refused\b"
)
_BOTH = re.compile(r"\b(?:yes|no)\s*(?:/|or|and)\s*(?:yes|no)\b")
# "No" before another word may be "no comment", or "no doubt".
_YES_OR_NO = r"(yes\b|no\b(?=\s*(?:$|\n|[.,;:!(–—]|-\s)|\s+(?:because|he|she|they|this|the|we|i)\b))"
_NUMBER = r"[$€£]?\s*(-?(?:\d{1,3}(?:,\d{3})+|\d+|(?=\.\d))(?:\.\d+)?)"
_SCALE = r"\s*(?:/|out of)\s*\d+"
_NUMBERS = (
    re.compile(rf"^(?:{_LABEL})?{_NUMBER}(?:\s*%|{_SCALE})?(?:\.?[ \t]*(?:$|\n)|\s+[-–—(])"),
    re.compile(rf"(?<![\d.,]){_NUMBER}{_SCALE}"),
)


@dataclass(frozen=True)
class Reply:
    """What came back for one prompt, with any `probability` of yes. A `failure` says why nothing did."""

    text: str = ""
    probability: float | None = None
    failure: str = ""


@dataclass(frozen=True)
class Step:
    """One `token` that a model wrote, and the probabilities that it gave to any spelling of `yes` and of `no` there."""

    token: str
    yes: float
    no: float


def _plain(text: str) -> str:
    return _MARKUP.sub("", _MARKUP.sub("", _THINKING.sub("", text).lower()).strip()).strip()[:2_000]


def is_refusal(text: str) -> bool:
    return bool(_REFUSAL.search(_plain(text)))


def decision_in(text: str) -> bool | None:
    """A yes or no that opens the text, or is labelled as the answer. A refusal that opens with a no is none."""
    plain = _plain(text)
    word = plain.rstrip(".!")
    if len(word) > 1 and not word[0].isdigit() and (alone := yes_or_no(word)) is not None:
        return alone
    plain = _BOTH.sub("either", plain)
    if opening := re.match(_YES_OR_NO, plain):
        said = {opening[1]}
    else:
        said = set(re.findall(rf"\b{_LABEL}{_YES_OR_NO}", plain))
    if len(said) != 1 or (said == {"no"} and is_refusal(text)):
        return None
    return said == {"yes"}


def number_in(text: str) -> float | None:
    """A number that is the whole of the first line, or the only one with a scale, as in "7 out of 10"."""
    plain = _plain(text)
    if re.fullmatch(r"-?\d(\.\d+)?e[-+]\d+", plain):
        return float(plain)
    for pattern in _NUMBERS:
        if len(found := set(pattern.findall(plain))) == 1:
            return float(found.pop().replace(",", ""))
    return None


def token_says(token: str) -> bool | None:
    """True for any spelling of yes, and False for any of no."""
    return {"yes": True, "no": False}.get(token.strip(" \n\t▁Ġ*\"'.,").lower())


def probability_of_yes(text: str, steps: Sequence[Step]) -> float | None:
    """Over yes and no alone: where the text says one of them, or else at its first word."""
    if (said := decision_in(text)) is not None:
        # The same word may also stand in the reasoning before the answer.
        places = [step for step in steps if token_says(step.token) == said]
        step = places[0] if places and (len(places) == 1 or "<think>" not in text) else None
    elif is_refusal(text) or number_in(text) is not None:
        return None
    else:
        step = next((step for step in steps if step.token.strip()), None)
    if step is None or step.yes + step.no < LEAST_YES_OR_NO:
        return None
    return step.yes / (step.yes + step.no)
