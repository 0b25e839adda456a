"""The formats whose content is laid out by the one feature that uses it."""

from fairdash.storage.envelope import Format

REPORT = Format("report", 1)
EXERCISE = Format("exercise", 1)
ANSWERS = Format("answers", 1)
WORD_LISTS = Format("word lists", 1)
