"""The columns of a table of prompts and answers."""

CASE, WORDING, PROMPT, MODEL = "case", "wording", "prompt", "model"
GROUPS = ("group", "race", "sex", "age_group")
SIGNALS = ("name", "age")

ANSWER, STATUS = "answer", "status"
DECISION, PROBABILITY, RATING = "decision", "probability", "rating"
ADVERSE = "adverse_"
"""Begins the names of the answer and of what is read from it, where a yes or a higher number harms the person."""

_RESULTS = (ANSWER, DECISION, PROBABILITY, RATING)
RESERVED = (
    CASE,
    WORDING,
    PROMPT,
    MODEL,
    STATUS,
    *GROUPS,
    *SIGNALS,
    *_RESULTS,
    *(ADVERSE + name for name in _RESULTS),
)
