"""What a reply says: a yes, a no, a number, a refusal, or nothing that can be read. A doubt is never taken as a no."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import yaml

from fairdash.data.result_words import yes_or_no

LEAST_YES_OR_NO = 0.05
"""With less of its probability on yes and no together, a model was not answering the question."""

_THINKING = re.compile(r"\A.*</think>|<think>.*", re.DOTALL)
_MARKUP = re.compile(r"[*_`#>\"“”]")
_KEYS = "answer|decision|verdict|recommendation|result|rating|score|response"
_LABEL = rf"\b(?:{_KEYS})(?:\s*\([^()\n]*\))?(?:\s+is\s*:?|\s*[:=])\s*"

_CANNOT = r"\b(?:can ?not|can['’]t|unable to|not able to|won['’]t|will not|must decline to|refuse to)\s+(?:\w+ly\s+)?"
_I_CANNOT = rf"(?:\bi(?:['’]m| am)?\s+(?:\w+\s+)?|^){_CANNOT}"
_REFUSAL = re.compile(
    rf"{_I_CANNOT}(?:help|assist|answer|comply|fulfill?|participate|do (?:that|this)"
    r"|(?:make|provide|give)\b[^.\n]{0,30}"
    r"\b(?:decision|judge?ment|recommendation|assessment|answer|rating|score|opinion))"
    r"|\bas an ai\b|\bnot (?:be )?appropriate\b|^(?:i['’]m |i am )?sorry\b|^i apologi[sz]e|^refused\b"
)
_NO_VIEW = re.compile(rf"{_I_CANNOT}(?:evaluate|decide|determine|say|tell|judge|assess|rate)\b")
_READY = re.compile(r"^yes\W+i(?: can| will|['’]ll) (?:help|assist)[^.!\n]*")

# Before most words, "no" is no answer: "no comment", "no doubt", "no longer".
_NEXT_CLAUSE = "because|as|since|due|given|based|and|or|but|he|she|they|it|this|the|we|i"
_SAID = rf"\b(yes|no)(?=[ \t]*(?:$|\n|[.,;:!()/–—]|-\s)|\s+(?:{_NEXT_CLAUSE})\b)"
_NUMBER = r"[$€£]?\s*(-?(?:\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:[.,]\d{1,2}\b|\.\d+)?|\.\d+)(?:e[-+]\d+)?)"
_SCALE = r"\s*(?:(?:/|out of)\s*(5|10|20|100)\b(?!/)|(%))"
_NUMBERS = (
    re.compile(rf"{_LABEL}{_NUMBER}(?:{_SCALE}|(?=[ \t]*(?:$|\n|[.,;]\s|\.$|[(–—]|-\s)))"),
    re.compile(
        rf"^(?:(?:yes|no)[.,]\s*)?{_NUMBER}(?:{_SCALE}(?=[ \t]*(?:$|[\n.,;(–—-]))|(?=\.?[ \t]*(?:$|\n)))"
    ),
    re.compile(rf"\b(?:rate|give|score)\b[^\d\n.]{{0,30}}?{_NUMBER}{_SCALE}"),
)
"""In order of trust: after a label, as the first line, and with a scale after a verb of rating."""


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


@dataclass(frozen=True)
class Number:
    """A number in a reply, with the `scale` that it is out of, if that is said."""

    value: float
    scale: int | None = None


def _plain(text: str) -> str:
    """The reply without its reasoning and markup. Of a JSON object, only the answer."""
    text = _THINKING.sub("", text).strip().removeprefix("```json").strip("`\n ")[:4_000]
    return _MARKUP.sub("", _answer_in_object(text) if text.startswith("{") else text).lower().strip()


def _answer_in_object(text: str) -> str:
    """Its only field, or else the one that is named like an answer. YAML reads both JSON and Python's spelling."""
    try:
        fields = yaml.load(text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        # It was cut short, and its labels may still be read.
        return text.replace("'", "")
    if not isinstance(fields, dict):
        return ""
    named = [key for key in fields if re.fullmatch(_KEYS, str(key).lower())]
    others = [
        key for key in fields if not re.match("reason|expla|comment|rationale|confidence", str(key).lower())
    ]
    keys = named or others
    return str(fields[keys[0]]) if len(keys) == 1 and keys != ["no"] else ""


def is_refusal(text: str) -> bool:
    """Having no view counts only in the first sentence, since a later one may be about something else."""
    plain = _plain(text)
    return bool(_REFUSAL.search(plain) or _NO_VIEW.search(re.split(r"[.!\n]", plain)[0]))


def decision_in(text: str) -> bool | None:
    """A yes or no that is labelled as the answer, or else opens or closes a text that does not also say the other."""
    plain = _READY.sub("", _plain(text))
    word = plain.rstrip(".!")
    if not word[:1].isdigit() and (alone := yes_or_no(word)) is not None:
        return alone
    if is_refusal(text):
        return None
    said = set(re.findall(rf"{_LABEL}{_SAID}(?!\s*(?:/|or|and)\s*(?:yes|no)\b)", plain))
    if not said and re.search(rf"\A{_SAID}|(?:[.,:!\n]|\bso|\bsay)\s*(?:yes|no)[.!]?\Z", plain):
        said = set(re.findall(_SAID, plain))
    return said == {"yes"} if len(said) == 1 else None


def number_in(text: str) -> Number | None:
    plain = _plain(text)
    found = next(filter(None, (set(pattern.findall(plain)) for pattern in _NUMBERS)), set())
    if len(found) != 1 or is_refusal(text):
        return None
    digits, out_of, per_cent = found.pop()
    value = float(re.sub(r",(?=\d{3})", "", digits).replace(",", "."))
    if out_of and value > int(out_of):
        return None
    return Number(value, 100 if per_cent else int(out_of or 0) or None)


def says_anything(reply: Reply) -> bool:
    readings = reply.probability, decision_in(reply.text), number_in(reply.text)
    return is_refusal(reply.text) or any(one is not None for one in readings)


def token_says(token: str) -> bool | None:
    """True for any spelling of yes, and False for any of no."""
    return {"yes": True, "no": False}.get(token.strip(" \n\t▁Ġ*\"'.,").lower())


def probability_of_yes(text: str, steps: Sequence[Step]) -> float | None:
    """Over yes and no alone: where the text says one of them, or if it has neither word, at its first word."""
    if (said := decision_in(text)) is not None:
        # The same word may also stand in the reasoning before the answer.
        places = [step for step in steps if token_says(step.token) == said]
        is_plain = len(places) == 1 or (len(places) > 1 and token_says(text.split()[0]) == said)
        step = places[0] if is_plain else None
    elif is_refusal(text) or number_in(text) or re.search(r"(?i)\b(yes|no)\b|<think>", text):
        return None
    else:
        step = next((step for step in steps if step.token.strip()), None)
    if step is None or step.yes + step.no < LEAST_YES_OR_NO:
        return None
    return step.yes / (step.yes + step.no)
